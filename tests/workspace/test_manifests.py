import json
import os
import random

import pytest

from handrail.validation.json_reader import JsonFile
from handrail.validation.text_reader import TextFile
from handrail.workspace.manifest import Ownership, manifest_from
from tests.support.projects import commit, git, write_files
from tests.support.random_json import random_value
from tests.support.workspaces import at, entry, ledger, make_repo, make_stale, manifest, primitive

M = "project/substrate.json"


def holding(*primitives):
    return {"repo": "project", "primitives": list(primitives)}


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ({"repo": "project"}, None),
        ({"repo": "project", "primitives": None, "version": "x", "extra": 1}, None),
        (holding(primitive("Any Id", name=3, kind="", consumes=None, terminal=False)), None),
        (holding(primitive("a", "a", "a")), None),
        ("", f"unreadable manifest: {M} (it is empty)"),
        (
            '{"repo": "a"\n// why\n}',
            f"unreadable manifest: {M} (line 2, column 1: JSON allows no comments)",
        ),
        ("[" * 100_000, f"unreadable manifest: {M} (it is nested too deeply)"),
        (
            " " * (1 << 20) + "{}",
            f"unreadable manifest: {M} (it is over the limit of 1,048,576 bytes)",
        ),
        ([], f'invalid manifest: {M} must be an object with "repo" and "primitives"'),
        ({"repo": 1}, f'invalid manifest: {M} needs "repo", a string that names the repo'),
        ({"repo": "a", "primitives": {}}, f'invalid manifest: {M} needs "primitives" to be a list'),
        (holding("a"), f"invalid primitive in {M}: it must be an object (entry 1)"),
        (
            holding(primitive("a", id=1)),
            f'invalid primitive in {M}: "id" must be a string (entry 1)',
        ),
        (
            holding(primitive("a", desc=None)),
            f'invalid primitive a in {M}: "desc" must be a string',
        ),
        (
            holding(primitive("a", paths=[1])),
            f'invalid primitive a in {M}: "paths" must be a list of strings',
        ),
        (
            holding(primitive("a", consumes="b")),
            f'invalid primitive a in {M}: "consumes" must be a list of strings',
        ),
        (
            holding(primitive("a", terminal="yes")),
            f'invalid primitive a in {M}: "terminal" must be true or false',
        ),
        (holding(primitive("a"), primitive("a")), f"duplicate primitive id: a ({M} and {M})"),
        (holding(primitive("a", "ghost", "ghost")), f"unknown consumes target: a -> ghost ({M})"),
        (
            holding(primitive("tax", "mony"), primitive("money")),
            f'unknown consumes target: tax -> mony ({M}); did you mean "money"?',
        ),
    ],
    ids=lambda value: str(value)[:40],
)
def test_manifest_problems(project, status, content, problem):
    commit(project, {"substrate.json": content})
    assert status().findings == ([f"PROBLEM: {problem}"] if problem else [])
    assert status("--json").code == (1 if problem else 0)


def test_a_bad_primitive_is_dropped_alone(project, status):
    make_repo(project, primitive("a"), primitive("b", kind=1), primitive("c", "a"))
    assert status("--json").json["edges"] == [["c", "a"]]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_files_as_people_save_them(tmp_path, status, encoding):
    files = {
        **manifest("café", primitive("thé", paths=["mon code"])),
        **ledger(entry("devis", "Zoë")),
        "substrate.config.json": {"graceHours": 0},
    }
    reports = []
    for name, newline in (("utf-8", "\n"), (encoding, "\r\n")):
        folder = tmp_path / name / "le café"
        texts = {n: json.dumps(v, indent=1, ensure_ascii=False) for n, v in files.items()}
        saved = {n: text.replace("\n", newline).encode(name) for n, text in texts.items()}
        baseline = commit(folder, {**saved, "mon code/a": ""}, date=at(0))
        commit(folder, {"mon code/é": ""}, date=at(1))
        reports.append(status(cwd=folder).out.replace(baseline[:7], ""))
    assert reports[0] == reports[1]
    assert "le café/devis for Zoë" in reports[0]
    assert "café (dir le café) changed 1 files" in reports[0]


@pytest.mark.parametrize("make", [os.mkfifo, os.mkdir, lambda path: os.symlink("../b/x", path)])
@pytest.mark.parametrize("name", ["substrate.json", "deliverables.json"])
def test_a_file_that_is_not_regular_hides_no_alarm(project, findings, make, name):
    alarm = make_stale(project / "b")
    (project / "a").mkdir()
    make(project / "a" / name)
    first, second = findings()
    assert first == alarm
    assert second.startswith("PROBLEM: unreadable ")
    assert second.endswith(" not a regular file)")


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({"$schema": "x", "graceHours": 1, "maxChars": 99999}, None),
        ("{", "PROBLEM: unreadable config: substrate.config.json (line 1, column 2: "),
        ([], "PROBLEM: unreadable config: substrate.config.json (it must be a JSON object)"),
        ({"graceHour": 1}, 'NOTE: substrate.config.json: unknown key "graceHour"; did you mean'),
        ({"graceHours": "x"}, 'NOTE: substrate.config.json: "graceHours" must be a number'),
    ],
)
def test_a_faulty_config_leaves_the_defaults(project, findings, config, expected):
    alarm = make_stale(project / "a")
    write_files(project, {"substrate.config.json": config})
    first, *rest = findings()
    assert first == alarm
    assert [line[: len(expected)] for line in rest] == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("path", "change", "fate"),
    [
        ("./src/tax/", (), None),
        ("src\\tax", (), None),
        (".", (), None),
        ("generated", (), None),
        ("src/never", (), "does not exist"),
        ("src/tax", ("rm", "-r", "src/tax"), "does not exist"),
        (
            "src/tax",
            ("mv", "src/tax", "src/vat"),
            "does not exist; git shows it renamed to src/vat",
        ),
        ("src/tax/a", ("mv", "src/tax/a", "z"), "does not exist; git shows it renamed to z"),
        ("../outside", (), "is outside the repo"),
        ("/tmp", (), "is outside the repo"),
    ],
)
def test_declared_paths(project, findings, path, change, fate):
    files = {"src/tax/a": "one\n" * 9, "src/tax/b": "two\n" * 9, ".gitignore": "generated/\n"}
    make_repo(project, primitive("tax", paths=[path]), files=files)
    if change:
        git(project, *change)
        commit(project, {}, date=at(1))
    note = f"NOTE: missing path: tax declares {path}, which {fate} ({M})"
    assert findings() == findings() == ([note] if fate else [])


def test_a_path_left_out_of_a_sparse_checkout_is_not_missing(project, findings):
    files = {"web/a": "", "api/tax/a": ""}
    make_repo(project, primitive("all", paths=["web", "api", "api/tax", "gone"]), files=files)
    git(project, "sparse-checkout", "set", "web")
    assert findings() == [f"NOTE: missing path: all declares gone, which does not exist ({M})"]


def test_the_deepest_path_owns_a_file_and_ties_share_it():
    declared = {"all": ["."], "a": ["src/a"], "b": ["./src/a/"], "one": ["src/a/x.py"]}
    value = holding(*(primitive(name, paths=paths) for name, paths in declared.items()))
    ownership = Ownership(manifest_from(JsonFile(TextFile(), value)).primitives)
    owners = [ownership.owners(file) for file in ("src/ab.py", "src/a/y.py", "src/a/x.py")]
    assert owners == [("all",), ("a", "b"), ("one",)]


def test_no_random_manifest_breaks_a_check(project, status):
    rng = random.Random(4)
    git(project, "init", "--quiet")
    odd_paths = ["\ud800", "a\0", "x" * 5000, "", "*", ":(top)", "C:\\x", ".git"]
    for _ in range(40):
        items = [primitive(f"p{n}", "p0", paths=[rng.choice(odd_paths)]) for n in range(4)]
        for item in items[1:]:
            item[rng.choice(list(item))] = random_value(rng, 1)
        write_files(project, manifest("project", *items))
        report = status("--json").json
        dropped = [text for text in report["problems"] if text.startswith("invalid primitive")]
        repeated = [text for text in report["problems"] if text.startswith("duplicate")]
        assert len(report["primitives"]) + len(dropped) + len(repeated) == len(items)
        assert not [text for text in report["problems"] + report["notes"] if "Error" in text]
        assert not [text for text in report["notes"] if "unchecked" in text]
