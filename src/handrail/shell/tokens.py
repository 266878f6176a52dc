"""What the scanner hands to a parser, and what a parser hands back."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Union

    from handrail.shell.model import Assignment, Part, Redirect, Word

    Token = Union[str, "Simple", "FunctionName"]
    Substitution = tuple[Part, list[Token]]

OPENERS = {"(": ")", "{": "}", "if": "fi", "while": "done"}
CLOSERS = frozenset(OPENERS.values())
DIVIDERS = frozenset(("then", "elif", "else", "do"))


class Simple:
    """A simple command being read. Straight after a closer, it holds the group's redirections."""

    def __init__(self, line: int) -> None:
        self.line = line
        self.words: list[Word] = []
        self.assignments: list[Assignment] = []
        self.redirects: list[Redirect] = []
        self.substitutions: list[Substitution] = []


class FunctionName:
    """The `name()` that comes before a function's body."""

    def __init__(self, name: str) -> None:
        self.name = name


class Group:
    """Commands and groups in a row; `operators[n]` follows `members[n]`."""

    def __init__(self, subshell: bool = False, function: str = "") -> None:
        self.subshell = subshell
        self.function = function
        self.members: list[Simple | Group] = []
        self.operators: list[str] = []
        self.trailer: Simple | None = None

    def add(self, member: Simple | Group) -> None:
        self.members.append(member)
        self.operators.append(";")

    def join(self, operator: str) -> None:
        if self.operators:
            self.operators[-1] = operator
