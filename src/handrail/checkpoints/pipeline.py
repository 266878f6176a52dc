"""The one path that every checkpoint takes. Any failure on it is a skip."""

from __future__ import annotations

import time

from handrail.checkpoints import audit
from handrail.checkpoints.settings import LOCAL
from handrail.checkpoints.text import digest
from handrail.checkpoints.verdict import ERROR, SKIPPED, SUPPRESSED, SkipError, Verdict
from handrail.host.session import session_of
from handrail.system.errors import describe
from handrail.validation.sanitise import sanitise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from handrail.checkpoints.checkpoint import Checkpoint
    from handrail.checkpoints.config import Config
    from handrail.host.event import Event


def run(
    checkpoint: Checkpoint, load: Callable[[], object], event: Event, config: Config
) -> Verdict:
    """Judge the subject that `load` returns, and write the audit line."""
    started = time.monotonic()
    evaluation = _Evaluation(checkpoint, event, config)
    try:
        verdict = evaluation.decide(load())
    except SkipError as skip:
        verdict = evaluation.skipped(skip)
    except Exception as error:
        from handrail.host.failure import log_crash

        log_crash(checkpoint.name, event, error)
        verdict = evaluation.skipped(SkipError(ERROR, describe(error)))
    verdict = verdict.replace(
        quote=sanitise(config.redact(verdict.quote), audit.QUOTE_LIMIT),
        explanation=sanitise(config.redact(verdict.explanation), 600),
    )
    seconds = time.monotonic() - started
    audit.record(checkpoint.name, event, verdict, evaluation.judge, evaluation.model, seconds)
    return verdict


class _Evaluation:
    def __init__(self, checkpoint: Checkpoint, event: Event, config: Config) -> None:
        self.judge, self.model = LOCAL, ""
        self._checkpoint = checkpoint
        self._config = config
        self._session = session_of(event)
        self._memory = f"{checkpoint.name}-raised"

    def decide(self, subject: object) -> Verdict:
        checkpoint = self._checkpoint
        raised = self._session.load(self._memory).get("fingerprint")
        known = checkpoint.fingerprint(subject) if checkpoint.fingerprint else ""
        if known and raised and digest(known) == raised:
            return Verdict(SUPPRESSED, "already-raised")
        verdict = checkpoint.judge_locally(subject, self._config)
        if not verdict.speaks and self._config.is_remote(checkpoint.group):
            verdict = self._ask_jev(subject) or verdict
        if not verdict.speaks:
            return verdict
        fingerprint = digest(known or verdict.fingerprint)
        if fingerprint == raised:
            return verdict.replace(action=SUPPRESSED)
        if not self._session.save(self._memory, {"version": 1, "fingerprint": fingerprint}):
            # It would speak again each time, and a held prompt could never be sent.
            raise SkipError(ERROR, "the session's state cannot be written")
        return verdict

    def _ask_jev(self, subject: object) -> Verdict | None:
        from handrail.checkpoints.jev.backends import backend_for

        checkpoint, config = self._checkpoint, self._config
        state = checkpoint.build_state(subject, config)
        if state is None:
            return None
        backend = backend_for(config, checkpoint.group)
        self.judge, self.model = backend.name, backend.model
        model, answers = backend.ask(state, checkpoint.questions(state))
        self.model = sanitise(config.redact(model), 80)
        return checkpoint.decide(subject, state, answers, config)

    def skipped(self, skip: SkipError) -> Verdict:
        notice = ""
        if (skip.urgent and self._session.once("jev-refused")) or self._config["show_skips"]:
            cause = sanitise(self._config.redact(skip.detail), 300)
            notice = f"{self._checkpoint.name} skipped ({skip.reason}){cause and ': '}{cause}"
        return Verdict(SKIPPED, skip.reason, explanation=skip.detail, notice=notice)
