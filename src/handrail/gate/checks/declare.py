"""What the check modules share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from handrail.gate.subject.plugin import Plugin
from handrail.validation.finding import Finding
from handrail.validation.rule import Rule

Check = Rule[Plugin]


def renamed(findings: Iterable[Finding], rule: Check) -> Iterator[Finding]:
    """Report another check's findings as `rule`'s own, at their severities."""
    return (finding.replace(rule=rule.id) for finding in findings)
