"""Deciding which suspects are dead: git once tracked them, or the page anchors them here."""

from __future__ import annotations

from handrail.memory.citations import citation as forms
from handrail.memory.citations.shapes import is_explicit, may_be_made_up
from handrail.memory.evidence.forest import Forest
from handrail.memory.evidence.locator import Spot, tail_of
from handrail.memory.evidence.short_names import is_bare, settle_short_names
from handrail.memory.evidence.suspects import Suspect
from handrail.memory.evidence.tree import Tree
from handrail.memory.evidence.verdict import ANCHORED, TRACKED, UNVERIFIED, Verdict
from handrail.memory.evidence.whereabouts import trace
from handrail.validation.globs import covers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_MOST_NEW_FOLDERS = 2  # A path that needs more than this describes some other project.
# What a build or a run leaves behind, and what people ignore in their own git settings.
_USUALLY_UNTRACKED = (
    *("node_modules", "__pycache__", ".venv", "venv", "target", "dist", "build", "out", "output"),
    *("coverage", "tmp", "temp", "logs", "data", "uploads", ".cache", ".env*", "*.local.*"),
    "*.{log,db,sqlite}",
)
_PERSONAL_SETTINGS = (".claude/settings.json", ".vscode/settings.json")
_TEMPLATE_WORDS = ("example", "sample", "template", "dist", "default", "tmpl")


def judge_suspects(suspects: list[Suspect], forest: Forest, *, verbose: bool) -> list[Verdict]:
    """Return the dead among `suspects`, and with `verbose` those that nothing proves dead."""
    ignored = _ignored(spot for suspect in suspects for spot in suspect.spots)
    # An ignored folder needs no history. An ignored file does: git may have renamed it.
    kept = [s for s in suspects if ignored.isdisjoint(s.spots) or not s.citation.path.endswith("/")]
    verdicts = [_weighed(suspect, forest) for suspect in forest.deadline.in_time(kept)]
    names = {verdict.name for verdict in verdicts if verdict.evidence != UNVERIFIED}
    if not verbose:
        verdicts = [v for v in verdicts if v.evidence != UNVERIFIED or _may_be_confirmed(v, names)]
    read = filter(None, map(_read, forest.deadline.in_time(verdicts)))
    verdicts = [verdict for verdict in read if not _is_excused(verdict)]
    ignored |= _ignored(v.spot for v in verdicts if v.spot not in v.suspect.spots)
    verdicts = [
        verdict
        for verdict in _traced(verdicts, forest)
        if ignored.isdisjoint((verdict.spot, *verdict.suspect.spots)) or _moved_away(verdict)
    ]
    return [v for v in settle_short_names(verdicts) if verbose or v.evidence != UNVERIFIED]


def _may_be_confirmed(verdict: Verdict, dead_names: set[str]) -> bool:
    return verdict.name in dead_names and is_bare(verdict)


def _ignored(spots: Iterable[Spot]) -> set[Spot]:
    """Ask each tree once. Without an answer, nothing in it can be called dead."""
    by_tree: dict[Tree, list[Spot]] = {}
    for spot in spots:
        by_tree.setdefault(spot.tree, []).append(spot)
    found: set[Spot] = set()
    for tree, asked in by_tree.items():
        paths = tree.ignored(spot.path for spot in asked)
        found.update(spot for spot in asked if paths is None or spot.path in paths)
    return found


def _weighed(suspect: Suspect, forest: Forest) -> Verdict:
    citation = suspect.citation
    if verdict := _once_tracked(suspect, forest):
        return verdict
    if citation.shorter and citation.form != forms.TREE:  # A program and its arguments, after all.
        first = citation.replace(written=citation.shorter, path=citation.shorter, shorter="")
        spots = suspect.survey.locator.spots(first)
        if verdict := _once_tracked(suspect.replace(citation=first, spots=spots), forest):
            return verdict
    spot = suspect.survey.anchor(suspect)
    if spot is None or citation.form == forms.SAMPLE or _need_not_exist(spot, citation.form):
        return Verdict(suspect, UNVERIFIED, suspect.spots[0])
    return Verdict(suspect, ANCHORED, spot)


def _need_not_exist(spot: Spot, form: str) -> bool:
    """Say whether the part of a path that is missing looks like a pattern or like output."""
    missing = spot.missing_part
    if may_be_made_up(missing, form) or covers(_USUALLY_UNTRACKED, missing):
        return True
    return spot.path.endswith(_PERSONAL_SETTINGS) or missing.count("/") > _MOST_NEW_FOLDERS


def _once_tracked(suspect: Suspect, forest: Forest) -> Verdict | None:
    path, tree = suspect.citation.path, suspect.survey.locator.tree

    def was_there(spot: Spot) -> bool:
        deleted = forest.history(spot.tree).index
        return spot.path in (deleted.folders if path.endswith("/") else deleted)

    if spot := next(filter(was_there, suspect.spots), None):
        return Verdict(suspect, TRACKED, spot)
    if path.startswith("/") or not suspect.spots:
        return None
    history = forest.history(tree)
    spots = [Spot(tree, "", found) for found in history.index.ending_with(tail_of(path))]
    spots = [spot for spot in spots if was_there(spot)]
    anchor = suspect.survey.anchor(suspect) if spots else None
    if anchor is not None:  # It says where it is, so a namesake elsewhere is beside the point.
        return Verdict(suspect, TRACKED, anchor) if was_there(anchor) else None
    if not spots or suspect.citation.form == forms.TREE:
        return None
    latest = max(spots, key=lambda spot: history.last_seen(spot.path))
    return Verdict(suspect, TRACKED, latest, certain=len(spots) == 1)


def _read(verdict: Verdict) -> Verdict | None:
    """Let the wording around a citation drop its verdict, or weaken it."""
    from handrail.memory.citations.wording import DOUBTFUL, NO_CLAIM, judge

    citation = verdict.suspect.citation
    clause = verdict.suspect.survey.page.clause(citation.start, citation.end)
    runs = citation.form in (forms.PROGRAM, forms.ARGUMENT, forms.SAMPLE)
    claim = judge(clause, runs=runs)
    if claim == NO_CLAIM or (not is_explicit(citation.path) and "branch" in clause.paragraph):
        return None
    if claim == DOUBTFUL and verdict.evidence == ANCHORED:
        return verdict.replace(evidence=UNVERIFIED)
    return verdict.replace(example=claim == DOUBTFUL)


def _is_excused(verdict: Verdict) -> bool:
    """Say whether it names a branch, or something that exists further off."""
    path, locator = verdict.suspect.citation.path, verdict.suspect.survey.locator
    if not is_explicit(path) and path in verdict.spot.tree.branches:
        return True
    return locator.is_live_further_off(verdict.spot.path if path.startswith("/") else path)


def _traced(verdicts: list[Verdict], forest: Forest) -> list[Verdict]:
    paths: dict[Tree, set[str]] = {}
    for verdict in verdicts:
        if verdict.evidence == TRACKED:
            paths.setdefault(verdict.spot.tree, set()).add(verdict.spot.path)
    fates = {tree: trace(tree, forest.history(tree), wanted) for tree, wanted in paths.items()}
    return [
        v.replace(fate=fates[v.spot.tree][v.spot.path]) if v.evidence == TRACKED else v
        for v in verdicts
    ]


def _moved_away(verdict: Verdict) -> bool:
    """Say whether an ignored file was renamed. `.env` to `.env.example` leaves room for it."""
    new = verdict.fate.renamed_to if verdict.fate else None
    if new is None or new not in verdict.spot.tree.index.files:
        return False
    return not any(word in new and word not in verdict.spot.path for word in _TEMPLATE_WORDS)
