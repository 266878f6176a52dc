"""Manifests, ledgers and repos with a history, for tests and benchmarks of workspaces."""

from datetime import datetime, timedelta, timezone

from tests.support.projects import commit

START = datetime(2025, 3, 3, 9, tzinfo=timezone.utc)


def at(hours):
    """A git date, `hours` after the first commit."""
    return (START + timedelta(hours=hours)).isoformat()


def primitive(name, /, *consumes, paths=(), **fields):
    common = {"id": name, "kind": "module", "status": "live", "desc": f"The {name}."}
    return {**common, "paths": list(paths), "consumes": list(consumes), **fields}


def manifest(repo, *primitives):
    return {"substrate.json": {"repo": repo, "version": 1, "primitives": list(primitives)}}


def entry(name, recipient="Acme", days=3, **fields):
    built = datetime.now(timezone.utc) - timedelta(days=days)
    return {"id": name, "recipient": recipient, "builtAt": built.isoformat(), **fields}


def ledger(*entries, **fields):
    return {"deliverables.json": {"deliverables": list(entries), **fields}}


def make_repo(folder, *primitives, files=None):
    """Commit a manifest named after the folder. Returns the commit's id."""
    return commit(folder, {**manifest(folder.name, *primitives), **(files or {})}, date=at(0))


def make_stale(folder):
    """Make a repo whose one primitive changed two days after its manifest. Returns the alarm."""
    name = f"{folder.name}-core"
    baseline = make_repo(folder, primitive(name, paths=["src"]), files={"src/a.py": ""})
    commit(folder, {"src/b.py": ""}, date=at(48))
    return (
        f"ALARM: manifest may be stale: {folder.name} changed 1 files since manifest "
        f"(since {baseline[:7]}, 2025-03-03; touches {name})"
    )
