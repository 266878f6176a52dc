"""make's `ifeq`, `ifdef` and the like. Where the environment decides, every branch counts."""

from __future__ import annotations

from handrail.shell.tasks.make_variables import expand, find_outside_references
from handrail.system.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

DIRECTIVES = frozenset(("ifeq", "ifneq", "ifdef", "ifndef", "else", "endif"))


class _Branch(Record):
    skipped: bool = False
    settled: bool = False  # No later branch of this conditional can be taken.
    in_doubt: bool = False  # The environment decides whether it, or one around it, is taken.


class Conditionals:
    def __init__(self) -> None:
        self._open = [_Branch()]
        self._doubtful: set[str] = set()

    @property
    def skipping(self) -> bool:
        return self._open[-1].skipped

    def note_assignment(self, name: str) -> None:
        """A variable that only some environments set cannot decide a later conditional."""
        if self._open[-1].in_doubt:
            self._doubtful.add(name)

    def read(self, line: str, variables: Mapping[str, str]) -> None:
        """Take in a line that starts with one of the `DIRECTIVES`."""
        before = self._open[-1].replace(settled=self.skipping)
        if line.startswith(("else", "endif")) and len(self._open) > 1:
            before = self._open.pop()
        if not line.startswith("endif"):
            certain = {
                name: value for name, value in variables.items() if name not in self._doubtful
            }
            holds = _holds(line.removeprefix("else").strip(), certain)
            skipped, settled = before.settled or holds is False, before.settled or holds is True
            self._open.append(_Branch(skipped, settled, before.in_doubt or holds is None))


def _holds(test: str, variables: Mapping[str, str]) -> bool | None:
    if not test:
        return True
    is_negated = test.startswith("ifn")
    if test.startswith(("ifdef", "ifndef")):
        value = variables.get(test.split()[-1])
        return None if value is None or "$" in value else bool(value) != is_negated
    inside = test.partition("(")[2].removesuffix(")")
    comma = find_outside_references(inside, ",")
    left, right = (
        expand(side, variables).strip() for side in (inside[:comma], inside[comma + 1 :])
    )
    return None if comma < 0 or "$" in left + right else (left == right) != is_negated
