"""Answers kept between sessions, outside the repos. One that cannot be read or saved is a miss."""

from __future__ import annotations

import os
import zlib

from handrail.system import quickjson
from handrail.system.directories import cache_directory
from handrail.system.files import make_private_directory, read_bytes, remove_quietly, write_atomic
from handrail.version import VERSION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_FILES, MAX_BYTES = 4000, 64 << 20
_MAX_ENTRY_BYTES = 8 << 20


class Cache:
    """One answer for each topic of each folder, valid while its `inputs` stay the same."""

    def __init__(self) -> None:
        self.directory = os.path.join(cache_directory(), "workspace")
        self._grew = False

    def get(self, folder: str, topic: str, inputs: object) -> Any:
        """Return what `put` stored for these inputs, with lists for tuples, or None."""
        try:
            data = read_bytes(self._path(folder, topic), _MAX_ENTRY_BYTES)
        except OSError:
            return None
        seal, _, body = data.partition(b"\n")
        return quickjson.loads(body.decode()) if seal == _seal(folder, inputs, body) else None

    def put(self, folder: str, topic: str, inputs: object, value: object) -> None:
        body = quickjson.dumps(value).encode()
        data = _seal(folder, inputs, body) + b"\n" + body
        if len(data) <= _MAX_ENTRY_BYTES:
            try:
                make_private_directory(self.directory)
                write_atomic(self._path(folder, topic), data, mode=0o600, durable=False)
            except OSError:
                return
            self._grew = True

    def prune(self) -> None:
        """Delete the oldest answers beyond `MAX_FILES` and `MAX_BYTES`, if any were added."""
        if not self._grew:
            return
        try:
            with os.scandir(self.directory) as entries:
                files = [(e.stat().st_mtime, e.stat().st_size, e.path) for e in entries]
        except OSError:
            return
        total = 0
        for number, (_, size, path) in enumerate(sorted(files, reverse=True), 1):
            total += size
            if number > MAX_FILES or total > MAX_BYTES:
                remove_quietly(path)

    def _path(self, folder: str, topic: str) -> str:
        return os.path.join(self.directory, f"{_digest(os.fsencode(folder))}.{topic}")


def _seal(folder: str, inputs: object, body: bytes) -> bytes:
    """Tie an answer to its question and to its own bytes, so that damage is only a miss."""
    return f"{_digest(ascii((VERSION, folder, inputs)).encode())} {_digest(body)}".encode()


def _digest(data: bytes) -> str:
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"
