"""Finding every script, task and module of a project that can send mail. Nothing is run."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator

from handrail.send.code.judge import own_signs
from handrail.send.commands.frameworks import django_command_name
from handrail.send.commands.scripts import script
from handrail.send.files import Files
from handrail.send.judge import refusal_of, verdict
from handrail.send.languages import POWERSHELL, SHELL, language_of_name
from handrail.send.policy import Policy, blank_policy, policy_for
from handrail.send.routes import Route, Sending, mail_routes, starts_a_server
from handrail.send.scene import Analysis, Code, Scene
from handrail.send.verdict import FAILURE, SEND, Call, Refusal, RefusedError
from handrail.send.walk import files_below
from handrail.shell.lexer import lex
from handrail.shell.state import State
from handrail.shell.tasks.plan import task_file
from handrail.system.git import GitError, git
from handrail.system.installation import quote
from handrail.system.paths import absolute, display
from handrail.system.record import Record

SCRIPT, SERVER, ROUTE, COMMAND, TASK, MODULE = (
    "script",
    "server",
    "route",
    "command",
    "task",
    "module",
)
KINDS = (SCRIPT, SERVER, ROUTE, COMMAND, TASK, MODULE)

_TASK_FILES = {
    "package.json": "npm run",
    **dict.fromkeys(("makefile", "gnumakefile"), "make"),
    **dict.fromkeys(("justfile", ".justfile"), "just"),
}
_SERVER_TASK = re.compile(r"(?:dev|develop|start|serve|server|watch)(?:[:_-](?:dev|server|api))?")
_TEST = re.compile(
    r"(?:^|/)(?:(?:tests?|specs?|__tests__|__mocks__|e2e)/|test_[^/]*$|(?:conftest|tests)\.py$)"
    r"|[._](?:test|spec|min|d)\.\w+$"
)
_SCRIPT_PLACE = re.compile(r"^[^/]*$|^(?:cron|jobs|tools)/|(?:^|/)(?:bin|cmd|scripts?)/")


class MailPath(Record):
    """One way to send mail. `file` is relative to the folder that was scanned."""

    kind: str
    name: str  # What is typed or requested: a file, `npm run digest`, `/api/invite`.
    file: str
    line: int | None
    refusal: Refusal  # What the hook would say to running it.
    approved: bool = False
    route: Route | None = None

    @property
    def mailer(self) -> str:
        return self.refusal.what


class Survey(Record):
    directory: str
    policy: Policy | None
    paths: tuple[MailPath, ...]
    unjudged: tuple[MailPath, ...]  # Refused because a file or a limit got in the way.


def scan(directory: str) -> Survey:
    root = absolute(directory)
    scanner = _Scanner(root, policy_for(root))
    found = [each for path in _own_files(root) for each in scanner.paths_in(path)]
    routes = mail_routes(scanner.sending)
    found = [each for path in found for each in _with_routes(path, routes.get(path.file, []))]
    found.sort(key=lambda path: (KINDS.index(path.kind), path.file))
    sends = tuple(path for path in found if path.refusal.rule == SEND)
    return Survey(root, scanner.policy, sends, tuple(p for p in found if p.refusal.rule == FAILURE))


def is_server_task(path: MailPath) -> bool:
    return path.kind == TASK and _SERVER_TASK.fullmatch(path.name.rpartition(" ")[2]) is not None


class _Scanner:
    def __init__(self, root: str, policy: Policy | None) -> None:
        self.root, self.policy = root, policy
        self.sending: dict[str, Sending] = {}
        blank = blank_policy(root)
        self._in_force = policy or blank
        # A call to the approved sender is no mail path, but the sender itself is one.
        self._scenes = {False: self._unlimited(self._in_force), True: self._unlimited(blank)}

    def paths_in(self, path: str) -> Iterator[MailPath]:
        name = display(path, self.root)
        if runner := _TASK_FILES.get(os.path.basename(path).lower()):
            yield from self._tasks(runner, path, name)
        elif not _TEST.search(name) and (language_of_name(path) or _has_shebang(path)):
            yield from self._file(path, name)

    def _file(self, path: str, name: str) -> Iterator[MailPath]:
        approved = self._in_force.approves(path)
        scene = self._scenes[approved].replace(state=State(_working_folder(path, self.root)))
        try:
            codes = list(script(path, None, (), scene))
        except RefusedError as refused:
            yield MailPath(SCRIPT, name, name, None, refused.refusal, approved)
            return
        for code in codes:
            if refusal := refusal_of(code):
                found = MailPath(SCRIPT, name, name, _line_in(name, refusal), refusal, approved)
                is_code = refusal.rule == SEND and code.language not in (SHELL, POWERSHELL)
                yield self._classified(found, code) if is_code else found

    def _classified(self, found: MailPath, code: Code) -> MailPath:
        module, signs = own_signs(code)
        self.sending[found.file] = Sending(module, [sign.offset for sign in signs])
        if command := django_command_name(code.path or ""):
            return found.replace(kind=COMMAND, name=f"manage.py {command}")
        if starts_a_server(module):
            return found.replace(kind=SERVER)
        is_script = code.text.startswith("#!") or "__main__" in code.text
        return (
            found if is_script or _SCRIPT_PLACE.search(found.file) else found.replace(kind=MODULE)
        )

    def _tasks(self, runner: str, path: str, name: str) -> Iterator[MailPath]:
        """Tasks are judged within the hook's own limits, since the hook will judge them."""
        folder = os.path.dirname(path)
        file = task_file(runner.partition(" ")[0], folder)
        for task in file.names if file and file.path == path else ():
            analysis = Analysis(folder, lex, Files(), policy=self._in_force)
            if refusal := verdict(Call(f"{runner} {quote(task)}", folder), analysis):
                yield MailPath(TASK, f"{runner} {task}", name, None, refusal)

    def _unlimited(self, policy: Policy) -> Scene:
        analysis = Analysis(self.root, lex, Files(limit=None), policy=policy)
        analysis.max_import_levels = sys.maxsize
        return Scene(analysis, State(self.root))


def _with_routes(found: MailPath, routes: list[Route]) -> Iterator[MailPath]:
    """Yield a file's routes, and the file too if it can be started as well as requested."""
    for route in routes:
        yield found.replace(kind=ROUTE, name=route.path, line=route.line or found.line, route=route)
    if not routes or (found.kind != MODULE and not routes[0].is_whole):
        yield found


def _working_folder(path: str, root: str) -> str:
    """Return where a file is likely to be run from: above its Python package, or else the root."""
    folder = os.path.dirname(path)
    top = root
    while folder.startswith(root + os.sep):
        if any(os.path.exists(os.path.join(folder, n)) for n in ("manage.py", "pyproject.toml")):
            return folder
        if os.path.exists(os.path.join(folder, "__init__.py")):
            top = os.path.dirname(folder)
        folder = os.path.dirname(folder)
    return top


def _line_in(name: str, refusal: Refusal) -> int | None:
    """Return the line of the file itself that sends, if it is not in something that it imports."""
    file, _, line = (refusal.chain[0] if refusal.chain else "").rpartition(":")
    return int(line) if file.endswith(name) and line.isdigit() else None


def _own_files(root: str) -> list[str]:
    """Return the regular files, less installed packages and what git ignores."""
    paths = [path for path in files_below(root) if os.path.isfile(path)]
    try:
        listing = git(
            root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"
        )
    except GitError:
        return paths
    ignored = [os.path.join(root, *name.split("/")) for name in listing.split("\0") if name]
    folders = tuple(
        name for name in ignored if name.endswith(os.sep) and name != root + os.sep + "./"
    )
    return [path for path in paths if not path.startswith(folders) and path not in ignored]


def _has_shebang(path: str) -> bool:
    if "." in os.path.basename(path):
        return False
    try:
        with open(path, "rb") as stream:
            return stream.read(2) == b"#!"
    except OSError:
        return False
