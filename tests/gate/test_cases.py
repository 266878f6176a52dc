"""Faults from public bug reports and the hosts' manuals, and their look-alikes. Model-labelled."""

import json
from pathlib import Path

import pytest

from tests.gate.support import live, report
from tests.support.projects import write_files

CASES = [
    json.loads(line) for line in Path(__file__).with_name("cases.jsonl").open(encoding="utf-8")
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case, tmp_path):
    folder = write_files(tmp_path / "tidy", case["files"])
    for name in case.get("executable", ()):
        (folder / name).chmod(0o755)
    result = report("evaluate", folder, "--profile", "plain-plugin")
    found = {(finding["effectiveSeverity"], finding["file"]) for finding in live(result)}
    assert result["status"] == (case["expect"] == "error")
    if case["expect"] == "clean":
        assert found == set()
    else:
        assert found - {("warn", case["file"])} <= {(case["expect"], case["file"])} <= found
