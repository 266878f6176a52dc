"""`checkpoints on` and `off`."""

from __future__ import annotations

from handrail.checkpoints.checkpoint import Checkpoint
from handrail.checkpoints.config import TOGGLES, load_config
from handrail.checkpoints.console.sessions import name_of
from handrail.checkpoints.registry import CHECKPOINTS
from handrail.checkpoints.settings import SECTION
from handrail.host.session import Session
from handrail.system.errors import HandrailError, UsageError
from handrail.validation import config_editing as editing
from handrail.validation.suggest import did_you_mean

ALL = "all"


def switch(
    name: str, word: str, layer: str | None, session: Session | None, directory: str
) -> None:
    """Turn checkpoints `on` or `off`: in the config `layer`, or with None for the session."""
    chosen = _chosen(name)
    keys = [f"{checkpoint.group}.enabled" for checkpoint in chosen]
    if layer is not None:
        for key in keys:
            editing.set_setting(SECTION, editing.find_key(SECTION, key), word, layer, directory)
        where = f"in {editing.layer_file(layer, directory)}"
    elif session is None:
        raise HandrailError(
            "no session has run in this folder. Name one with --session, or add --save to "
            "change your config."
        )
    else:
        where = f"for the session {name_of(session)}"
    if session is not None:
        _toggle(session, keys, word == "on" if layer is None else None)
    config = load_config(directory, session)
    for checkpoint, key in zip(chosen, keys):
        print(f"{checkpoint.name} is {word} {where}")
        if config[key] != (word == "on"):
            print(f"That does not apply here: the {config.settings.origins[key]} setting wins.")


def _toggle(session: Session, keys: list[str], value: bool | None) -> None:
    stored = session.load(TOGGLES).get("values")
    before = stored if isinstance(stored, dict) else {}
    values = {key: kept for key, kept in before.items() if key not in keys}
    values.update({} if value is None else dict.fromkeys(keys, value))
    if values != before and not session.save(TOGGLES, {"version": 1, "values": values}):
        raise HandrailError(
            f"{session.directory} cannot be written. If this shell is sandboxed, run the command "
            "in your own terminal."
        )


def _chosen(name: str) -> list[Checkpoint]:
    typed = name.lower().replace("_", "-")
    found = [each for each in CHECKPOINTS if typed in (ALL, each.name, each.name.partition("-")[0])]
    if not found:
        names = [*(checkpoint.name for checkpoint in CHECKPOINTS), ALL]
        hint = did_you_mean(name, names) or f"; use one of {', '.join(names)}."
        raise UsageError(f'no checkpoint is called "{name}"{hint}')
    return found
