"""Findings as GitHub Actions annotations."""

from __future__ import annotations

from collections.abc import Iterable

from handrail.validation.finding import ERROR, Finding
from handrail.validation.sanitise import sanitise


def render_annotations(findings: Iterable[Finding]) -> list[str]:
    """Return one `::error` or `::warning` workflow command for each live finding."""
    return [_annotation(finding) for finding in findings if finding.live]


def _annotation(finding: Finding) -> str:
    place = {"file": finding.file, "line": finding.line, "col": finding.column}
    properties = ",".join(
        f"{name}={_escape(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in place.items()
        if value and finding.file
    )
    command = "error" if finding.severity == ERROR else "warning"
    message = _escape(f"{finding.rule}: {finding.message}")
    return f"::{command} {properties}::{message}" if properties else f"::{command}::{message}"


def _escape(text: str) -> str:
    return sanitise(text, keep_tags=True).replace("%", "%25")
