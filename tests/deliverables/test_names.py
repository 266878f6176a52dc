import pytest

from tests.support.ledgers import LEDGER, entry, ledger, stored
from tests.support.projects import commit, git, write_files


@pytest.fixture
def clients(project):
    commit(project / "acme", {**ledger(entry(), entry("2025/q1")), "src/a.py": ""})
    commit(project / "bolt", {**ledger(entry(), entry("secret")), "plan.md": ""})
    commit(project / "fresh", {})
    return write_files(project, {"substrate.config.json": {}})


def ended(folder):
    return [
        f"{path.parent.name}/{name}"
        for path in sorted(folder.glob(f"*/{LEDGER}"))
        for name, fields in stored(path.parent).items()
        if "sentAt" in fields
    ]


@pytest.mark.parametrize(
    ("cwd", "name", "meant"),
    [
        (".", "bolt/quote", "bolt/quote"),
        (".", "secret", "bolt/secret"),
        (".", "2025/q1", "acme/2025/q1"),
        (".", "acme/2025/q1", "acme/2025/q1"),
        ("acme/src", "quote", "acme/quote"),
        ("acme/src", "bolt/quote", "bolt/quote"),
    ],
)
def test_naming_an_entry(clients, deliverable, cwd, name, meant):
    assert deliverable("sent", name, cwd=clients / cwd).status == 0
    assert ended(clients) == [meant]


def test_an_ambiguous_name_lists_its_matches(clients, deliverable):
    done = deliverable("sent", "quote")
    assert (done.status, ended(clients)) == (1, [])
    assert "ambiguous. Give one of: acme/quote, bolt/quote" in done.err


def test_a_name_reaches_its_repo_from_wherever_the_shell_has_gone(
    clients, deliverable, home, monkeypatch
):
    write_files(clients, {"substrate.config.json": None})
    deliverable("sent", "bolt/quote", cwd=clients / "acme/src")
    deliverable("sent", "acme/quote", "--root", clients, cwd=home)
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(clients))
    deliverable("sent", "secret", cwd=home)
    assert ended(clients) == ["acme/quote", "bolt/quote", "bolt/secret"]


@pytest.mark.parametrize(
    ("cwd", "arguments", "home_of_it"),
    [
        ("acme/src", ["new"], "acme"),
        ("fresh", ["new"], "fresh"),
        (".", ["fresh/new"], "fresh"),
        ("acme", ["bolt/new"], "bolt"),
        (".", ["new", "--artifact", "bolt/plan.md"], "bolt"),
    ],
)
def test_where_a_new_entry_goes(clients, deliverable, cwd, arguments, home_of_it):
    assert deliverable("add", *arguments, "--to", "Dana", cwd=clients / cwd).status == 0
    holders = [path.parent for path in clients.rglob(LEDGER) if "new" in stored(path.parent)]
    assert holders == [clients / home_of_it]


@pytest.mark.parametrize(
    ("name", "said"),
    [("new", "acme/new, bolt/new"), ("acne/new", 'did you mean "acme"'), ("../new", "no repo")],
)
def test_a_new_entry_is_never_put_somewhere_by_guess(clients, deliverable, name, said):
    done = deliverable("add", name, "--to", "Dana")
    assert (done.status, len(list(clients.parent.rglob(LEDGER)))) == (1, 2)
    assert said in done.err


def test_a_single_repos_subfolder_gets_no_ledger(repo, deliverable):
    write_files(repo, {"docs/a.md": ""})
    assert deliverable("add", "docs/guide", "--to", "Dana").status == 1
    assert deliverable("add", "project/guide", "--to", "Dana").status == 0
    assert list(repo.rglob(LEDGER)) == [repo / LEDGER]


def test_a_folder_outside_git_can_have_a_ledger(project, deliverable):
    write_files(project, {"docs/a.md": ""})
    deliverable("add", "first", "--to", "Dana")
    deliverable("add", "second", "--to", "Dana", cwd=project / "docs")
    assert list(stored(project)) == ["first", "second"]


def test_inside_one_repo_the_others_are_only_counted(clients, deliverable):
    inside = clients / "acme"
    assert "2 open in other repos" in deliverable("list", cwd=inside).out
    for command in (["list", "--all"], ["list", "--json"], ["sent", "secre"]):
        done = deliverable(*command, cwd=inside)
        assert "secret" not in done.out + done.err
    assert "bolt/secret" in deliverable("list").out
    assert "bolt/secret" in deliverable("list", "--root", clients, cwd=inside).out


def test_a_broken_ledger_here_never_sends_a_bare_id_elsewhere(clients, deliverable):
    write_files(clients / "acme", {LEDGER: "{"})
    assert "line 1, column 2" in deliverable("sent", "quote", cwd=clients / "acme").err
    assert "sentAt" not in stored(clients / "bolt")["quote"]
    assert deliverable("sent", "bolt/quote", cwd=clients / "acme").status == 0


def test_an_ending_goes_to_the_callers_worktree_and_reopening_to_all(repo, deliverable, tmp_path):
    side = tmp_path / "side"
    commit(repo, ledger(entry()))
    git(repo, "worktree", "add", "--quiet", side)
    deliverable("sent", "project/quote", cwd=side)
    assert ("sentAt" in stored(side)["quote"], stored(repo)["quote"]) == (True, entry())
    assert deliverable("sent", "quote").out.startswith("unchanged")
    deliverable("reopen", "quote")
    assert stored(side) == stored(repo) == {"quote": entry()}


def test_a_worktree_with_no_ledger_shares_its_repos_ids(repo, deliverable, tmp_path):
    side = tmp_path / "side"
    commit(repo, {})
    git(repo, "worktree", "add", "--quiet", side)
    write_files(repo, ledger(entry()))
    assert deliverable("add", "quote", "--to", "Bolt", cwd=side).status == 1
    assert deliverable("add", "report", "--to", "Bolt", cwd=side).status == 0
    assert list(stored(side)) == ["report"]
    assert "side/report" in deliverable("list").out
