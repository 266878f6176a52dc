"""Each page's `console` examples run in order in an empty repository, and print what it shows."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.projects import ROOT, git

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^```console\n(.*?)^```$", re.MULTILINE | re.DOTALL)
WITH_HERE_DOCUMENT = r"[^\n]*<<'?(\w+)'?[^\n]*\n(?:[^\n]*\n)*?\2"
WITH_BACKSLASHES = r"(?:[^\n]*\\\n)*[^\n]*"
EXAMPLE = re.compile(rf"(?m)^\$ ({WITH_HERE_DOCUMENT}|{WITH_BACKSLASHES})\n((?:(?!\$ )[^\n]*\n)*)")


def examples(page):
    blocks = FENCE.findall(page.read_text("utf-8"))
    return [(command, shown) for block in blocks for command, _, shown in EXAMPLE.findall(block)]


def matches(shown, printed):
    pattern = ".*".join(map(re.escape, shown.strip().replace("\n...\n", "\n...").split("...")))
    return re.fullmatch(pattern, printed.strip(), re.DOTALL) is not None


@pytest.mark.parametrize("page", [p for p in PAGES if examples(p)], ids=lambda page: page.name)
def test_examples_print_what_the_page_shows(page, project, home):
    git(project, "init", "--quiet", "--initial-branch=main")
    (home / ".gitconfig").write_text("[user]\nname = tests\nemail = tests@example.invalid\n")
    env = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for command, shown in examples(page):
        streams = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.STDOUT,
        }
        done = subprocess.run(command, shell=True, cwd=project, env=env, text=True, **streams)
        assert matches(shown, done.stdout), f"$ {command}\n{done.stdout}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"(?ms)^(```+).*?^\1$|`[^`\n]*`", "", page.read_text("utf-8"))
    broken = []
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        path = page.parent / target if target else page
        headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8")) if path.is_file() else []
        anchors = ["", *(re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings)]
        if not path.exists() or anchor not in anchors:
            broken.append(f"{target}#{anchor}")
    assert broken == []
