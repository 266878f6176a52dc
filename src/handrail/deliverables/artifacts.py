"""The files that entries name: finding them inside a repo, and hashing them."""

from __future__ import annotations

import os
import posixpath
import stat
import time

from handrail.system import quickjson
from handrail.system.directories import cache_directory
from handrail.system.files import make_private_directory, read_bytes, write_atomic
from handrail.system.paths import absolute, display, is_within, working_directory
from handrail.validation.json_reader import read_json
from handrail.validation.sanitise import sanitise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

_CHUNK_BYTES = 1 << 20
_CACHED_FILES = 500
# A file this fresh could change again within its clock's resolution, so its hash is not kept.
_SETTLED_SECONDS = 2.0


def named_path(fields: Mapping[str, Any]) -> str | None:
    """Return the path that an entry gives, tidied. It may be free text that names no file."""
    for key in ("artifactPath", "artifact"):
        value = fields.get(key)
        if isinstance(value, str) and value.strip():
            return posixpath.normpath(value.strip().replace("\\", "/"))
    return None


def comparable(path: str) -> str:
    """Return one spelling for a name, whether its accents are composed or not."""
    if path.isascii():
        return path
    from unicodedata import normalize

    return normalize("NFC", path)


def inside(directory: str, path: str) -> str | None:
    """Return the real path of `path` if it exists and no link or `..` leads out of `directory`."""
    top = os.path.realpath(directory)
    for spelling in _spellings(path):
        try:
            real = os.path.realpath(os.path.join(top, spelling))
        except (OSError, ValueError):
            return None
        if is_within(real, top) and os.path.exists(real):
            return real
    return None


def file_inside(directory: str, path: str) -> str | None:
    real = inside(directory, path)
    return real if real and os.path.isfile(real) else None


def find_artifact(directory: str, typed: str, *, from_top: bool) -> str | None:
    """Return the repo-relative path of what someone typed, if that is in the repo.

    It is tried from the working directory and from the repo's top, in the order `from_top` says.
    """
    bases = [directory, working_directory()] if from_top else [working_directory(), directory]
    for base in bases:
        folder, name = os.path.split(absolute(os.path.expanduser(typed.replace("\\", "/")), base))
        path = display(os.path.join(os.path.realpath(folder), name), directory)
        for candidate in (path, _behind_sanitised(directory, path)):
            if candidate != "." and not os.path.isabs(candidate) and inside(directory, candidate):
                return candidate
    return None


def _behind_sanitised(directory: str, path: str) -> str:
    """An alarm's command spells a path as the alarm does, without tags or invisible characters."""
    found: list[str] = []
    for part in path.split("/"):
        try:
            names = os.listdir(os.path.join(directory, *found))
        except OSError:
            return path
        alike = (name for name in sorted(names) if sanitise(name).strip() == part.strip())
        found.append(part if part in names else next(alike, part))
    return "/".join(found)


def _spellings(path: str) -> list[str]:
    if path.isascii():
        return [path]
    from unicodedata import normalize

    return list(dict.fromkeys([path, normalize("NFC", path), normalize("NFD", path)]))


def sha256(path: str, deadline: float | None = None) -> str:
    """Hash a regular file in constant memory. Raises `OSError`, or `TimeoutError` at `deadline`."""
    import hashlib

    digest = hashlib.sha256()
    flags = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
    with open(os.open(path, flags), "rb", buffering=0) as stream:
        if not stat.S_ISREG(os.fstat(stream.fileno()).st_mode):
            raise OSError("it is not a regular file")
        while chunk := stream.read(_CHUNK_BYTES):
            if deadline is not None and time.monotonic() > deadline:
                raise TimeoutError("it could not be read in time")
            digest.update(chunk)
    return digest.hexdigest()


def _hashes(path: str, deadline: float | None) -> list[str]:
    """Return a file's hash. Git may convert a text's line ends, so that has one for each kind."""
    import hashlib

    exact = sha256(path, deadline)
    data = read_bytes(path, _CHUNK_BYTES) if os.path.getsize(path) <= _CHUNK_BYTES else b"\0"
    if b"\0" in data:
        return [exact]
    lines = data.replace(b"\r\n", b"\n").split(b"\n")
    others = (hashlib.sha256(end.join(lines)).hexdigest() for end in (b"\n", b"\r\n"))
    return list(dict.fromkeys([exact, *others]))


class HashCache:
    """Hashes by size and modification time, kept in the user's cache between runs."""

    def __init__(self) -> None:
        self._path = os.path.join(cache_directory(), "artifact-hashes.json")
        self._known: dict[str, Any] | None = None
        self._learned: dict[str, Any] = {}

    def hashes(self, path: str, deadline: float | None) -> list[str]:
        status = os.stat(path)
        stamp = f"{status.st_size} {status.st_mtime_ns} "
        if self._known is None:
            self._known = self._load()
        cached = self._learned.get(path) or self._known.get(path)
        if isinstance(cached, str) and cached.startswith(stamp):
            return cached.removeprefix(stamp).split()
        found = _hashes(path, deadline)
        if abs(time.time() - status.st_mtime) > _SETTLED_SECONDS:
            self._learned[path] = stamp + " ".join(found)
        return found

    def save(self) -> None:
        if not self._learned:
            return
        older = [item for item in self._load().items() if item[0] not in self._learned]
        kept = dict([*older, *self._learned.items()][-_CACHED_FILES:])
        try:
            make_private_directory(os.path.dirname(self._path))
            data = quickjson.dumps({"version": 1, "files": kept}).encode()
            write_atomic(self._path, data, durable=False)
        except OSError:  # In a sandbox, the files are just hashed again next time.
            return

    def _load(self) -> dict[str, Any]:
        value = read_json(self._path).value
        files = value.get("files") if isinstance(value, dict) else None
        return files if isinstance(files, dict) else {}
