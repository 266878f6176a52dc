import os
import time
from collections import namedtuple

import pytest

from handrail.cli.main import main
from tests.support.projects import git

Result = namedtuple("Result", "status out err")


@pytest.fixture(autouse=True)
def zone():
    """Tests run in UTC unless they call this with another POSIX zone."""
    before = os.environ.get("TZ")

    def use(name):
        os.environ.pop("TZ", None)
        os.environ.update({"TZ": name} if name else {})
        time.tzset()

    use("UTC0")
    yield use
    use(before)


@pytest.fixture
def repo(project):
    git(project, "init", "--quiet", "--initial-branch=main")
    return project


@pytest.fixture
def deliverable(project, monkeypatch, capsys):
    """Run the command in this process, by default in `project`."""

    def run(*arguments, cwd=project):
        monkeypatch.chdir(cwd)
        status = main(["deliverable", *map(str, arguments)])
        return Result(status, *capsys.readouterr())

    return run
