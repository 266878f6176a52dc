"""Time the memory-lint hook with nothing missing, and on a long history.

python -m benchmarks.memory_speed [--rounds N]
"""

import argparse
import json
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.measure import LAUNCHER, in_turns, plugin_environment, print_table, run_once
from benchmarks.memory_projects import long_history, true_instructions
from tests.support.projects import write_files
from tests.support.running import payload

PEAK_LIMIT_MB = 100


def start(project, env, says, cold):
    for cache in Path(env["HOME"]).glob("**/handrail/memory-lint") if cold else ():
        shutil.rmtree(cache)
    event = json.dumps(payload("claude-SessionStart", project)).encode()
    run = run_once([LAUNCHER, "memory-lint", "--hook"], stdin=event, cwd=project, env=env)
    complete = says in run.stdout and "time ran out" not in run.stdout
    if not (complete if says else run.stdout == ""):
        sys.exit(f"{project.name}: unexpected reply {run.stdout!r}")
    return run


def with_topics(project, number):
    topics = {
        f"topic{n}.md": f"Part {n % 10} starts in `src/part{n % 10}/main.py`.\n"
        for n in range(number)
    }
    write_files(
        project / "memory", {"MEMORY.md": "".join(f"- [It]({t})\n" for t in topics), **topics}
    )
    return write_files(
        project, {".claude/settings.json": {"autoMemoryDirectory": str(project / "memory")}}
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=11)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as scratch:
        env, folder = plugin_environment(scratch), Path(scratch).resolve()
        clean = with_topics(true_instructions(folder / "clean", parts=30), 50)
        long = long_history(folder / "long")
        cases = {
            "Nothing missing: 500 lines and 50 topic files": (300, clean, "", False),
            "4,000 commits, 200 renamed paths, no cache": (3000, long, "200 alarm(s)", True),
            "The same, cached": (3000, long, "200 alarm(s)", False),
        }
        jobs = {label: partial(start, c[1], env, *c[2:]) for label, c in cases.items()}
        results = in_turns(jobs, rounds)
    rows = [
        [label, f"{run.wall_ms:.0f}", f"{run.cpu_ms:.0f}", cases[label][0], f"{run.peak_mb:.0f}"]
        for label, run in results.items()
    ]
    print_table(["Case", "ms", "CPU ms", "Budget ms", "Peak MB"], rows)
    return int(
        any(r.wall_ms > cases[k][0] or r.peak_mb > PEAK_LIMIT_MB for k, r in results.items())
    )


if __name__ == "__main__":
    sys.exit(main())
