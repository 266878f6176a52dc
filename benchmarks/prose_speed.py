"""Time prose-smell's hook on large and on awkward files, and take its peak memory.

python -m benchmarks.prose_speed [--rounds N]
"""

import argparse
import json
import sys
import tempfile
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.measure import LAUNCHER, in_turns, plugin_environment, print_table, run_once
from handrail.prose.subject import SIZE_LIMIT
from tests.prose.texts import long_draft
from tests.support.running import payload

PEAK_LIMIT_MB = 150
DRAFT = long_draft(700) + "\n"
# A label, the text that is repeated, and the size in bytes.
FILES = (
    ("a draft, 100 KB", DRAFT, 100_000),
    ("a draft, 1 MB", DRAFT, 1_000_000),
    ("a draft, 2 MB", DRAFT, SIZE_LIMIT),
    ("one line", "word ", SIZE_LIMIT),
    ("backticks", "`a` ``", SIZE_LIMIT),
    ("quotes", '"a" “', SIZE_LIMIT),
    ("hits", "We delve — a → b, not c. ", SIZE_LIMIT),
    ("short paragraphs", "- **Speed:** forty characters in all, so\n\n", SIZE_LIMIT),
)
_SESSIONS = count()


def run_write(path, env):
    tool_input = {"file_path": str(path)}  # The hook reads the text from the disk.
    event = payload("claude-PostToolUse-Write", path.parent, tool_input=tool_input)
    stdin = json.dumps({**event, "session_id": str(next(_SESSIONS))}).encode()
    return run_once([LAUNCHER, "prose-smell", "--hook"], stdin=stdin, cwd=path.parent, env=env)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as scratch:
        env, jobs = plugin_environment(scratch), {}
        for number, (label, text, size) in enumerate(FILES):
            path, unit = Path(scratch, f"{number}.md"), text.encode()
            path.write_bytes(unit * (size // len(unit)))
            jobs[label] = partial(run_write, path, env)
        results = in_turns(jobs, rounds)
    rows = [
        [label, f"{run.cpu_ms / 1000:.2f}", f"{run.peak_mb:.0f}", *json.loads(run.stdout or "{}")][
            :4
        ]
        for label, run in results.items()
    ]
    print_table(["File", "CPU seconds", "Peak MB", "Reply"], rows)
    return int(any(run.peak_mb > PEAK_LIMIT_MB for run in results.values()))


if __name__ == "__main__":
    sys.exit(main())
