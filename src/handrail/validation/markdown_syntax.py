"""What one line of Markdown opens or closes. `rest` is a line from its first non-space on."""

from __future__ import annotations

import re

# Patterns stay as text until a line needs one, because compiling costs a hook about 0.5 ms each.
ATTRIBUTES = r"""(?:\s+[A-Za-z_:@][\w.:-]*(?:\s*=\s*(?:[^\s"'=<>`]+|'[^'<]*'|"[^"<]*"))?){0,64}"""
_LONE_TAG = rf"(?:<[A-Za-z][\w-]*{ATTRIBUTES}\s*/?>|</[A-Za-z][\w-]*\s*>) *$"
_TAG_NAME = r"</?([A-Za-z][A-Za-z0-9]*)(?: |/?>|$)"
_DEFINITION = r"""\[(?!\^)[^\[\]]{1,999}\]: *(?:<[^<>]*>|\S+)(?: +(?:".*"|'.*'|\(.*\)))? *$"""

_RAW_TAGS = ("pre", "script", "style", "textarea")
_BLOCK_TAGS = (
    " address article aside base basefont blockquote body caption center col colgroup dd details"
    " dialog dir div dl dt fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6"
    " head header hr html iframe legend li link main menu menuitem nav noframes ol optgroup option"
    " p param search section summary table tbody td tfoot th thead title tr track ul "
)
_HTML_CLOSERS = (("<!--", "-->"), ("<?", "?>"), ("<![CDATA[", "]]>"))
_FRONT_MATTER_ENDS = {"---": ("---", "..."), "+++": ("+++",)}


def skip_spaces(row: str, column: int) -> int:
    return len(row) - len(row[column:].lstrip(" ")) if row.startswith(" ", column) else column


def index_of(raw: str, column: int) -> int:
    """Return the index in `raw` of a column that was counted with tabs expanded."""
    reached = 0
    for index, character in enumerate(raw):
        if reached >= column:
            return index
        reached += 4 - reached % 4 if character == "\t" else 1
    return len(raw)


def front_matter_length(rows: list[str]) -> int:
    """Return how many lines the YAML or TOML front matter takes. Unclosed, it is none."""
    ends = _FRONT_MATTER_ENDS.get(rows[0].lstrip("\ufeff").rstrip()) if rows else None
    if ends:
        for number, row in enumerate(rows[1:], 2):
            if row.rstrip() in ends:
                return number
    return 0


def container_marker(rest: str, in_paragraph: bool) -> int:
    """Return the width of the quote or list marker that starts the line, with its padding."""
    if rest[0] == ">":
        return 2 if rest.startswith("> ") else 1
    if rest[0] in "-+*":
        width, may_interrupt = 1, True
    elif rest[0] in "0123456789":
        head = rest[:10]
        digits = len(head) - len(head.lstrip("0123456789"))
        if head[digits : digits + 1] not in (".", ")"):
            return 0
        width, may_interrupt = digits + 1, int(head[:digits]) == 1
    else:
        return 0
    first = skip_spaces(rest, width)
    empty = first == len(rest)
    if (first == width and not empty) or (in_paragraph and (empty or not may_interrupt)):
        return 0
    if is_rule(rest):
        return 0
    return width + 1 if empty or first - width > 4 else first


def fence_marks(rest: str) -> str:
    """Return the backticks or tildes with which the line opens a fence."""
    if not rest.startswith(("```", "~~~")):
        return ""
    info = rest.lstrip(rest[0])
    return "" if rest[0] == "`" and "`" in info else rest[: len(rest) - len(info)]


def closes_fence(rest: str, marks: str) -> bool:
    return rest.startswith(marks) and not rest.lstrip(marks[0]).strip(" ")


def heading_level(rest: str) -> int:
    if rest[0] != "#":
        return 0
    title = rest.lstrip("#")
    level = len(rest) - len(title)
    return level if level <= 6 and title[:1] in ("", " ") else 0


def underline_level(rest: str) -> int:
    if rest[0] not in "=-" or rest.lstrip(rest[0]).strip(" "):
        return 0
    return 1 if rest[0] == "=" else 2


def is_rule(rest: str) -> bool:
    return rest[0] in "-*_" and not rest.strip(rest[0] + " ") and rest.count(rest[0]) >= 3


def is_definition(rest: str) -> bool:
    return rest[0] == "[" and "]:" in rest and re.match(_DEFINITION, rest[:4000]) is not None


def divides_table(rest: str, text: str, start: int, end: int) -> bool:
    """Say whether the line is the `|---|---|` under the header at `text[start:end]`."""
    if rest[0] not in "|:-" or rest.strip("|:- ") or rest.startswith("- "):
        return False
    header, dividers = text[start:end], _cells(rest)
    if "|" not in header or len(_cells(header)) != len(dividers):
        return False
    dashes = (cell.strip().removeprefix(":").removesuffix(":") for cell in dividers)
    return all(run and not run.strip("-") for run in dashes)


def _cells(row: str) -> list[str]:
    return row.replace("\\|", "x").strip().removeprefix("|").removesuffix("|").split("|")


def html_closer(rest: str, in_paragraph: bool) -> str | None:
    """If the line opens an HTML block, return the text that ends it; "" means a blank line."""
    if rest[0] != "<":
        return None
    for opener, closer in _HTML_CLOSERS:
        if rest.startswith(opener):
            return closer
    if rest.startswith("<!") and rest[2:3].isalpha():
        return ">"
    if tag := re.match(_TAG_NAME, rest):
        name = tag[1].lower()
        if name in _RAW_TAGS and rest[1] != "/":
            return f"</{name}>"
        if f" {name} " in _BLOCK_TAGS:
            return ""
    return "" if not in_paragraph and re.match(_LONE_TAG, rest) else None
