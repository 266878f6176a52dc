"""Working out just's expressions, as far as that needs nothing to be run."""

from __future__ import annotations

import re

from handrail.shell.tasks.task_file import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

TOKEN = re.compile(r"""#.*|"(?:[^"\\]|\\.)*"?|'[^']*'?|`[^`]*`?|[\w-]+|:=|::|&&|\S""")
_HERE = frozenset(("justfile_directory", "justfile_dir", "source_directory", "source_dir"))
_MAX_VALUE = 1 << 14


class Evaluator:
    def __init__(self, folder: str) -> None:
        self._folder = folder  # The justfile's own.

    def interpolate(self, line: str, values: dict[str, str]) -> str:
        first, *rest = line.replace("{{{{", "\0").split("{{")
        pieces = [first]
        for piece in rest:
            expression, _, after = piece.partition("}}")
            pieces += [self.evaluate(TOKEN.findall(expression), values), after]
        return "".join(pieces).replace("\0", "{{")

    def evaluate(self, tokens: Sequence[str], values: dict[str, str]) -> str:
        """Work out strings, variables, `+`, `/`, and the few functions that name paths."""
        pieces = []
        remaining = iter(enumerate(tokens))
        for index, token in remaining:
            if token == "if":
                return UNKNOWN
            if token[0].isalpha() and tokens[index + 1 : index + 2] == ["("]:
                inside = [term(each, values) for each in up_to_closer(remaining) if each != ","]
                pieces.append(self._call(token, inside[1:]))
            elif token not in "+()":
                pieces.append(token if token == "/" else term(token, values))
        return "".join(pieces)[:_MAX_VALUE]

    def _call(self, function: str, arguments: list[str]) -> str:
        if function in _HERE:
            return self._folder
        if function in ("env", "env_var_or_default") and len(arguments) == 2:
            return arguments[1]
        if function == "quote" and len(arguments) == 1:
            return f'"{arguments[0]}"'
        return "just" if function == "just_executable" else UNKNOWN


def term(token: str, values: dict[str, str]) -> str:
    if token[0] == "`":
        return f"$({token.strip('`')})"
    if token[0] == '"':
        return token[1:-1].replace('\\"', '"')
    return token[1:-1] if token[0] == "'" else values.get(token, UNKNOWN)


def up_to_closer(tokens: Iterator[tuple[int, str]], depth: int = 0) -> Iterator[str]:
    for _, token in tokens:
        depth += (token == "(") - (token == ")")
        if not depth:
            return
        yield token
