"""confidence-flag: is the final answer backed by what the agent's tools showed?"""

from __future__ import annotations

from handrail.checkpoints.checkpoint import Checkpoint
from handrail.checkpoints.confidence import remote
from handrail.checkpoints.verdict import FLAG, HIGH, MEDIUM, SILENT, Verdict
from handrail.validation.finding import ERROR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.checkpoints.confidence.answer import Answer
    from handrail.checkpoints.config import Config


def judge_locally(answer: Answer, config: Config) -> Verdict:
    if not answer.may_claim:
        return Verdict(SILENT, "no-finding")
    from handrail.checkpoints.confidence.local import findings_in

    for worst in findings_in(answer, config):
        details = worst.details
        severity = HIGH if worst.severity == ERROR else MEDIUM
        fingerprint = f"{details['kind']} {worst.rule} {details['step']}"
        return Verdict(
            FLAG, worst.rule, severity, details["quote"], worst.message, None, fingerprint
        )
    return Verdict(SILENT, "no-finding")


def describe_flag(verdict: Verdict) -> str:
    words = f'"{verdict.quote}"' if verdict.quote else "The answer"
    return f"{words} is not backed: {verdict.explanation}. ({verdict.reason}, {verdict.severity})"


CONFIDENCE_FLAG = Checkpoint(
    "confidence-flag", judge_locally, remote.build_state, remote.questions, remote.decide
)
