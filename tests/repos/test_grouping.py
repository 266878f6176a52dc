import shutil

import pytest

from handrail.repos.discovery import open_workspace
from tests.support.projects import commit, git, write_files

MANIFEST = {"substrate.json": "{}"}


def groups(root):
    return [[f.name for f in repo.folders] for repo in open_workspace(str(root)).repos]


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("git@HOST.test:t/a.git", "https://host.test/t/a/", True),
        ("ssh://git@host.test:22/t/a", "http://user:pw@host.test:80/t/a.git", True),
        ("https://host.test:443/t/a.git", "host.test:t/a", True),
        ("/srv/a.git", "file:///srv/a.git", True),
        ("git@host.test:t/a.git", "ssh://git@host.test:443/t/a.git", False),
        ("https://host.test/t/a", "https://host.test/t/A", False),
        ("https://host.test/t/a", "https://host.test/fork/a", False),
        ("/srv/a.git", "/srv/b.git", False),
    ],
)
def test_origins(project, first, second, same):
    for name, url in (("a", first), ("b", second)):
        git(write_files(project / name, MANIFEST), "init", "--quiet")
        git(project / name, "remote", "add", "origin", url)
    assert groups(project) == ([["a", "b"]] if same else [["a"], ["b"]])


def test_the_main_worktree_stands_for_the_others(project):
    commit(project / "z", MANIFEST)
    git(project / "z", "worktree", "add", "../a")
    assert groups(project) == [["z", "a"]]


@pytest.mark.parametrize("url", ["{}/z", "file://{}/z", "{}/z/.git", "../z"])
def test_the_source_stands_for_its_clones_and_their_worktrees(project, url):
    commit(project / "z", MANIFEST)
    git(project, "clone", "z", "b")
    git(project / "b", "remote", "set-url", "origin", url.format(project))
    git(project / "b", "worktree", "add", "../a")
    git(project, "clone", "b", "c")
    assert groups(project) == [["z", "a", "b", "c"]]


def test_folders_of_one_outer_repo_stay_apart(project):
    commit(project, {"a/substrate.json": "{}", "b/substrate.json": "{}"})
    assert groups(project) == [["a"], ["b"]]


def test_a_copied_repo_does_not_claim_the_originals_worktrees(project):
    commit(project / "a", MANIFEST)
    git(project / "a", "worktree", "add", "../../fix")
    shutil.copytree(project / "a", project / "b")
    assert groups(project) == [["a", "fix"], ["b"]]


def test_a_deleted_worktree_is_forgotten(project):
    commit(project / "a", MANIFEST)
    git(project / "a", "worktree", "add", "../b")
    shutil.rmtree(project / "b")
    assert groups(project) == [["a"]]


def test_a_ledger_that_only_a_worktree_has_is_found(project):
    commit(project, {"x": ""})
    git(project, "worktree", "add", "../fix")
    assert groups(project) == []
    write_files(project.parent / "fix", {"deliverables.json": "{}"})
    assert groups(project) == [["project", "fix"]]
