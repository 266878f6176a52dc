"""The words around a citation, with every path and code span reduced to one mark."""

from __future__ import annotations

import re

from handrail.memory.citations.extract import PROSE_BLOCKS
from handrail.system.record import Record
from handrail.validation import markdown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.memory.page import Page
    from handrail.validation.markdown import Block

MARK = "§"
_REACH = 400  # Characters on each side.
_END = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)(?<!\bex)[.!?][*_)\"]*\s|;\s|[。；]"
    r"|\n\s*(?:[-*+] |\d+\. |\*\*)",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"(?:^|\s)(?:#|//)(.*)")


class Clause(Record):
    """All text is in lower case, on one line and without emphasis."""

    before: str
    after: str
    leads: tuple[str, ...]  # What introduces its list, table or fence, and its column's title.
    headings: tuple[str, ...]
    paragraph: str  # All that is near it, other sentences included.
    struck: bool = False


class Clauses:
    def __init__(self, page: Page) -> None:
        self._page = page
        regions = [(span.start, span.end) for span in page.document.spans]
        regions += [(each.start, each.end) for each in page.citations if not each.fenced]
        self._masked = markdown.overwrite(page.text, regions, "\0")

    def around(self, start: int, end: int) -> Clause:
        position = self._page.outline.at(start)
        block, line = position.block, self._page.document.line_at(start)
        leads = [self._last_sentence(lead) for lead in position.leads]
        headings = tuple(self._words(each.start, each.end) for each in position.headings)
        if block.kind not in PROSE_BLOCKS:
            above, beside = self._comments(block, line.number, end)
            return Clause("", beside, (*leads, above), headings, f"{above} {beside}")
        first, last = block.start, block.end
        if block.kind == markdown.TABLE:
            *cells, own = self._masked[line.content : start].split("|")
            first, last = start - len(own), line.end
            titles = self._masked[block.start : block.lines[0].end].split("|")
            labels = [cell for cell in cells if len(cell.split()) == 1]  # Such as "Removed".
            leads += [f"{_plain(label)}:" for label in (*labels, *titles[len(cells) :][:1])]
        before = self._masked[max(first, start - _REACH) : start]
        after = self._masked[end : min(last, end + _REACH)]
        return Clause(
            _plain(_END.split(before.rstrip("\0"))[-1]),
            _plain(_END.split(after.lstrip("\0"))[0]),
            tuple(leads),
            headings,
            _plain(f"{before} {after}"),
            struck=before.count("~~") % 2 == 1,
        )

    def _comments(self, block: Block, number: int, end: int) -> tuple[str, str]:
        """Return the comment above a line of code, and the comment or description beside it."""
        document = self._page.document
        index = number - block.lines[0].number
        above = ""
        for line in reversed(block.lines[max(0, index - 8) : index]):
            row = document.content(line).strip()
            if not row or row.startswith("#"):
                above = row.lstrip("#")
                break
        rest = document.text[end : min(block.lines[index].end, end + _REACH)]
        comment = _COMMENT.search(rest)
        is_description = rest.startswith(("  ", " (", " - ", " ←", " <-"))
        beside = comment[1] if comment else rest.lstrip(" -←<") if is_description else ""
        return _plain(above), f"- {_plain(beside)}" if beside else ""

    def _last_sentence(self, block: Block) -> str:
        text = self._masked[max(block.start, block.end - _REACH) : block.end]
        return _plain(_END.split(text.rstrip())[-1])

    def _words(self, start: int, end: int) -> str:
        return _plain(self._masked[start : min(end, start + _REACH)])


def _plain(text: str) -> str:
    marked = re.sub(r"\0[\0\n]*", MARK, text.replace(MARK, ""))
    return " ".join(marked.replace("*", "").replace("’", "'").replace("\n>", " ").lower().split())
