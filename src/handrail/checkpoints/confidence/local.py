"""The local evidence check, from an answer to its findings."""

from __future__ import annotations

import os

from handrail.checkpoints import kinds
from handrail.checkpoints.confidence.evidence import Evidence, changes_among, entries_of
from handrail.checkpoints.confidence.reading import read_answer
from handrail.checkpoints.confidence.rules import EVIDENCE_RULES, UNBACKED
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


def findings_in(answer: Answer, config: Config) -> list[Finding]:
    """Return one finding for each claim that fails, the worst first."""
    claims, admissions = read_answer(config.redact(answer.text))
    claims = [claim for claim in dict.fromkeys(claims) if _is_checked(claim, config)][:_MAX_CLAIMS]
    steps = answer.load_steps() if claims else []
    entries = entries_of(steps)
    changes = changes_among(entries)
    evidence = Evidence(
        claims, admissions, entries, changes, steps, answer.turn.number, answer.project
    )
    findings = EVIDENCE_RULES.run(evidence)
    if findings and (doubted := _with_doubts(evidence, answer, findings)) != evidence:
        findings = EVIDENCE_RULES.run(doubted)
    first: dict[object, Finding] = {}
    for finding in findings:
        if finding.details.get("crashed"):
            raise RuntimeError(finding.message)
        first.setdefault((finding.details["kind"], finding.details["quote"]), finding)
    return list(first.values())


def _with_doubts(evidence: Evidence, answer: Answer, findings: list[Finding]) -> Evidence:
    """Add what the prompt, the transcript and the disk show, which is too slow to ask up front."""
    settled = set() if evidence.this_turn(evidence.changes) else _told_by_user(answer.turn.prompt)
    if answer.job_ended():
        settled.update(kinds.ANY_CHECK)
    unbacked = any(finding.rule == UNBACKED.id for finding in findings)
    return evidence.replace(
        claims=[claim for claim in evidence.claims if claim.kind not in settled],
        incomplete=unbacked and answer.missed_calls(evidence.steps),
        on_disk=_existing(evidence.claims, answer),
    )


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
