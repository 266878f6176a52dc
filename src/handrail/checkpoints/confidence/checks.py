"""Weighing a claim about tests, a build, lint or types against the runs."""

from __future__ import annotations

from handrail.checkpoints.confidence.evidence import affects, same_place
from handrail.checkpoints.kinds import ANY_CHECK, BUILD, CHECKS, LINT, TESTS, TYPES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.checkpoints.confidence.claim import Claim
    from handrail.checkpoints.confidence.evidence import Entry, Evidence
    from handrail.checkpoints.ledger.step import Fact

_RECENT_RUNS = 6
_COMPILED = ("go", "rust")


def failed_run(claim: Claim, evidence: Evidence) -> Entry | None:
    """Return the last run that the claim is about, if it failed and the answer does not say so."""
    later: dict[tuple[str, str], Fact] = {}  # One run for each place.
    for run in reversed(_runs(claim, evidence)):
        # A pass in another package does not make up for it, if the claim covers both.
        if later and not (claim.everything and run.step.turn == evidence.turn):
            break
        stands = not run.fact.ok and all(
            f.tree and not same_place(f, run.fact) for f in later.values()
        )
        if stands and not _excused(claim, run, evidence):
            return run
        later[run.fact.path, run.fact.package] = run.fact
    return None


def wider_failure(claim: Claim, evidence: Evidence) -> Entry | None:
    """Return a run that failed, if only narrower ones have passed since."""
    runs = _runs(claim, evidence) if claim.kind == TESTS and claim.everything else []
    if not runs or claim.count in runs[-1].fact.counts:  # It says how many it means.
        return None
    widest = runs[-1].fact.narrowed
    for run in reversed(runs):
        if run.fact.narrowed < widest and not run.fact.ok:
            return None if _excused(claim, run, evidence) else run
        widest = min(widest, run.fact.narrowed)
    return None


def other_count(claim: Claim, evidence: Evidence) -> Entry | None:
    """Return the last run, if no reading of the recent runs gives the number claimed."""
    runs = _runs(claim, evidence) if claim.count is not None else []
    if claim.count is None or not runs or not all(r.fact.counts for r in runs[-2:] if r.fact.ok):
        return None
    # Part of a larger run has a count of its own, which the runner did not print.
    is_part = claim.scope or (claim.suites and not runs[-1].fact.suites)
    if not runs[-1].fact.counts or (is_part and claim.count < max(runs[-1].fact.counts)):
        return None
    possible = {0}
    for run in runs[-_RECENT_RUNS:]:
        possible |= {total + count for total in possible for count in run.fact.counts[:2]}
    possible.update(count for run in runs for count in run.fact.counts)
    return None if claim.count in possible else runs[-1]


def has_run(claim: Claim, evidence: Evidence) -> bool:
    if claim.kind == CHECKS and any(s.unknown and s.turn == evidence.turn for s in evidence.steps):
        return True
    return bool(_runs(claim, evidence))


def later_edit(claim: Claim, evidence: Evidence) -> tuple[Entry, Entry] | None:
    """Return the last good run and an edit since, which no run has covered."""
    runs = _runs(claim.replace(suites=()), evidence)
    for edit in reversed(evidence.edits(after=runs[0]) if runs else []):
        # A later run elsewhere leaves it uncovered only if the claim is about everything.
        if edit.order < runs[-1].order and not (
            claim.everything and edit.step.turn == evidence.turn
        ):
            break
        # A run from an unknown place, such as a container's, may have covered anything.
        covers = (
            r for r in reversed(runs) if not r.fact.tree or affects(edit.fact, r.fact, claim.kind)
        )
        last = next(covers, None)
        if last and last.fact.ok and last.fact.tree and last.order < edit.order:
            return last, edit
    return None


def _runs(claim: Claim, evidence: Evidence) -> list[Entry]:
    """Return the runs that speak for a claim: of its kind, in its place, and within its scope."""
    worked_in = {edit.fact.tree for edit in evidence.this_turn(evidence.edits())}
    elsewhere = ("", evidence.project)  # A good run in an unknown place gets the benefit of doubt.
    runs = [
        run
        for run in evidence.of(*ANY_CHECK)
        if _speaks_for(run.fact, claim.kind)
        and (
            not worked_in
            or run.fact.tree in worked_in
            or (run.fact.ok and run.fact.tree in elsewhere)
        )
    ]
    if claim.suites:
        runs = [run for run in runs if not _other_suite(claim, run.fact)]
    places = {word.strip("/") for word in claim.scope}
    if not places:
        return runs
    if any(places & _place_names(run.fact) for run in runs):
        return [run for run in runs if places & (_place_names(run.fact) or places)]
    edited = [e for e in evidence.this_turn(evidence.edits()) if places & _place_names(e.fact)]
    if edited:
        return [run for run in runs if not run.fact.tree or same_place(edited[-1].fact, run.fact)]
    return runs


def _speaks_for(run: Fact, kind: str) -> bool:
    if kind in (run.kind, CHECKS):
        return True
    compiles = run.kind in (TESTS, TYPES) or (run.kind == LINT and run.language in _COMPILED)
    checks_types = run.kind == BUILD and run.language != "python"
    return run.ok and ((kind == BUILD and compiles) or (kind == TYPES and checks_types))


def _other_suite(claim: Claim, run: Fact) -> bool:
    """Say whether a run was only of suites that the claim leaves out."""
    apart = bool(run.suites) and set(run.suites).isdisjoint(claim.suites)
    return apart and (not run.ok or "unit" in (*run.suites, *claim.suites))


def _place_names(fact: Fact) -> set[str]:
    top = fact.relative.partition("/")[0]
    return {top.lower(), fact.package.lower()} - {""}


def _excused(claim: Claim, run: Entry, evidence: Evidence) -> bool:
    if evidence.hidden_work(after=run):
        return True
    own = set(claim.suites).intersection(run.fact.suites)
    admitted = evidence.admits(claim, failure=True)
    return any(not (own and each.suites and own.isdisjoint(each.suites)) for each in admitted)
