"""confidence-flag's hook. It keeps the ledger and the turn for clarity-gate too."""

from __future__ import annotations

from handrail.checkpoints.config import GROUPS, load_config
from handrail.checkpoints.settings import CONFIDENCE
from handrail.checkpoints.turn import current_turn, open_turn
from handrail.host import facts
from handrail.host.session import session_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.checkpoints.config import Config
    from handrail.host.event import Event
    from handrail.host.reply import Reply
    from handrail.host.session import Session

_AFTER_A_CALL = (facts.POST_TOOL_USE, facts.POST_TOOL_USE_FAILURE)


def handle(event: Event) -> Reply | None:
    if not event.session_id:
        return None
    session = session_of(event)
    config = load_config(event.cwd, session)
    recording = any(config.enabled(group) for group in GROUPS)
    if event.name in _AFTER_A_CALL and event.tool_name:
        _record(event, session, config if recording else None)
    elif event.agent_id or not recording:
        return None
    elif event.name == facts.USER_PROMPT_SUBMIT:
        return _at_prompt(event, session, config)
    elif event.name == facts.STOP:
        from handrail.checkpoints.confidence.stop import at_stop

        return at_stop(event, session, config)
    return None


def _record(event: Event, session: Session, config: Config | None) -> None:
    from handrail.checkpoints.ledger.store import append_step, forget_steps

    if config is None:
        forget_steps(session)
        return
    try:
        from handrail.checkpoints.ledger.recorder import step_of

        append_step(session, step_of(event, current_turn(session), config, session))
    except Exception:
        forget_steps(session)
        raise


def _at_prompt(event: Event, session: Session, config: Config) -> Reply | None:
    from handrail.checkpoints.confidence.queue import take_flag
    from handrail.host.reply import Reply

    open_turn(session, event, config)
    flag = take_flag(session)
    return Reply(context=flag) if flag and config.enabled(CONFIDENCE) else None
