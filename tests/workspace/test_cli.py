import socket

import pytest

from handrail.repos.discovery import open_workspace
from handrail.workspace import cli
from handrail.workspace.project import check_project
from handrail.workspace.rules import REGISTRY
from handrail.workspace.survey import COMPLETE, survey
from tests.support.projects import commit, write_files
from tests.support.workspaces import entry, ledger, make_repo, make_stale, manifest, primitive


@pytest.mark.parametrize(
    ("files", "lenient", "strict"),
    [
        (manifest("a", primitive("x")), 0, 0),
        ({"plain/substrate.json": {"repo": "not-in-git"}}, 0, 0),
        (ledger(entry("quote")), 0, 1),
        (manifest("a", primitive("x", paths=["gone"])), 0, 1),
        ({**manifest("a"), "substrate.config.json": {"typo": 1}}, 0, 1),
        (manifest("a", primitive("x", "ghost")), 1, 1),
        ({"deliverables.json": "{"}, 1, 1),
    ],
)
def test_exit_codes(project, status, files, lenient, strict):
    commit(project, files)
    assert [status(mode).code for mode in ("--check", "--emit", "--json")] == [0, lenient, lenient]
    assert {status(mode, "--strict").code for mode in ("--check", "--emit", "--json")} == {strict}


def test_emit_beats_json_which_beats_check(project, status):
    make_repo(project)
    assert status("--check", "--json").json["version"] == 1
    assert status("--json", "--emit", "--check").out.startswith("wrote ")


@pytest.mark.parametrize(
    ("slip", "text"),
    [
        (["--emitt"], 'unknown argument "--emitt"; did you mean "--emit"?'),
        (["stray"], 'unknown argument "stray"'),
        (["--root"], "argument --root: expected one argument"),
    ],
)
def test_a_slip_is_a_note_in_check_and_misuse_elsewhere(project, status, slip, text):
    make_repo(project)
    checked, emitted, as_json = (status(mode, *slip) for mode in ("--check", "--emit", "--json"))
    assert (checked.code, checked.findings) == (0, [f"NOTE: {text}"])
    assert (as_json.code, as_json.json) == (2, {"version": 1, "error": text})
    assert emitted.code == status(*slip).code == 2
    assert text in emitted.err
    assert not (project / "SUBSTRATE.md").exists()


def test_a_root_that_is_no_folder(status):
    checked, emitted, as_json = (status(m, "--root=nope") for m in ("--check", "--emit", "--json"))
    assert (checked.code, emitted.code, as_json.code) == (0, 1, 1)
    for text in (checked.out, emitted.err, as_json.json["error"]):
        assert "nope is not a folder" in text


def test_an_internal_error_is_one_line(status, monkeypatch):
    monkeypatch.setattr(cli, "survey", lambda *_: 1 / 0)
    assert (status().code, len(status().findings), status("--strict").code) == (0, 1, 1)
    assert status("--json").json == {"version": 1, "error": "ZeroDivisionError: division by zero"}


def test_an_empty_folder_says_how_to_start(project, status):
    checked, emitted, as_json = status(), status("--emit"), status("--json")
    assert (checked.code, emitted.code, as_json.code) == (0, 1, 0)
    for text in (checked.out, emitted.err, as_json.err):
        assert text.count("\n") == 1
        assert text.endswith(" init\n")
    assert as_json.json["repos"] == list(project.iterdir()) == []


def test_json(project, status):
    stale = make_stale(project / "a")
    shop = manifest("store", primitive("cart", "a-core", terminal=True))
    commit(project / "b", {**shop, **ledger(entry("quote"))})
    report = status("--json").json
    [deliverable] = report.pop("deliverables")
    assert (deliverable["repo"], deliverable["id"], deliverable["state"]) == ("b", "quote", "open")
    unsent = "UNSENT deliverable: b/quote for Acme — built 3d ago"
    assert report == {
        "version": 1,
        "repos": ["a", "store"],
        "primitives": [
            primitive("a-core", paths=["src"], repo="a", terminal=False),
            primitive("cart", "a-core", repo="store", terminal=True),
        ],
        "edges": [["cart", "a-core"]],
        "orphans": [],
        "hubs": [],
        "problems": [],
        "notes": [],
        "alarms": [
            {"kind": "stale", "repo": "a", "text": stale.removeprefix("ALARM: ")},
            {"kind": "unsent", "repo": "b", "id": "quote", "text": unsent},
        ],
    }


def test_json_caps(project, status):
    names = [f"ghost-{number}" for number in range(60)]
    make_repo(project, primitive("i" * 300, *names, kind="k" * 99, desc="d" * 600))
    report, whole = status("--json").json, status("--json", "--all").json
    sizes = [len(report["primitives"][0][key]) for key in ("id", "kind", "desc", "consumes")]
    assert sizes == [200, 80, 500, 50]
    assert (len(report["problems"]), report["omitted"]) == (50, {"problems": 10, "notes": 0})
    assert (len(whole["problems"]), "omitted" in whole) == (60, False)


def test_check_project_gives_real_paths_and_keeps_to_its_repo(project):
    assert check_project(str(project)) is None
    make_stale(project / "a")
    write_files(project / "b", {"deliverables.json": "\n\n{,"})
    write_files(project, {"substrate.config.json": {"typo": 1}, "c/x": ""})
    stale = ("stale-manifest", f"{project}/a/substrate.json")
    unreadable = ("unreadable-ledger", f"{project}/b/deliverables.json:3:2")
    expected = {".": [stale, unreadable], "a": [stale], "b": [unreadable]}
    for start, found in expected.items():
        assert [(f.rule, f.place) for f in check_project(str(project / start))] == found
    assert check_project(str(project / "c")) is None


def test_rules_are_repeatable_without_a_network(project, monkeypatch):
    make_stale(project / "a")
    make_repo(project / "b", primitive("x", "y", "ghost", paths=["gone"]), primitive("y", "x"))
    monkeypatch.setattr(socket, "socket", None)
    context = survey(open_workspace(str(project)), COMPLETE)
    found = REGISTRY.run(context)
    assert found == REGISTRY.run(context)
    assert [f.rule for f in found] == ["stale-manifest", "unknown-target", "missing-path", "cycle"]
