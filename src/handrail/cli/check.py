"""`handrail check`: every tool that applies to a project, as one report."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from importlib import import_module

from handrail.cli.config_review import config_problems
from handrail.cli.declarations import registries
from handrail.cli.rules import REGISTRY, Run
from handrail.deliverables.rules import REGISTRY as LEDGER_RULES
from handrail.system.console import make_parser, paint, print_json, wants_colour
from handrail.system.errors import HandrailError, UsageError, describe
from handrail.system.installation import command_line
from handrail.system.paths import absolute, display, working_directory
from handrail.validation.config import CONFIG_RULE
from handrail.validation.finding import ERROR, Finding
from handrail.validation.render.common_json import finding_json
from handrail.validation.render.github import render_annotations
from handrail.validation.render.sarif import render_sarif
from handrail.validation.render.text import render_findings, render_totals

# Each module has `check_project(directory)`, which gives None where the tool does not apply.
CHECKERS = {
    "workspace-status": "handrail.workspace.project",
    "memory-lint": "handrail.memory.project",
    "prose-smell": "handrail.prose.project",
    "send-chokepoint": "handrail.send.project",
    "plugin-gate": "handrail.gate.project",
}
FORMATS = ("text", "json", "sarif", "github")


def main(argv: Sequence[str]) -> int:
    parser = make_parser(
        "handrail check",
        "Run everything that applies to a project, as one report.\n"
        "Exits 0 if there is no error, 1 if there is, and 2 if it was called wrongly.",
        "handrail check .",
        "handrail check --format sarif > handrail.sarif",
    )
    parser.add_argument("directory", nargs="?", default=".", metavar="DIR")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--format", choices=FORMATS, default="text")
    for flag, name in (("--json", "json"), ("--sarif", "sarif"), ("--gha", "github")):
        text = f"short for --format {name}"
        output.add_argument(flag, dest="format", action="store_const", const=name, help=text)
    parser.add_argument("--only", action="append", choices=CHECKERS, help="run just this tool")
    parser.add_argument("--strict", action="store_true", help="exit 1 on warnings too")
    options = parser.parse_args(argv)
    directory = absolute(options.directory)
    if not os.path.isdir(directory):
        raise UsageError(f"{options.directory} is not a folder. Give the project's folder.")
    results = _run(options.only or list(CHECKERS), directory)
    _print(results, directory, options.format)
    findings = [finding for found in results.values() for finding in found or ()]
    return int(any(options.strict or finding.severity == ERROR for finding in findings))


def _run(tools: Sequence[str], directory: str) -> dict[str, list[Finding] | None]:
    """Return each tool's live findings. A tool's failure is a finding, and hides no other's."""
    results: dict[str, list[Finding] | None] = {}
    failures = {}
    for tool in tools:
        try:
            found = import_module(CHECKERS[tool]).check_project(directory)
        except (HandrailError, OSError) as error:
            failures[tool] = describe(error)
            continue
        # Config problems are listed once, below, however many tools read the file.
        results[tool] = found and [finding for finding in found if finding.rule != CONFIG_RULE]
    results.update(_ledger_apart(results.get("workspace-status")))
    if own := REGISTRY.run(Run(tuple(config_problems(directory)), failures)):
        results[REGISTRY.tool] = own
    return {tool: found and _shown(found, directory) for tool, found in results.items()}


def _ledger_apart(found: list[Finding] | None) -> dict[str, list[Finding]]:
    """The workspace check also runs the ledger's rules. File those under the tool that has them."""
    ledger = [finding for finding in found or () if LEDGER_RULES.get(finding.rule)]
    if not found or not ledger:
        return {}
    rest = [finding for finding in found if not LEDGER_RULES.get(finding.rule)]
    return {"workspace-status": rest, "deliverable": ledger}


def _shown(found: Sequence[Finding], directory: str) -> list[Finding]:
    return [f.replace(file=f.file and display(f.file, directory)) for f in found if f.live]


def _print(results: Mapping[str, list[Finding] | None], directory: str, output: str) -> None:
    ran = {tool: found for tool, found in results.items() if found is not None}
    if output == "json":
        print_json(_as_json(results, directory))
    elif output == "text":
        print("\n".join(_as_text(results, ran)))
    else:
        # A code host resolves paths from where the job runs. Rule ids can repeat between tools.
        findings = [
            finding.replace(rule=f"{tool}/{finding.rule}", file=_from_here(finding.file, directory))
            for tool, found in ran.items()
            for finding in found
        ]
        if output == "github":
            print("".join(f"{line}\n" for line in render_annotations(findings)), end="")
        else:
            rules = [r.replace(id=f"{t}/{r.id}") for t in ran if ran[t] for r in registries(t)[t]]
            print_json(render_sarif("handrail", rules, findings))


def _from_here(file: str | None, directory: str) -> str | None:
    if file is None:
        return None
    shown = display(absolute(file, directory), working_directory())
    return file if os.path.isabs(shown) else shown


def _as_json(results: Mapping[str, list[Finding] | None], directory: str) -> dict[str, object]:
    findings = [{"tool": t, **finding_json(f)} for t, found in results.items() for f in found or ()]
    errors = sum(finding["severity"] == ERROR for finding in findings)
    return {
        "version": 1,
        "directory": directory,
        "tools": {tool: "skipped" if found is None else "ran" for tool, found in results.items()},
        "findings": findings,
        "errorCount": errors,
        "warnCount": len(findings) - errors,
    }


def _as_text(results: Mapping[str, object], ran: Mapping[str, list[Finding]]) -> list[str]:
    colour = wants_colour()
    lines = []
    for tool, found in ran.items():
        state = render_totals(found) if found else paint("clean", "green", colour)
        lines.append(f"{paint(tool, 'bold', colour)}: {state}")
        lines += [f"  {line}" for line in render_findings(found, colour=colour)]
    skipped = [tool for tool in results if tool not in ran]
    if skipped:
        lines.append(paint(f"Nothing here for {', '.join(skipped)}.", "dim", colour))
    everything = [finding for found in ran.values() for finding in found]
    advice = f" To read about a rule: {command_line('explain')} RULE" if everything else ""
    return [*lines, f"{render_totals(everything)}.{advice}"]
