"""Timing processes in turns, so that a busy machine slows them all alike."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LAUNCHER = ROOT / "hooks" / "handrail"


@dataclass(frozen=True)
class Run:
    wall_ms: float
    cpu_ms: float
    peak_mb: float  # Of the largest process. It cannot read lower than this script's own size.
    status: int = 0
    stdout: str = ""


def run_once(argv, *, stdin=b"", cwd=None, env=None):
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed:
        given.write(stdin)
        given.seek(0)
        started = time.perf_counter()
        child = subprocess.Popen(
            argv, stdin=given, stdout=printed, stderr=subprocess.DEVNULL, cwd=cwd, env=env
        )
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - started
        child.returncode = os.waitstatus_to_exitcode(status)
        printed.seek(0)
        return Run(
            wall * 1000,
            (usage.ru_utime + usage.ru_stime) * 1000,
            usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10),
            child.returncode,
            printed.read().decode(errors="replace"),
        )


def in_turns(jobs, rounds):
    """Call each of {label: function returning a Run} once to warm up, then `rounds` times in turn.

    Returns {label: Run} with median times and the highest peak.
    """
    runs = {label: [] for label in jobs}
    for _ in range(rounds + 1):
        for label, job in jobs.items():
            runs[label].append(job())
    return {
        label: Run(
            statistics.median(run.wall_ms for run in measured),
            statistics.median(run.cpu_ms for run in measured),
            max(run.peak_mb for run in measured),
            measured[-1].status,
            measured[-1].stdout,
        )
        for label, (_, *measured) in runs.items()
    }


def plugin_environment(scratch):
    """Set the plugin up in a temporary home under `scratch`, and return its environment."""
    # NODE_EXTRA_CA_CERTS alone doubles the time that the yardstick takes to start.
    hidden = ("XDG_", "CLAUDE", "CODEX", "PLUGIN_", "NODE_")
    env = {name: value for name, value in os.environ.items() if not name.startswith(hidden)}
    env.update(HOME=str(Path(scratch, "home")), CLAUDE_PLUGIN_ROOT=str(ROOT))
    os.makedirs(env["HOME"], exist_ok=True)
    subprocess.run([LAUNCHER, "setup"], env=env, check=True, stdout=subprocess.DEVNULL)
    return env


def print_table(heading, rows):
    for row in (heading, ["---"] * len(heading), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
