"""Faults in the files that describe a workspace: its config and each manifest taken alone."""

from __future__ import annotations

from handrail.repos.root import CONFIG
from handrail.validation import config
from handrail.validation.config_files import OWN_FILE
from handrail.validation.finding import ERROR, WARN
from handrail.validation.rule import Rule
from handrail.validation.sanitise import sanitise
from handrail.workspace.checks.line import PATH_LIMIT, clipped, say

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handrail.validation.finding import Finding
    from handrail.workspace.context import Survey


def _spoils_own_file(problem: Finding) -> bool:
    return problem.aspect == config.UNREADABLE and problem.details["layer"] == OWN_FILE


def _unreadable_config(survey: Survey) -> Iterator[Finding]:
    for problem in filter(_spoils_own_file, survey.workspace.settings.problems):
        cause = problem.message.removeprefix("cannot be used: ")
        yield say(UNREADABLE_CONFIG, None, f"unreadable config: {CONFIG} ({cause})")


def _ignored_settings(survey: Survey) -> Iterator[Finding]:
    for problem in survey.workspace.settings.problems:
        if not _spoils_own_file(problem):
            name = CONFIG if problem.details["layer"] == OWN_FILE else problem.file
            yield say(IGNORED_SETTING, None, f"{name}: {problem.message}")


def _unreadable_manifests(survey: Survey) -> Iterator[Finding]:
    for state in survey.repos:
        file = state.manifest.file
        if file.problem and not file.missing:
            message = f"unreadable manifest: {state.manifest_name} ({file.problem})"
            yield say(UNREADABLE_MANIFEST, state, message, line=file.line)


def _invalid_manifests(survey: Survey) -> Iterator[Finding]:
    for state in survey.repos:
        if state.manifest.invalid:
            message = f"invalid manifest: {state.manifest_name} {state.manifest.invalid}"
            yield say(INVALID_MANIFEST, state, message)


def _invalid_primitives(survey: Survey) -> Iterator[Finding]:
    for state in survey.repos:
        for name, fault in state.manifest.dropped:
            named = f" {clipped(name)}" if name else ""
            message = f"invalid primitive{named} in {state.manifest_name}: {fault}"
            yield say(INVALID_PRIMITIVE, state, message)


def _missing_paths(survey: Survey) -> Iterator[Finding]:
    for state in survey.repos:
        for missing in state.missing:
            fate = "is outside the repo" if missing.outside else "does not exist"
            if missing.moved_to:
                fate += f"; git shows it renamed to {sanitise(missing.moved_to, PATH_LIMIT)}"
            path = sanitise(missing.path, PATH_LIMIT)
            message = f"missing path: {clipped(missing.primitive)} declares {path}, which {fate}"
            yield say(MISSING_PATH, state, f"{message} ({state.manifest_name})")


UNREADABLE_CONFIG: Rule[Survey] = Rule(
    "unreadable-config",
    ERROR,
    summary="substrate.config.json is not a JSON object of at most 1 MiB.",
    why="None of its settings apply.",
    fix="Repair it at the line and column given.",
    failing='{"graceHours": 12,}',
    passing='{"graceHours": 12}',
    check=_unreadable_config,
)
IGNORED_SETTING: Rule[Survey] = Rule(
    "ignored-setting",
    WARN,
    summary="A setting has an unknown name or a value of the wrong type.",
    why="It looks as if it applies, and it does not.",
    fix="Correct it. `handrail config keys` lists the names and types.",
    failing='{"graceHour": 12}',
    passing='{"graceHours": 12}',
    check=_ignored_settings,
)
UNREADABLE_MANIFEST: Rule[Survey] = Rule(
    "unreadable-manifest",
    ERROR,
    summary="substrate.json is not a regular JSON file of at most 1 MiB.",
    why="Its repo is left out of the graph and is not checked for staleness.",
    fix="Repair it at the line and column given.",
    failing='{"repo": "billing",}',
    passing='{"repo": "billing"}',
    check=_unreadable_manifests,
)
INVALID_MANIFEST: Rule[Survey] = Rule(
    "invalid-manifest",
    ERROR,
    summary="A manifest names no repo, or its primitives are not a list.",
    why="Its repo is left out of the graph and is not checked for staleness.",
    fix='Make it an object with a "repo" string and a "primitives" list.',
    failing='{"primitives": []}',
    passing='{"repo": "billing", "primitives": []}',
    check=_invalid_manifests,
)
INVALID_PRIMITIVE: Rule[Survey] = Rule(
    "invalid-primitive",
    ERROR,
    summary="A primitive lacks a field, or has one of the wrong type.",
    why="It is left out of the graph, so nothing can consume it.",
    fix="Give it the strings id, kind, status and desc, and a list of paths.",
    failing='{"id": "tax", "paths": "src/tax"}',
    passing='{"id": "tax", "kind": "engine", "status": "live", "desc": "VAT.", "paths": ["src"]}',
    check=_invalid_primitives,
)
MISSING_PATH: Rule[Survey] = Rule(
    "missing-path",
    WARN,
    summary="A declared path does not exist, or leaves its repo. A git-ignored one may be absent.",
    why="The manifest sends its reader to code that is not there, and the import lint sees none.",
    fix="Point the primitive at where the code is now, or remove it.",
    failing='"paths": ["src/tax"], after git mv src/tax src/vat',
    passing='"paths": ["src/vat"]',
    check=_missing_paths,
)
