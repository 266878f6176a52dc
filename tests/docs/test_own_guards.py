"""handrail's own text passes handrail's guards."""

import json

from tests.support.projects import ROOT
from tests.support.running import run

FOLDERS = ("docs/*.md", "commands/*.md", "skills/*/SKILL.md", "templates/*.md", "*.md")
PAGES = [path.relative_to(ROOT) for pattern in FOLDERS for path in sorted(ROOT.glob(pattern))]


def test_the_prose_gate_blocks_no_page():
    done = run("prose-smell", *PAGES, cwd=ROOT)
    assert done.returncode == 0, done.stdout + done.stderr


def test_no_page_cites_a_path_that_is_gone():
    done = run("memory-lint", "--json", *PAGES, cwd=ROOT)
    report = json.loads(done.stdout)
    assert len(report["files"]) == len(PAGES)
    assert report["findings"] == []
