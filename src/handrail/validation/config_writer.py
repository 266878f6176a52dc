"""Changing one value in a config file, and leaving the rest of it as it was."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from typing import Any

from handrail.system.directories import state_directory
from handrail.system.errors import HandrailError, UsageError, describe
from handrail.system.files import make_private_directory, write_atomic
from handrail.system.locks import FileLock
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
        folder = make_private_directory(os.path.dirname(target))
        if os.name == "nt":
            folder = os.path.join(make_private_directory(state_directory()), "config.lock")
        with FileLock(folder, _LOCK_WAIT_SECONDS):
            file = read_json(target, unique_keys=True)
            document = {} if file.missing or file.problem == "it is empty" else file.value
            if not isinstance(document, dict) or file.source.damaged:
                cause = file.problem or "it is not a JSON object in UTF-8"
                raise HandrailError(f"{path} was left as it is: {cause}. Repair it and try again.")
            removed = _remove(document, keys)
            if value is not _REMOVE:
                _insert(document, keys, value, path)
            elif not removed:
                return False
            ascii_only = not file.source.encoding.startswith("utf")
            text = json.dumps(document, indent=_indent(file.source.text), ensure_ascii=ascii_only)
            write_atomic(target, file.source.encode(text + "\n"), mode=0o600 if private else None)
    except OSError as error:
        raise HandrailError(f"{path} could not be written: {describe(error)}") from None
    return True


def _insert(document: dict[str, Any], keys: Sequence[str], value: Any, path: str) -> None:
    for key in keys[:-1]:
        document = document.setdefault(key, {})
        if not isinstance(document, dict):
            raise HandrailError(f'{path} was left as it is: "{key}" must be an object.')
    document[keys[-1]] = value


def _remove(document: dict[str, Any], keys: Sequence[str]) -> bool:
    """Remove the value, whether its dotted name was written nested or flat."""
    removed = document.pop(".".join(keys), _REMOVE) is not _REMOVE
    inner = document.get(keys[0])
    if len(keys) > 1 and isinstance(inner, dict) and _remove(inner, keys[1:]):
        removed = True
        if not inner:
            del document[keys[0]]
    return removed


def _indent(text: str) -> str:
    second_line = text.partition("\n")[2].partition("\n")[0]
    return second_line[: len(second_line) - len(second_line.lstrip())] or "  "
