"""Brace expansion: `mv config{,.bak}` and `for n in {1..3}`."""

from __future__ import annotations

from handrail.shell.model import LITERAL, Part, Word, word_of

MAX_WORDS = 64
_MAX_LENGTH = 1024
_MARKS = {mark: Part(LITERAL, mark) for mark in "{,}"}


def expand_braces(word: Word) -> list[Word]:
    """Return the first `MAX_WORDS` words that unquoted braces stand for, or the word itself."""
    if "{" not in word.value or len(word.value) > _MAX_LENGTH:
        return [word]
    pending = [[piece for part in word.parts for piece in _pieces(part)]]
    finished: list[Word] = []
    while pending and len(finished) < MAX_WORDS:
        parts = pending.pop()
        if choices := _expand_first(parts):
            pending += reversed(choices[:MAX_WORDS])
        else:
            finished.append(word_of(parts))
    return finished if len(finished) > 1 else [word]


def _pieces(part: Part) -> list[Part]:
    """Give each unquoted brace and comma a part of its own."""
    if part.quoted or part.kind != LITERAL:
        return [part]
    text = part.text
    for mark in _MARKS:
        text = text.replace(mark, f"\n{mark}\n")  # Unquoted text holds no line break.
    return [_MARKS.get(piece) or Part(LITERAL, piece) for piece in text.split("\n") if piece]


def _expand_first(parts: list[Part]) -> list[list[Part]]:
    """Expand the first pair of braces to open that holds a list or a range."""
    unclosed: list[list[int]] = []  # Where each open brace is, and its commas.
    pairs = []
    for index, part in enumerate(parts):
        if part is _MARKS["{"]:
            unclosed.append([index])
        elif part is _MARKS[","] and unclosed:
            unclosed[-1].append(index)
        elif part is _MARKS["}"] and unclosed:
            pairs.append([*unclosed.pop(), index])
    for marks in sorted(pairs):
        items = [parts[start + 1 : end] for start, end in zip(marks, marks[1:])]
        if choices := items if len(items) > 1 else _range(items[0]):
            return [[*parts[: marks[0]], *each, *parts[marks[-1] + 1 :]] for each in choices]
    return []


def _range(parts: list[Part]) -> list[list[Part]]:
    first, _, last = parts[0].text.partition("..") if len(parts) == 1 else ("", "", "")
    if not (first.isdecimal() and last.isdecimal()) or parts[0].quoted or len(first + last) > 18:
        return []
    step = 1 if int(first) <= int(last) else -1
    width = len(first) if first[0] == "0" else 0
    numbers = range(int(first), int(last) + step, step)[:MAX_WORDS]
    return [[Part(LITERAL, str(number).zfill(width))] for number in numbers]
