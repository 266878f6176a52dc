"""Fixtures that run the real Claude Code and Codex against a scripted model."""

import shutil
import sys

import pytest

from tests.support import hosts
from tests.support.needs import unavailable
from tests.support.projects import ROOT


@pytest.fixture(scope="session")
def binaries():
    if sys.platform != "linux" or not shutil.which("unshare"):
        unavailable("the real hosts are only run on Linux, in a network namespace")
    try:
        found = hosts.ensure_hosts()
        hosts.isolated(["true"], {"PATH": hosts.PATH}, "/")
    except hosts.HostError as error:
        unavailable(f"the real hosts cannot run here: {error}")
    return found


@pytest.fixture(params=hosts.HOSTS)
def host(request, binaries):
    return request.param


@pytest.fixture
def session(host, project, offline_pip):
    """Install handrail into an empty home, and play a script in a first session on each host."""

    def play(script, *, prompt="Do the task.", directory=project, env=None, **options):
        variables = {**offline_pip, **(env or {})}
        result = hosts.run_session(host, ROOT, directory, prompt, script, variables, **options)
        assert result.returncode == 0, result.stderr
        return result

    return play
