from benchmarks.hook_cases.case import Case
from tests.support.running import payload


def cases(folder, env):
    return [Case("setup", "already set up", payload("claude-SessionStart", folder), 0.8)]
