"""clarity-gate's hook: find the one moment in a turn at which to judge its request."""

from __future__ import annotations

from handrail.checkpoints.turn import current_turn, done_in_turn, once_in_turn, open_turn
from handrail.host import facts
from handrail.host.session import session_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.host.event import Event
    from handrail.host.reply import Reply

_JUDGED = "judged"


def handle(event: Event) -> Reply | None:
    at_prompt = event.name == facts.USER_PROMPT_SUBMIT
    if (
        event.agent_id
        or not event.session_id
        or not (at_prompt or event.name == facts.PRE_TOOL_USE)
    ):
        return None
    session = session_of(event)
    turn = current_turn(session)
    if not at_prompt and (not turn.holds(event) or done_in_turn(session, turn, _JUDGED)):
        return None
    from handrail.checkpoints.config import load_config
    from handrail.checkpoints.settings import CLARITY

    config = load_config(event.cwd, session)
    if not config.enabled(CLARITY):
        return None
    if at_prompt:
        turn = open_turn(session, event, config)
    judges_prompts = config[f"{CLARITY}.trigger"] == "turn" or config[f"{CLARITY}.block_on_strong"]
    if event.text("permission_mode") == "plan" or (at_prompt and not judges_prompts):
        return None
    if not at_prompt and not _mutates(event, config[f"{CLARITY}.mutating_tools"]):
        return None
    # A prompt needs no marker of its own: it comes once, and may come again with the same id.
    if not once_in_turn(session, turn, _JUDGED) and not at_prompt:
        return None
    from handrail.checkpoints.clarity.guidance import judge

    return judge(event, turn, session, config)


def _mutates(event: Event, tools: tuple[str, ...]) -> bool:
    if event.tool_name not in tools or not event.is_shell:
        return event.tool_name in tools
    from handrail.checkpoints.ledger.read_only import changes_nothing

    return not changes_nothing(event.command or "", event.tool_name)
