"""The local evidence check, from an answer to its findings."""

from __future__ import annotations

import os

from handrail.checkpoints import kinds
from handrail.checkpoints.confidence.evidence import Evidence, entries_of
from handrail.checkpoints.confidence.reading import read_answer
from handrail.checkpoints.confidence.rules import EVIDENCE_RULES
from handrail.checkpoints.settings import CONFIDENCE
from handrail.system.paths import absolute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from handrail.checkpoints.confidence.answer import Answer
    from handrail.checkpoints.confidence.claim import Claim
    from handrail.checkpoints.config import Config
    from handrail.validation.finding import Finding

_MAX_CLAIMS = 40


def evidence_for(answer: Answer, config: Config) -> Evidence:
    claims, admissions = read_answer(config.redact(answer.text))
    wanted = [claim for claim in dict.fromkeys(claims) if _is_checked(claim, config)][:_MAX_CLAIMS]
    steps = answer.load_steps() if wanted else []
    return Evidence(
        wanted, admissions, entries_of(steps), steps, answer.turn.number, answer.project
    )


def findings_in(answer: Answer, config: Config) -> list[Finding]:
    """Return one finding for each claim that fails, the worst first."""
    evidence = evidence_for(answer, config)
    if not EVIDENCE_RULES.run(evidence):
        return []
    claims = evidence.claims
    if not evidence.this_turn(evidence.edits()):
        told = _told_by_user(answer.turn.prompt)
        claims = [claim for claim in claims if claim.kind not in told]
    if answer.job_ended():
        claims = [claim for claim in claims if claim.kind not in (*kinds.CHECK_KINDS, kinds.CHECKS)]
    evidence = evidence.replace(
        claims=claims,
        incomplete=answer.missed_calls(evidence.steps),
        on_disk=_existing(claims, answer),
    )
    first: dict[object, Finding] = {}
    for finding in EVIDENCE_RULES.run(evidence):
        if finding.details.get("crashed"):
            raise RuntimeError(finding.message)
        first.setdefault((finding.details["kind"], finding.details["quote"]), finding)
    return list(first.values())


def _told_by_user(prompt: str) -> set[str]:
    """Return the kinds that the prompt itself reports as done, or shows the good output of."""
    from handrail.checkpoints.ledger.outcomes import shows_a_pass

    pasted = {kind for kind in kinds.CHECK_KINDS if shows_a_pass(kind, prompt)}
    return pasted | {claim.kind for claim in read_answer(prompt)[0]}


def _is_checked(claim: Claim, config: Config) -> bool:
    covered = kinds.CHECK_KINDS if claim.kind == kinds.CHECKS else (claim.kind,)
    return all(config[f"{CONFIDENCE}.claims.{kind}"] for kind in covered)


def _existing(claims: Sequence[Claim], answer: Answer) -> frozenset[str]:
    """Return the claimed files that exist: a program may have written one without naming it."""
    folders = (answer.project, answer.turn.cwd or answer.project)
    paths = [claim.target for claim in claims if claim.kind == kinds.FILE]
    return frozenset(
        path
        for path in paths
        if any(os.path.exists(absolute(os.path.expanduser(path), folder)) for folder in folders)
    )
