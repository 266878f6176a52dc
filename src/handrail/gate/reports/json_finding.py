"""A finding in the JSON reports, with each step that led to its severity."""

from __future__ import annotations

from typing import Any

from handrail.gate.grade import falls_due
from handrail.gate.registry import CHECKS
from handrail.gate.values import quote
from handrail.validation.finding import SEVERITIES, WARN, Finding, Resolution
from handrail.validation.rule import OBJECTIVE
from handrail.validation.sanitise import sanitise


def finding_json(
    finding: Finding, pin: str | None = None, file: str | None = None
) -> dict[str, Any]:
    """`file` stands in for the finding's own path."""
    rule, until = CHECKS.get(finding.rule), finding.until
    resolution = finding.resolution or Resolution(finding.severity, finding.severity)
    suppression, trust_notice = resolution.suppression, _trust_notice(resolution)
    trust = {
        "raised": resolution.trust_raised,
        "suppressionCleared": resolution.suppression_cleared,
    }
    is_migrating = ("until", until) in resolution.ceiling
    return {
        "check": rule.name if rule else finding.rule,
        "reqId": rule.id if rule else None,
        "severity": resolution.emitted,
        "effectiveSeverity": finding.severity,
        "message": plain(finding.message),
        "file": plain(file or finding.file),
        "line": finding.line,
        "provenance": rule.provenance if rule else OBJECTIVE,
        "migration": until
        and {"capAt": WARN, "until": until, "reason": f"new in Standard {until}"},
        "downgradedFrom": None if resolution.emitted == finding.severity else resolution.emitted,
        "suppressed": suppression is not None,
        "suppressionReason": plain(suppression.reason or None) if suppression else None,
        "configReduced": is_reduced(finding),
        "trust": trust if trust_notice else None,
        "trustNotice": trust_notice,
        "migrationNotice": f"an error from Standard {until} on" if is_migrating else None,
        "ceiling": _ceiling(finding, resolution, pin) if resolution.ceiling else None,
    }


def plain(value: object) -> Any:
    """Return a value from the target as a bounded JSON scalar."""
    if isinstance(value, str):
        return sanitise(value, keep_tags=True)
    is_safe = value is None or (isinstance(value, (int, float)) and abs(value) < 1e15)
    return value if is_safe else quote(value)


def req_id(rule: str) -> str | None:
    return rule if CHECKS.get(rule) else None


def provenance_of(finding: Finding) -> str:
    rule = CHECKS.get(finding.rule)
    return rule.provenance if rule else OBJECTIVE


def is_reduced(finding: Finding) -> bool:
    """Say whether a profile or an override left it below the severity that was emitted."""
    steps = finding.resolution
    rank = SEVERITIES.index
    return steps is not None and rank(steps.before_ceiling) < rank(steps.emitted)


def _trust_notice(resolution: Resolution) -> str | None:
    if not resolution.trust_raised and not resolution.suppression_cleared:
        return None
    undone = ["lower"] * resolution.trust_raised + ["suppress"] * resolution.suppression_cleared
    return f"in a published verdict, the plugin's own config cannot {' or '.join(undone)} this"


def _ceiling(finding: Finding, resolution: Resolution, pin: str | None) -> dict[str, Any]:
    return {
        "pinned": pin,
        "from": resolution.before_ceiling,
        "to": finding.severity,
        "due": falls_due(finding),
        "constraints": [{"cause": cause, "due": due} for cause, due in resolution.ceiling],
    }
