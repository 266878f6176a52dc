import itertools

from benchmarks.hook_cases.case import Case
from benchmarks.workspace_scale import build_repo
from tests.support.projects import commit
from tests.support.running import payload


def cases(folder, env):
    plain, clean, moving = folder / "plain", folder / "clean", folder / "moving"
    commit(plain, {f"{name}/a.py": "" for name in ("src", "tests", "docs")})
    build_repo(clean)
    build_repo(moving)
    versions = itertools.count()

    def after_a_commit():
        commit(moving, {"README.md": str(next(versions))})
        return payload("claude-SessionStart", moving)

    hook, healthy = "workspace-status", "all manifests current"
    return [
        Case(hook, "no manifest or ledger", payload("claude-SessionStart", plain), 0.8),
        Case(hook, "a clean repo", payload("claude-SessionStart", clean), 3.0, healthy),
        Case(hook, "a clean repo, after a commit", after_a_commit, 3.0, healthy),
    ]
