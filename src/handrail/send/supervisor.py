"""Asking the analyzer, in a process of its own that cannot outlive its deadline."""

from __future__ import annotations

import os
import subprocess

from handrail.send.verdict import FAILURE, PROTECTED, SEND, Call, Refusal
from handrail.system import quickjson
from handrail.system.errors import describe
from handrail.system.installation import child_command

# A hook that the host times out lets the call run, so this is well inside hooks.json's 15 s.
DEADLINE_SECONDS = 8.0


def ask_analyzer(
    call: Call, *, module: str = "handrail.send.analyzer", seconds: float = DEADLINE_SECONDS
) -> Refusal | None:
    """Return the analyzer's verdict. Anything but a well-formed answer in time is a refusal."""
    request = quickjson.dumps(vars(call)).encode()
    pipe = subprocess.PIPE
    try:
        child = subprocess.Popen(
            child_command(module), stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, cwd=os.sep
        )
    except OSError as error:
        return Refusal(FAILURE, f"the analyzer could not start ({describe(error)})")
    with child:  # Leaving this block reaps it.
        try:
            output, _ = child.communicate(request, timeout=seconds)
        except subprocess.TimeoutExpired:
            return Refusal(FAILURE, f"the analyzer gave no answer in {seconds:g} s")
        finally:
            child.kill()
    if child.returncode:
        return Refusal(FAILURE, f"the analyzer crashed (status {child.returncode})")
    try:
        return _read_answer(output)
    except (ValueError, TypeError, KeyError, RecursionError):
        return Refusal(FAILURE, "the analyzer's answer made no sense")


def _read_answer(output: bytes) -> Refusal | None:
    fields = quickjson.loads(output.decode())["refusal"]
    if fields is None:
        return None
    refusal = Refusal(**fields)
    if refusal.rule not in (SEND, PROTECTED, FAILURE):
        raise ValueError(refusal.rule)
    return refusal.replace(chain=tuple(refusal.chain))
