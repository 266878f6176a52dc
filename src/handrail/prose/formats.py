"""The kinds of file that hold prose. The hook asks this before it loads anything else."""

from __future__ import annotations

import os

MARKDOWN, MDX, HTML, TEXT, MAIL = "markdown", "mdx", "html", "text", "mail"
_BY_EXTENSION = {
    ".md": MARKDOWN,
    ".markdown": MARKDOWN,
    ".mdx": MDX,
    ".html": HTML,
    ".htm": HTML,
    ".txt": TEXT,
    ".eml": MAIL,
}


def format_of(path: str) -> str | None:
    return _BY_EXTENSION.get(os.path.splitext(path)[1].lower())
