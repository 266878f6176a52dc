"""Time plugin-gate on marketplaces, beside other linters and at ten times the members.

    python -m benchmarks.gate_speed MARKETPLACE... [--agnix PATH] [--skillsaw PATH]

agnix and skillsaw are on PyPI. Each is run as a black box, with its default rules.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
from functools import partial
from itertools import product
from pathlib import Path

from benchmarks.measure import in_turns, print_table, run_once
from handrail.host.plugin_facts import CATALOGUES

GATE = [sys.executable, "-I", "-m", "handrail", "plugin-gate"]
COPIES = 10


def multiplied(marketplace, scratch):
    """Make a marketplace with each local member COPIES times over, and return its folder."""
    folder = Path(scratch, "multiplied", marketplace.name)
    for file in filter(lambda name: (marketplace / name).exists(), CATALOGUES.values()):
        catalogue = json.loads((marketplace / file).read_text(encoding="utf-8"))
        entries = []
        for copy, entry in product(range(COPIES), catalogue["plugins"]):
            source = entry["source"]
            path = source if isinstance(source, str) else source.get("path", "")
            if path.startswith("./"):
                moved = f"./copy-{copy}/{path[2:]}"
                if not (folder / moved).exists():
                    shutil.copytree(marketplace / path, folder / moved, symlinks=True)
                source = moved if isinstance(source, str) else {**source, "path": moved}
            entries.append({**entry, "name": f"{entry['name']}-{copy}", "source": source})
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_text(json.dumps({**catalogue, "plugins": entries}))
    return folder


def commands(marketplace, larger, options):
    found = {
        "plugin-gate": [*GATE, marketplace],
        "plugin-gate --json": [*GATE, marketplace, "--json", "--out", os.devnull],
        f"plugin-gate, {COPIES}x the members": [*GATE, larger],
        f"plugin-gate --json, {COPIES}x": [*GATE, larger, "--json", "--out", os.devnull],
    }
    if options.agnix:
        found["agnix"] = [options.agnix, marketplace]
    if options.skillsaw:
        found["skillsaw"] = [options.skillsaw, "lint", "--no-custom-rules", marketplace]
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("marketplaces", nargs="+", type=lambda text: Path(text).resolve())
    parser.add_argument("--agnix", default=shutil.which("agnix"))
    parser.add_argument("--skillsaw", default=shutil.which("skillsaw"))
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    rows = []
    for marketplace in options.marketplaces:
        with tempfile.TemporaryDirectory() as scratch:
            env = {"HOME": scratch, "PATH": os.environ["PATH"]}
            argvs = commands(marketplace, multiplied(marketplace, scratch), options)
            jobs = {
                k: partial(run_once, argv, cwd=marketplace, env=env) for k, argv in argvs.items()
            }
            for label, run in in_turns(jobs, options.rounds).items():
                if run.status not in (0, 1):
                    sys.exit(f"{label} failed on {marketplace} with status {run.status}")
                times = (f"{run.cpu_ms / 1000:.2f}", f"{run.wall_ms / 1000:.2f}")
                rows.append((marketplace.name, label, *times, round(run.peak_mb)))
    print_table(("Marketplace", "Command", "CPU s", "Wall s", "Peak MB"), rows)


if __name__ == "__main__":
    main()
