"""The rules that `handrail check` adds to the tools' own."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from handrail.system.record import Record
from handrail.validation.config import CONFIG_RULE
from handrail.validation.finding import ERROR, WARN, Finding
from handrail.validation.rule import Registry, Rule


class Run(Record):
    """What went wrong around the tools, as opposed to in the project."""

    config_problems: tuple[Finding, ...]
    failures: Mapping[str, str]  # Why each tool that could not run could not.


def _not_checked(run: Run) -> Iterator[Finding]:
    for tool, cause in run.failures.items():
        yield NOT_CHECKED.finding(f"{tool} could not run: {cause}")


CONFIG: Rule[Run] = Rule(
    id=CONFIG_RULE,
    severity=WARN,
    summary="A config file, or a key in it, cannot be used.",
    why="The setting is ignored, so a guard may be on or off against your wish.",
    fix='Correct the key or the value. "handrail config keys" lists the valid ones.',
    failing='{"prose-smell": {"enabeld": false}}',
    passing='{"prose-smell": {"enabled": false}}',
    check=lambda run: run.config_problems,
)
NOT_CHECKED: Rule[Run] = Rule(
    id="not-checked",
    severity=ERROR,
    summary="A tool that applies to the project could not run.",
    why="A report that left it out in silence would look clean.",
    fix='Put right the cause that the message names. "handrail doctor" checks the installation.',
    failing="prose-smell could not run: the regex package is not installed",
    passing="prose-smell: clean",
    check=_not_checked,
)
REGISTRY = Registry("handrail", (CONFIG, NOT_CHECKED))
