"""The YAML that most frontmatter is written in, read without PyYAML.

It takes nested maps, lists of scalars, one-line scalars and evenly indented `|` and `>` text.
On anything else, valid or not, it raises `BeyondSubsetError`: it never guesses.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_WORDS: dict[str, Any] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    **dict.fromkeys((".nan", ".NaN", ".NAN"), float("nan")),
    **{
        sign + word: float(f"{sign}inf")
        for sign in ("", "+", "-")
        for word in (".inf", ".Inf", ".INF")
    },
}
_BASES = {"0o": (8, "01234567"), "0x": (16, "0123456789abcdefABCDEF")}
_INDICATORS = frozenset("-?:,[]{}#&*!|>'\"%@`")
_NOT_IN_FLOW = frozenset("[]{}:?#")
_TEXT_HEADERS = ("|", "|-", ">", ">-")
_LONGEST_KEY = 200
_LONGEST_NUMBER = 400
_DEEPEST_INDENT = 32


class BeyondSubsetError(Exception):
    """The text needs a full YAML parser."""


def resolve_plain(text: str) -> Any:
    """Return what an unquoted scalar means in the YAML 1.2 core schema."""
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in "0123456789+-." or len(text) > _LONGEST_NUMBER or not text.isascii():
        return text
    if text[:2] in _BASES:
        base, digits = _BASES[text[:2]]
        return int(text[2:], base) if text[2:] and not text[2:].strip(digits) else text
    if text.strip("0123456789+-.eE"):
        return text
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return text


def parse_map(text: str) -> dict[str, Any]:
    """Return the map that `text` holds, or raise `BeyondSubsetError`."""
    if not text.replace("\n", "").isprintable():
        raise BeyondSubsetError
    lines = _Lines(text)
    if lines.next_indent() != 0:
        raise BeyondSubsetError
    return _map(lines, 0)


class _Lines:
    def __init__(self, text: str) -> None:
        self.all = text.split("\n")
        self.at = 0

    def next_indent(self) -> int:
        """Move past blank lines and comments, and return the next line's indent; -1 at the end."""
        while self.at < len(self.all):
            line = self.all[self.at]
            content = line.lstrip(" ")
            if content and content[0] != "#":
                return len(line) - len(content)
            self.at += 1
        return -1

    def at_item(self, indent: int) -> bool:
        return self.next_indent() == indent and self.all[self.at].startswith("- ", indent)

    def take(self) -> str:
        self.at += 1
        return self.all[self.at - 1].strip(" ")


def _map(lines: _Lines, indent: int) -> dict[str, Any]:
    found: dict[str, Any] = {}
    while (here := lines.next_indent()) >= indent:
        key, colon, rest = f"{lines.take()} ".partition(": ")
        if here > indent or indent > _DEEPEST_INDENT or not colon or key in found:
            raise BeyondSubsetError
        is_word = key.replace("-", "_").isidentifier() and key[0] != "-"
        if not is_word or key in _WORDS or len(key) > _LONGEST_KEY:
            raise BeyondSubsetError
        found[key] = _value(lines, indent, rest.strip(" "))
    return found


def _value(lines: _Lines, indent: int, rest: str) -> Any:
    if rest in _TEXT_HEADERS:
        return _text_block(lines, indent, rest)
    if rest and rest[0] != "#":
        return _flow_list(rest) if rest[0] == "[" else _scalar(rest)
    inner = lines.next_indent()
    if inner >= indent and lines.at_item(inner):
        items = []
        while lines.at_item(inner):
            items.append(_scalar(lines.take()[2:].lstrip(" ")))
        return items
    if inner > indent and lines.all[lines.at].startswith("[", inner):
        return _flow_list(_joined(lines, inner))
    return _map(lines, inner) if inner > indent else None


def _joined(lines: _Lines, indent: int) -> str:
    """Join the lines of a list in brackets that a formatter has spread out."""
    parts = []
    while lines.at < len(lines.all) and lines.all[lines.at].startswith(" " * indent):
        parts.append(lines.take())
    if not all(part and "#" not in part for part in parts):
        raise BeyondSubsetError
    return " ".join(parts)


def _text_block(lines: _Lines, indent: int, header: str) -> str:
    first = lines.all[lines.at] if lines.at < len(lines.all) else ""
    margin = first[: len(first) - len(first.lstrip(" "))]
    if len(margin) <= indent:
        raise BeyondSubsetError
    parts = []
    while lines.at < len(lines.all) and lines.all[lines.at].startswith(margin):
        parts.append(lines.all[lines.at][len(margin) :])
        lines.at += 1
    following = next((line for line in lines.all[lines.at : lines.at + 3] if line), "")
    ended = lines.at == len(lines.all) - 1 or (following and not following.startswith(margin))
    if not ended or any(not part or part[0] == " " for part in parts):
        raise BeyondSubsetError
    if following and not following.strip(" "):
        raise BeyondSubsetError
    return ("\n" if header[0] == "|" else " ").join(parts) + ("" if header[1:] else "\n")


def _scalar(text: str) -> Any:
    if text[:1] in ("'", '"'):
        value, rest = _quoted(text)
        _expect_end(rest)
        return value
    plain = text.partition(" #")[0].rstrip(" ")
    if not plain or plain[0] in _INDICATORS or ": " in plain or plain[-1] == ":":
        raise BeyondSubsetError
    return resolve_plain(plain)


def _quoted(text: str) -> tuple[str, str]:
    """Split text that starts with a quote into the quoted value and what follows it."""
    quote = text[0]
    escape = "''" if quote == "'" else '\\"'
    # Control characters were ruled out, so one can stand in for an escaped quote.
    value, closed, rest = text[1:].replace(escape, "\0").partition(quote)
    if not closed or (quote == '"' and "\\" in value):
        raise BeyondSubsetError
    return value.replace("\0", quote), rest.replace("\0", escape)


def _flow_list(text: str) -> list[Any]:
    if text.count(",") > _LONGEST_KEY:
        raise BeyondSubsetError
    items: list[Any] = []
    rest = text[1:].lstrip(" ")
    while not rest.startswith("]"):
        if rest[:1] in ("'", '"'):
            item, rest = _quoted(rest)
        else:
            plain = rest.partition(",")[0].partition("]")[0]
            if not _NOT_IN_FLOW.isdisjoint(plain):
                raise BeyondSubsetError
            item, rest = _scalar(plain), rest[len(plain) :]
        items.append(item)
        rest = rest.lstrip(" ")
        if rest[:1] not in (",", "]"):
            raise BeyondSubsetError
        rest = rest.removeprefix(",").lstrip(" ")
    _expect_end(rest[1:])
    return items


def _expect_end(rest: str) -> None:
    if rest and not (rest[0] == " " and rest.lstrip(" ").startswith("#")):
        raise BeyondSubsetError
