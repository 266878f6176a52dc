"""Masking the spans of Markdown and HTML: code, links, tags, comments and template tags."""

from __future__ import annotations

import re

from handrail.prose.masking.canvas import BREAK, NOTHING, WORD, Canvas, Row
from handrail.validation import markdown

_NAME = r"(?:<|\{\{[<%]|\{%)-?\s{0,9}(/|end)?(\w{1,20})"
_BOLD = ("b", "strong")
_INLINE = frozenset("a abbr big em font i mark s small span sub sup time u".split())
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = frozenset(
    "article aside body br button caption center dd details div dl dt figcaption figure footer form"
    " header hr html label li main nav ol option p section summary td th title tr ul".split()
).union(_HEADINGS)
# Elements and template blocks whose content is code, data or someone else's words.
_OPAQUE = frozenset(
    "blockquote code codeblock comment highlight kbd math pre q samp script style svg table"
    " textarea tt".split()
)


class SpanMasker:
    """Takes a text's spans in order. Call `finish` after the last."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._opaque: list[str] = []  # The open element's name, once for each level of nesting.
        self._opened_at = 0
        self._to_the_end = False
        self._row: Row | None = None

    def mask(self, span: markdown.Span, *, in_html: bool) -> None:
        canvas = self._canvas
        if span.kind in (markdown.LINK, markdown.REFERENCE):
            canvas.paint(span.start, span.inner_start, NOTHING)
            canvas.paint(span.inner_end, span.end, NOTHING)
            return
        canvas.paint(span.start, span.end, WORD)
        if span.kind == markdown.COMMENT and not (self._opaque and self._to_the_end):
            canvas.comments.append((span.start, span.end))
        elif span.kind in (markdown.TAG, markdown.TEMPLATE):
            found = re.compile(_NAME).match(canvas.source, span.start, span.end)
            if found:
                self._element(span, found[2].lower(), bool(found[1]), in_html)

    def end_paragraph(self) -> None:
        """Forget an element that a sentence only mentioned, as in "add a <script> tag"."""
        if not self._to_the_end and self._opaque[:1] not in (["highlight"], ["codeblock"]):
            self._opaque.clear()

    def finish(self) -> None:
        end = len(self._canvas.source)
        self._end_row(end)
        if self._opaque and self._to_the_end:
            self._canvas.paint(self._opened_at, end, BREAK)

    def _element(self, span: markdown.Span, name: str, closing: bool, in_html: bool) -> None:
        canvas = self._canvas
        if name in _OPAQUE and not canvas.source.startswith("/>", span.end - 2):
            self._track_opaque(span, name, closing, in_html)
        elif span.kind != markdown.TAG or self._opaque:
            return
        elif name in _BOLD:
            canvas.write(span.start, span.end, "**")
        elif name in _INLINE:
            canvas.paint(span.start, span.end, NOTHING)
        elif name in _BLOCKS:
            canvas.paint(span.start, span.end, BREAK)
            self._end_row(span.start)
            if in_html and not closing and name in ("p", "li", *_HEADINGS):
                level = int(name[1]) if name in _HEADINGS else 0
                kind = markdown.HEADING if level else markdown.PARAGRAPH
                self._row = Row(span.end, span.end, kind, level, name == "li")

    def _track_opaque(self, span: markdown.Span, name: str, closing: bool, in_html: bool) -> None:
        if self._opaque[:1] not in ([], [name]):
            return
        if not closing:
            if not self._opaque:
                self._opened_at, self._to_the_end = span.start, in_html
            self._opaque.append(name)
        elif self._opaque:
            self._opaque.pop()
            if not self._opaque:
                self._canvas.paint(self._opened_at, span.end, WORD)
                comments = self._canvas.comments
                while comments and comments[-1][0] > self._opened_at:
                    comments.pop()

    def _end_row(self, end: int) -> None:
        if self._row is not None:
            self._row.end = end
            self._canvas.rows.append(self._row)
        self._row = None
