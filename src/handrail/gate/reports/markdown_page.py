"""A report as Markdown."""

from __future__ import annotations

import html
import re

from handrail.gate.reports.document import Block, Chart, Document, Row, Table
from handrail.validation.sanitise import sanitise

_SPECIAL = re.compile(r"[\\`*_\[\]|~$#@]|:(?=//)|(?<=www)\.|^[-+=]|(?<=\d)[.)](?= )")


def render_markdown(document: Document) -> str:
    parts = [f"# {_text(document.title)}: {document.verdict}"]
    for title, blocks in document.sections.items():
        parts += [f"## {_text(title)}", *map(_block, blocks)]
    return "\n\n".join(parts)


def _block(block: Block) -> str:
    if isinstance(block, str):
        return _text(block)
    if isinstance(block, list):
        return "\n".join(f"- {_text(item)}" for item in block)
    if isinstance(block, Chart):
        return _block(Table(tuple(block.counts), [Row(tuple(map(str, block.counts.values())))]))
    rows = [block.columns, *(row.cells for row in block.rows)]
    lines = [f"| {' | '.join(map(_text, cells))} |" for cells in rows]
    lines.insert(1, f"|{' --- |' * len(block.columns)}")
    details = [f"### {_text(r.cells[0])}\n\n{_block(r.detail)}" for r in block.rows if r.detail]
    return "\n\n".join(["\n".join(lines), *details])


def _text(text: str) -> str:
    clean = sanitise(text, keep_tags=True).strip()
    escaped = clean if clean == "-" else _SPECIAL.sub(r"\\\g<0>", clean)
    return html.escape(escaped, quote=False)
