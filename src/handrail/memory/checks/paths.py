"""dead-path: a cited path that is gone, and where it went."""

from __future__ import annotations

import posixpath

from handrail.memory.checks.problem import Problem, echo
from handrail.memory.citations.citation import TREE
from handrail.memory.evidence.suspects import Survey
from handrail.memory.sources.source import INDEX
from handrail.system.tree_paths import parent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handrail.memory.context import Context
    from handrail.memory.evidence.suspects import Suspect
    from handrail.memory.evidence.verdict import Verdict


def dead_paths(context: Context) -> Iterator[Problem]:
    surveys = [Survey(page, context.forest) for page in context.pages if page.citations]
    suspects = [each for survey in surveys for each in survey.suspects if not _is_memory(each)]
    if suspects:
        from handrail.memory.evidence.judge import judge_suspects

        yield from map(_problem, judge_suspects(suspects, context.forest, verbose=context.verbose))


def _is_memory(suspect: Suspect) -> bool:
    """An index's pointers to its own files belong to dead-index."""
    if suspect.survey.page.source.kind != INDEX:
        return False
    from handrail.memory.checks.index import names_a_memory

    return names_a_memory(suspect.citation, suspect.survey.page, suspect.survey.locator)


def _problem(verdict: Verdict) -> Problem:
    from handrail.memory.evidence.verdict import UNVERIFIED
    from handrail.memory.evidence.whereabouts import whereabouts

    citation, page = verdict.suspect.citation, verdict.suspect.survey.page
    unverified = verdict.evidence == UNVERIFIED
    where, details = whereabouts(verdict.spot.tree, verdict.spot.path, verdict.fate)
    if not unverified and (written := _rewritten(verdict)):
        details["edit"] = {"old": citation.written, "new": written, "form": citation.form}
    what = "unverified path" if unverified else "missing path"
    message = f"cites {what}: {echo(citation.shown)}{where}"
    place = page.place(citation.start)
    return Problem(message, place, citation.shown, verdict.evidence, unverified, details)


def _rewritten(verdict: Verdict) -> str | None:
    """Return the new name as this citation would spell it, if git proves the rename."""
    citation, spot, fate = verdict.suspect.citation, verdict.spot, verdict.fate
    if not (fate and fate.renamed_to and fate.whole and verdict.certain):
        return None
    new, slash = fate.renamed_to, "/" if citation.path.endswith("/") else ""
    if citation.form == TREE:  # It can take a new name, but not move to another branch.
        branch = spot.path.removesuffix(citation.written.removeprefix("./").rstrip("/"))
        stays = parent(new) == parent(spot.path)
        return new.removeprefix(branch) + slash if stays else None
    if citation.path.startswith("/") or spot.base.startswith(".."):
        top = citation.path.rstrip("/").removesuffix(spot.path)
        return top + new + slash
    written = posixpath.relpath(f"/{new}", f"/{spot.base}")
    return (
        ("./" if citation.path.startswith("./") and written[:3] != "../" else "") + written + slash
    )
