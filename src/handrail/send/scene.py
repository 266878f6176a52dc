"""Where a command stands: its directory, its input, and the chain that led to it."""

from __future__ import annotations

from handrail.send.discovery import find_config
from handrail.send.files import Files, OnDisk
from handrail.send.policy import Policy, load_policy
from handrail.send.verdict import SEND, CannotJudgeError, Refusal, RefusedError
from handrail.shell.model import Command, Word
from handrail.shell.state import State
from handrail.system.paths import absolute, display
from handrail.system.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, TypeVar, Union

    from handrail.send.files import Content
    from handrail.shell.model import Script

    T = TypeVar("T")
    Jobs = Iterator[Union["Code", "Run"]]

MAX_LEVELS = 8
STANDARD_INPUT = ("-", "/dev/stdin", "/dev/fd/0")


class Analysis:
    """What all the commands of one call share."""

    def __init__(
        self,
        directory: str,
        parse: Callable[[str], Script],
        files: Files,
        *,
        policy: Policy | None = None,
    ) -> None:
        """`policy` stands in for every config on disk."""
        self.directory = directory
        self.parse = parse
        self.files = files
        self.max_import_levels = MAX_LEVELS
        self.last_redirect: Word | None = None
        self._fixed = policy
        self._configs: dict[str, str | None] = {}
        self._policies: dict[str, Policy] = {}
        self._memory: dict[object, Any] = {}

    def once(self, work: Callable[[], T], *key: object) -> T:
        """Do a piece of work only once for each key, until the line writes another file."""
        key = (work.__code__, self.files.writes, *key)
        if key not in self._memory:
            self._memory[key] = work()
        result: T = self._memory[key]
        return result

    def policy_at(self, directory: str) -> Policy | None:
        """Return the nearest config's policy, or else that of the call's own directory."""
        if self._fixed is not None:
            return self._fixed
        if directory not in self._configs:
            self._configs[directory] = find_config(directory) or find_config(self.directory)
        config = self._configs[directory]
        return self.policy_in(config) if config else None

    def policy_in(self, config: str) -> Policy:
        if config not in self._policies:
            self._policies[config] = load_policy(config)
        return self._policies[config]


class Scene(Record):
    analysis: Analysis
    state: State
    chain: tuple[str, ...] = ()
    stdin: Content = ()  # Empty if it is not known.
    has_input: bool = False
    remote: bool = False  # The files that it names are on another machine or in a container.
    open_ended: bool = False  # More arguments come from its input, as under xargs.
    entry: str | None = None
    running: tuple[str, ...] = ()  # The files and tasks that have started and not yet ended.
    level: int = 0

    @property
    def files(self) -> Files:
        return self.analysis.files

    @property
    def is_guarded(self) -> bool:
        return self.analysis.policy_at(self.state.directory) is not None

    @property
    def policy(self) -> Policy:
        """Return the policy in force. Where there is none, nothing is approved or added."""
        return self.analysis.policy_at(self.state.directory) or Policy("")

    def path(self, name: str) -> str:
        path = absolute(name.replace("\\", "/"), self.state.directory)
        if self.state.lost and path not in self.files.written:
            # After `cd "$tmp"`, the name may mean what was written to `"$tmp/name"`.
            ending = path.removeprefix(self.state.directory)
            return next((p for p in self.files.written if "$" in p and p.endswith(ending)), path)
        return path

    def content(self, name: str) -> Content:
        """Return what reading the file called `name` would give."""
        if name in STANDARD_INPUT:
            return self.stdin
        return () if self.remote else self.files.content(self.path(name))

    def data(self, content: Content) -> str:
        """Read what is not code. Failing to is no reason to refuse."""
        try:
            return self.files.text(content)
        except CannotJudgeError:
            return ""

    def code(self, content: Content) -> str:
        """Read code that comes through a pipe or a substitution, less any approved file."""
        approves = self.policy.approves
        kept = (p for p in content if not (isinstance(p, OnDisk) and approves(p.path)))
        return self.files.text(tuple(kept))

    def show(self, path: str, line: int | None = None) -> str:
        base = self.analysis.directory
        shown = self.policy.show(path) if self.is_guarded else display(path, base)
        return f"{shown}:{line}" if line else shown

    def then(self, *steps: str) -> Scene:
        return self.replace(chain=(*self.chain, *steps))

    def deeper(self) -> Scene:
        if self.level >= MAX_LEVELS:
            raise CannotJudgeError(f"it has more than {MAX_LEVELS} levels of wrapping")
        return self.replace(level=self.level + 1)

    def refusal(self, what: str, *steps: str, rule: str = SEND) -> RefusedError:
        config = self.policy.path or None
        return RefusedError(Refusal(rule, what, (*self.chain, *steps), config, self.entry))


class Code(Record):
    """Text that would run. `path` is the file that holds it, if one does."""

    language: str
    text: str
    scene: Scene
    path: str | None = None


class Run(Record):
    """A command that another one would start."""

    command: Command
    scene: Scene
