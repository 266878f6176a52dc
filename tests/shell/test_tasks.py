import json
import shutil
import subprocess
import sys

import pytest

from handrail.shell.lexer import lex
from handrail.shell.tasks.plan import plan, task_file
from handrail.shell.tasks.request import task_request
from tests.support.needs import unavailable
from tests.support.projects import ROOT, write_files

PACKAGES = {
    "package.json": {
        "workspaces": ["apps/*"],
        "scripts": {
            **{name: name.upper() for name in ("prebuild", "build", "postbuild", "test", "add")},
            "job:a": "A",
            "job:b": "B",
        },
    },
    "apps/web/package.json": {"name": "@shop/web", "scripts": {"dev": "WEB"}},
    "apps/api/package.json": {"name": "api", "scripts": {"dev": "API"}},
}
MAKEFILE = """\
# A comment: not a rule
TOOL ?= tool
FLAGS := -a
FLAGS += -b  # why
FILES = one.c two.c
include extra.mk
define greet
echo hello $(1)
echo again
endef

.PHONY: all build
all: build | order
\t@echo all $$HOME
build:
\t-$(TOOL) ${FLAGS} \\
\t  $@

\techo $(FILES:.c=.o) $(notdir a/b) $(foreach f,$(FILES),-I$(f))
order: ; echo order
left right: build
\techo $@ after $<
run-%:
\techo $*
special: TOOL = other
special: build
macro:
\t$(call greet,you)
twice::
\techo 1
twice::
\techo 2
"""
CONDITIONAL = (
    "a:\nifeq ($(X),1)\n\tA\nelse ifneq ($(X), 3)\n ifdef X\n\tB\n endif\nelse\n\tC\nendif"
)
JUSTFILE = """\
set dotenv-load
import 'extra.just'
mod ops
tool := env("TOOL", "python")
folder := "jobs" / "daily"
alias b := build

# The first recipe is the default.
all: build && (job "last")
    @echo all

[private]
build:
    -make \\
      it

job name mode="fast" *rest:
    {{tool}} {{ folder }}/{{name + ".py"}} {{mode}} {{rest}}

env $name:
    echo $name $1 $OTHER

[working-directory: 'web']
script:
    #!/usr/bin/env python3
    if True:
        print("{{{{")
"""


def steps(command, folder):
    request = task_request(lex(command).commands[-1])
    return plan(request, str(folder)) if request else []


def texts(command, folder):
    return [step.text.strip() for step in steps(command, folder)]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("npm run build", ["PREBUILD", "BUILD", "POSTBUILD"]),
        ("npm --silent run-script build --ignore-scripts", ["BUILD"]),
        ("npm t -- -k 'a b'", ["TEST -k 'a b'"]),
        ("yarn test --help", ["TEST --help"]),
        ("pnpm job:a", ["A"]),
        ("bun run test", ["TEST"]),
        ("yarn run add", ["ADD"]),
        ("yarn tsx a.ts", ["tsx a.ts"]),
        ("npm start", ["node server.js"]),
        ("node --run build", ["BUILD"]),
        ("run-s test 'job:*'", ["TEST", "A", "B"]),
        ("npm --prefix apps/web run dev", ["WEB"]),
        ("yarn --cwd apps/api dev", ["API"]),
        ("npm run dev -w apps/web", ["WEB"]),
        ("npm run dev --workspaces", ["API", "WEB"]),
        ("pnpm --filter @shop/web... dev", ["WEB"]),
        ("pnpm -r --filter '!api' run dev", ["WEB"]),
        ("yarn workspace api dev", ["API"]),
        ("yarn workspaces foreach -A run dev", ["API", "WEB"]),
        ("turbo run dev --filter=api", ["API"]),
        ("lerna run dev", ["API", "WEB"]),
        # No script runs.
        ("npm run", []),
        ("npm build", []),
        ("npm run dev", []),
        ("npm run build --help", []),
        ("npm install build", []),
        ("yarn", []),
        ("yarn add build", []),
        ("yarn workspaces list", []),
        ("pnpm add build", []),
        ("pnpm -r job:a", []),
        ("pnpm --filter nothing dev", []),
        ("bun test", []),
        ("bun build", []),
        ("node build", []),
        ("turbo run dev --dry-run", []),
        ("lerna list dev", []),
    ],
)
def test_package_scripts(project, command, expected):
    assert texts(command, write_files(project, PACKAGES)) == expected


def test_reading_package_scripts_needs_no_regular_expressions(project):
    code = f"""import sys; sys.path.insert(0, {str(ROOT / "src")!r})
from handrail.shell.tasks.plan import TaskRequest, plan
[step] = plan(TaskRequest("npm", ("dev",), workspaces=("api",)), ".")
print(step.text, "re" in sys.modules)"""
    argv, folder = [sys.executable, "-IS", "-c", code], write_files(project, PACKAGES)
    assert subprocess.check_output(argv, cwd=folder, text=True) == "API False\n"


def test_a_script_runs_beside_the_nearest_package_file(project):
    write_files(project, {**PACKAGES, "apps/web/src/a.js": ""})
    [step] = steps("npm run dev", project / "apps/web/src")
    assert (step.task, step.line, step.directory) == ("dev", 4, str(project / "apps/web"))


@pytest.mark.parametrize("listing", ["packages:\n  - 'apps/**' # all\n", 'packages: ["apps/*"]'])
def test_pnpm_lists_its_packages_in_yaml(project, listing):
    write_files(project, {**PACKAGES, "package.json": {}, "pnpm-workspace.yaml": listing})
    assert texts("pnpm -r dev", project) == ["API", "WEB"]


@pytest.mark.parametrize(
    "goal",
    ["", "build", "left right", "run-x", "special", "macro", "twice", "extra", "build FLAGS=-z"],
)
def test_make_would_run_the_same_lines(project, goal):
    if not shutil.which("make"):
        unavailable("make is not installed")
    write_files(project, {"Makefile": MAKEFILE + "extra:\n\t$(EXTRA)\n", "extra.mk": "EXTRA = x"})
    argv = ["make", "--no-print-directory", "-n", *goal.split()]
    printed = subprocess.run(argv, cwd=project, capture_output=True, text=True, check=True).stdout
    assert " ".join(texts(f"make {goal}", project)).split() == printed.split()


@pytest.mark.parametrize(
    ("command", "makefile", "expected"),
    [
        ("make -j 4 -Oline -C sub", "a:\n\tA\nb:\n\tB", ["A"]),
        ("gmake -sf sub/Makefile -j$(nproc) b", "a:\n\tA\nb:\n\tB", ["B"]),
        ("make -Csub", ".DEFAULT_GOAL := b\na:\n\tA\nb:\n\tB", ["B"]),
        ("make -Csub", "a:\nifdef X\n\tA\nelse\n\tB\nendif", ["A", "B"]),
        ("make -Csub", ".ONESHELL:\na:\n\tcd x\n\tA", ["cd x\nA"]),
        ("make -Csub", "a:\n\t$(Q)$(MAKE) $(shell date) $(UNSET)", ["make $(date) ${UNSET}"]),
        ("make -Csub", "a: b\n\tA\nb: a\n\tB", ["B", "A"]),
        ("make -Csub", "X = $(X)\na:\n\tA $(X)", ["A ${_}"]),
        ("make -Csub", "X := $(shell id -u)\na: b$(X)\nb$(X):\n\tB $@", ["B b$(id -u)"]),
        ("make -Csub X=1", CONDITIONAL, ["A"]),
        ("X=2 make -Csub", CONDITIONAL, ["B"]),
        ("make -Csub", "X ?= 3\n" + CONDITIONAL, ["C"]),
        ("make -Csub", "X = 1\nifdef DRY\nX = 3\nendif\n" + CONDITIONAL, ["A", "B", "C"]),
        ("make -Csub", CONDITIONAL, ["A", "B", "C"]),
        ("make -Csub", "export X := 1\nY = 2\na:\n\tA $$X $$Y", ["X=1; A $X $Y"]),
        ("make -Csub -n", "a:\n\tA", []),
        ("make -Csub --question", "a:\n\tA", []),
        ("make -Csub missing", "a:\n\tA", []),
        ("make -Csub", ".PHONY: a b\na:\nb:\n\tB", []),
        ("make", "a:\n\tA", []),
    ],
)
def test_make(project, command, makefile, expected):
    assert texts(command, write_files(project, {"sub/Makefile": makefile})) == expected


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("just", ["make it", "echo all", "python jobs/daily/last.py fast"]),
        ("just --no-deps all", ["echo all"]),
        ("just b extra", ["make it", "echo extra"]),
        ("just job a slow build x", ["python jobs/daily/a.py slow build x"]),
        ("just tool=uv --set folder f job a", ["uv f/a.py fast"]),
        ("just env 'a b'", ["set -- 'a b'; name='a b'; echo $name $1 $OTHER"]),
        ("just ops::up", ["echo up"]),
        ("just ops up", ["echo up"]),
        ("just -f ops/mod.just", ["echo up"]),
        ("just --list", []),
        ("just -n all", []),
        ("just --show all", []),
        ("just missing", []),
    ],
)
def test_just(project, command, expected):
    files = {"extra.just": "extra:\n  echo extra\n", "ops/mod.just": "up:\n  echo up\n"}
    assert texts(command, write_files(project, {"justfile": JUSTFILE, **files})) == expected


def test_a_just_recipe_with_a_shebang_is_one_script(project):
    [step] = steps("just script", write_files(project, {"justfile": JUSTFILE}))
    assert (step.interpreter, step.directory) == ("/usr/bin/env python3", str(project / "web"))
    assert step.text.splitlines()[1:] == ["if True:", '    print("{{")']


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("command", "name", "text"),
    [
        ("npm run a", "package.json", json.dumps({"scripts": {"a": "echo é"}}, indent=1)),
        ("make a", "Makefile", "a:\n\techo é\n"),
        ("just a", "justfile", "a:\n  echo é\n"),
    ],
)
def test_files_saved_on_windows_read_alike(project, command, name, text, encoding):
    folder = write_files(project / "my app", {name: text.replace("\n", "\r\n").encode(encoding)})
    assert texts(command, folder) == ["echo é"]


@pytest.mark.parametrize(
    ("tool", "files", "answer"),
    [
        ("npm", {"package.json": {"scripts": {"a": "A"}}}, True),
        ("npm", {"package.json": {"scripts": {"a": 1}}}, False),
        ("npm", {"package.json": "{"}, None),
        ("make", {"Makefile": "include *.mk", "x.mk": "a:"}, True),
        ("make", {"Makefile": "-include .env\nb:"}, False),
        ("make", {"Makefile": "include missing.mk"}, None),
        ("make", {"Makefile": "%:\n\tx"}, None),
        ("make", {"Makefile": "$(eval $(RULES))"}, None),
        ("just", {"justfile": "alias a := b\nb:"}, True),
        ("just", {"justfile": "a := 'b'"}, False),
        ("just", {"justfile": "import 'missing.just'"}, None),
    ],
)
def test_says_whether_a_task_exists_only_when_it_can_tell(project, tool, files, answer):
    assert task_file(tool, str(write_files(project, files))).defines("a") is answer
