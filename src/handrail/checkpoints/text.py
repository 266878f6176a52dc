"""Shortening text that has already been redacted."""

from __future__ import annotations

_MARKER_ROOM = 32


def clip(text: str, limit: int) -> str:
    """Keep the head and the tail, where a runner's summary is, and say how much was cut."""
    if len(text) <= limit:
        return text
    half = (limit - _MARKER_ROOM) // 2
    return f"{text[:half]} [… {len(text) - 2 * half} characters cut] {text[-half:]}"


def digest(text: str) -> str:
    """Return a short stand-in for `text`, to compare by. `hashlib` costs a hook 5 ms."""
    import zlib

    data = text.encode("utf-8", "surrogatepass")
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"
