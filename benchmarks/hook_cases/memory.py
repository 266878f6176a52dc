from benchmarks.hook_cases.case import Case
from benchmarks.memory_projects import true_instructions
from tests.support.projects import commit
from tests.support.running import payload


def cases(folder, env):
    commit(folder / "bare", {"main.py": ""})
    bare, clean = folder / "bare", true_instructions(folder / "clean")
    return [
        Case("memory-lint", "no memory", payload("claude-SessionStart", bare), 0.8),
        Case("memory-lint", "a true CLAUDE.md", payload("claude-SessionStart", clean), 3.0),
    ]
