import json
from dataclasses import dataclass

import pytest

from handrail.cli.command import run_command
from handrail.host.event import event_from
from handrail.workspace import hook
from tests.support.running import payload


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def lines(self):
        return self.out.splitlines()

    @property
    def json(self):
        assert len(self.lines) == 1
        return json.loads(self.out)

    @property
    def findings(self):
        return [line for line in self.lines if line.startswith(("ALARM:", "PROBLEM:", "NOTE:"))]


@pytest.fixture
def status(capsys, monkeypatch, project):
    """Run workspace-status in this process, from `project` unless `cwd` is given."""

    def call(*arguments, cwd=project):
        monkeypatch.chdir(cwd)
        code = run_command(["workspace-status", *map(str, arguments)])
        return Result(code, *capsys.readouterr())

    return call


@pytest.fixture
def findings(status):
    return lambda **options: status("--check", "--all", **options).findings


@pytest.fixture
def start_session(project):
    return lambda cwd=project: hook.handle(event_from(payload("claude-SessionStart", cwd)))
