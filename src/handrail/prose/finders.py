"""The two ways in which a rule looks through a page's text: by phrase and by pattern.

Compiling is what a hook pays most for, so phrases need none, and a pattern is compiled only for
a text that could match it.
"""

from __future__ import annotations

from handrail.prose.masking.canvas import BREAK
from handrail.prose.page import TOKEN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from handrail.prose.page import Page
    from handrail.prose.regions import Region

    Finder = Callable[[Page], Iterable[Region]]  # Gives spans of the source.
    _Slot = tuple[frozenset[str], bool]  # The words that fit, and whether it may be left out.

PATTERN_SECONDS = 5.0
_ANY_WORD, _SENTENCE_START = "*", "^"
_BEFORE_SENTENCE = frozenset(".!?:\n")


def phrases(table: str) -> Finder:
    """Find any of a table's phrases, in any letter case. Semicolons and line ends part them.

    In a phrase, `a|b` is either word, `a?` may be left out, `a~` takes the regular endings and
    `*` is any word. A leading `^` asks for the start of a sentence, and `$` is a passage's end.
    """

    def find(page: Page) -> Iterator[Region]:
        for phrase in table.replace("\n", ";").split(";"):
            words = phrase.split()
            opens = words[:1] == [_SENTENCE_START]
            if words and not page.positions.keys().isdisjoint(_forms(words[opens])):
                slots = [(_forms(w.rstrip("?")), w.endswith("?")) for w in words[opens:]]
                yield from _occurrences(page, slots, opens)

    return find


def literals(texts: Iterable[str]) -> Finder:
    """Find a user's own phrases. Nothing in them has a special meaning."""

    def find(page: Page) -> Iterator[Region]:
        for text in texts:
            words = TOKEN.findall(" ".join(text.replace("’", "'").lower().split()))
            if words:
                yield from _occurrences(page, [(frozenset([w]), False) for w in words], False)

    return find


def pattern(source: str, *needs: str) -> Finder:
    """Find a regular expression, unless the text holds none of `needs`."""

    def find(page: Page) -> Iterator[Region]:
        if not needs or any(need in page.text for need in needs):
            import regex

            for found in regex.finditer(source, page.text, timeout=PATTERN_SECONDS):
                yield page.to_source(*found.span())

    return find


def _forms(slot: str) -> frozenset[str]:
    forms = []
    for word in slot.split("|"):
        if word.endswith("~"):
            word = word[:-1]
            stem = word.removesuffix("e")
            forms += [
                word + "s",
                word + "es",
                word + "ly",
                word + "ness",
                stem + "ed",
                stem + "ing",
            ]
        forms.append(BREAK if word == "$" else word)
    return frozenset(forms)


def _occurrences(page: Page, slots: list[_Slot], opens_sentence: bool) -> Iterator[Region]:
    tokens = page.tokens
    for word in sorted(slots[0][0]):
        for first in page.positions.get(word, ()):
            if opens_sentence and first and tokens[first - 1] not in _BEFORE_SENTENCE:
                continue
            last = _match(tokens, first, slots[1:])
            if last is not None:
                yield page.token_span(first, last)


def _match(tokens: list[str], last: int, slots: list[_Slot]) -> int | None:
    """Return the index of the last token that `slots` take when they follow `last`."""
    for number, (words, optional) in enumerate(slots):
        token = tokens[last + 1] if last + 1 < len(tokens) else " "
        fits = token in words or (_ANY_WORD in words and token[0].isalnum())
        if optional:
            longer = _match(tokens, last + 1, slots[number + 1 :]) if fits else None
            if longer is not None:
                return longer
        elif fits:
            last += 1
        else:
            return None
    return last
