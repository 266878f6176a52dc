"""The stable launcher: one path that reaches the plugin, wherever a host last put it."""

from __future__ import annotations

import os

from handrail.system.files import write_atomic
from handrail.system.installation import plugin_root, quote, stable_launcher

_KEPT_ROOTS = 4
_HEAD = """\
#!/bin/sh
# Written by handrail at each session start. It runs the first of these copies that still exists.
"""
_TAIL = """\
echo "handrail: the plugin is no longer installed. Install it again and start a session." >&2
exit 127
"""


def refresh_stable_launcher() -> bool:
    """Point the stable launcher at this copy of the plugin. Says whether that worked."""
    root, path = plugin_root(), stable_launcher()
    if root is None:
        return False
    try:
        with open(path, encoding="utf-8", errors="surrogateescape") as stream:
            current = stream.read()
    except OSError:
        current = ""
    wanted = _script(root.replace(os.sep, "/"), current)
    if wanted == current and os.access(path, os.X_OK):
        return True
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        write_atomic(path, wanted.encode(errors="surrogateescape"), mode=0o755, durable=False)
    except OSError:
        return False
    return True


def _script(root: str, current: str) -> str:
    candidates = quote(f"{root}/hooks/handrail")
    if "/plugins/cache/" in root:
        # An update puts the new version beside this one, and may delete this one at once.
        candidates += f" {quote(os.path.dirname(root))}/*/hooks/handrail"
    own = f'for copy in {candidates}; do [ -x "$copy" ] && exec "$copy" "$@"; done\n'
    # The other host's copy stays listed, in case this host's is uninstalled.
    others = [line for line in current.splitlines(True) if _is_entry(line) and line != own]
    return "".join([_HEAD, own, *others[: _KEPT_ROOTS - 1], _TAIL])


def _is_entry(line: str) -> bool:
    return line.startswith("for copy in ") and line.endswith("; done\n")
