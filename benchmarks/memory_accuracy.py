"""Score memory-lint on model-labelled citations in public repositories.

python -m benchmarks.memory_accuracy CLONES [--labels FILE]

CLONES holds a full clone of each repository, named OWNER+NAME. They are left as they are: each
labelled commit is checked out in a temporary folder. An alarm is right if a `dead` row has its
line and path, and any other alarm in a labelled file is wrong.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import print_table

LABELS = Path(__file__).with_name("memory_citations.jsonl")
LEAST_PRECISION, LEAST_RECALL = 0.95, 0.70


def alarms_in(clone, commit, file):
    with tempfile.TemporaryDirectory() as scratch:
        checkout = Path(scratch, clone.name.partition("+")[2])
        subprocess.run(["git", "clone", "-q", "--shared", "-n", clone, checkout], check=True)
        # A clone may lack its largest files. git then complains, but checks out the rest.
        switch = subprocess.run(
            ["git", "checkout", "-q", commit], cwd=checkout, capture_output=True
        )
        if not (checkout / file).exists():
            sys.exit(f"{clone} cannot give {file} at {commit}: {switch.stderr.decode()}")
        argv = [sys.executable, "-m", "handrail", "memory-lint", "--json", file]
        env = {"HOME": scratch, "PATH": os.environ["PATH"]}
        output = subprocess.run(argv, cwd=checkout, env=env, capture_output=True, check=True).stdout
    return [
        f for f in json.loads(output)["findings"] if f["level"] == "alarm" and f["file"] == file
    ]


def is_match(alarm, row):
    """For a tree entry a row holds only the last part of the path."""
    cited, labelled = (each["citation"].removeprefix("./").rstrip("/") for each in (alarm, row))
    return alarm["line"] == row["line"] and f"/{cited}".endswith(f"/{labelled}")


def score(alarms, rows):
    """Return the wrong alarms, and the dead rows that were found and missed."""
    dead = [row for row in rows if row["label"] == "dead"]
    wrong = [alarm for alarm in alarms if not any(is_match(alarm, row) for row in dead)]
    found = [row for row in dead if any(is_match(alarm, row) for alarm in alarms)]
    return wrong, found, [row for row in dead if row not in found]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--labels", type=Path, default=LABELS)
    options = parser.parse_args()
    files = {}
    for row in map(json.loads, options.labels.read_text().splitlines()):
        files.setdefault((row["repo"], row["commit"], row["file"]), []).append(row)
    table = []
    for (repo, commit, file), rows in files.items():
        clone = options.clones.resolve() / repo.replace("/", "+")
        if not clone.is_dir():
            sys.exit(f"{clone} is missing. Clone {repo} there, with its history.")
        alarms = alarms_in(clone, commit, file)
        wrong, found, missed = score(alarms, rows)
        table.append([f"{repo} {file}", len(alarms), len(wrong), len(found), len(missed)])
        for kind, items in (("wrong", wrong), ("missed", missed)):
            for item in items:
                print(f"{kind}: {repo} {file}:{item['line']} {item['citation']}")
    print_table(["File", "Alarms", "Wrong", "Dead found", "Dead missed"], table)
    raised, wrong, found, missed = (sum(column) for column in list(zip(*table))[1:])
    precision, recall = 1 - wrong / max(raised, 1), found / max(found + missed, 1)
    print(f"precision {precision:.2f} ({raised - wrong}/{raised})", end=", ")
    print(f"recall {recall:.2f} ({found}/{found + missed})")
    return int(precision < LEAST_PRECISION or recall < LEAST_RECALL)


if __name__ == "__main__":
    sys.exit(main())
