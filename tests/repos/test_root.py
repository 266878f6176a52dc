import pytest

from handrail.repos.discovery import open_workspace
from handrail.repos.root import GRAPH_TITLE
from tests.support.projects import commit, git, write_files

M, L, CONFIG = "substrate.json", "deliverables.json", "substrate.config.json"


@pytest.mark.parametrize(
    ("files", "repos", "start", "root", "names"),
    [
        ({f"a/{M}": "", f"b/{L}": "", "c/x": ""}, [], ".", ".", ["a", "b"]),
        ({M: ""}, [], ".", ".", ["project"]),
        ({L: "", f"a/{M}": ""}, [], ".", ".", ["a", "project"]),
        ({M: "", "src/deep/x": ""}, ["."], "src/deep", ".", ["project"]),
        ({M: "", "src/x": ""}, [], "src", ".", ["project"]),
        ({CONFIG: "{}", f"a/{M}": "", f"b/{M}": ""}, ["a"], "a", ".", ["a", "b"]),
        ({"SUBSTRATE.md": GRAPH_TITLE, f"a/{M}": "", f"b/{M}": ""}, ["a"], "a", ".", ["a", "b"]),
        ({CONFIG: "{}", f"x/a/{M}": "", f"b/{M}": ""}, ["x/a"], "x/a", ".", ["b", "x/a"]),
        ({"SUBSTRATE.md": "# Soil notes", f"a/{M}": "", f"b/{M}": ""}, ["a"], "a", "a", ["a"]),
        ({f"a/{M}": "", f"b/{M}": ""}, ["a"], "a", "a", ["a"]),
        ({CONFIG: "{}", f"in/{CONFIG}": "{}", f"in/a/{M}": ""}, [], "in/a", "in", ["a"]),
        ({M: "", "a/x": ""}, ["a"], "a", "a", []),
        ({f"x/a/{M}": ""}, [], ".", ".", []),
        ({f"node_modules/{M}": "", f"dist/{L}": ""}, [], ".", ".", []),
        ({"x": ""}, ["."], ".", ".", []),
    ],
)
def test_root_and_repos(project, files, repos, start, root, names):
    write_files(project, files)
    for repo in repos:
        git(project / repo, "init", "--quiet")
    workspace = open_workspace(str(project / start))
    assert workspace.root == str((project / root).resolve())
    assert [repo.name for repo in workspace.repos] == names


@pytest.mark.parametrize(
    ("config", "names"),
    [
        ({"excludeRepos": ["*-old"]}, ["a", "a[1]", "ab"]),
        ({"excludeRepos": ["a?"]}, ["a", "a-old", "a[1]"]),
        ({"excludeRepos": ["a[1]"]}, ["a", "a-old", "ab"]),
        ({"excludeRepos": ["old", "A"]}, ["a", "a-old", "a[1]", "ab"]),
        ({"excludeDirs": ["a", "a*"]}, ["a-old", "a[1]", "ab"]),
        ({"excludeRepos": "a"}, ["a", "a-old", "a[1]", "ab"]),
    ],
)
def test_exclusions(project, config, names):
    write_files(project, {CONFIG: config, **{f"{n}/{M}": "" for n in ("a", "ab", "a-old", "a[1]")}})
    assert [repo.name for repo in open_workspace(str(project)).repos] == names


def test_a_linked_folder_is_no_repo(project):
    write_files(project, {f"a/{M}": ""})
    (project / "b").symlink_to("a")
    assert [repo.name for repo in open_workspace(str(project)).repos] == ["a"]


def test_the_search_stops_at_home(project, monkeypatch):
    write_files(project, {CONFIG: "{}", f"other/{M}": "", "home/work/x": ""})
    monkeypatch.setenv("HOME", str(project / "home"))
    assert open_workspace(str(project / "home/work")).repos == ()


def test_the_root_flag_beats_the_variable_which_beats_the_folder(project, monkeypatch):
    write_files(project, {f"{name}/{M}": "" for name in "abc"})
    monkeypatch.chdir(project / "a")
    assert open_workspace().root == str(project / "a")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project / "b"))
    assert open_workspace().root == str(project / "b")
    assert open_workspace(root="../c").root == str(project / "c")


@pytest.mark.parametrize("place", ["a/fix", "a/.claude/worktrees/fix", "../elsewhere"])
def test_a_worktree_anywhere_belongs_to_its_repos_workspace(project, place):
    write_files(project, {CONFIG: "{}", f"b/{M}": ""})
    commit(project / "a", {M: ""})
    git(project / "a", "worktree", "add", project / place)
    for start in ("a", place):
        workspace = open_workspace(str(project / start))
        assert [repo.name for repo in workspace.repos] == ["a", "b"]
        assert workspace.here.name == "a"


@pytest.mark.parametrize(
    ("start", "private"),
    [
        (".", []),
        ("a", ["b", "project"]),
        ("a/src", ["b", "project"]),
        ("a/vendored", ["b", "project"]),
        ("notes", ["a", "b"]),
        ("undeclared", ["a", "b", "project"]),
    ],
)
def test_whose_ledgers_are_private(project, start, private):
    files = (L, f"a/{L}", f"b/{L}", "a/src/x", "a/vendored/x", "notes/x", "undeclared/x")
    write_files(project, {CONFIG: "{}", **dict.fromkeys(files, "")})
    for repo in ("a", "a/vendored", "undeclared"):
        git(project / repo, "init", "--quiet")
    workspace = open_workspace(str(project / start))
    assert [repo.name for repo in workspace.repos if workspace.is_private(repo)] == private
