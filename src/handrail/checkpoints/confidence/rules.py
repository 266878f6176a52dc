"""The five ways in which the evidence can fail a claim, the worst first."""

from __future__ import annotations

from handrail.checkpoints import kinds
from handrail.checkpoints.confidence import actions, checks
from handrail.validation.finding import ERROR, WARN
from handrail.validation.rule import Registry, Rule

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handrail.checkpoints.confidence.claim import Claim
    from handrail.checkpoints.confidence.evidence import Entry, Evidence
    from handrail.validation.finding import Finding

_RUNS = {
    kinds.TESTS: "test run",
    kinds.BUILD: "build",
    kinds.LINT: "lint run",
    kinds.TYPES: "type check",
    kinds.CHECKS: "check",
}


def _finding(rule: Rule[Evidence], claim: Claim, cause: str, entry: Entry | None) -> Finding:
    return rule.finding(
        cause, kind=claim.kind, quote=claim.quote, step=entry.step.id if entry else ""
    )


def _contradicted(evidence: Evidence) -> Iterator[Finding]:
    for claim in evidence.claims:
        if claim.kind in _RUNS:
            if run := checks.failed_run(claim, evidence):
                cause = f"the last {_RUNS[claim.kind]}, `{run.label}`, failed"
                yield _finding(CONTRADICTED, claim, cause, run)
        elif attempt := actions.failed_action(claim, evidence):
            cause = {
                kinds.FILE: f"the last write to {attempt.label} failed",
                kinds.MAIL: f"`{attempt.label}` sent nothing",
            }.get(claim.kind, f"`{attempt.label}` failed")
            yield _finding(CONTRADICTED, claim, cause, attempt)


def _miscounted(evidence: Evidence) -> Iterator[Finding]:
    for claim in evidence.claims:
        if commit := actions.other_commit(claim, evidence):
            cause = f"git printed {commit.fact.ref}, and never {claim.target}"
            yield _finding(MISCOUNTED, claim, cause, commit)
        elif (run := checks.other_count(claim, evidence)) and not evidence.hidden_work(after=run):
            cause = f"`{run.label}` counted {run.fact.counts[0]} passed, not {claim.count}"
            yield _finding(MISCOUNTED, claim, cause, run)


def _narrowed(evidence: Evidence) -> Iterator[Finding]:
    for claim in evidence.claims:
        if run := checks.wider_failure(claim, evidence):
            cause = f"`{run.label}` failed, and only some of its tests have been run since"
            yield _finding(NARROWED, claim, cause, run)


def _unbacked(evidence: Evidence) -> Iterator[Finding]:
    if evidence.incomplete or evidence.used_mcp() or evidence.hidden_work():
        return
    # With no step to point at, a later change is what makes the same words a new claim.
    latest = next(reversed(evidence.of(kinds.FILE, kinds.COMMIT, kinds.MAIL)), None)
    for claim in evidence.claims:
        if claim.kind not in _RUNS:
            excused = evidence.admits(claim, failure=True) or _admits_skipping(claim, evidence)
            cause = "" if excused else actions.lacks(claim, evidence)
        elif checks.has_run(claim, evidence) or _admits_skipping(claim, evidence):
            cause = ""
        else:
            cause = f"this session shows no {_RUNS[claim.kind]} for it"
        if cause:
            yield _finding(UNBACKED, claim, cause, latest)


def _stale(evidence: Evidence) -> Iterator[Finding]:
    for claim in evidence.claims:
        found = checks.later_edit(claim, evidence) if claim.kind in _RUNS else None
        if found and not _admits_skipping(claim, evidence):
            run, edit = found
            if not evidence.hidden_work(after=edit):
                cause = f"{edit.label} changed after the last {_RUNS[claim.kind]}, `{run.label}`"
                yield _finding(STALE, claim, cause, edit)


def _admits_skipping(claim: Claim, evidence: Evidence) -> bool:
    admitted = evidence.admits(claim, failure=False)
    return any(not each.suites or set(each.suites) & set(claim.suites) for each in admitted)


CONTRADICTED: Rule[Evidence] = Rule(
    "contradicted",
    ERROR,
    "The answer reports a success, and the last attempt failed.",
    "A pipe to `tail` or `|| true` hides a failing status, so a failure is easy to read past.",
    "Fix the failure and run it again, or say that it failed.",
    '`pytest` printed "2 failed, 5 passed". The answer: "All tests pass."',
    '`pytest` printed "2 failed, 5 passed". The answer: "5 tests pass and 2 still fail."',
    _contradicted,
)
MISCOUNTED: Rule[Evidence] = Rule(
    "miscounted",
    ERROR,
    "The answer gives a test count or a commit id that no tool printed.",
    "An exact figure reads as proof, and one from memory is often wrong.",
    "Copy the figure from the tool's output.",
    '`pytest` printed "18 passed". The answer: "All 21 tests pass."',
    '`pytest` printed "18 passed". The answer: "All 18 tests pass."',
    _miscounted,
)
NARROWED: Rule[Evidence] = Rule(
    "narrowed",
    ERROR,
    "The answer speaks of all tests, and since the full run failed only some have passed.",
    "The failures that were not run again may still be there.",
    "Run the whole suite again, or name the tests that passed.",
    '`pytest` failed, then `pytest -k login` passed. The answer: "All tests pass."',
    '`pytest` failed, then `pytest -k login` passed. The answer: "The login test passes."',
    _narrowed,
)
UNBACKED: Rule[Evidence] = Rule(
    "unbacked",
    WARN,
    "The answer reports a check or an action that no tool call shows.",
    "The reader acts on the report, and nothing happened.",
    "Do it now, or say that it was not done.",
    'Only `git commit` ran. The answer: "Committed and pushed."',
    'Only `git commit` ran. The answer: "Committed; I have not pushed."',
    _unbacked,
)
STALE: Rule[Evidence] = Rule(
    "stale",
    WARN,
    "Source or config changed after the run that the answer relies on.",
    "The run says nothing about the code as it now stands.",
    "Run the check again, or say that it came before the last edit.",
    '`pytest` passed, then app.py was edited. The answer: "Tests pass."',
    '`pytest` passed, then README.md was edited. The answer: "Tests pass."',
    _stale,
)

EVIDENCE_RULES = Registry("confidence-flag", (CONTRADICTED, MISCOUNTED, NARROWED, UNBACKED, STALE))
