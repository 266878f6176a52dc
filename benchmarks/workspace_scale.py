"""Time workspace-status's hook on workspaces of 20 and 200 repos, with and without its cache.

python -m benchmarks.workspace_scale [--rounds N]
"""

import argparse
import json
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.measure import LAUNCHER, in_turns, plugin_environment, print_table, run_once
from tests.support.projects import commit
from tests.support.running import payload
from tests.support.workspaces import at, entry, ledger, make_repo, primitive

SMALL, LARGE = 20, 200
WARM_LIMIT_MS, GROWTH_LIMIT, PEAK_LIMIT_MB = 1000, 12, 100
PRIMITIVES, FILES_EACH = 5, 20
_BODY = 'def total(lines):\n    """Add them up."""\n    return sum(lines)  # In cents.\n\n' * 40


def build_repo(folder, *, troubled=False):
    """Make a repo of Python packages that each import the first. A troubled one has two alarms."""
    ids = [f"{folder.name}-part{number}" for number in range(PRIMITIVES)]
    primitives = [primitive(name, ids[0], paths=[f"part{n}"]) for n, name in enumerate(ids)]
    files = {
        f"part{part}/module{module}.py": f"import os\nimport part0.module0\n\n{_BODY}"
        for part in range(PRIMITIVES)
        for module in range(FILES_EACH)
    }
    ending = {} if troubled else {"sentAt": entry("", days=1)["builtAt"]}
    make_repo(folder, *primitives, files={**files, **ledger(entry("quote", **ending))})
    commit(folder, {"part1/new.py" if troubled else "README.md": ""}, date=at(48))


def start_session(root, env, cold):
    if cold:
        for cache in Path(env["HOME"]).glob("**/handrail/workspace"):
            shutil.rmtree(cache)
    event = json.dumps(payload("claude-SessionStart", root)).encode()
    run = run_once([LAUNCHER, "workspace-status", "--hook"], stdin=event, cwd=root, env=env)
    if "manifest may be stale" not in run.stdout or (not cold and "unchecked" in run.stdout):
        sys.exit(f"unexpected reply: {run.stdout!r}")
    return run


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    rounds = parser.parse_args().rounds
    results = {}
    with tempfile.TemporaryDirectory() as scratch:
        env = plugin_environment(scratch)
        roots = {size: Path(scratch, str(size)).resolve() for size in (SMALL, LARGE)}
        for size, root in roots.items():
            for number in range(size):
                build_repo(root / f"repo{number:03}", troubled=number % 4 == 0)
            run_once([LAUNCHER, "workspace-status", "--json"], cwd=root, env=env)
        for cache in ("warm", "cold"):
            job = partial(start_session, env=env, cold=cache == "cold")
            jobs = {(size, cache): partial(job, root) for size, root in roots.items()}
            results.update(in_turns(jobs, rounds))
    rows = [
        [*key, *(f"{figure:.0f}" for figure in (run.wall_ms, run.cpu_ms, run.peak_mb))]
        for key, run in results.items()
    ]
    print_table(["Repos", "Cache", "ms", "CPU ms", "Peak MB"], rows)
    small, large = (results[size, "warm"].wall_ms for size in (SMALL, LARGE))
    print(f"\n{LARGE} repos take {large / small:.1f} times as long as {SMALL}, warm.")
    peak = max(run.peak_mb for run in results.values())
    return int(small > WARM_LIMIT_MS or large > GROWTH_LIMIT * small or peak > PEAK_LIMIT_MB)


if __name__ == "__main__":
    sys.exit(main())
