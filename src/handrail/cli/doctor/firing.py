"""Firing every hook as `hooks.json` runs it, on the sample, in a temporary folder."""

from __future__ import annotations

import json
import os
import shlex
import shutil
import subprocess
import tempfile
import time
from collections.abc import Mapping
from typing import Any

from handrail.cli.doctor import samples
from handrail.system.errors import describe
from handrail.system.git import GitError, git
from handrail.system.installation import child_command, command_line, plugin_root, resource
from handrail.system.record import Record
from handrail.validation.json_reader import read_json

_HIDDEN_VARIABLES = ("CLAUDE", "CODEX", "PLUGIN_", "HANDRAIL_")


class Firing(Record):
    event: str
    hook: str
    milliseconds: int
    said: str
    fault: str = ""
    fix: str = ""


def fire_all() -> list[Firing]:
    wiring = read_json(resource("hooks.json")).value["hooks"]
    with tempfile.TemporaryDirectory(prefix="handrail-doctor-") as scratch:
        project = os.path.join(os.path.realpath(scratch), "sample")
        samples.write_project(project)
        try:
            git(project, "init", "--quiet")
        except GitError:
            pass  # The report has already said that git is missing.
        environment = _environment(scratch)
        return [
            _fire(handler, payload, environment)
            for event, payload in samples.events(project).items()
            for group in wiring[event]
            for handler in group["hooks"]
        ]


def _environment(scratch: str) -> dict[str, str]:
    """Use default settings, and leave no trace in the user's log."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith(_HIDDEN_VARIABLES)}
    moved = ("XDG_CONFIG_HOME", "XDG_STATE_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME")
    kept.update({name: os.path.join(scratch, name.lower()) for name in moved})
    return {**kept, "CLAUDE_PLUGIN_ROOT": plugin_root() or ""}


def _fire(
    handler: Mapping[str, Any], payload: dict[str, Any], environment: dict[str, str]
) -> Firing:
    arguments = shlex.split(handler["command"])[1:]
    argv = [shutil.which("sh") or "/bin/sh", "-c", handler["command"]]
    if plugin_root() is None:  # A wheel has no launcher.
        argv = child_command("handrail.cli.main", *arguments)
    started = time.perf_counter()
    try:
        done = subprocess.run(
            argv,
            input=json.dumps(payload).encode(),
            cwd=payload["cwd"],
            env=environment,
            capture_output=True,
            timeout=handler["timeout"],
            check=True,
        )
        said, fault = _text_of(json.loads(done.stdout or "{}")), ""
    except subprocess.CalledProcessError as error:
        said, fault = error.stderr.decode(errors="replace"), f"it exited with {error.returncode}"
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        said, fault = "", f"it gave no usable answer ({describe(error)})"
    event, hook = payload["hook_event_name"], arguments[0]
    expected = samples.EXPECTED.get((event, hook))
    if not fault and (expected not in said if expected else said):
        fault = "it missed the sample's fault" if expected else "it should have been silent"
    fix = f"Put right any fault above. Else run {command_line('setup', '--force')}, or reinstall."
    elapsed = round((time.perf_counter() - started) * 1000)
    return Firing(event, hook, elapsed, said.strip(), fault, fix if fault else "")


def _text_of(reply: Mapping[str, Any]) -> str:
    specific = reply.get("hookSpecificOutput", {})
    texts = (
        specific.get("permissionDecisionReason"),
        reply.get("reason"),
        reply.get("systemMessage"),
        specific.get("additionalContext"),
    )
    return str(next(filter(None, texts), ""))
