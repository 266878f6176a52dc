import pytest

from handrail.workspace.draft import draft_manifest
from tests.support.projects import commit, write_files
from tests.support.workspaces import make_repo, primitive


def store(folder):
    draft = draft_manifest(str(folder))
    write_files(folder, {"substrate.json": draft})
    return {p["id"]: (*p["paths"], *p["consumes"]) for p in draft["primitives"]}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, {}),
        ({"README.md": "", "__tests__/a.js": "", "smoke-tests/a.py": "", "docs/conf.py": ""}, {}),
        ({"main.go": "", "main_test.go": ""}, {"project": (".",)}),
        ({"src/a.rs": "", "src/b.rs": "", "src/x/c.rs": ""}, {"project-src": ("src",)}),
        (
            {"src/app/tax/a.py": "import app.money.b", "src/app/money/b.py": "", "setup.py": ""},
            {
                "project-money": ("src/app/money",),
                "project-tax": ("src/app/tax", "project-money"),
            },
        ),
        (
            {"packages/ui/a.tsx": "import '../../apps/ui/b'", "apps/ui/b.ts": ""},
            {"project-ui": ("apps/ui",), "project-ui-2": ("packages/ui", "project-ui")},
        ),
        (
            {"Mon Café/a.py": "", "gen/a.py": "", ".gitignore": "gen", "dist/a.js": ""},
            {"project-mon-café": ("Mon Café",)},
        ),
    ],
)
def test_a_draft_is_true_and_quiet(project, status, files, expected):
    commit(project, files)
    assert store(project) == expected
    assert status("--strict").lines[1:] == ["staleness: all manifests current"]


def test_outside_git(project):
    write_files(project, {"api/a.py": "", "web/a.js": "", "node_modules/x/a.js": ""})
    assert store(project) == {"project-api": ("api",), "project-web": ("web",)}


def test_names_that_the_workspace_has_are_avoided(project, findings):
    write_files(project, {"substrate.config.json": {}})
    make_repo(project / "a", primitive("b-api"))
    commit(project / "b", {"api/a.py": ""})
    assert list(store(project / "b")) == ["b-api-2"]
    assert findings() == []


def test_descriptions_come_from_the_code(project):
    files = {
        "a/__init__.py": '# Licence\n"""Works out VAT.\n\nMore."""',
        "b/package.json": {"description": "The shop\nfront."},
        "b/x.js": "",
        "c/__init__.py": 'x = """Not a docstring."""',
    }
    drafted = draft_manifest(str(write_files(project, files)))["primitives"]
    assert [p["desc"] for p in drafted] == ["Works out VAT.", "The shop front.", "The code in c."]
