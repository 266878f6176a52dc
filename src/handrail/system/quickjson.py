"""`json.loads` and `json.dumps` for code that runs on every tool call.

Importing `json` imports `re`, which nearly doubles Python's start-up. This module uses the
interpreter's own C scanner directly, and hands anything unusual to `json`.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    PairsHook = Callable[[list[tuple[str, Any]]], Any]

_WHITESPACE = " \t\n\r"


class _ScannerOptions:
    strict = True
    object_hook = None
    parse_float = parse_constant = float
    parse_int = int

    def __init__(self, object_pairs_hook: PairsHook | None) -> None:
        self.object_pairs_hook = object_pairs_hook


def loads(text: str, object_pairs_hook: PairsHook | None = None) -> Any:
    """Parse JSON. Raises what `json.loads` raises: `ValueError` or `RecursionError`."""
    try:
        from _json import make_scanner

        options: Any = _ScannerOptions(object_pairs_hook)
        trimmed = text.strip(_WHITESPACE)
        value, end = make_scanner(options)(trimmed, 0)
        if end == len(trimmed):
            return value
    except Exception:  # `json` gives the same answer, or the proper error
        pass
    import json

    return json.loads(text, object_pairs_hook=object_pairs_hook)


def dumps(value: object) -> str:
    """Write compact, ASCII-only JSON on one line. Object keys must be strings."""
    if isinstance(value, str):
        try:
            from _json import encode_basestring_ascii
        except ImportError:
            from json.encoder import encode_basestring_ascii
        return encode_basestring_ascii(value)
    if value is None:
        return "null"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int):
        return repr(value)
    if isinstance(value, float):
        return repr(value) if value - value == 0 else "null"  # JSON has no NaN or infinity.
    if isinstance(value, dict):
        return "{" + ",".join([f"{dumps(str(k))}:{dumps(v)}" for k, v in value.items()]) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ",".join([dumps(item) for item in value]) + "]"
    raise TypeError(f"{type(value).__name__} cannot be written as JSON")
