"""clarity-gate's hook: find the one moment in a turn at which to judge its request."""

from __future__ import annotations

from handrail.checkpoints.turn import current_turn, done_in_turn, once_in_turn, open_turn
from handrail.host import facts
from handrail.host.session import session_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.checkpoints.config import Config
    from handrail.host.event import Event
    from handrail.host.reply import Reply
    from handrail.host.session import Session

_JUDGED = "judged"


def handle(event: Event) -> Reply | None:
    if event.agent_id or not event.session_id:
        return None
    if event.name == facts.USER_PROMPT_SUBMIT:
        return _at_prompt(event, session_of(event))
    if event.name == facts.PRE_TOOL_USE and not _is_planning(event):
        return _before_call(event, session_of(event))
    return None


def _at_prompt(event: Event, session: Session) -> Reply | None:
    config = _config_if_on(event, session)
    if config is None:
        return None
    turn = open_turn(session, event, config)
    wanted = config["clarity_gate.trigger"] == "turn" or config["clarity_gate.block_on_strong"]
    if not wanted or _is_planning(event):
        return None
    once_in_turn(session, turn, _JUDGED)  # Its first change then needs no second look.
    from handrail.checkpoints.clarity.guidance import judge

    return judge(event, turn, session, config)


def _before_call(event: Event, session: Session) -> Reply | None:
    turn = current_turn(session)
    if not turn.holds(event) or done_in_turn(session, turn, _JUDGED) or _only_reads(event):
        return None
    config = _config_if_on(event, session)
    if config is None or event.tool_name not in config["clarity_gate.mutating_tools"]:
        return None
    if not once_in_turn(session, turn, _JUDGED):
        return None
    from handrail.checkpoints.clarity.guidance import judge

    return judge(event, turn, session, config)


def _config_if_on(event: Event, session: Session) -> Config | None:
    from handrail.checkpoints.config import load_config
    from handrail.checkpoints.settings import CLARITY

    config = load_config(event.cwd, session)
    return config if config.enabled(CLARITY) else None


def _is_planning(event: Event) -> bool:
    return event.text("permission_mode") == "plan"


def _only_reads(event: Event) -> bool:
    if not event.is_shell:
        return False
    from handrail.checkpoints.ledger.read_only import changes_nothing

    return changes_nothing(event.command or "", event.tool_name)
