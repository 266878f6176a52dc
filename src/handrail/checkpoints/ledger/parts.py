"""A command line as the programs that it runs, each with its folder and its part in the status."""

from __future__ import annotations

from handrail.host.facts import POWERSHELL
from handrail.shell.lexer import lex
from handrail.shell.state import State, track
from handrail.shell.wrappers import MAX_REPARSES, unwrap
from handrail.system.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from handrail.shell.model import Command

_TEXT_LIMIT = 200_000
_MAX_PARTS = 200


class Part(Record):
    command: Command  # With its wrappers taken off.
    directory: str
    after: str  # The operator that follows it.
    remote: bool = False
    chained: bool = False  # Only `&&` and pipes lie between it and the end of the line.
    piped: bool = False  # A pipe hides its status, and perhaps some of its output.
    background: bool = False

    @property
    def decides_status(self) -> bool:
        return self.chained and not self.piped and not self.command.substituted


def parts_of(text: str, directory: str, tool: str = "Bash") -> list[Part]:
    """Return the programs in running order, seen through wrappers and `sh -c`."""
    if tool == POWERSHELL:
        from handrail.shell.powershell import split

        commands = split(text[:_TEXT_LIMIT]).commands
    else:
        commands = lex(text[:_TEXT_LIMIT]).commands
    found = [part for _, part in zip(range(_MAX_PARTS), _walk(commands, State(directory), 0))]
    waits = any(part.command.program == "wait" for part in found)
    parts: list[Part] = []
    chained, background = True, False
    for part in reversed(found):
        if part.after not in ("&&", "|") and not part.command.substituted:
            chained, background = not parts and part.after != "&", part.after == "&" and not waits
        piped = part.after == "|" and "pipefail" not in text
        parts.append(part.replace(chained=chained, piped=piped, background=background))
    return parts[::-1]


def _walk(commands: Sequence[Command], start: State, depth: int) -> Iterator[Part]:
    for command, state in track(commands, start):
        call = unwrap(command)
        for word in call.directories:
            state = state.moved_to(word)
        if call.script is None or depth == MAX_REPARSES:
            yield Part(call.command, state.directory, command.after, call.remote)
            continue
        for inner in _walk(lex(call.script.value).commands, state, depth + 1):
            after = inner.after or command.after
            yield inner.replace(after=after, remote=call.remote or inner.remote)
