"""workspace-status's rules in report order, and running them together with the ledger's."""

from __future__ import annotations

from handrail.deliverables import rules as ledger_rules
from handrail.validation.rule import Registry
from handrail.workspace.checks import coverage, files, graph, history, imports

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.validation.finding import Finding
    from handrail.workspace.context import RepoState, Survey

REGISTRY: Registry[Survey] = Registry(
    "workspace-status",
    (
        history.STALE,
        history.STALENESS_FAILED,
        files.UNREADABLE_CONFIG,
        files.UNREADABLE_MANIFEST,
        files.INVALID_MANIFEST,
        files.INVALID_PRIMITIVE,
        graph.UNKNOWN_TARGET,
        imports.UNDECLARED_IMPORT,
        graph.REPEATED_REPO,
        graph.REPEATED_ID,
        coverage.OUT_OF_TIME,
        files.IGNORED_SETTING,
        files.MISSING_PATH,
        graph.CYCLE,
        imports.WIDER_IMPORT,
        history.STALENESS_SKIPPED,
        coverage.INCOMPLETE,
        imports.DEFERRED_IMPORT,
        graph.TARGET_NEXT_DOOR,
        coverage.OTHER_CHECKOUTS,
    ),
)


def ledger_findings(state: RepoState, *, dated: bool = False) -> list[Finding]:
    """Return what one repo's ledgers show. `dated` gives dates for ages, in text that is stored."""
    return ledger_rules.REGISTRY.run(state.ledger.replace(dated=dated)) if state.ledger else []


def all_findings(survey: Survey, *, dated: bool = False) -> list[Finding]:
    ledgers = (found for state in survey.repos for found in ledger_findings(state, dated=dated))
    return [*REGISTRY.run(survey), *ledgers]


def category(finding: Finding) -> str:
    """Return `alarm`, `problem` or `note`. A rule that crashed is a problem."""
    return str(finding.details.get("category", ledger_rules.PROBLEM))


def messages(findings: list[Finding], wanted: str) -> list[str]:
    return [finding.message for finding in findings if category(finding) == wanted]
