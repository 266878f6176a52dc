"""The JSON shape of a finding that is common to all tools."""

from __future__ import annotations

from typing import Any

from handrail.validation.finding import Finding
from handrail.validation.sanitise import sanitise


def finding_json(finding: Finding) -> dict[str, Any]:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": sanitise(finding.message, keep_tags=True),
        "file": finding.file,
        "line": finding.line,
        "column": finding.column,
        "suppressed": finding.suppressed,
        "details": dict(finding.details),
    }
