"""Time the `deliverable` command, through the launcher, on a small ledger and on a full one.

python -m benchmarks.deliverables_ledger
"""

import itertools
import json
import os
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.measure import LAUNCHER, in_turns, plugin_environment, print_table, run_once

ROUNDS = 15
SIZES = (20, 4900)


def make_ledger(folder, size):
    entries = [
        {"id": f"old-{number}", "recipient": "Acme", "builtAt": "2025-03-03T09:00:00Z"}
        | ({"sentOn": "2025-03-04"} if number % 10 else {})
        for number in range(size)
    ]
    folder.mkdir()
    (folder / "deliverables.json").write_text(json.dumps({"deliverables": entries}, indent=2))
    return folder


def command(folder, env, words, numbers):
    argv = [LAUNCHER, "deliverable", *words.format(next(numbers)).split()]
    run = run_once(argv, cwd=folder, env=env)
    if run.status:
        raise SystemExit(f"{words} exited with {run.status}")
    return run


def main():
    with tempfile.TemporaryDirectory() as scratch:
        env, jobs = plugin_environment(scratch), {}
        for size in SIZES:
            folder = make_ledger(Path(scratch, f"repo-{size}"), size)
            for words in ("add new-{} --to Acme", "sent new-{}", "list"):
                job = partial(command, folder, env, words, itertools.count())
                jobs[words.split()[0], size] = job
        rows = [
            (verb, f"{size:,}", f"{run.cpu_ms:.0f}", f"{run.wall_ms:.0f}", f"{run.peak_mb:.0f}")
            for (verb, size), run in in_turns(jobs, ROUNDS).items()
        ]
    print(f"Medians of {ROUNDS} runs on {os.cpu_count()} cores.\n")
    print_table(("Command", "Entries", "CPU ms", "Wall ms", "Peak MB"), rows)


if __name__ == "__main__":
    main()
