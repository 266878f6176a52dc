"""Where a block stands in its document: under which headings, and after which lead-ins."""

from __future__ import annotations

from bisect import bisect_right

from handrail.system.record import Record
from handrail.validation import markdown
from handrail.validation.markdown import Block, Document


class Position(Record):
    block: Block
    headings: tuple[Block, ...]  # Outermost first.
    leads: tuple[Block, ...]  # The paragraph and the list items that introduce it.


class Outline:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._starts = [block.lines[0].start for block in document.blocks]
        self._positions: list[Position] = []
        headings: tuple[Block, ...] = ()
        latest: dict[int, Block] = {}  # The last paragraph at each depth of list.
        for block in document.blocks:
            depth = block.lines[0].depth
            if block.kind == markdown.HEADING:
                headings, latest = tuple(h for h in headings if h.level < block.level), {}
            stands_alone = block.kind == markdown.PARAGRAPH or block.lines[0].item
            latest = {d: lead for d, lead in latest.items() if d <= depth - stands_alone}
            self._positions.append(Position(block, headings, tuple(latest.values())))
            if block.kind == markdown.HEADING:
                headings += (block,)
            elif block.kind == markdown.PARAGRAPH:
                latest[depth] = block
            elif block.kind != markdown.COMMENT:
                latest.pop(depth, None)

    def at(self, offset: int) -> Position:
        return self._positions[bisect_right(self._starts, offset) - 1]

    def series(self, offset: int, end: int) -> tuple[int, int] | None:
        """Identify the fence, the table column or the list that has this text as one item."""
        position, line = self.at(offset), self._document.line_at(offset)
        block, before = position.block, self._document.text[line.content : offset]
        if block.kind in (markdown.FENCE, markdown.INDENTED_CODE):
            return block.start, 0
        before, column = before.rpartition("|")[2], before.count("|")
        if before.strip("*_`[ ") and not (before.lstrip("* ")[:1] == "[" and before[-2:] == "]("):
            return None
        if self._document.text[end : line.end].lstrip("*_`) ")[:1].isalpha():
            return None  # It is the subject of a sentence.
        if block.kind == markdown.TABLE:
            return block.start, column
        above = (*position.headings, *position.leads)
        return (above[-1].start if above else -1, line.depth) if line.item else None
