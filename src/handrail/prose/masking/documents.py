"""Masking a whole file, by its format."""

from __future__ import annotations

import re

from handrail.prose import formats
from handrail.prose.masking.canvas import BREAK, NOTHING, WORD, Canvas, Row
from handrail.prose.masking.mail import decode_escapes, find_body
from handrail.prose.masking.markup import SpanMasker
from handrail.validation import markdown

_PROSE = (markdown.PARAGRAPH, markdown.HEADING, markdown.HTML, markdown.COMMENT)
_SCRIPT = r"(?is)<(script|style)\b[^<>]{0,999}(?<!/)>.*?(?:</\1\s{0,9}>|\Z)"
_MDX_STATEMENT = r"(?:import|export) "
_MDX_EXPRESSION = r"\{(?:[^{}\n]|\{[^{}\n]{0,999}\}){0,999}\}"
_MDX_COMPONENT = r"</?[A-Z][^<>\n]{0,999}>"
_ENTITY = r"&(?:[A-Za-z]{2,10}|#\d{1,7}|#[xX][\dA-Fa-f]{1,6});"
_LABEL = r"\[([^\[\]\n]{1,99})\]"


def mask(source: str, file_format: str) -> tuple[Canvas, bool]:
    """Return the canvas with only the writer's own prose left on it, and whether it is a mail."""
    canvas, body = Canvas(source), None
    if file_format == formats.HTML:
        _mask_html(canvas)
    else:
        body = find_body(source, is_mail=file_format == formats.MAIL)
        _mask_markdown(canvas, body or (0, len(source)), mdx=file_format == formats.MDX)
    if body is not None:
        decode_escapes(canvas, *body)
    if file_format == formats.MDX:
        _mask_jsx(canvas)
    _decode_entities(canvas)
    _mask_quotations(canvas)
    return canvas, body is not None


def _mask_html(canvas: Canvas) -> None:
    # A script may hold anything, such as half a comment, so it goes before tags are read.
    source = re.sub(_SCRIPT, lambda found: WORD * len(found[0]), canvas.source)
    canvas.write(
        0, len(source), source.replace("\n\n", "\0\0").replace("\n", " ").replace("\0", BREAK)
    )
    masker = SpanMasker(canvas)
    for span in markdown.scan_spans(source, 0, len(source), markdown=False):
        masker.mask(span, in_html=True)
    masker.finish()


def _mask_markdown(canvas: Canvas, body: tuple[int, int], *, mdx: bool) -> None:
    source = markdown.overwrite(canvas.source[: body[1]], [(0, body[0])])
    document = markdown.Document(source, indented_code=not mdx)
    masker, labels = SpanMasker(canvas), set()
    for block in document.blocks:
        first = block.lines[0]
        if first.quoted or (mdx and re.compile(_MDX_STATEMENT).match(source, first.start)):
            continue
        if block.kind == markdown.DEFINITION:
            labels.add(document.content(first)[1:].partition("]")[0].lower())
        elif block.kind == markdown.RULE:
            canvas.rows.append(Row(first.content, first.end, markdown.RULE))
        elif block.kind in _PROSE:
            _mask_block(canvas, masker, block)
    masker.finish()
    for found in re.finditer(_LABEL, canvas.text()) if labels else ():
        if found[1].lower() in labels:
            canvas.write(*found.span(), NOTHING + found[1])


def _mask_block(canvas: Canvas, masker: SpanMasker, block: markdown.Block) -> None:
    start, end = block.start, block.body[-1].end
    if block.kind == markdown.COMMENT and canvas.source.find("-->", start, end) < 0:
        return
    canvas.copy(start, end)
    in_html = block.kind in (markdown.HTML, markdown.COMMENT)
    if not in_html:
        canvas.rows += [
            Row(line.content, line.end, block.kind, block.level, line.item) for line in block.body
        ]
    for span in markdown.scan_spans(canvas.source, start, end):
        masker.mask(span, in_html=in_html)
    masker.end_paragraph()


def _mask_jsx(canvas: Canvas) -> None:
    for pattern in (_MDX_EXPRESSION, _MDX_COMPONENT):
        for found in re.finditer(pattern, canvas.text()):
            canvas.paint(*found.span(), WORD)
            if found[0].startswith("{/*"):
                canvas.comments.append(found.span())


def _decode_entities(canvas: Canvas) -> None:
    text = canvas.text()
    for found in re.finditer(_ENTITY, text) if "&" in text else ():
        from html import unescape

        canvas.write(*found.span(), unescape(found[0]).replace("\n", " "))


def _mask_quotations(canvas: Canvas) -> None:
    text, start = canvas.text(), 0
    for passage in text.split(BREAK) if '"' in text or "“" in text else ():
        if '"' in passage or "“" in passage:
            for region in markdown.quotations(text, start, start + len(passage)):
                canvas.paint(*region, WORD)
        start += len(passage) + 1
