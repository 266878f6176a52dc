"""The Markdown reader: blocks, lines and spans with their offsets, and masking that keeps them.

    page = Document(text)
    fences = [block for block in page.blocks if block.kind == FENCE]
    targets = [span.target for span in page.spans if span.kind in (LINK, IMAGE)]
    prose = page.masked({*CODE, QUOTE, COMMENT})

It needs only the standard library, never raises, and takes time linear in the text.
"""

from __future__ import annotations

import re

from handrail.validation.markdown_blocks import (
    BLANK,
    COMMENT,
    DEFINITION,
    FENCE,
    FRONT_MATTER,
    HEADING,
    HTML,
    INDENTED_CODE,
    PARAGRAPH,
    RULE,
    TABLE,
    Block,
    Line,
    read_blocks,
)
from handrail.validation.markdown_inline import (
    CODE_SPAN,
    IMAGE,
    LINK,
    REFERENCE,
    TAG,
    TEMPLATE,
    URL,
    Span,
    read_spans,
    scan_spans,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator

    Region = tuple[int, int]

__all__ = [
    "BLANK",
    "CODE",
    "CODE_SPAN",
    "COMMENT",
    "DEFINITION",
    "FENCE",
    "FRONT_MATTER",
    "HEADING",
    "HTML",
    "IMAGE",
    "INDENTED_CODE",
    "LINK",
    "LINK_MARKUP",
    "PARAGRAPH",
    "QUOTATION",
    "QUOTE",
    "REFERENCE",
    "RULE",
    "TABLE",
    "TAG",
    "TEMPLATE",
    "URL",
    "Block",
    "Document",
    "Line",
    "Span",
    "overwrite",
    "quotations",
    "read_spans",
    "scan_spans",
]

# What can be masked, besides each kind of block and span.
QUOTE = "quote"  # Every line of a block quote.
QUOTATION = "quotation"  # Text in straight or curly double quotes, within one block.
LINK_MARKUP = "link-markup"  # A link's brackets and target, but not its label.
CODE = (FENCE, INDENTED_CODE, CODE_SPAN)

_QUOTATION = r'(?<![\w"])"(?=[^\s"])[^"]{1,1500}"(?!\w)|“[^“”]{1,1500}”'


class Document:
    """A parsed text. Offsets index `text`, which may hold a byte order mark and CRLF line ends.

    Pass `front_matter=False` for a body that has had its own taken off, and
    `indented_code=False` for MDX, where an indent means nothing.
    """

    def __init__(self, text: str, *, front_matter: bool = True, indented_code: bool = True) -> None:
        self.text = text
        self.lines, self.blocks = read_blocks(
            text, front_matter=front_matter, indented_code=indented_code
        )
        self._spans: list[Span] | None = None

    @property
    def spans(self) -> list[Span]:
        """Code spans, links, images, URLs, tags, comments and template tags, in order."""
        if self._spans is None:
            self._spans = [span for block in self.blocks for span in self.spans_in(block)]
        return self._spans

    def spans_in(self, block: Block) -> list[Span]:
        """Return one block's spans. Code and front matter have none."""
        if block.kind == TABLE:
            return [s for row in block.lines for s in read_spans(self.text, row.content, row.end)]
        if block.kind not in (PARAGRAPH, HEADING, HTML, COMMENT):
            return []
        spans = read_spans(self.text, block.start, block.end)
        if block.kind == COMMENT and not (spans and spans[0].start == block.start):
            return [Span(COMMENT, block.start, block.end, len("<!--"))]  # Never closed.
        return spans

    def content(self, line: Line) -> str:
        """Return a line without its markers."""
        return self.text[line.content : line.end]

    def inner(self, span: Span) -> str:
        """Return a span's code, label, URL or comment text."""
        return self.text[span.inner_start : span.inner_end]

    def title(self, heading: Block) -> str:
        """Return a heading's text, without its `#` marks or underline."""
        title = " ".join(self.content(line).strip() for line in heading.body)
        bare = title.rstrip("#")
        return bare.rstrip() if not heading.closed and bare[-1:] in ("", " ", "\t") else title

    def line_at(self, offset: int) -> Line:
        """Return the line that holds an offset. Its column is `offset - line.start + 1`."""
        low, high = 0, len(self.lines) - 1
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (middle, high) if self.lines[middle].start <= offset else (low, middle - 1)
        return self.lines[low]

    def regions(self, kinds: Collection[str]) -> list[Region]:
        """Return the start and end of all that is of these kinds. Regions may overlap."""
        regions = [
            (block.start, block.end)
            for block in self.blocks
            # Text may follow a comment on its last line, so comments are taken from the spans.
            if block.kind in kinds and block.kind != COMMENT
        ]
        if QUOTE in kinds:
            regions += [(line.start, line.end) for line in self.lines if line.quoted]
        for span in self.spans:
            if span.kind in kinds:
                regions.append((span.start, span.end))
            elif LINK_MARKUP in kinds and span.kind in (LINK, REFERENCE):
                regions += [(span.start, span.inner_start), (span.inner_end, span.end)]
        if QUOTATION in kinds:
            regions += self._quotations()
        return regions

    def masked(self, kinds: Collection[str], fill: str = " ") -> str:
        """Return the text with all that is of these kinds overwritten. No offset or line moves."""
        return overwrite(self.text, self.regions(kinds), fill)

    def _quotations(self) -> Iterator[Region]:
        if '"' in self.text or "“" in self.text:
            # A quotation mark in code or in a tag neither opens nor closes a quotation.
            plain = self.masked((CODE_SPAN, TAG, COMMENT, TEMPLATE, IMAGE, LINK_MARKUP), "\0")
            for block in self.blocks:
                if block.kind in (PARAGRAPH, HEADING, HTML, COMMENT, TABLE):
                    yield from quotations(plain, block.start, block.end)


def quotations(text: str, start: int, end: int) -> Iterator[Region]:
    """Find the text in double quotes in `text[start:end]`. An unmatched mark quotes nothing."""
    return (found.span() for found in re.compile(_QUOTATION).finditer(text, start, end))


def overwrite(text: str, regions: Iterable[Region], fill: str = " ") -> str:
    """Return `text` with each character in `regions`, line ends aside, replaced by `fill`."""
    parts, position = [], 0
    for start, end in sorted(regions):
        if end > position:
            start = max(start, position)
            rows = text[start:end].split("\n")
            parts += [text[position:start], "\n".join([fill * len(row) for row in rows])]
            position = end
    return "".join([*parts, text[position:]])
