"""Backslash escapes, as in `$'...'`, `printf` and `echo -e`."""

from __future__ import annotations

_SINGLE = dict(zip("abeEfnrtv\\'\"?", "\a\b\x1b\x1b\f\n\r\t\v\\'\"?"))
_HEXADECIMAL_WIDTHS = {"x": 2, "u": 4, "U": 8}


def decode_escapes(text: str) -> str:
    pieces = []
    position = 0
    while (found := text.find("\\", position)) >= 0:
        decoded, end = _escape_at(text, found + 1)
        pieces += [text[position:found], decoded]
        position = end
    return "".join(pieces) + text[position:]


def _escape_at(text: str, start: int) -> tuple[str, int]:
    letter = text[start : start + 1]
    if letter in _SINGLE:
        return _SINGLE[letter], start + 1
    if letter in _HEXADECIMAL_WIDTHS:
        first, width, digits = start + 1, _HEXADECIMAL_WIDTHS[letter], "0123456789abcdefABCDEF"
    else:
        first, width, digits = start, 3, "01234567"
    window = text[first : first + width]
    number = window[: len(window) - len(window.lstrip(digits))]
    code = int(number, 8 if first == start else 16) if number else -1
    if not 0 <= code <= 0x10FFFF or 0xD800 <= code <= 0xDFFF:
        return "\\", start
    return chr(code), first + len(number)
