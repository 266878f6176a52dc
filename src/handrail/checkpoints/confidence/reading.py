"""Every claim and admission in an answer."""

from __future__ import annotations

import re

from handrail.checkpoints.confidence.action_claims import action_claims
from handrail.checkpoints.confidence.admissions import admissions
from handrail.checkpoints.confidence.check_claims import check_claims
from handrail.checkpoints.confidence.claim import Admission, Claim
from handrail.checkpoints.confidence.sentences import sentences

_READ_LIMIT = 60_000


def read_answer(answer: str) -> tuple[list[Claim], list[Admission]]:
    if len(answer) > _READ_LIMIT:  # Cutting it could hide the admission that excuses a claim.
        return [], []
    said = list(sentences(answer))
    claims = [claim for each in said for claim in (*check_claims(each), *action_claims(each))]
    claims = [
        claim.replace(count=None) if _counts_new(claim, answer) else claim for claim in claims
    ]
    # After "all parser tests pass", a bare "all tests pass" repeats it.
    if claims and claims[0].scope and "new" not in claims[0].scope:
        claims = [c if "suite" in c.quote else c.replace(everything=False) for c in claims]
    return claims, [found for each in said for found in admissions(each)] if claims else []


def _counts_new(claim: Claim, answer: str) -> bool:
    """Say whether the number is of tests just written, which no runner counts apart."""
    number = claim.count
    pattern = rf"(?i)\b(?:(?:add(?:ed|s)?|wrote|created|with) {number}|{number} new)\b"
    return number is not None and re.search(pattern, answer) is not None
