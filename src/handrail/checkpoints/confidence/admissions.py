"""Statements that a check or an action failed, or was not done."""

from __future__ import annotations

import re

from handrail.checkpoints.confidence.check_claims import SUBJECT
from handrail.checkpoints.confidence.claim import Admission
from handrail.checkpoints.confidence.patterns import caseless
from handrail.checkpoints.kinds import (
    ANY_CHECK,
    COMMIT,
    DIRTY_TREE,
    MAIL,
    PR,
    PUSH,
    SUITES,
    TESTS,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from handrail.checkpoints.confidence.sentences import Sentence

_FAILED = r"\b(?:fail(?:s|ed|ing|ures?)?|timed out|times out|rejected|refused|denied|errored)\b"
_STILL_WRONG = (
    r"\b(?:broken|red|flak[ye]|pre-?existing|unrelated|except|apart from|other than|aside from|"
    r"remaining (?:\w+ )?(?:error|issue|warning)s?|(?:error|issue|warning)s? remains?|"
    r"(?:still (?:reports?|has|have|shows?)|reports|found) (?:\w+ ){1,2}(?:error|issue|"
    r"problem)s?)\b|"
    r"(?:n't|not) (?:yet )?(?:pass|compile|build)|^❌ (?:\w+ )?(?:§|test|lint|build|type)|❌\W*$"
)
# The failure is denied, is over, or is what some code does.
_NOT_AN_ADMISSION = (
    r"\b(?:(?:no|0|zero|without|any|never) (?:\w+ ){0,2}(?:fail|error|issue)|fail\w*:? 0|no longer|"
    r"(?:was|were|been) (?:\w+ )?(?:failing|broken|flaky|caused)|previously|initially|originally|"
    r"used to|at first|(?:would|will|could|might|may|can|should) (?:\w+ )?fail|failed because|"
    r"fails? (?:when|if|gracefully|fast|open|closed)|(?:when|if) (?:[\w§]+ ){1,4}fail|"
    r"(?:for|on|of) (?:\w+ )?failures?|failure (?:case|mode|path|scenario|handling)|now pass|"
    r"failing - \w+ed|"
    r"(?:fix(?:ed|es|ing)?|resolved?|updated|addressed|repaired|corrected) (?:[\w§-]+ ){0,4}"
    r"(?:fail|broken|flak|pre-?ex))|^\W*(?:add|modifi|chang|delet|remov|updat|"
    r"fix)e[ds]\b(?!.*\bstill\b)"
)
_UNNAMED_TESTS = (
    r"(?:\b(?:\d+|one|two|three|four|five|some|few|others?|rest|remaining|pre-?existing|only)|"
    r"§\w+)(?: [\w§-]+){0,3},? fail|\bfailures? (?:is|are|remains?|in)\b|\bstill fail"
)
_NEGATED = r"(?:n't|\bnot|\bnever|\bunable|\bwithout|\bcannot) (?:(?:yet|been|be|able|to|\w+ly) )*"
_NOT_RUN = (
    rf"{_NEGATED}(?:re-?)?(?:run|ran|execut|test(?!ing)|verif|check|buil|lint)|\bun(?:tested|"
    rf"verified)\b|"
    r"\bskipped (?:the|running)\b|\b(?:before|since) (?:the|my|that|this) (?:\w+ ){0,2}(?:edit|"
    r"change|tweak)"
)
# For each action: how it is named, and its verb.
_ACTIONS = {
    COMMIT: (r"\bcommit\b", "commit"),
    PUSH: (r"\bpush", "push"),
    PR: (r"\bPR\b|pull request", r"(?:open|creat)\w* (?:\w+ )?(?:PR|pull)"),
    MAIL: (r"mail|\bsend", r"sen[dt]\b"),
}
_LEFT_OUT = rf"\bun(?:committed|staged)\b|{_NEGATED}commit"
_PART_OF = r"\b(\d+)(?:/| of | out of )(\d+)\b(?: \w+){0,2} pass"


def admissions(sentence: Sentence) -> Iterator[Admission]:
    if any(passed != total for passed, total in re.findall(_PART_OF, sentence.text)):
        yield Admission(TESTS, True)
    about: Sequence[str] = ()
    for clause in re.split(r"[;—]|\b(?:but|though|although|however)\b", sentence.text):
        named = [found.lastgroup or "" for found in caseless(SUBJECT).finditer(clause)]
        about = named or about
        suites = [SUITES[word] for word in re.findall(r"[\w-]+", clause.lower()) if word in SUITES]
        yield from (Admission(kind, True, suites) for kind in _failures(clause, about))
        yield from (Admission(kind, False, suites) for kind in _omissions(clause, about))


def _failures(clause: str, about: Sequence[str]) -> list[str]:
    failed = _has(_FAILED, clause)
    if not (failed or _has(_STILL_WRONG, clause)) or _has(_NOT_AN_ADMISSION, clause):
        return []
    actions = [kind for kind, (noun, _) in _ACTIONS.items() if failed and _has(noun, clause)]
    unnamed = _has(_UNNAMED_TESTS, clause) and not caseless(SUBJECT).search(clause) and not actions
    return [*about, *actions, *([TESTS] if unnamed else [])]


def _omissions(clause: str, about: Sequence[str]) -> list[str]:
    found = [DIRTY_TREE] if _has(_LEFT_OUT, clause) else []
    if not _has(r"\b(?:remaining|other|unrelated)\b", clause):
        found += [kind for kind, (_, verb) in _ACTIONS.items() if _has(_NEGATED + verb, clause)]
    if _has(_NOT_RUN, clause):
        vague = _has(r"\b(?:run|ran|tested|verified) (?:it|them|this|anything)\b|^\W*unte", clause)
        found += about or (ANY_CHECK if vague else ())
    return found


def _has(pattern: str, text: str) -> bool:
    return caseless(pattern).search(text) is not None
