"""The console's verbs for settings: `get`, `set`, `unset`, `keys` and `path`."""

from __future__ import annotations

from handrail.checkpoints.audit import audit_path
from handrail.checkpoints.config import Config, load_config
from handrail.checkpoints.settings import SECTION
from handrail.host.session import sessions_directory
from handrail.validation import config_editing as editing
from handrail.validation.config_files import PROJECT, USER
from handrail.validation.settings import Key


def get_key(name: str, config: Config) -> None:
    print(_in_force(_find(name), config))


def set_key(name: str, typed: str | None, layer: str, directory: str) -> None:
    key = _find(name)
    value = editing.set_setting(SECTION, key, typed, layer, directory)
    path = editing.layer_file(layer, directory)
    print(f"{key.name} is set to {editing.shown(key, value)} in {path}")
    config = load_config(directory)
    if config.settings.origins[key.name] != layer:
        print(f"That does not apply here: {_in_force(key, config)}")


def unset_key(name: str, layer: str, directory: str) -> None:
    key = _find(name)
    removed = editing.unset_setting(SECTION, key, layer, directory)
    path = editing.layer_file(layer, directory)
    print(f"{key.name} {'is removed from' if removed else 'was not set in'} {path}")


def list_keys() -> None:
    for key in SECTION.keys:
        only = "; your own config only" if key.user_only else ""
        print(f"{key.name} ({key.kind.label}; default {editing.shown(key, key.default)}{only})")
        print(f"    {key.meaning}")


def list_paths(directory: str) -> None:
    print(f"user config: {editing.layer_file(USER, directory)}")
    print(f"project config: {editing.layer_file(PROJECT, directory)}")
    print(f"sessions: {sessions_directory()}")
    print(f"audit log: {audit_path()}")


def _find(name: str) -> Key:
    return editing.find_key(SECTION, name.removeprefix(f"{SECTION.name}.").replace("-", "_"))


def _in_force(key: Key, config: Config) -> str:
    value = editing.shown(key, config[key.name])
    return f"{key.name} = {value} ({config.settings.origins[key.name]})"
