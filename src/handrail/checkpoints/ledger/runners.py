"""The programs that test, build, lint and type-check, and what a task's name says that it does."""

from __future__ import annotations

from handrail.checkpoints.kinds import BUILD, CHECKS, LINT, MAIL, PR, PUSH, TESTS, TYPES

# By language, then by kind. A language of "" reads any file. `|` separates the commands.
_ROWS = {
    "python": {
        TESTS: "pytest|py.test|unittest|nose2|nosetests|trial|ward|behave|doctest|manage.py test|"
        "django test|django-admin test|setup.py test|hatch test|rye test",
        LINT: "ruff|ruff check|flake8|pylint|pyflakes|pycodestyle|bandit|lint-imports",
        TYPES: "mypy|dmypy|pyright|basedpyright|pyre|pytype|ty check|pyrefly check",
        BUILD: "uv build|poetry build|hatch build|pdm build|compileall|py_compile",
    },
    "js": {
        TESTS: "jest|vitest|mocha|ava|tap|jasmine|karma start|bun test|deno test|ng test|"
        "react-scripts test|vue-cli-service test:unit|web-test-runner",
        LINT: "eslint|oxlint|biome check|biome lint|biome ci|stylelint|xo|standard|deno lint|"
        "ng lint|next lint",
        TYPES: "tsc|tsgo|vue-tsc|svelte-check|flow|deno check|astro check",
        BUILD: "vite build|next build|ng build|nuxt build|astro build|webpack|esbuild|rollup|tsup|"
        "parcel build|bun build|react-scripts build",
    },
    "go": {
        TESTS: "go test|gotestsum|ginkgo",
        LINT: "golangci-lint run|go vet|staticcheck|revive|golint",
        BUILD: "go build|go install",
    },
    "rust": {
        TESTS: "cargo test|cargo t|cargo nextest|cargo llvm-cov|cargo tarpaulin",
        LINT: "cargo clippy",
        BUILD: "cargo build|cargo b|cargo check|cargo c|rustc",
    },
    "ruby": {
        TESTS: "rspec|rails test|cucumber",
        LINT: "rubocop|standardrb",
        TYPES: "srb tc|steep check",
    },
    "php": {
        TESTS: "phpunit|pest|paratest|artisan test|codecept run",
        LINT: "phpcs",
        TYPES: "phpstan|psalm",
    },
    "shell": {LINT: "shellcheck"},
    "": {
        TESTS: "tox|nox|playwright test|cypress run|dotnet test|swift test|mix test|ctest|bats|"
        "dart test|flutter test|bazel test|sbt test|lein test|stack test|cabal test|zig test|"
        "zig build test|meson test|forge test|hardhat test|prove|busted|invoke-pester",
        LINT: "swiftlint|ktlint|detekt|mix credo|clang-tidy|cppcheck|hadolint|yamllint|actionlint|"
        "markdownlint|markdownlint-cli2|tflint|luacheck|sqlfluff lint|dart analyze|flutter analyze",
        TYPES: "mix dialyzer",
        BUILD: "dotnet build|dotnet publish|msbuild|swift build|mix compile|bazel build|ninja|"
        "sbt compile|stack build|cabal build|zig build|meson compile|flutter build|forge build|"
        "gcc|g++|cc|c++|clang|clang++|javac|kotlinc|swiftc|docker build|docker buildx build|"
        "docker compose build|docker-compose build|podman build|nix build|hugo|mkdocs build|"
        "sphinx-build|jekyll build|latexmk|pdflatex",
        CHECKS: "act|pre-commit run|prek run|lefthook run|gh pr checks|gh run watch|trunk check",
        PUSH: "jj git push|gt submit|hg push",
        PR: "gh pr create|gh pr new|glab mr create|hub pull-request|az repos pr create",
        MAIL: "sendmail|msmtp|swaks|mailx|mail|mutt|neomutt|git send-email|send-mailmessage",
    },
}
RUNNERS = {
    command: (kind, language)
    for language, kinds in _ROWS.items()
    for kind, commands in kinds.items()
    for command in commands.split("|")
}

# They take the names of tasks. Those that `shell.tasks` reads are not repeated here.
TASK_PROGRAMS = frozenset(
    "mise task rake turbo nx lerna moon poe invoke inv composer mage gulp grunt deno pdm hatch "
    "pixi mvn mvnw gradle gradlew xcodebuild".split()
)
INTERPRETERS = frozenset("python py pypy node tsx ts-node ruby php perl sh bash zsh pwsh".split())
NOT_A_RUN = frozenset(
    "--help -h --version --collect-only --co --no-run --dry-run --list --listTests --list-tests "
    "-list --showConfig --print-config --fixtures --markers --init --show-only".split()
)
NOT_CHECKING = frozenset("format fmt rule config clean version list init install".split())
FILTERS = frozenset(
    "-k -run --run -t -g --grep -m --filter --testNamePattern --test-name-pattern "
    "--testPathPattern --testPathPatterns --tests -Dtest --example -R --lf --last-failed "
    "--only-failures --onlyFailures --test --lib --spec --package --deselect".split()
)
# Options whose value is no test's name or path.
VALUED = frozenset(
    "-c -o -p -n -j -r -W -C -P -e -count -timeout -tags -parallel -coverprofile --config --cov "
    "--cov-report --tb --maxfail --reporter --timeout --rootdir --features --target --project "
    "--workers --maxWorkers --format --color --jobs --manifest-path --durations --ignore "
    "--configuration --verbosity --test-dir --junitxml --require --environment --env".split()
)
WHOLE_PROJECT = frozenset(". ... test tests spec specs src __tests__ discover run".split())

_NAME_WORDS = {
    TYPES: "typecheck typechecks typechecking types type typing tsc mypy pyright",
    LINT: "lint lints linter linting eslint clippy vet ruff rubocop flake8 checkstyle ktlint",
    TESTS: "test tests testing runtests unittest unittests spec specs pytest jest vitest rspec e2e "
    "unit integration coverage cov cover smoke",
    BUILD: "build compile assemble package bundle dist",
    CHECKS: "check checks ci verify validate precommit preflight prepush qa",
}
NAME_KINDS = {word: kind for kind, words in _NAME_WORDS.items() for word in words.split()}
# A task with one of these in its name prepares for a check, or does something else.
OTHER_WORK = frozenset(
    "setup clean install seed gen generate db deps fmt format prettier deploy serve dev update "
    "create fixtures migrate".split()
)
PLAIN_WORDS = frozenset("run all ci fast full quick prod fix sh py js ts mjs ps1 bash".split())
