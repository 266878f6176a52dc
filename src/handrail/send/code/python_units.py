"""The parts of a Python module: what runs at import, and what runs only if its name is used."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cache, cached_property

from handrail.send.code.source import Source
from handrail.system.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

TOP_LEVEL, AS_SCRIPT = "<module>", "<script>"

_STATEMENT_MARKS = re.compile(r"[()\[\]{};\n]|\\\n")
_DEFINITION = re.compile(r"(?:async\s+)?(def|class)\s+(\w+)")
_NOT_AT_IMPORT = re.compile(r"if\b[^:]{0,40}(?:__name__|TYPE_CHECKING)")
_ASSIGNMENT = re.compile(r"(?!(?:else|try|finally|except)\b)(\w+)\s*(?::[^=\n]{1,200})?=(?!=)\s*")
_IMPORT = re.compile(
    r"(?:\A|:)\s*(?:from\s+(?P<module>[\w.]+)\s+import\b|import\s)(?P<names>[\w\s.,*()\\]+)\Z"
)
_PARAMETER = re.compile(r"(?:\A\(|,)\s*([a-z_]\w*)\s*(?=[:,]|\Z)")
_REFERENCE = re.compile(r"(?<![\w.])([A-Za-z_]\w*(?:\.\w+)*)(\s*=(?!=)|\()?")
_ONLY_LOOKS = re.compile(
    r"\b(?:help|dir|type|callable|print|repr|signature|getsource|getdoc)\(\s*[\w.]+\s*\)"
    r"|(?<![\w.])[\w.]+\.__(?:doc|name|module|annotations|code)__"
)
_IMPORT_BY_NAME = r"""(?:(\w+)\s*=\s*)?[\w.]*(?:import_module|__import__)\(\s*["']([\w.]+)["']"""


class Import(Record):
    """`from module import name as alias`. `name` is empty for a plain import."""

    module: str
    name: str
    alias: str  # The name that is bound.


class Unit:
    """A function, a method, a class less its methods, a variable, or all that is outside them."""

    def __init__(self) -> None:
        self.statements: list[str] = []
        self.signature: str | None = None  # What follows a function's name.
        self.imports: list[Import] = []
        self.methods: list[str] = []  # Each is a unit called `Class.method`.
        self.registered: list[str] = []  # The functions that have one of its decorators.

    @cached_property
    def references(self) -> list[tuple[str, bool]]:
        """Return each dotted name that it uses, and whether it calls it."""
        found = _REFERENCE.findall(_ONLY_LOOKS.sub("", "\n".join(self.statements)))
        local = self._local_names()
        uses = ((name, end == "(") for name, end in found if "=" not in end)
        return [use for use in dict.fromkeys(uses) if use[0].partition(".")[0] not in local]

    @cached_property
    def attributes(self) -> set[str]:
        return set(re.findall(r"\.\s*(\w+)", "\n".join(self.statements)))

    def _local_names(self) -> set[str]:
        """Return a function's own parameters and variables, which hide the module's names."""
        if self.signature is None or any(each.startswith("global ") for each in self.statements):
            return set()
        assigned = {found[1] for each in self.statements if (found := _ASSIGNMENT.match(each))}
        return {*assigned, *_PARAMETER.findall(self.signature)} - {i.alias for i in self.imports}


class Units:
    def __init__(self, source: Source) -> None:
        self.by_name = {TOP_LEVEL: Unit(), AS_SCRIPT: Unit()}
        self.imports: dict[str, list[Import]] = {}  # By the first part of the name that is bound.
        self.assigned: set[str] = set()  # Variables whose value is worked out at import.
        self._starts: list[int] = []
        self._owners: list[str] = []
        self._source = source
        self._read()

    def owner(self, offset: int) -> str:
        """Return the name of the unit that holds `offset`."""
        return self._owners[max(bisect_right(self._starts, offset) - 1, 0)]

    def _read(self) -> None:
        blocks: list[tuple[int, str, str]] = []  # The indent, keyword and name of each open one.
        decorators: list[tuple[int, str]] = []
        for start, indent, statement in _statements(self._source.code):
            while blocks and indent <= blocks[-1][0]:
                blocks.pop()
            keyword, outer = blocks[-1][1:] if blocks else ("", "")
            definition = _DEFINITION.match(statement)
            if keyword in ("def", "if"):
                self._add(outer, start, statement)
            elif statement.startswith("@"):
                decorators.append((start, statement))
            elif definition:
                name = self._define(definition[2], outer, decorators)
                blocks.append((indent, "def" if outer else definition[1], name))
                self._add(name, start, statement[definition.end() :])
                if definition[1] == "def":
                    self.by_name[name].signature = statement[definition.end() :].partition(")")[0]
                decorators = []
            elif not outer and _NOT_AT_IMPORT.match(statement):
                blocks.append((indent, "if", AS_SCRIPT))
                self._add(AS_SCRIPT, start, statement)
            elif not outer and (assignment := _ASSIGNMENT.match(statement)):
                self._assign(assignment[1], start, statement[assignment.end() :])
            else:
                self._add(outer or TOP_LEVEL, start, statement)

    def _define(self, own_name: str, outer: str, decorators: list[tuple[int, str]]) -> str:
        name = f"{outer}.{own_name}" if outer else own_name
        if outer:
            self._unit(outer).methods.append(own_name)
        for start, decorator in decorators:
            self._add(name, start, decorator)
            if "." in (head := decorator[1:].partition("(")[0]):
                self._unit(head.partition(".")[0]).registered.append(name)
        return name

    def _assign(self, name: str, start: int, value: str) -> None:
        self._add(name, start, value)
        if not value.startswith("lambda"):
            self.assigned.add(name)
            # Its functions are called at import. To make an object is not yet to use it.
            calls = (called for called, end in _REFERENCE.findall(value) if end == "(")
            functions = [each for each in calls if not each.rpartition(".")[2][:1].isupper()]
            self.by_name[TOP_LEVEL].statements += [f"{each}(" for each in functions]

    def _add(self, name: str, start: int, statement: str) -> None:
        unit = self._unit(name)
        self._starts.append(start)
        self._owners.append(name)
        found = _IMPORT.search(statement) if "import" in statement else None
        if found is None:
            unit.statements.append(statement)
        for each in _listed(found) if found else self._by_name(start, statement):
            unit.imports.append(each)
            self.imports.setdefault(each.alias.partition(".")[0], []).append(each)

    def _unit(self, name: str) -> Unit:
        return self.by_name.get(name) or self.by_name.setdefault(name, Unit())

    def _by_name(self, start: int, statement: str) -> list[Import]:
        if "import_" not in statement:
            return []
        line = self._source.text[start : start + 400].partition("\n")[0]
        named = re.findall(_IMPORT_BY_NAME, line)
        return [Import(module, "", alias or module) for alias, module in named]


@cache
def units_of(source: Source) -> Units:
    return Units(source)


def _listed(found: re.Match[str]) -> Iterator[Import]:
    for item in re.sub(r"[()\\]", " ", found["names"]).split(","):
        if words := item.split():
            module, name = (found["module"], words[0]) if found["module"] else (words[0], "")
            yield Import(module, name, words[-1])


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
