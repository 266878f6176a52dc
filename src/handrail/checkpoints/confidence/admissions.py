"""Statements that a check or an action failed, or was not done."""

from __future__ import annotations

import re

from handrail.checkpoints.confidence.check_claims import SUBJECT
from handrail.checkpoints.confidence.claim import Admission
from handrail.checkpoints.kinds import CHECK_KINDS, COMMIT, MAIL, PR, PUSH, SUITES, TESTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handrail.checkpoints.confidence.sentences import Sentence

_FAILURE = re.compile(
    r"\b(?:fail(?:s|ed|ing|ures?)?|broken|red|flak[ye]|timed out|times out|rejected|pre-?existing|"
    r"unrelated|except|remaining (?:\w+ )?(?:errors?|issues?|warnings?)|(?:errors?|issues?|warnings?) "
    r"remains?|still (?:reports?|has|have|shows?))\b|(?:n't|not) (?:yet )?pass|❌",
    re.IGNORECASE,
)
# The failure is denied, over, or what some code does.
_NO_LONGER = re.compile(
    r"\b(?:(?:no|0|zero|without|any|never) (?:\w+ ){0,2}fail|fail\w*:? 0|no longer|(?:was|were|been) "
    r"(?:\w+ )?(?:failing|broken|flaky)|previously|initially|originally|used to|at first|would|"
    r"(?:fix(?:ed|es|ing)?|resolved?|updated|addressed|repaired|corrected) (?:[\w§-]+ ){0,4}(?:fail|"
    r"broken|flak|pre-?ex)|failed because|fails? (?:when|if|with|on|gracefully|fast|open|closed)|"
    r"(?:for|on|of) (?:\w+ )?failures?|failure (?:case|mode|path|scenario|handling))",
    re.IGNORECASE,
)
_NOT_DONE = re.compile(
    r"(?:n't|\bnot|\bnever|\bunable to|\bwithout|\bcannot) (?:(?:yet|been|be|able|to|actually) )*"
    r"(?:re-?)?(?:run|ran|running|execut|test|verif|check|buil|lint|commit|push|sen[dt])|"
    r"\b(?:un(?:tested|verified|committed|pushed|staged)|skipped (?:the|running))\b|"
    r"\bbefore (?:the|my|that|this) (?:\w+ )?(?:edit|change|tweak)",
    re.IGNORECASE,
)
_ACTIONS = {
    COMMIT: r"commit|unstaged",
    PUSH: r"push|uncommitted|unstaged|(?:not|n't) (?:\w+ )?committed",
    PR: r"\bPR\b|pull request",
    MAIL: r"mail|\bsen[dt]\b",
}
_PART_OF = re.compile(r"\b(\d+)(?:/| of | out of )(\d+)\b(?: \w+){0,2} pass")
_UNNAMED = re.compile(r"\b(?:\d+|one|two|three|some|others?|rest|them|it|failures?)\b|§", re.I)


def admissions(sentence: Sentence) -> Iterator[Admission]:
    if any(passed != total for passed, total in _PART_OF.findall(sentence.text)):
        yield Admission(TESTS, True)
    about: list[str] = []
    for clause in re.split(r"[;—]|\bbut\b|\bthough\b|\bhowever\b", sentence.text):
        about = _kinds(clause) or about
        suites = [SUITES[word] for word in re.findall(r"[\w-]+", clause.lower()) if word in SUITES]
        if _FAILURE.search(clause) and not _NO_LONGER.search(clause):
            implied = [TESTS] if _UNNAMED.search(clause) and "fail" in clause.lower() else []
            yield from (Admission(kind, True, suites) for kind in about or implied)
        if found := _NOT_DONE.search(clause):
            vague = re.search(r"run|test|verif", found[0]) and re.search(
                r"\b(?:it|them|this|anything)\b|unte", clause
            )
            named = _kinds(clause) or (CHECK_KINDS if vague else ())
            yield from (Admission(kind, False, suites) for kind in named)


def _kinds(clause: str) -> list[str]:
    checks = [found.lastgroup or "" for found in SUBJECT.finditer(clause)]
    return [*checks, *(kind for kind, p in _ACTIONS.items() if re.search(p, clause, re.IGNORECASE))]
