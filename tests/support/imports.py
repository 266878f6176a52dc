"""The modules that a hook loads to answer an event in silence."""

import json
import sys

from tests.support.projects import ROOT
from tests.support.running import run

REPORT = (
    "import sys; sys.path.insert(0, sys.argv.pop(1)); from handrail.cli.main import main; main();"
    "print(*sys.modules, file=sys.stderr)"
)


def loaded(hook, event):
    program = [sys.executable, "-I", "-S", "-c", REPORT, ROOT / "src"]
    done = run(hook, "--hook", stdin=json.dumps(event), cwd=event["cwd"], program=program)
    assert done.stdout == ""
    modules = set(done.stderr.split())
    assert "handrail.host.event" in modules
    return modules
