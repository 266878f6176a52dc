"""One finished tool call, reduced to what it shows."""

from __future__ import annotations

from handrail.system.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any


ARGS_LIMIT = 400
WHOLE, BY_PATH, BY_NAME = range(3)  # How much of the project a run was held to.


class Fact(Record):
    """A run of a check, a change to a file, a commit, or a state that git printed."""

    kind: str
    ok: bool = True
    path: str = ""  # The file, or the folder that a command ran in.
    tree: str = ""  # The work tree that holds `path`; empty if it is no project's.
    package: str = ""  # Which package of a monorepo, if that shows.
    language: str = ""  # The only language that the runner reads, if there is one.
    suites: Sequence[str] = ()
    narrowed: int = WHOLE
    counts: Sequence[int] = ()  # Tests passed, then that with skips, then other fair readings.
    generated: bool = False  # The file holds a program's output, and nobody edited it.
    ref: str = ""  # The start of a new commit's id, or the number of a pull request.

    @property
    def relative(self) -> str:
        """The path from the top of its tree, with `/`; the whole path if it is in none."""
        return (self.path[len(self.tree) + 1 :] if self.tree else self.path).replace("\\", "/")


class Step(Record):
    """All of its text is redacted."""

    tool: str
    id: str = ""
    turn: int = 0
    in_subagent: bool = False
    args: str = ""
    result: str = ""  # Kept only for Jev.
    failed: bool = False
    facts: Sequence[Fact] = ()
    names: Sequence[str] = ()  # The files that a command or its output names, without folders.
    hashes: Sequence[str] = ()  # The start of each commit id in the output.
    unknown: bool = False  # It ran a program that could have done anything.


def to_entry(step: Step) -> dict[str, Any]:
    return {"version": 1, **_changed(step), "facts": [_changed(fact) for fact in step.facts]}


def from_entry(entry: dict[str, Any]) -> Step | None:
    """Read a stored step. Fields from a later release are ignored, and a damaged step is None."""
    try:
        facts = [Fact(**_known(Fact, fact)) for fact in entry.get("facts", ())]
        return Step(**{**_known(Step, entry), "facts": facts})
    except (TypeError, AttributeError):
        return None


def _changed(record: Record) -> dict[str, Any]:
    defaults = vars(type(record))
    return {
        name: value
        for name, value in vars(record).items()
        if name not in defaults or (value != defaults[name] and value != [])
    }


def _known(kind: type[Record], fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name in kind.__annotations__}
