"""Small records kept between runs. One that cannot be read or written is simply absent."""

from __future__ import annotations

import os

from handrail.system import quickjson
from handrail.system.files import make_private_directory, read_bytes, remove_quietly, write_atomic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_VERSION = 1
_MOST_BYTES = 16 << 20
_MOST_RECORDS = 40  # In one folder. The oldest go first.


def load_record(path: str, **fields: type) -> dict[str, Any]:
    """Return the record at `path` if it has these fields with these types, and otherwise {}."""
    try:
        record = quickjson.loads(read_bytes(path, _MOST_BYTES).decode())
    except (OSError, ValueError, RecursionError):
        return {}
    if not isinstance(record, dict) or record.get("version") != _VERSION:
        return {}
    return record if all(isinstance(record.get(k), kind) for k, kind in fields.items()) else {}


def save_record(path: str, record: dict[str, Any]) -> None:
    data = quickjson.dumps({**record, "version": _VERSION}).encode()
    if len(data) > _MOST_BYTES:
        return
    try:
        folder = make_private_directory(os.path.dirname(path))
        write_atomic(path, data, mode=0o600, durable=False)
        paths = [os.path.join(folder, name) for name in os.listdir(folder)]
        for old in sorted(paths, key=os.path.getmtime)[:-_MOST_RECORDS]:
            remove_quietly(old)
    except OSError:
        return
