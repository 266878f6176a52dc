"""clarity-gate: is the request clear enough to act on?"""

from __future__ import annotations

from handrail.checkpoints.checkpoint import Checkpoint
from handrail.checkpoints.clarity import remote
from handrail.checkpoints.file_types import EXTENSIONS
from handrail.checkpoints.settings import CLARITY
from handrail.checkpoints.verdict import CLARIFY, PASS, SOFT, SkipError, Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.checkpoints.clarity.request import Request
    from handrail.checkpoints.config import Config


def judge_locally(request: Request, config: Config) -> Verdict:
    if not any(f".{ending}" in request.turn.prompt for ending in EXTENSIONS):
        return Verdict(PASS, "no-finding")
    from handrail.checkpoints.clarity.local import findings_in

    try:
        findings = findings_in(request)
    except SkipError:
        if not config.is_remote(CLARITY):
            raise
        findings = []  # Jev needs no repository.
    for found in findings:
        if config[f"{CLARITY}.ambiguity_types.{found.rule}"]:
            return Verdict(CLARIFY, found.rule, SOFT, found.details["quote"], found.message)
    return Verdict(PASS, "no-finding")


CLARITY_GATE = Checkpoint(
    "clarity-gate",
    judge_locally,
    remote.build_state,
    remote.questions,
    remote.decide,
    fingerprint=lambda request: request.turn.prompt,  # So sending it again means "go ahead".
)
