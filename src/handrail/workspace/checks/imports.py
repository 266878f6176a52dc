"""Imports between primitives that the manifest does not declare."""

from __future__ import annotations

from handrail.validation.finding import ERROR, WARN
from handrail.validation.rule import Rule
from handrail.validation.sanitise import sanitise
from handrail.workspace.checks.line import PATH_LIMIT, clipped, say
from handrail.workspace.imports.lint import BASIC, DEFERRED, WIDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handrail.validation.finding import Finding
    from handrail.workspace.context import Survey

_DIR_LIMIT = 120
_UNDECLARED = "import lint: {source} -> {targets} undeclared ({site})"
_DEFERRED = "deferred import: {source} uses {targets} without declaring it ({site})"


def _crossings(survey: Survey, rule: Rule[Survey], grade: int) -> Iterator[Finding]:
    for state in survey.repos:
        for found in state.lint.crossings:
            if found.grade != grade:
                continue
            file = f"{sanitise(state.name, _DIR_LIMIT)}/{sanitise(found.file, PATH_LIMIT)}"
            message = (_DEFERRED if grade == DEFERRED else _UNDECLARED).format(
                source=clipped(found.source),
                targets="|".join(map(clipped, found.targets)),
                site=f"{file}:{found.line} imports {clipped(found.spec)}",
            )
            yield say(rule, state, message, found.file, found.line, remark=grade == DEFERRED)


UNDECLARED_IMPORT: Rule[Survey] = Rule(
    "undeclared-import",
    ERROR,
    summary="A primitive's code imports another primitive that it does not consume.",
    why="The graph hides a dependency, so a change looks safer than it is.",
    fix="Add the id to consumes, or remove the import.",
    failing='tax/vat.js has import "../money/index.js", and tax consumes nothing',
    passing='the same, with "consumes": ["money"]',
    check=lambda survey: _crossings(survey, UNDECLARED_IMPORT, BASIC),
)
WIDER_IMPORT: Rule[Survey] = Rule(
    "undeclared-import-wider",
    WARN,
    summary="An undeclared import by way of JSX, a .js name for a .ts file, or a package root.",
    why="It hides a dependency too. Other tools for these manifests pass it, so it is only a note.",
    fix="Add the id to consumes, or remove the import.",
    failing='tax/Form.tsx has import "../money/format.js", and tax consumes nothing',
    passing='the same, with "consumes": ["money"]',
    check=lambda survey: _crossings(survey, WIDER_IMPORT, WIDER),
)
DEFERRED_IMPORT: Rule[Survey] = Rule(
    "deferred-import",
    WARN,
    summary="An indented Python import uses a primitive that is not consumed.",
    why="It may be optional, or only for type checking, so it is for a person to judge.",
    fix="Add the id to consumes if the code needs it.",
    failing="def total():\n    from money import cents",
    passing='the same, with "consumes": ["money"]',
    check=lambda survey: _crossings(survey, DEFERRED_IMPORT, DEFERRED),
)
