"""Reading files that may be hostile, and writing files that must never be left half done."""

from __future__ import annotations

import errno
import os
import stat

_BINARY = getattr(os, "O_BINARY", 0)
_NONBLOCK = getattr(os, "O_NONBLOCK", 0)


def read_bytes(path: str, limit: int, *, follow_links: bool = True) -> bytes:
    """Read a regular file of at most `limit` bytes, or raise `OSError`. A pipe never blocks it."""
    try:
        if not follow_links and os.path.islink(path):
            raise OSError(errno.ELOOP, "it is a symbolic link, not a regular file")
        _require_small_regular_file(os.stat(path), limit)  # Opening a device can have effects.
        descriptor = os.open(path, os.O_RDONLY | _NONBLOCK | _BINARY)
    except ValueError:
        raise FileNotFoundError(errno.ENOENT, "no file can have this name") from None
    with open(descriptor, "rb", buffering=0) as stream:
        _require_small_regular_file(os.fstat(descriptor), limit)
        return stream.readall()


def _require_small_regular_file(status: os.stat_result, limit: int) -> None:
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "it is not a regular file")
    if status.st_size > limit:
        raise OSError(errno.EFBIG, f"it is over the limit of {limit:,} bytes")


def write_atomic(path: str, data: bytes, *, mode: int | None = None, durable: bool = True) -> None:
    """Replace `path` whole or not at all. A link at `path` is replaced, never followed.

    An existing file keeps its permissions unless `mode` is given. Caches may skip the
    wait for the disk with `durable=False`.
    """
    if mode is None and os.path.isfile(path) and not os.path.islink(path):
        mode = stat.S_IMODE(os.stat(path).st_mode)
    folder, name = os.path.split(path)
    temporary = os.path.join(folder, f".{name[:100]}.{os.urandom(6).hex()}.tmp")
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | _BINARY
    descriptor = os.open(temporary, flags, 0o666 if mode is None else 0o600)
    try:
        with open(descriptor, "wb") as stream:
            stream.write(data)
            stream.flush()
            if durable:
                os.fsync(descriptor)
        if mode is not None:
            os.chmod(temporary, mode)
        os.replace(temporary, path)
    except BaseException:
        remove_quietly(temporary)
        raise


def remove_leftovers(path: str) -> None:
    """Delete what a killed `write_atomic` left beside `path`. Hold the lock that writers take."""
    folder, name = os.path.split(path)
    start = f".{name[:100]}."
    for other in os.listdir(folder):
        tag = other.removeprefix(start).removesuffix(".tmp")
        if other == f"{start}{tag}.tmp" and len(tag) == 12 and not tag.strip("0123456789abcdef"):
            remove_quietly(os.path.join(folder, other))


def create_once(path: str, data: bytes = b"", *, mode: int = 0o600) -> bool:
    """Create `path`, returning False if it exists. Of parallel callers, exactly one gets True."""
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL | _BINARY, mode)
    except FileExistsError:
        return False
    with open(descriptor, "wb") as stream:
        stream.write(data)
    return True


def make_private_directory(path: str) -> str:
    """Create `path` and any missing parents, for the user's eyes only, and return it."""
    if not os.path.isdir(path):
        parent = os.path.dirname(path)
        if parent != path:
            make_private_directory(parent)
        os.makedirs(path, 0o700, exist_ok=True)
    return path


def remove_quietly(path: str) -> None:
    """Delete a file if it is there and can be deleted."""
    try:
        os.unlink(path)
    except OSError:
        return
