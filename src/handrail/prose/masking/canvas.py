"""A copy of a file's text on which whatever is not the writer's prose gets painted over."""

from __future__ import annotations

import io

WORD = "ª"  # A masked span. It is a letter, so it reads as one word that no rule knows.
BREAK = "\n"  # Ends a passage. No phrase matches across it.
NOTHING = "\x01"  # Markup that a reader never sees, such as a link's brackets.


class Row:
    """A line, heading or list item as the layout rules see it, without its markers."""

    __slots__ = ("end", "item", "kind", "level", "start")

    def __init__(self, start: int, end: int, kind: str, level: int = 0, item: bool = False) -> None:
        self.start, self.end = start, end
        self.kind = kind  # PARAGRAPH, HEADING or RULE.
        self.level = level  # A heading's.
        self.item = item  # It starts a list item.


class Canvas:
    """It starts blank, and is always as long as the source, so offsets hold in both."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.rows: list[Row] = []
        self.comments: list[tuple[int, int]] = []  # Those outside code.
        self._buffer = io.StringIO(BREAK * len(source), newline="")

    def copy(self, start: int, end: int) -> None:
        """Bring in one passage from the source. Its soft line wraps become spaces."""
        self.write(start, end, self.source[start:end].replace("\n", " "))

    def paint(self, start: int, end: int, fill: str) -> None:
        self.write(start, end, fill * (end - start))

    def write(self, start: int, end: int, text: str) -> None:
        """Put `text`, which may be shorter, in place of what is there."""
        self._buffer.seek(start)
        self._buffer.write(text.ljust(end - start, NOTHING))

    def text(self) -> str:
        return self._buffer.getvalue()
