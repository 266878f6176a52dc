"""Changing a declared setting: which file takes it, who may change it, and how it is shown."""

from __future__ import annotations

import contextlib
import getpass
import json
import os
import sys
from typing import Any

from handrail.system.console import at_terminal, confirm
from handrail.system.errors import HandrailError, UsageError
from handrail.system.paths import find_above, is_within
from handrail.system.repository import find_checkout, project_root
from handrail.validation.config import resolve_settings
from handrail.validation.config_files import (
    BY_PATH,
    PROJECT,
    PROJECT_FILE,
    USER_HERE,
    load_layers,
    user_file,
)
from handrail.validation.config_writer import parse_typed, set_value, unset_value
from handrail.validation.sanitise import sanitise
from handrail.validation.settings import Key, Section
from handrail.validation.suggest import did_you_mean

_SHOWN_OF_A_SECRET = 4


def find_key(section: Section, name: str) -> Key:
    key = section.key(name)
    if key is None:
        hint = did_you_mean(name, [key.name for key in section.keys]) or "."
        raise UsageError(f'{section.name} has no key "{name}"{hint}')
    return key


def masked(key: Key, value: Any) -> Any:
    """Return `value`, or of a secret only its end."""
    if not (key.secret and value):
        return value
    return "…" + (value[-_SHOWN_OF_A_SECRET:] if len(value) > 2 * _SHOWN_OF_A_SECRET else "")


def shown(key: Key, value: Any) -> str:
    """Return a value as one line, in the form that `set_setting` takes."""
    value = masked(key, value)
    text = value if value and isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return sanitise(text, keep_tags=True)


def layer_file(layer: str, directory: str) -> str:
    """Return the file that holds the USER, USER_HERE or PROJECT layer for `directory`."""
    if layer != PROJECT:
        return user_file()
    root, nearest = project_root(directory), find_above(directory, PROJECT_FILE)
    # A new file in a plain folder would hide the one above it, which is the project's.
    if nearest and (is_within(nearest, root) or find_checkout(directory) is None):
        return nearest
    return os.path.join(root, PROJECT_FILE)


def set_setting(section: Section, key: Key, typed: str | None, layer: str, directory: str) -> Any:
    """Check and store what someone typed, and return the value. A secret is asked for instead."""
    place = _place(section, key, layer, directory)
    if key.user_only and layer == PROJECT:
        raise UsageError(f"{key.name} is read from your own config only, never from a project's.")
    if key.secret and typed is not None:
        raise UsageError(
            f"{key.name} is a secret, which a shell's history would keep. "
            "Leave the value out, and type it at the prompt or pipe it in."
        )
    if key.secret:
        typed = _read_secret(key)
    if typed is None:
        raise UsageError(f"{key.name} needs a value: {key.kind.label}.")
    value = parse_typed(key, typed)
    _ask_consent(key, value)
    set_value(layer_file(layer, directory), place, value, private=key.secret)
    return value


def unset_setting(section: Section, key: Key, layer: str, directory: str) -> bool:
    """Remove a setting under each of its names, and say whether it was there."""
    if key.consequence:  # Removing it may uncover a value that needs consent.
        layers = load_layers(section, directory)
        uncovered = resolve_settings(section, [each for each in layers if each.name != layer])
        if uncovered[key.name] != resolve_settings(section, layers)[key.name]:
            _ask_consent(key, uncovered[key.name])
    path, spellings = layer_file(layer, directory), (key.name, *key.aliases)
    places = [_place(section, key.replace(name=name), layer, directory) for name in spellings]
    return sum(unset_value(path, place) for place in places) > 0


def _place(section: Section, key: Key, layer: str, directory: str) -> list[str]:
    if not section.layered:
        raise UsageError(f"only {section.own_file} sets {section.name}. Edit that file yourself.")
    nested = [section.name, *key.name.split(".")]
    if layer != USER_HERE:
        return nested
    real = os.path.realpath(directory)
    checkout = find_checkout(real)
    return [BY_PATH, checkout.main_root if checkout else real, *nested]


def _read_secret(key: Key) -> str:
    secret = (getpass.getpass(f"{key.name}: ") if at_terminal() else sys.stdin.readline()).strip()
    if not secret:
        raise UsageError(f"no {key.name} was given. To remove it, use unset.")
    return secret


def _ask_consent(key: Key, value: Any) -> None:
    consequence = key.consequence(value) if key.consequence else None
    if consequence is None:
        return
    # A piped secret has used up standard input, but its sender may still be at a terminal.
    if key.secret and not at_terminal() and sys.stderr.isatty():
        with contextlib.suppress(OSError):
            sys.stdin = open("CON" if os.name == "nt" else "/dev/tty", encoding="utf-8")  # noqa: SIM115
    if not at_terminal():
        raise HandrailError(f"{consequence} To agree to that, run this in your own terminal.")
    if not confirm(f"{consequence} Go on?"):
        raise HandrailError(f"{key.name} was left as it is.")
