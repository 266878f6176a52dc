"""From groups of tokens to the flat list of commands, whichever parser found the groups."""

from __future__ import annotations

from handrail.shell import nesting
from handrail.shell.model import Command
from handrail.shell.tokens import Group, Simple
from handrail.system.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from handrail.shell.model import Redirect
    from handrail.shell.nesting import Nested
    from handrail.shell.tokens import Token

_INHERITED_REDIRECTS = 16


class _Place(Record):
    """What a command takes from the groups around it."""

    before: str = ""
    after: str = ""
    piped_from: list[Command] = []
    redirects: tuple[Redirect, ...] = ()
    scope: tuple[int, ...] = ()
    function: str = ""
    substituted: bool = False


def flatten(
    tokens: list[Token], parse: Callable[[list[Token]], Group], *, forks: bool = True
) -> tuple[Command, ...]:
    """Return the commands in running order.

    `parse` is called again for each substitution. Without `forks`, nothing is in a subshell.
    """
    flattener = _Flattener(parse, forks)
    nesting.run(flattener.add_group(parse(tokens), _Place(), []))
    return tuple(flattener.commands)


class _Flattener:
    def __init__(self, parse: Callable[[list[Token]], Group], forks: bool) -> None:
        self._forks = forks
        self.commands: list[Command] = []
        self._parse = parse
        self._subshells = 0

    def add_group(self, group: Group, place: _Place, own: list[Command]) -> Nested[None]:
        """Add a group's commands. Those that are in no substitution also go in `own`."""
        place = yield from self._enter(group, place)
        head = None
        before, piped_from = place.before, place.piped_from
        scopes = self._scopes(group.operators, place.scope)
        for member, operator, scope in zip(group.members, group.operators, scopes):
            is_last = member is group.members[-1]
            after = place.after if is_last and operator == ";" else operator
            start = len(own)
            if isinstance(member, Group):
                inner = place.replace(before=before, after=after, piped_from=piped_from)
                yield self.add_group(member, inner.replace(scope=scope), own)
            else:
                yield from self._add_substitutions(member, scope, place.function)
                if member.words or member.assignments or member.redirects:
                    number = len(self.commands)
                    own.append(_command(member, place, before, after, piped_from, scope, number))
                    self.commands.append(own[-1])
                if any(assignment.loop for assignment in member.assignments):
                    head = len(self.commands) - 1
            before = operator
            piped_from = own[start:] if operator == "|" else place.piped_from
        if head is not None:
            length = len(self.commands) - head - 1
            self.commands[head] = self.commands[head].replace(loop_length=length)

    def _scopes(self, operators: list[str], outer: tuple[int, ...]) -> list[tuple[int, ...]]:
        """Return each member's scope. `&` forks the whole of `a && b`, and a pipe each stage."""
        scopes, around = [], outer
        for before, operator in reversed(list(zip(["", *operators], operators))):
            if operator in (";", "&"):
                around = self._subshell(outer) if operator == "&" else outer
            scopes.append(self._subshell(around) if "|" in (before, operator) else around)
        return scopes[::-1]

    def _enter(self, group: Group, place: _Place) -> Nested[_Place]:
        if group.trailer:
            yield from self._add_substitutions(group.trailer, place.scope, place.function)
            redirects = (*place.redirects, *group.trailer.redirects)
            place = place.replace(redirects=redirects[-_INHERITED_REDIRECTS:])
        if group.subshell:
            place = place.replace(scope=self._subshell(place.scope))
        return place.replace(function=group.function) if group.function else place

    def _add_substitutions(
        self, simple: Simple, scope: tuple[int, ...], function: str
    ) -> Nested[None]:
        for part, tokens in simple.substitutions:
            place = _Place(scope=self._subshell(scope), function=function, substituted=True)
            yield self.add_group(self._parse(tokens), place, part.commands)

    def _subshell(self, scope: tuple[int, ...]) -> tuple[int, ...]:
        self._subshells += 1
        return (*scope[: nesting.MAX_DEPTH], self._subshells) if self._forks else ()


def _command(
    simple: Simple,
    place: _Place,
    before: str,
    after: str,
    piped_from: list[Command],
    scope: tuple[int, ...],
    number: int,
) -> Command:
    # Inside a group, a pipe takes the place of the group's own input or output.
    inherited = [
        redirect
        for redirect in place.redirects
        if not (redirect.is_stdin and piped_from is not place.piped_from)
        and not (redirect.is_stdout and after == "|" and place.after != "|")
    ]
    return Command(
        tuple(simple.words),
        tuple(simple.assignments),
        (*inherited, *simple.redirects),
        before,
        after,
        piped_from,
        scope,
        place.function,
        place.substituted,
        simple.line,
        number,
    )
