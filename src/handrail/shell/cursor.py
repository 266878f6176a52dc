"""A position in text that is being read once, from start to end."""

from __future__ import annotations

from handrail.shell.nesting import MAX_DEPTH, TOO_DEEP

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.shell.tokens import Substitution

LINE_END = frozenset("\n")
# An expansion's text repeats all that is nested in it, so below this depth it is left out.
_VERBATIM_DEPTH = 8


def tidy(text: str) -> str:
    """Drop the byte order mark and carriage returns that Windows editors add."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


class Cursor:
    def __init__(self, text: str, line: int = 1, depth: int = 0) -> None:
        self.text = text
        self.position = 0
        self.depth = depth
        self.problem = ""
        self.substitutions: list[Substitution] = []  # Those of the command being read.
        self._line = line
        self._counted = 0
        self._found: dict[str, int] = {}  # Where each mark is next, as far as is known.

    def peek(self, length: int = 1) -> str:
        return self.text[self.position : self.position + length]

    def take(self, expected: str) -> bool:
        found = self.text.startswith(expected, self.position)
        self.position += len(expected) if found else 0
        return found

    def take_until(self, stops: frozenset[str]) -> str:
        text, start = self.text, self.position
        end, length = start, len(text)
        while end < length and text[end] not in stops:
            end += 1
        self.position = end
        return text[start:end]

    def take_up_to(self, marks: tuple[str, ...]) -> str:
        """Like `take_until`, for stretches that may be long. It must not be used to look ahead."""
        text, start, end = self.text, self.position, len(self.text)
        for mark in marks:
            found = self._found.get(mark, -1)
            if found < start:
                found = text.find(mark, start)
                found = self._found[mark] = len(text) if found < 0 else found
            end = min(end, found)
        self.position = end
        return text[start:end]

    def longest(self, choices: frozenset[str]) -> str:
        """Return the longest of some operators that starts here, or an empty string."""
        ahead = self.peek(3)
        while ahead and ahead not in choices:
            ahead = ahead[:-1]
        return ahead

    def line(self) -> int:
        self._line += self.text.count("\n", self._counted, self.position)
        self._counted = max(self._counted, self.position)
        return self._line

    def source(self, start: int) -> str:
        return self.text[start : self.position] if self.depth < _VERBATIM_DEPTH else "${_}"

    def complain(self, problem: str) -> None:
        self.problem = self.problem or problem

    def may_descend(self) -> bool:
        if self.depth >= MAX_DEPTH:
            self.complain(TOO_DEEP)
        return self.depth < MAX_DEPTH
