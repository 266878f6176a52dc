"""Changing one value in a config file, and leaving the rest of it as it was."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from typing import Any

from handrail.system.errors import HandrailError, UsageError, describe
from handrail.system.files import make_private_directory, write_atomic
from handrail.system.locks import FolderLock
from handrail.validation.json_edit import remove_member, set_member
from handrail.validation.json_reader import read_json
from handrail.validation.settings import Key

_LOCK_WAIT_SECONDS = 5.0
_REMOVE = object()


def parse_typed(key: Key, typed: str) -> Any:
    """Turn what someone typed for `key` into a valid JSON value, or raise `UsageError`."""
    readings: list[Any] = [typed]
    if key.kind.schema.get("type") == "array" and not typed.lstrip().startswith("["):
        readings = [[item.strip() for item in typed.split(",") if item.strip()]]
    elif key.kind.schema.get("type") != "string":
        try:
            readings.insert(0, json.loads(typed))
        except (ValueError, RecursionError):
            readings = [typed]
    complaints: list[str] = []
    for reading in readings:
        complaints = []
        try:
            parsed = key.kind.parse(reading, complaints.append)
        except ValueError as error:
            complaints.append(str(error))
        if not complaints:
            return parsed if isinstance(parsed, (str, int, float)) else reading
    raise UsageError(f"{key.name} {complaints[0]}")


def set_value(path: str, keys: Sequence[str], value: Any, *, private: bool = False) -> None:
    """Store `value` under the nested `keys`. With `private`, only the owner can read it."""
    _rewrite(path, keys, value, private)


def unset_value(path: str, keys: Sequence[str]) -> bool:
    """Remove the nested `keys`, and any object left empty. Returns whether they were there."""
    return os.path.exists(path) and _rewrite(path, keys, _REMOVE, False)


def _rewrite(path: str, keys: Sequence[str], value: Any, private: bool) -> bool:
    target = os.path.realpath(path)  # Config files are often links into a dotfiles repository.
    try:
        with FolderLock(make_private_directory(os.path.dirname(target)), _LOCK_WAIT_SECONDS):
            file = read_json(target, unique_keys=True)
            document = {} if file.missing or file.problem == "it is empty" else file.value
            if not isinstance(document, dict) or file.source.damaged:
                cause = file.problem or "it is not a JSON object in UTF-8"
                raise HandrailError(f"{path} was left as it is: {cause}. Repair it and try again.")
            before = file.source.text if document else "{}\n"
            if value is _REMOVE:
                text = _without(before, [], keys)
                if text == before:
                    return False
            else:
                text = _with(before, keys, value, path, file.source.encoding)
            write_atomic(target, file.source.encode(text), mode=0o600 if private else None)
    except OSError as error:
        raise HandrailError(f"{path} could not be written: {describe(error)}") from None
    return True


def _with(text: str, keys: Sequence[str], value: Any, path: str, encoding: str) -> str:
    """Set the value where it stands, whether its dotted name was written nested or flat."""
    ascii_only = not encoding.startswith("utf")
    parents: list[str] = []
    while len(keys) > 1 and ".".join(keys) not in (members := _object_at(text, parents)):
        if text.strip() == "{}":  # A new file gets a member to a line.
            text = f"{{\n  {json.dumps(keys[0])}: {{}}\n}}\n"
        elif keys[0] not in members:
            text = set_member(text, parents, keys[0], {}, ascii_only=ascii_only)
        elif not isinstance(members[keys[0]], dict):
            raise HandrailError(f'{path} was left as it is: "{keys[0]}" must be an object.')
        parents, keys = [*parents, keys[0]], keys[1:]
    return set_member(text, parents, ".".join(keys), value, ascii_only=ascii_only)


def _without(text: str, parents: list[str], keys: Sequence[str]) -> str:
    text = remove_member(text, parents, ".".join(keys))
    inner = [*parents, keys[0]]
    if len(keys) > 1 and isinstance(_object_at(text, parents).get(keys[0]), dict):
        shorter = _without(text, inner, keys[1:])
        emptied = shorter != text and not _object_at(shorter, inner)
        return remove_member(shorter, parents, keys[0]) if emptied else shorter
    return text


def _object_at(text: str, parents: Sequence[str]) -> dict[str, Any]:
    found: dict[str, Any] = json.loads(text)
    for key in parents:
        found = found[key]
    return found
