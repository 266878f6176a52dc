"""Running memory-lint in this process, for large tables."""

import contextlib
import io
import json

from handrail.memory.cli import main


def output_of(root, *arguments):
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed):
        assert main(["--root", str(root), *map(str, arguments)]) == 0
    return printed.getvalue()


def lines_of(root, *arguments):
    """Return the alarm and note lines."""
    return output_of(root, *arguments).splitlines()[1:-1]


def findings_in(root, *arguments):
    return json.loads(output_of(root, "--json", *arguments))["findings"]


def cited_in(root, *arguments):
    return [(each["check"], each["citation"]) for each in findings_in(root, *arguments)]


def cited_by(repo, text):
    """Lint `text` as the repository's CLAUDE.md, and return what is reported."""
    (repo / "CLAUDE.md").write_text(text, encoding="utf-8")
    return [citation for _, citation in cited_in(repo)]
