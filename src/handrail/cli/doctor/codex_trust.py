"""Asking Codex whether it trusts handrail's hooks. Its own files cannot say: trust is a hash."""

from __future__ import annotations

import json
import shutil
import subprocess
import threading
from typing import Any

from handrail.version import VERSION

_TIMEOUT_SECONDS = 15.0


def hook_states(plugin: str, directory: str) -> list[str] | None:
    """Return each of the plugin's hooks as "trusted", "disabled" or Codex's word for neither.

    None means that Codex could not be asked.
    """
    codex = shutil.which("codex")
    if codex is None:
        return None
    try:
        hooks = _list_hooks(codex, directory)["data"][0]["hooks"]
        return [
            str(hook["trustStatus"]) if hook.get("enabled", True) else "disabled"
            for hook in hooks
            if hook.get("pluginId") == plugin
        ]
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None


def _list_hooks(codex: str, directory: str) -> Any:
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen([codex, "app-server"], stdin=pipe, stdout=pipe, stderr=nowhere) as server:
        watchdog = threading.Timer(_TIMEOUT_SECONDS, server.terminate)
        watchdog.start()
        try:
            _call(server, 1, "initialize", {"clientInfo": {"name": "handrail", "version": VERSION}})
            return _call(server, 2, "hooks/list", {"cwds": [directory]})
        finally:
            watchdog.cancel()
            server.terminate()


def _call(server: subprocess.Popen[bytes], number: int, method: str, params: object) -> Any:
    assert server.stdin is not None and server.stdout is not None
    server.stdin.write(json.dumps({"id": number, "method": method, "params": params}).encode())
    server.stdin.write(b"\n")
    server.stdin.flush()
    for line in server.stdout:
        reply = json.loads(line)
        if reply.get("id") == number:
            return reply["result"]
    raise ValueError(f"no answer to {method}")
