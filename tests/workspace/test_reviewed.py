import json
import re

import pytest

from tests.support.projects import commit, git, write_files
from tests.support.workspaces import at, make_stale, manifest


def test_a_review_ends_the_alarm_until_the_code_moves_on(project, status, findings):
    make_stale(project)
    before = {file: file.read_bytes() for file in (project / ".git").rglob("*") if file.is_file()}
    assert status("reviewed", "project").code == 0
    assert all(file.read_bytes() == data for file, data in before.items())
    assert findings() == []
    baseline = commit(project, {}, date=at(50))
    assert findings() == []
    commit(project, {"src/c.py": ""}, date=at(99))
    assert f"since {baseline[:7]}" in findings()[0]
    assert status("reviewed").code == 0
    assert findings() == []


@pytest.mark.parametrize(
    ("before", "after", "encoding"),
    [
        ('{"repo": "é", "n": 1.50}', '{"repo": "é", "n": 1.50, "reviewedAt": NOW}', "utf-8"),
        ('{\n\t"repo": "é"\n}\n', '{\n\t"repo": "é",\n\t"reviewedAt": NOW\n}\n', "utf-8-sig"),
        ('{\r\n "repo": "é"\r\n}', '{\r\n "repo": "é",\r\n "reviewedAt": NOW\r\n}', "utf-16"),
        (
            '{"x": {"reviewedAt": 1}, "reviewedAt": null, "repo": "a"}',
            '{"x": {"reviewedAt": 1}, "reviewedAt": NOW, "repo": "a"}',
            "utf-8",
        ),
    ],
)
def test_the_rest_of_the_file_is_kept(project, status, before, after, encoding):
    file = write_files(project, {"substrate.json": before.encode(encoding)}) / "substrate.json"
    file.chmod(0o640)
    now = re.search(r'"\d{4}-[^"]+Z"', status("reviewed").out)[0]
    assert file.read_bytes() == after.replace("NOW", now).encode(encoding)
    assert file.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("start", "arguments", "folder"),
    [
        (".", ["shop"], "shop"),
        (".", ["./shop/"], "shop"),
        (".", ["store"], "shop"),
        (".", ["fix"], "fix"),
        ("shop", [], "shop"),
        ("shop", ["."], "shop"),
        ("shop", ["core"], "core"),
        ("fix", ["shop"], "fix"),
    ],
)
def test_naming_the_repo(project, status, start, arguments, folder):
    write_files(project, {"substrate.config.json": {}, "core/substrate.json": {"repo": "core"}})
    commit(project / "shop", manifest("store"))
    git(project / "shop", "worktree", "add", "../fix")
    assert status("reviewed", *arguments, cwd=project / start).code == 0
    files = project.glob("*/substrate.json")
    assert [f.parent.name for f in files if "reviewedAt" in json.loads(f.read_text())] == [folder]


@pytest.mark.parametrize(
    ("arguments", "code", "text"),
    [
        ([], 2, "one of broken, one, two"),
        (["one", "two"], 2, 'unknown argument "two"'),
        (["brokn"], 1, 'did you mean "broken"?'),
        (["same"], 1, "ambiguous"),
        (["broken"], 1, "left as it is: line 1, column 2"),
    ],
)
def test_refusals_change_nothing(project, status, arguments, code, text):
    contents = {"broken": "{", "one": '{"repo": "same"}', "two": '{"repo": "same"}'}
    write_files(project, {f"{name}/substrate.json": body for name, body in contents.items()})
    result = status("reviewed", *arguments)
    assert result.code == code
    assert text in result.err
    assert {f.parent.name: f.read_text() for f in project.glob("*/*")} == contents
