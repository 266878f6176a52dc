"""CommonMark's block structure, with GitHub's tables, read line by line in linear time.

Use it through `markdown.Document`. It departs from CommonMark in one place: a fence directly
under an HTML tag such as `<details>` or `<example>` is still a fence, as its writer meant.
"""

from __future__ import annotations

from handrail.validation import markdown_syntax as syntax

# Kinds of block.
FRONT_MATTER, FENCE, INDENTED_CODE = "front-matter", "fence", "indented-code"
HEADING, PARAGRAPH, TABLE, RULE = "heading", "paragraph", "table", "rule"
HTML, COMMENT, DEFINITION, BLANK = "html", "comment", "definition", "blank"

_QUOTE = 0  # In the stack of open containers. A list item is the width of its indent.
_MAX_DEPTH = 32  # Deeper markers are text, which bounds the work for each line.
_CODE_INDENT = 4


class Line:
    """One line. `text[start:end]` is all of it, without its line end.

    `content` is where its own text starts: after quote and list markers, the indent and a
    heading's `#`. In a fence the code keeps its indent.
    """

    __slots__ = ("content", "depth", "end", "item", "kind", "number", "quoted", "start")

    def __init__(self, number: int, start: int, end: int) -> None:
        self.number = number  # Counts from 1.
        self.start, self.content, self.end = start, start, end
        self.kind = BLANK  # Its block's kind.
        self.quoted = False  # It is inside a block quote.
        self.depth = 0  # How many list items hold it.
        self.item = False  # It starts a list item.


class Block:
    """A run of lines of one kind. Quotes and lists are not blocks: see each `Line`."""

    __slots__ = ("closed", "info", "kind", "level", "lines")

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.lines: list[Line] = []
        self.level = 0  # A heading's, 1 to 6.
        self.info = ""  # What follows a fence's opening marks.
        self.closed = False  # Its closing fence, underline or `---` was found.

    @property
    def body(self) -> list[Line]:
        """Its lines without fence marks, front matter's `---` or a heading's underline."""
        first = 1 if self.kind in (FENCE, FRONT_MATTER) else 0
        return self.lines[first : -1 if self.closed else None]

    @property
    def language(self) -> str:
        """The first word of a fence's info string, in lower case."""
        words = self.info.replace("{", " ").replace(",", " ").split(None, 1)
        return words[0].strip(".}").lower() if words else ""

    @property
    def start(self) -> int:
        return self.lines[0].content

    @property
    def end(self) -> int:
        return self.lines[-1].end


def read_blocks(
    text: str, *, front_matter: bool = True, indented_code: bool = True
) -> tuple[list[Line], list[Block]]:
    """Return every line, and the blocks that hold those which are not blank."""
    rows = text.split("\n")
    if not rows[-1]:
        rows.pop()
    reader = _Reader(text, indented_code)
    header = syntax.front_matter_length(rows) if front_matter else 0
    lines, offset = [], 0
    for number, raw in enumerate(rows, 1):
        row = raw.removesuffix("\r")
        line = Line(number, offset, offset + len(row))
        offset += len(raw) + 1
        lines.append(line)
        if number == 1 and row.startswith("\ufeff"):
            row, line.content = row[1:], 1
        if number <= header:
            reader.add_front_matter(line, last=number == header)
        else:
            reader.add(line, row)
    return lines, reader.blocks


class _Reader:
    """Holds the open containers and the open block. Columns count with tabs expanded."""

    def __init__(self, text: str, indented_code: bool) -> None:
        self.blocks: list[Block] = []
        self._text = text
        # Without indented code, as in MDX, no indent is too deep for a block to start.
        self._code_indent = _CODE_INDENT if indented_code else len(text) * 4 + 1
        self._containers: list[int] = []
        self._empty_item = False  # The innermost item has nothing in it yet.
        self._open: Block | None = None
        self._closer = ""  # The open fence's marks, or the text that ends the open HTML block.

    def add_front_matter(self, line: Line, last: bool) -> None:
        block = self._open or self._begin(FRONT_MATTER)
        block.lines.append(line)
        block.closed, line.kind = last, FRONT_MATTER
        if last:
            self._open = None

    def add(self, line: Line, raw: str) -> None:
        row = raw.expandtabs(4) if "\t" in raw else raw
        column, matched = self._continue_containers(row)
        block = None
        if matched == len(self._containers):
            block = self._continue_verbatim(row, column)
        if block is None:
            block, column = self._read_fresh(line, row, column, matched)
        if block is not None:
            block.lines.append(line)
            line.kind = block.kind
        if self._containers:
            quotes = self._containers.count(_QUOTE)
            line.quoted, line.depth = quotes > 0, len(self._containers) - quotes
        self._empty_item = line.item and block is None and self._containers[-1] != _QUOTE
        line.content += min(column, len(raw)) if row is raw else syntax.index_of(raw, column)

    def _continue_containers(self, row: str) -> tuple[int, int]:
        """Pass the markers of the open containers. Return the column, and how many go on."""
        column, first = 0, syntax.skip_spaces(row, 0)
        for index, width in enumerate(self._containers):
            if width == _QUOTE:
                if first - column >= _CODE_INDENT or not row.startswith(">", first):
                    return column, index
                column = first + 1 + row.startswith(" ", first + 1)
                first = syntax.skip_spaces(row, column)
            elif first == len(row):
                if self._empty_item and index == len(self._containers) - 1:
                    return column, index
                column = min(column + width, first)
            elif first - column >= width:
                column += width
            else:
                return column, index
        return column, len(self._containers)

    def _continue_verbatim(self, row: str, column: int) -> Block | None:
        """Return the open fence or HTML block, if this line belongs to it."""
        block = self._open
        if block is None or block.kind not in (FENCE, HTML, COMMENT):
            return None
        rest = row[column:].lstrip(" ")
        if block.kind == FENCE:
            shallow = len(row) - len(rest) - column < self._code_indent
            if shallow and syntax.closes_fence(rest, self._closer):
                block.closed, self._open = True, None
        elif not self._closer:
            if not rest or syntax.fence_marks(rest):
                self._open = None
                return None
        elif self._closer in rest.lower():
            self._open = None
        return block

    def _read_fresh(
        self, line: Line, row: str, column: int, matched: int
    ) -> tuple[Block | None, int]:
        """Open the containers that start here, then find the line's block and its first column."""
        paragraph = self._open if self._open and self._open.kind == PARAGRAPH else None
        while True:
            first = syntax.skip_spaces(row, column)
            rest = row[first:]
            direct = paragraph is not None and matched == len(self._containers)
            if not rest or first - column >= self._code_indent:
                break
            if paragraph and direct and self._convert(paragraph, rest):
                return paragraph, first
            marker = 0 if matched >= _MAX_DEPTH else syntax.container_marker(rest, direct)
            if not marker:
                break
            self._close(matched)
            paragraph, matched = None, matched + 1
            self._containers.append(_QUOTE if rest[0] == ">" else first + marker - column)
            line.item = line.item or rest[0] != ">"
            column = min(first + marker, len(row))

        if not rest:
            self._close(matched)
            return None, first
        if first - column >= self._code_indent:
            if paragraph:
                return paragraph, first
            return self._extend_or_begin(INDENTED_CODE, matched), column + _CODE_INDENT
        if block := self._begin_marked(rest, matched, paragraph is not None):
            return block, syntax.skip_spaces(row, first + block.level)
        in_table = self._open and self._open.kind == TABLE and matched == len(self._containers)
        return paragraph or self._extend_or_begin(TABLE if in_table else PARAGRAPH, matched), first

    def _convert(self, paragraph: Block, rest: str) -> bool:
        """Make the paragraph a heading or a table, if this line is an underline or a divider."""
        if level := syntax.underline_level(rest):
            paragraph.level, paragraph.closed, self._open = level, True, None
            paragraph.kind = HEADING
        else:
            header = paragraph.lines[-1]
            if not syntax.divides_table(rest, self._text, header.content, header.end):
                return False
            if len(paragraph.lines) > 1:
                earlier = Block(PARAGRAPH)
                earlier.lines, paragraph.lines = paragraph.lines[:-1], [header]
                self.blocks.insert(-1, earlier)
            paragraph.kind = TABLE
        for line in paragraph.lines:
            line.kind = paragraph.kind
        return True

    def _begin_marked(self, rest: str, matched: int, in_paragraph: bool) -> Block | None:
        """Begin the block that the line's first characters announce, if they do."""
        level, closer = 0, None
        if marks := syntax.fence_marks(rest):
            kind, closer = FENCE, marks
        elif level := syntax.heading_level(rest):
            kind = HEADING
        elif syntax.is_rule(rest):
            kind = RULE
        elif (closer := syntax.html_closer(rest, in_paragraph)) is not None:
            kind = COMMENT if closer == "-->" else HTML
            if closer and closer in rest.lower():
                closer = None
        elif not in_paragraph and syntax.is_definition(rest):
            kind = DEFINITION
        else:
            return None
        self._close(matched)
        block = self._begin(kind)
        block.level, block.info = level, rest[len(marks) :].strip() if marks else ""
        self._open, self._closer = (None, "") if closer is None else (block, closer)
        return block

    def _extend_or_begin(self, kind: str, matched: int) -> Block:
        if self._open and self._open.kind == kind and matched == len(self._containers):
            return self._open
        self._close(matched)
        return self._begin(kind)

    def _begin(self, kind: str) -> Block:
        self._open = block = Block(kind)
        self.blocks.append(block)
        return block

    def _close(self, keep: int) -> None:
        del self._containers[keep:]
        self._open = None
