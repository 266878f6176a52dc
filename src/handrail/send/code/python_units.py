"""The parts of a Python module: what runs at import, and what runs only if its name is used."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property

from handrail.send.code.source import Source
from handrail.system.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

TOP_LEVEL, AS_SCRIPT = "<module>", "<script>"

_STATEMENT_MARKS = re.compile(r'[()\[\]{};\n]|\\\n|"+')
_DEFINITION = re.compile(r"(?:async\s+)?(?:def|class)\s+(\w+)")
_ASSIGNMENT = re.compile(r"(\w+)\s*(?::[^=\n]{1,200})?=(?!=)")
_DECORATOR = re.compile(r"@(\w+)\.")
_IMPORT = re.compile(
    r"(?:\A|:)\s*(?:from\s+(?P<module>[\w.]+)\s+import\b|import\s)(?P<names>[\w\s.,*()\\]+)\Z"
)
_REFERENCE = re.compile(r"(?<![\w.])([A-Za-z_]\w*(?:\.\w+)*)(\s*=(?!=)|\()?")
_BY_NAME = (
    r"""(?:(\w+)\s*=\s*)?(?:importlib\.)?(?:import_module|__import__)\(\s*["']([\w.]+)["']\s*\)"""
)


class Import(Record):
    """`from module import name as alias`. `name` is empty for a plain import."""

    module: str
    name: str
    alias: str  # The name that is bound.


class Unit:
    """A function, a class, a variable, or the statements outside them all."""

    def __init__(self) -> None:
        self.statements: list[str] = []
        self.imports: list[Import] = []
        self.called_too: list[str] = []  # Functions that its decorators have registered.

    @cached_property
    def references(self) -> list[tuple[str, bool]]:
        """Return each dotted name that it uses, and whether it calls it."""
        found = _REFERENCE.findall("\n".join(self.statements))
        return list(
            dict.fromkeys((name, after == "(") for name, after in found if "=" not in after)
        )


class Units:
    def __init__(self, source: Source) -> None:
        self.by_name = {TOP_LEVEL: Unit(), AS_SCRIPT: Unit()}
        self.imports: list[Import] = []
        self.assigned: set[str] = set()
        self._starts: list[int] = []
        self._owners: list[str] = []
        self._source = source
        self._read()

    def owner(self, offset: int) -> str:
        """Return the name of the unit that holds `offset`."""
        return self._owners[max(bisect_right(self._starts, offset) - 1, 0)]

    def _read(self) -> None:
        block: tuple[int, str] | None = None  # The indent and the name of the open definition.
        decorators: list[tuple[int, str]] = []
        for start, indent, statement in _statements(self._source.code):
            if block is not None and indent <= block[0]:
                block = None
            if block is not None:
                self._add(block[1], start, statement)
            elif statement.startswith("@"):
                decorators.append((start, statement))
            elif definition := _DEFINITION.match(statement):
                block = (indent, definition[1])
                for at, decorator in decorators:
                    self._add(definition[1], at, decorator)
                    if owner := _DECORATOR.match(decorator):
                        self._unit(owner[1]).called_too.append(definition[1])
                decorators = []
                self._add(definition[1], start, statement[definition.end() :])
            elif statement.startswith("if") and (
                "__name__" in statement or "TYPE_CHECKING" in statement
            ):
                block = (indent, AS_SCRIPT)
                self._add(AS_SCRIPT, start, statement)
            else:
                self._add_outer(start, statement)

    def _add_outer(self, start: int, statement: str) -> None:
        assignment = _ASSIGNMENT.match(statement)
        if assignment is None or statement.startswith(("else", "try", "finally", "except")):
            self._add(TOP_LEVEL, start, statement)
            return
        self._add(assignment[1], start, statement[assignment.end() :])
        if not statement[assignment.end() :].lstrip().startswith("lambda"):
            self.assigned.add(assignment[1])
            # Its functions are called at import. To make an object is not yet to use it.
            calls = (name for name, after in _REFERENCE.findall(statement) if after == "(")
            called = [name for name in calls if not name.rpartition(".")[2][:1].isupper()]
            self.by_name[TOP_LEVEL].statements += [f"{name}(" for name in called]

    def _add(self, name: str, start: int, statement: str) -> None:
        unit = self._unit(name)
        self._starts.append(start)
        self._owners.append(name)
        imports = self._imports(start, statement) if "import" in statement else []
        unit.imports += imports
        self.imports += imports
        if not imports or "(" in statement.partition("import")[0] or "import_" in statement:
            unit.statements.append(statement)

    def _unit(self, name: str) -> Unit:
        return self.by_name.get(name) or self.by_name.setdefault(name, Unit())

    def _imports(self, start: int, statement: str) -> list[Import]:
        found = _IMPORT.search(statement)
        if found is None:
            line = self._source.text[start : start + 400].partition("\n")[0]
            return [
                Import(module, "", alias or module) for alias, module in re.findall(_BY_NAME, line)
            ]
        imports = []
        for item in re.sub(r"[()\\]", " ", found["names"]).split(","):
            if words := item.split():
                module, name = (found["module"], words[0]) if found["module"] else (words[0], "")
                imports.append(Import(module, name, words[-1]))
        return imports


def _statements(code: str) -> Iterator[tuple[int, int, str]]:
    """Yield each statement's offset, indent and code. After a semicolon the indent carries on."""
    start = depth = indent = 0
    starts_line = True
    for mark in _STATEMENT_MARKS.finditer(code + "\n"):
        character = mark[0]
        if character in "([{":
            depth += 1
        elif character in ")]}":
            depth = max(depth - 1, 0)
        elif character in (";", "\n") and (not depth or mark.start() == len(code)):
            text = code[start : mark.start()]
            blanks = len(text) - len(text.lstrip())
            if text.strip():
                indent = blanks if starts_line else indent
                yield start + blanks, indent, text.strip()
            start, starts_line = mark.end(), character == "\n"
