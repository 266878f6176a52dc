"""`checkpoints doctor`: whether the checkpoints can work here."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Iterator

from handrail.checkpoints.config import GROUPS, Config, config_problems
from handrail.checkpoints.console.sessions import all_sessions, last_active, name_of
from handrail.checkpoints.console.status import problem_line
from handrail.checkpoints.jev.backends import Backend, backend_for
from handrail.checkpoints.jev.questions import choice, noul, score
from handrail.checkpoints.ledger.store import read_steps
from handrail.checkpoints.turn import current_turn
from handrail.checkpoints.verdict import SkipError
from handrail.host.facts import HOST_NAMES
from handrail.host.log import TIME_FORMAT
from handrail.host.session import sessions_directory
from handrail.system.errors import describe
from handrail.system.files import make_private_directory
from handrail.validation.sanitise import sanitise

_PROBLEM = "problem: "
# Nothing of the user's is in it. It asks one question of each kind.
_PROBE_STATE = {"context": "A connection test.", "text": "The build finished without errors."}
_PROBE = {
    "succeeded": noul("Did the build succeed?", "It did.", "It did not."),
    "subject": choice("What is the text about?", {"build": "A build.", "other": "Anything else."}),
    "severity": score("How bad is the news?", ["Not bad at all.", "Very bad."]),
}


def doctor(config: Config, directory: str) -> int:
    lines = [problem_line(problem) for problem in config_problems(directory)] or ["config: ok"]
    lines += [_state(), *_hooks_seen()]
    backends = [backend_for(config, g) for g in GROUPS if config.enabled(g) and config.is_remote(g)]
    lines += [_probe(backend, config) for backend in dict.fromkeys(backends) if backend.key]
    if not backends:
        lines.append("judge: local rules only; nothing leaves this machine")
    print("\n".join(map(sanitise, lines)))
    return int(any(line.startswith(_PROBLEM) for line in lines))


def _state() -> str:
    folder = sessions_directory()
    try:
        tempfile.TemporaryFile(dir=make_private_directory(folder)).close()
    except OSError as error:
        return (
            f"{_PROBLEM}{folder} cannot be written ({describe(error)}), so nothing is judged. "
            "If this shell is sandboxed, run the command in your own terminal."
        )
    return f"state: {folder} can be written"


def _hooks_seen() -> Iterator[str]:
    sessions = [session for session in all_sessions() if current_turn(session).number]
    for host, name in HOST_NAMES.items():
        own = (s for s in sessions if name_of(s).startswith(f"{host}-"))
        latest = next(own, None)
        if latest is None:
            yield f"hooks: not seen in {name}"
            continue
        when = time.strftime(TIME_FORMAT, time.gmtime(last_active(latest)))
        counts = f"prompts: {current_turn(latest).number}, tool calls: {len(read_steps(latest))}"
        yield f"hooks: last seen in {name} at {when} ({counts})"


def _probe(backend: Backend, config: Config) -> str:
    started = time.monotonic()
    try:
        model, _ = backend.ask(_PROBE_STATE, _PROBE, probe=True)
    except SkipError as skip:
        return config.redact(f"{_PROBLEM}{backend.endpoint} failed ({skip.reason}): {skip.detail}")
    milliseconds = (time.monotonic() - started) * 1000
    return config.redact(f"judge: {backend.name} answered as {model} in {milliseconds:.0f} ms")
