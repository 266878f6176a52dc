"""Compare plugin-gate's figures on public repositories with those in gate_expected.json.

    python -m benchmarks.gate_agreement CHECKOUTS [--rows FILE]

CHECKOUTS holds each repository as OWNER+NAME/NAME, checked out at the commit that its rows give.
Each is alone in its parent, so that no marketplace finds a member beside it.
"""

import argparse
import io
import json
import sys
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path

from handrail.gate.cli import main as plugin_gate
from handrail.system.repository import checkout_at


def figures(row, folder):
    command = "check" if row["scope"] == "plugin" else "evaluate"
    with redirect_stdout(io.StringIO()) as printed:
        status = plugin_gate(
            [command, folder, "--profile", row["profile"], "--spine-only", "--json"]
        )
    report = json.loads(printed.getvalue())
    found = {"exit": status, "errors": tally(report, "error"), "warns": tally(report, "warn")}
    if row["scope"] == "plugin":
        found["tier"] = report["tierReport"]["tier"]
    if report.get("scope") == "marketplace":
        found.update(
            verdict=report["verdict"],
            coverage=report["coverage"],
            failingMembers=len(report["summary"]["failingMembers"]),
            advisory={name: len(items) for name, items in report["advisory"].items()},
        )
    return found


def tally(report, severity):
    counted = (f for f in report["findings"] if f["effectiveSeverity"] == severity)
    return dict(Counter(f["reqId"] or f["check"] for f in counted if not f["suppressed"]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", type=Path)
    parser.add_argument("--rows", type=Path, default=Path(__file__).with_name("gate_expected.json"))
    options = parser.parse_args()
    outcomes = Counter()
    for row in json.loads(options.rows.read_text())["rows"]:
        owner, name = row["repo"].split("/")
        root = options.checkouts / f"{owner}+{name}" / name
        checkout = checkout_at(str(root))
        if checkout is None or checkout.head() != row["commit"]:
            outcomes["lack a checkout at their commit"] += 1
            continue
        expected = row.get("product") or row["reference"]
        found = figures(row, str(root / row["subdir"]))
        outcomes["agree" if found == expected else "differ"] += 1
        for key in (key for key in expected if found.get(key) != expected[key]):
            place = f"{row['repo']} {row['subdir']} {row['profile']}"
            print(f"{place}: {key} is {found.get(key)}, expected {expected[key]}")
    print("Rows:", ", ".join(f"{number} {outcome}" for outcome, number in outcomes.items()))
    return int(set(outcomes) != {"agree"})


if __name__ == "__main__":
    sys.exit(main())
