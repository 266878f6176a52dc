"""No member's agent sets a field that the host ignores."""

from __future__ import annotations

from collections.abc import Iterator

from handrail.gate.checks.bronze import agent_restricted_fields
from handrail.gate.marketplace.collection import Collection
from handrail.validation.finding import WARN, Finding
from handrail.validation.rule import Rule


def check(collection: Collection) -> Iterator[Finding]:
    for member in collection.graded:
        for finding in member.shown(member.contents.restricted_agents):
            yield RULE.finding(finding.message, finding.file, finding.line)


_U14 = agent_restricted_fields.RULE
RULE: Rule[Collection] = Rule(
    id="marketplace-agent-restricted-fields",
    severity=WARN,
    summary="No member has an agent that U14 would report, whatever its own config says.",
    why=_U14.why,
    fix=_U14.fix,
    failing=_U14.failing,
    passing=_U14.passing,
    check=check,
)
