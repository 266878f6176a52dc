"""What a command sets out to do, judged by its words and never by a substring."""

from __future__ import annotations

from handrail.checkpoints.kinds import (
    BUILD,
    CHECKS,
    COMMIT,
    LINT,
    MAIL,
    PUSH,
    SUITES,
    TESTS,
)
from handrail.checkpoints.ledger import runners
from handrail.checkpoints.ledger.read_only import git_arguments
from handrail.checkpoints.ledger.step import BY_NAME, BY_PATH, WHOLE
from handrail.shell.model import program_name
from handrail.system.record import Record
from handrail.system.tree_paths import leaf, parent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from handrail.shell.model import Command

SENDER = "outbound_mail"
_PACKAGE_TOOLS = ("npm", "pnpm", "yarn", "bun", "make", "gmake", "just")
_JVM_TOOLS = ("mvn", "mvnw", "gradle", "gradlew")
_JVM_TESTING_GOALS = frozenset(("package", "install", "verify", "build", "check"))
_COMMITTING = ("commit", "merge", "cherry-pick", "revert", "am")
_NO_COMMIT = frozenset(("--abort", "--quit", "--no-commit", "--squash"))
_PROGRAMS = frozenset(command.partition(" ")[0] for command in runners.RUNNERS)
_PACKAGE_OPTIONS = ("-p", "--package", "-pl")


class Intent(Record):
    kind: str
    language: str = ""
    suites: Sequence[str] = ()
    narrowed: int = WHOLE
    targets: Sequence[str] = ()  # The paths and tests that it names.
    package: str = ""
    directory: str = ""  # Where the program's own options send it.
    certain: bool = True  # False if its status alone cannot show that a check failed.


def intents(command: Command, extra: Mapping[str, Sequence[Sequence[str]]]) -> list[Intent]:
    """Classify an unwrapped command. `extra` holds the user's own command prefixes, by kind."""
    argv = [command.program, *command.argv[1:]]
    if not command.words or command.argv[0] == "test" or runners.NOT_A_RUN.intersection(argv):
        return []
    own = [kind for kind, each in extra.items() if any(argv[: len(p)] == list(p) for p in each)]
    if own:
        return [Intent(kind) for kind in own]
    if argv[0] in _PACKAGE_TOOLS and argv[:2] not in (["bun", "test"], ["bun", "build"]):
        return _package_task(command)
    folder = leaf(parent(command.argv[0]))
    if argv[0].partition(".")[0] == "run" and folder:  # tests/run
        return _named(folder)
    return (_git(command) if argv[0] == "git" else []) or _program(argv)


def _git(command: Command) -> list[Intent]:
    verb, *rest = git_arguments(command) or [""]
    argv = command.argv
    directory = argv[argv.index("-C") + 1] if "-C" in argv[: -len(rest) - 2] else ""
    if verb == "push" and not {"-n", "--delete", "-d"}.intersection(rest):
        return [Intent(PUSH, directory=directory)]
    commits = verb in _COMMITTING or (verb == "rebase" and "--continue" in rest)
    if commits and _NO_COMMIT.isdisjoint(rest):
        return [Intent(COMMIT, directory=directory, certain=verb == "commit")]
    return []


def _program(argv: list[str]) -> list[Intent]:
    program, rest = argv[0], argv[1:]
    if program.rstrip("0123456789.") in runners.INTERPRETERS or argv[:2] == ["coverage", "run"]:
        return _interpreted(rest[1:] if program == "coverage" else rest)
    if program.removesuffix(".py") == SENDER:
        return [Intent(MAIL, certain=False)]
    if program in ("black", "isort", "prettier") and {"--check", "--check-only"} & set(rest):
        return [Intent(LINT, certain=False)]
    if program == "cmake":
        return [Intent(BUILD)] if "--build" in rest else []
    words = [word for word in rest if not word.startswith("+")]  # cargo +nightly
    for length in (2, 1, 0):
        row = runners.RUNNERS.get(" ".join([program.lower(), *words[:length]]))
        if row and length <= len(words):
            return _runner(program, *row, words[length:])
    if program in runners.TASK_PROGRAMS:
        return _task_program(program, rest)
    return [intent.replace(certain=intent.certain and not rest) for intent in _named(program)]


def _interpreted(words: list[str]) -> list[Intent]:
    if "--test" in words[:3]:
        return _runner("node", TESTS, "js", [word for word in words if word != "--test"])
    for position, word in enumerate(words):
        if word in ("-c", "-e", "-"):
            break
        if not word.startswith("-") and words[position - 1 : position] not in (["-W"], ["-X"]):
            return _program([program_name(word), *words[position + 1 :]])
    return []


def _runner(program: str, kind: str, language: str, words: list[str]) -> list[Intent]:
    if runners.NOT_CHECKING.intersection(words[:1]) or (program == "go" and "-c" in words):
        return []
    if program in ("tox", "nox"):
        chosen = [
            intent
            for option, value in zip(words, words[1:])
            if option in ("-e", "-s")
            for name in value.split(",")
            for intent in _named(name) or [Intent(TESTS)]
        ]
        return chosen or [Intent(TESTS), Intent(CHECKS, certain=False)]
    package = next((b for a, b in zip(words, words[1:]) if a in _PACKAGE_OPTIONS), "")
    intent = Intent(kind, language, package=package if program == "cargo" else "")
    if kind == TESTS and program in SUITES:
        intent = intent.replace(suites=[SUITES[program]])
    return [_narrowed(intent, words)]


def _narrowed(intent: Intent, words: Sequence[str]) -> Intent:
    """Add what the arguments say about which part of the project is checked."""
    targets: dict[str, int] = {}
    for before, word in zip(("", *words), words):
        option, _, value = word.partition("=")
        if option in runners.FILTERS:
            if value or word not in ("-m", "--run"):  # `-m` is judged by its value.
                targets[value] = BY_NAME
        elif before in runners.FILTERS:
            targets.update({} if word.startswith("not ") else {word: BY_NAME})
        elif before not in runners.VALUED and _names_a_part(word):
            targets[word] = BY_NAME if "::" in word else BY_PATH
    suites = [SUITES[word] for text in targets for word in name_words(text) if word in SUITES]
    narrowed = max([intent.narrowed, BY_PATH if intent.package else WHOLE, *targets.values()])
    return intent.replace(
        targets=list(targets), narrowed=narrowed, suites=[*intent.suites, *suites]
    )


def _names_a_part(word: str) -> bool:
    is_operand = not (word.startswith("-") or word.isdigit() or "=" in word)
    return is_operand and word.removeprefix("./").rstrip("/") not in ("", *runners.WHOLE_PROJECT)


def _package_task(command: Command) -> list[Intent]:
    from handrail.shell.tasks.request import task_request

    request = task_request(command)
    if request is None or request.dry_run:
        return []
    arguments = [word.value for word in request.arguments]
    names = request.names or (("build",) if request.tool == "make" else ())
    found = [each for name in names for each in _named("build" if name == "all" else name)]
    if request.shorthand and names[0] in _PROGRAMS:  # yarn jest
        found, arguments = _program([names[0], *arguments]), []
    package = next((name for name in request.workspaces if name not in ("*", ".")), "")
    place = {"directory": request.directory, "package": leaf(package)}
    return [_narrowed(each.replace(**place), arguments) for each in found]


def _task_program(program: str, words: list[str]) -> list[Intent]:
    end = words.index("--") if "--" in words else len(words)
    pairs = list(zip(("", *words), words[:end]))
    names = [w for before, w in pairs if w[:1] != "-" and before not in ("-x", *runners.FILTERS)]
    if program == "mise" and names[:1] in (["tasks"], ["use"], ["install"], ["ls"]):
        return []
    found = [intent for name in names for intent in _named(name)]
    if program in _JVM_TOOLS and _JVM_TESTING_GOALS.intersection(names):
        skips = any(w.startswith(("-DskipTests", "-Dmaven.test.skip", "-x")) for w in words)
        found += [Intent(BUILD, certain=False), *([] if skips else [Intent(TESTS, certain=False)])]
        found = [intent for intent in found if not (skips and intent.kind == CHECKS)]
    options = [w for before, w in pairs if w[:1] == "-" or before in runners.FILTERS]
    return [_narrowed(intent, [*options, *words[end + 1 :]]) for intent in found]


def _named(name: str) -> list[Intent]:
    """Classify a task or a script by its name: `test:ci`, `check-types`, `run_tests.sh`."""
    words = name_words(name)
    kinds = list(dict.fromkeys(runners.NAME_KINDS[w] for w in words if w in runners.NAME_KINDS))
    if not kinds or (runners.OTHER_WORK.intersection(words) and words[0] not in ("test", "build")):
        return []
    specific = [kind for kind in kinds if kind != CHECKS] or [CHECKS]
    if "and" not in words:  # `lint:tests` lints, and `test:types` checks types.
        specific = specific[-1:] if specific[0] == TESTS and BUILD not in specific else specific[:1]
    suites = [SUITES[word] for word in words if word in SUITES]
    certain = all(word in runners.NAME_KINDS or word in runners.PLAIN_WORDS for word in words)
    narrowed = BY_PATH if suites or not certain else WHOLE
    return [
        Intent(kind, suites=suites, narrowed=narrowed, certain=certain or kind == LINT)
        for kind in specific
    ]


def name_words(name: str) -> list[str]:
    """Split a name at punctuation and camelCase, into lower-case words."""
    spaced = [
        (" " if after.isupper() and before.islower() else "") + (after if after.isalnum() else " ")
        for before, after in zip(f" {name}", name[:200])
    ]
    return "".join(spaced).lower().split()
