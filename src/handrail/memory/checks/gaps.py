"""unchecked: what the other checks could not look at."""

from __future__ import annotations

from handrail.memory.checks.problem import Problem, echo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handrail.memory.context import Context

PARTIAL, SKIPPED = "partial", "skipped"


def gaps(context: Context) -> Iterator[Problem]:
    for gap in context.deadline.gaps:
        evidence = PARTIAL if gap.minor else SKIPPED
        yield Problem(echo(gap.cause, 300), (gap.file, None, None), "", evidence)
