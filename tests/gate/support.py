"""Small plugins on disk, and the gate's command line called in this process."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from types import SimpleNamespace

import pytest

from handrail.gate.cli import main
from handrail.system.errors import HandrailError
from tests.support.projects import write_files

CLAUDE_JSON, CODEX_JSON = ".claude-plugin/plugin.json", ".codex-plugin/plugin.json"
MARKET_JSON, CODEX_MARKET_JSON = (
    ".claude-plugin/marketplace.json",
    ".agents/plugins/marketplace.json",
)
SORT = "skills/sort/SKILL.md"
GOOD_DESCRIPTION = "Sorts notes and writes a summary. Use when the user asks to tidy the notes."
NATIVE = {"name": "tidy", "version": "1.0.0", "description": "Sorts notes."}
LIBRARY_FIELDS = {**NATIVE, "standard": "0.17", "tier": "universal"}


def skill(name="sort", description=GOOD_DESCRIPTION, extra="", body="Sort them.\n"):
    return f"---\nname: {name}\ndescription: {description}\n{extra}---\n{body}"


def page(extra="", body="Do it.\n"):
    return f"---\ndescription: Does it\n{extra}---\n{body}"


def library(**changes):
    """Return {"library.json": ...}. An underscore in a key is a hyphen, and `...` removes it."""
    fields = {**LIBRARY_FIELDS, **{key.replace("_", "-"): value for key, value in changes.items()}}
    return {"library.json": {key: value for key, value in fields.items() if value is not ...}}


def hooks(command="notes", event="Stop", group=None, **handler):
    handlers = [{"type": "command", "command": command, **handler}]
    return {"hooks": {event: [{**(group or {}), "hooks": handlers}]}}


def catalogue(*entries, **changes):
    top = {"name": "office", "version": "1.0.0", "owner": {"name": "Office"}}
    return {**top, "plugins": list(entries), **changes}


def member(folder, skill_name=None, **changes):
    """Return the files of a small plugin in `folder`."""
    name = skill_name or folder.rpartition("/")[2]
    return {
        f"{folder}/{CLAUDE_JSON}": {**NATIVE, **changes},
        f"{folder}/skills/{name}/SKILL.md": skill(name, f"{name}-one {name}two {name}three"),
    }


PLAIN = {CLAUDE_JSON: NATIVE, SORT: skill()}
BRONZE = {**PLAIN, **library(), "AGENTS.md": "# Tidy\n"}


def build(folder, files):
    """Write `files`, leaving out those that are None. A path that ends in * is made executable."""
    write_files(
        folder, {name.rstrip("*"): text for name, text in files.items() if text is not None}
    )
    for name in files:
        if name.endswith("*"):
            (folder / name[:-1]).chmod(0o755)
    return folder


def gate(*arguments):
    """Return the status, stdout and stderr of `plugin-gate ARGUMENTS`."""
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        try:
            status = main([str(argument) for argument in arguments])
        except HandrailError as error:
            status = error.exit_code
            err.write(str(error))
        except SystemExit as stop:
            status = stop.code
    return SimpleNamespace(status=status, out=out.getvalue(), err=err.getvalue())


def report(*arguments):
    """Return the JSON report, with the exit status under "status"."""
    done = gate(*arguments, "--json")
    assert "could not finish" not in done.out
    return {**json.loads(done.out), "status": done.status}


def live(result):
    """Return the findings that count, members' too."""
    members = (finding for each in result.get("members", ()) for finding in each["findings"])
    findings = (*result["findings"], *members)
    return [f for f in findings if f["effectiveSeverity"] != "off" and not f["suppressed"]]


def brief(findings):
    """Return "RULE severity file" for each finding."""
    return [f"{f['reqId'] or f['check']} {f['effectiveSeverity']} {f['file']}" for f in findings]


def emitted(folder, rule):
    """Return all that one check emits, each as "severity file" and any "until VERSION"."""
    findings = [f for f in report("check", folder)["findings"] if f["reqId"] == rule]
    untils = [f" until {f['migration']['until']}" if f["migration"] else "" for f in findings]
    return [f"{f['severity']} {f['file']}{until}" for f, until in zip(findings, untils)]


def table(cases):
    """Parametrise a test over {rule: {name: (files, expected)}}."""
    rows = [
        pytest.param(rule, files, expected, id=f"{rule} {name}")
        for rule, named in cases.items()
        for name, (files, expected) in named.items()
    ]
    return pytest.mark.parametrize(("rule", "files", "expected"), rows)
