"""Which functions of a JavaScript project lead to a send.

This goes by their names alone. It is good enough to list routes, and the hook never uses it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from handrail.send.code.module import Module
from handrail.send.code.source import Span
from handrail.system.record import Record

_DECLARATION = re.compile(
    r"(?m)^(?:export\s+(?:default\s+)?)?(?:(?:async\s+)?function\s+(\w+)"
    r"|(?:(?:const|let)\s+|(?:module\.)?exports\.)(\w+)[^=\n]{0,80}=\s*(?:async\b|function\b|\()"
    r"|(?=(?:const|let|class|module\.exports|app\.|router\.)\b))"
)
# Too many functions have these names for one in another file to be the same function.
_COMMON = frozenset("send create update delete get post put run main handle handler".split())


class Sending(Record):
    """A file that can send, with the offsets at which it does so by itself."""

    module: Module
    offsets: Sequence[int]


class _Stretch(Record):
    uses: frozenset[str]
    sends: bool


class SendingNames:
    def __init__(self, files: Mapping[str, Sending]) -> None:
        self._files = files
        functions = {name: dict(_functions(file)) for name, file in files.items()}
        shared: set[str] = set()
        while True:
            self._seen_from = {name: _closure(own, shared) for name, own in functions.items()}
            found = {each for names in self._seen_from.values() for each in names}
            if not (new := {each for each in found - shared if each.lower() not in _COMMON}):
                return
            shared |= new

    def sends(self, file: str, span: Span) -> bool:
        stretch = _stretch(span, self._files[file])
        return stretch.sends or not stretch.uses.isdisjoint(self._seen_from[file])


def _closure(functions: Mapping[str, _Stretch], shared: set[str]) -> set[str]:
    """Return the names that send, as one file sees them: its own functions hide other files'."""
    names = shared - functions.keys()
    while more := {n for n, each in functions.items() if each.sends or each.uses & names} - names:
        names |= more
    return names


def _functions(file: Sending) -> Iterator[tuple[str, _Stretch]]:
    code = file.module.source.code
    starts = list(_DECLARATION.finditer(code))
    for match, end in zip(starts, [*(each.start() for each in starts[1:]), len(code)]):
        if name := match[1] or match[2]:
            yield name, _stretch((match.end(), end), file)


def _stretch(span: Span, file: Sending) -> _Stretch:
    uses = re.findall(r"\w+", file.module.source.code[span[0] : span[1]])
    return _Stretch(frozenset(uses), any(span[0] <= offset < span[1] for offset in file.offsets))
