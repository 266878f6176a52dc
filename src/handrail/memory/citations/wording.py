"""Whether a sentence claims that what it names exists."""

from __future__ import annotations

import re

from handrail.memory.citations import phrases
from handrail.memory.citations.clauses import Clause

CLAIM = "claim"
DOUBTFUL = "doubtful"  # It reads like an example, so it counts only if git once tracked the path.
NO_CLAIM = "no-claim"

# Other paths in the same enumeration share its wording.
_EARLIER_ITEMS = re.compile(r"(?:§[ ,/&+]*(?:(?:and|or|nor) ?)?)+$")
_LATER_ITEMS = re.compile(r"^(?:[ ,/&+]*(?:(?:and|or|nor) )?§)+ ?")
_ASIDE = re.compile(r"\([^()]*\)")
_LABEL_WORDS = 4  # A lead-in this short is a label, even without a colon.


def judge(clause: Clause, *, runs: bool = False) -> str:
    """Return `CLAIM`, `DOUBTFUL` or `NO_CLAIM`. What a command `runs` is never what it makes."""
    before = _EARLIER_ITEMS.sub("", _ASIDE.sub("", clause.before)).rstrip(" (\"'")
    after = _LATER_ITEMS.sub("", clause.after)
    leads = [each for each in clause.leads if each[-1:] == ":" or each.count(" ") < _LABEL_WORDS]
    if clause.struck or any(map(phrases.PAST_OR_FUTURE_SECTION.search, clause.headings)):
        return NO_CLAIM
    if _denies(before, after, runs) or any(_lead_denies(lead, runs) for lead in leads):
        return NO_CLAIM
    return DOUBTFUL if _is_doubtful(clause, before, after) else CLAIM


def is_an_instruction(clause: Clause) -> bool:
    """Say whether a command or an import is meant as written, not as history or an example."""
    is_example = any(map(phrases.EXAMPLE_BEFORE.search, (clause.before, *clause.leads[-1:])))
    return not is_example and judge(clause, runs=True) != NO_CLAIM


def _denies(before: str, after: str, runs: bool) -> bool:
    current = phrases.TURN.split(before)[-1]
    if phrases.ABSENT_BEFORE.search(current) or phrases.ABSENT_AFTER.search(after):
        return True
    # What follows a dash or a colon describes the file, so it says little about its existence.
    is_description = after.startswith(tuple("-:—–|")) and after.count(" ") > _LABEL_WORDS
    rest = " ".join(after.split()[:2]) if is_description else phrases.TURN.split(after)[0]
    whole = f"{before} § {rest}"
    if phrases.UNCERTAIN.search(whole) or phrases.ELSEWHERE.search(whole):
        return True
    if phrases.OPTIONAL_BEFORE.search(current) or phrases.OPTIONAL_AFTER.search(after):
        return True
    return not runs and (_makes(current) or phrases.MADE_AFTER.search(after) is not None)


def _lead_denies(lead: str, runs: bool) -> bool:
    current = phrases.TURN.split(_ASIDE.sub("", lead))[-1]
    if phrases.ABSENT_BEFORE.search(current) or phrases.OPTIONAL_BEFORE.search(current):
        return True
    if phrases.UNCERTAIN.search(lead) or phrases.ELSEWHERE.search(lead):
        return True
    if phrases.PAST_COLUMN.fullmatch(lead):
        return True
    return not runs and lead.endswith(":") and _lead_makes(lead)


def _is_doubtful(clause: Clause, before: str, after: str) -> bool:
    if phrases.EXAMPLE_AFTER.search(after):
        return True
    if any(map(phrases.EXAMPLE_BEFORE.search, (before, *clause.leads))):
        return True
    if any(map(phrases.ELSEWHERE.search, (clause.paragraph, *clause.leads, *clause.headings))):
        return True
    if phrases.POINTING_BEFORE.search(before):
        return False
    if any(map(phrases.GUIDANCE.search, (before, *clause.leads))):
        return True
    if any(map(phrases.EXAMPLE_SECTION.search, clause.headings[-1:])):
        return True
    return any(map(phrases.MAKING_BEFORE.search, clause.leads))


def _lead_makes(lead: str) -> bool:
    return not phrases.STEPS_LEAD.match(lead) and _makes(phrases.TURN.split(lead)[-1].rstrip(":"))


def _makes(before: str) -> bool:
    return phrases.MAKING_BEFORE.search(phrases.OTHER_VERB.split(before)[-1]) is not None
