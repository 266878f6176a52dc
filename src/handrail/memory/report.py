"""Findings as alarm lines, and as JSON."""

from __future__ import annotations

import os

from handrail.memory.checks.problem import count, echo
from handrail.memory.lint import Result
from handrail.memory.settings import TOOL
from handrail.memory.sources.source import INDEX, TOPIC, Source
from handrail.system.paths import display
from handrail.validation.finding import ERROR, Finding
from handrail.validation.sanitise import sanitise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    Group = list[Finding]

JSON_VERSION = 1
MOST_FINDINGS, MOST_CHARACTERS = 10, 1500
_MOST_LINE_NUMBERS = 5
_LINE_LIMIT = 600
_JSON_DETAILS = ("renamed_to", "commit", "suggestion", "nearest", "lost", "titles", "files")


def grouped(findings: Iterable[Finding]) -> list[Group]:
    """Gather the occurrences of one fault in one file."""
    groups: dict[tuple[str | None, str], Group] = {}
    for finding in findings:
        groups.setdefault((finding.file, finding.message), []).append(finding)
    return list(groups.values())


def full_report(result: Result) -> list[str]:
    return [*_lines(grouped(result.findings), result), _totals(result)]


def short_report(result: Result, groups: list[Group], command: str) -> str:
    """Return the most pressing of `groups` within the budget. `command` shows the rest."""
    always = {page.source.path for page in result.pages if page.source.always}

    def urgency(group: Group) -> tuple[bool, bool, bool]:
        first = group[0]
        anchored = first.details.get("evidence") == "anchored"
        return first.severity != ERROR, first.file not in always, anchored

    lines = _lines(sorted(groups, key=urgency)[:MOST_FINDINGS], result)
    while True:
        left = len(groups) - len(lines)
        rest = [f"NOTE: {TOOL}: {left:,} more finding(s); to see them all, run: {command}"]
        text = "\n".join([*lines, *(rest if left else ()), _totals(result)])
        if len(text) <= MOST_CHARACTERS or not lines:
            return text
        lines.pop()


def as_json(result: Result, store: str | None) -> dict[str, Any]:
    return {
        "version": JSON_VERSION,
        "root": result.root,
        "memory_folder": store,
        "files": [display(page.source.path, result.root) for page in result.pages],
        "findings": [_finding_json(finding, result.root) for finding in result.findings],
    }


def _finding_json(finding: Finding, root: str) -> dict[str, Any]:
    details = finding.details
    return {
        "check": finding.rule,
        "level": "alarm" if finding.severity == ERROR else "note",
        "file": finding.file and display(finding.file, root),
        "line": finding.line,
        "citation": details.get("citation", ""),
        "evidence": details.get("evidence", "crashed"),
        "message": finding.message,
        **{key: details[key] for key in _JSON_DETAILS if key in details},
    }


def _lines(groups: list[Group], result: Result) -> list[str]:
    sources = {page.source.path: page.source for page in result.pages}
    lines = []
    for first, *others in groups:
        name = _name(first.file, sources.get(first.file or ""), result.root)
        text = f"{name} {first.message}".lstrip()
        if first.rule == "dead-index":
            text = f"{name} {first.message} (line {first.line})"
        elif first.line and first.rule != "truncated":
            text = f"{name}:{first.line} {first.message}"
        numbers = [str(n) for n in dict.fromkeys(f.line for f in others) if n != first.line]
        if numbers:
            shown = numbers[:_MOST_LINE_NUMBERS] + (["…"] if numbers[_MOST_LINE_NUMBERS:] else [])
            text += f"; also line{'s' if numbers[1:] else ''} {', '.join(shown)}"
        level = "ALARM" if first.severity == ERROR else "NOTE"
        lines.append(sanitise(f"{level}: {TOOL}: {text}", _LINE_LIMIT))
    return lines


def _name(path: str | None, source: Source | None, root: str) -> str:
    """The model knows its own memories by name, and every other file by its path."""
    if path is None:
        return ""
    name = display(path, root)
    if os.path.isabs(name) and source and source.kind in (INDEX, TOPIC):
        name = display(path, source.store)
        name = name.removesuffix(".md") if source.kind == TOPIC else name
    return echo(name)


def _totals(result: Result) -> str:
    groups = grouped(result.findings)
    alarms = sum(group[0].severity == ERROR for group in groups)
    scanned = count(len(result.pages), "memory", "memories")
    return f"{TOOL}: {scanned} scanned, {alarms} alarm(s), {len(groups) - alarms} note(s)"
