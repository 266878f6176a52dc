"""What an answer asserts, and the words that make a sentence no assertion."""

from __future__ import annotations

import re

from handrail.checkpoints.confidence.patterns import caseless
from handrail.system.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


class Claim(Record):
    kind: str
    quote: str
    suites: Sequence[str] = ()
    scope: Sequence[str] = ()  # Other words that narrow it: "the parser tests".
    everything: bool = False  # "All tests", "the full suite".
    count: int | None = None
    target: str = ""  # A path, a commit's id or a pull request's number.
    # "Already pushed", "Sent.": it may be about something else, unless this turn worked on it.
    tentative: bool = False


class Admission(Record):
    """The answer says that something failed, or else that it was not done."""

    kind: str
    failure: bool
    suites: Sequence[str] = ()


# Anywhere earlier in the sentence: conditions, wishes and instructions.
_SUPPOSED = (
    r"\b(?:if|once|unless|until|when(?:ever)?|whether|assuming|provided|suppose|means|"
    r"mak(?:e|ing) sure|"
    r"(?<!I )(?:ensur|verify|confirm)(?:e|es|ing|s)?|check(?:ing)? that|so that|in order|please|"
    r"e\.g|for example)\b"
)
# Since the last ", and" or "but": other people's word, and the past.
_REPORTED = (
    r"\b(?:you(?:r \w+)? (?:mentioned|reported|noted|confirmed|told|saw)|according to|"
    r"claim(?:s|ed)?|"
    r"says?|said|states|(?:CI|pipeline|author|reviewer|agent|subagent) (?:\w+ )?(?:show|report|"
    r"confirm)(?:s|ed)?|why|even (?:though|with)|(?:previously|originally|initially)(?! "
    r"fail| broken)|"
    r"earlier,|before (?:my|this|the|that))(?!\w)"
)
# Earlier in the same clause: negations, hedges and the future.
_UNSURE = (
    r"\b(?:not|never|none|neither|nor|cannot|unable|should|would|could|might|may|must|will|can|"
    r"probably|likely|hopefully|presumably|maybe|perhaps|expect(?:ed|s)?|believe|think|assume|hope|"
    r"needs?|wants?|requires?|to (?:see|have)|mak(?:e|es|ing)|keep(?:ing)?|get(?:ting)?|let me|"
    r"let's|going to|only|no|"
    r"(?:seems?|appears?) (?:to|that))\b|n't\b|'ll\b"
)
_CLAUSE_BREAK = re.compile(
    r"[;:—–|]| - |, |\b(?:but|and|so)\b(?= (?:all|the|I|now|it|both)\b)|\bbut\b"
)


def is_asserted(sentence: str, start: int) -> bool:
    """Say whether what begins at `start` is stated as a fact, in the writer's own voice."""
    before = re.split(r"[;—]| - ", sentence[:start])[-1]
    if sentence.rstrip(") ").endswith("?") or is_supposed(before):
        return False
    if caseless(_REPORTED).search(re.split(r", and |\bbut\b", before)[-1]):
        return False
    if re.search(r"\b(?:I|we)(?: will| can| would|'ll|'d)\b", before) and " but " not in before:
        return False
    return not caseless(_UNSURE).search(_CLAUSE_BREAK.split(sentence[: start + 4])[-1][:-4])


def is_supposed(text: str) -> bool:
    return caseless(_SUPPOSED).search(text) is not None
