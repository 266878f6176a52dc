"""The command line of `plugin-gate`."""

from __future__ import annotations

import argparse
from collections.abc import Sequence

from handrail.gate.generate.manifests import FILES
from handrail.gate.reports.formats import FORMATS
from handrail.gate.settings import MODES, PROFILES
from handrail.gate.standard import ADVANCED, TIERS
from handrail.system.console import make_parser

EVALUATE, CHECK, TIER_REPORT = "evaluate", "check", "tier-report"
GEN_INDEX, GEN_MANIFEST, EXPLAIN = "gen-index", "gen-manifest", "explain"
CONFORMANCE, MIGRATION, RELEASE = REPORTS = ("conformance", "migration", "release")
ALL = "all"

# Each command's summary and example arguments.
_COMMANDS = {
    EVALUATE: ("Grade a plugin, a skill or a marketplace.", ". --format html --out report.html"),
    CHECK: ("Grade the folder as one plugin, with no detection.", ". --sarif"),
    TIER_REPORT: ("Print the earned tier and what blocks the next. Always exits 0.", ". --json"),
    GEN_INDEX: ("Print INDEX.md.", "--write"),
    GEN_MANIFEST: ("Print a manifest generated from library.json.", "--write"),
    EXPLAIN: ("Say why a check exists and how to pass it, or list the checks.", "H6"),
}


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    is_named = bool(argv) and argv[0] in _COMMANDS
    command = argv[0] if is_named else EVALUATE
    summary, example = _COMMANDS[command]
    if is_named:
        parser = make_parser("plugin-gate", summary, f"plugin-gate {command} {example}")
        parser.prog += f" {command}"
    else:
        examples = (f"plugin-gate {name} {arguments}" for name, (_, arguments) in _COMMANDS.items())
        parser = make_parser("plugin-gate", _overview(), "plugin-gate . --fix --diff", *examples)
    parser.set_defaults(command=command, report=CONFORMANCE, out=None, members=[], at_pins=False)
    if command == EXPLAIN:
        parser.add_argument("id", nargs="?", metavar="ID", help="a check's id or name")
    else:
        parser.add_argument("path", nargs="?", default=".", help="the folder (default: this one)")
    if command in (GEN_INDEX, GEN_MANIFEST):
        parser.add_argument("--write", action="store_true", help="write the file, not print it")
    if command == GEN_MANIFEST:
        parser.add_argument(
            "--target", choices=(*FILES, ALL), default=ALL, help="all needs --write"
        )
    if command in (EVALUATE, CHECK, TIER_REPORT):
        _add_grading(parser, command)
    if command == EVALUATE:
        _add_evaluation(parser)
    return parser.parse_args(argv[1:] if is_named else argv)


def _overview() -> str:
    commands = "\n".join(f"  {name:<14}{summary}" for name, (summary, _) in _COMMANDS.items())
    return (
        "Grade a plugin, a skill or a marketplace, and find what would silently fail to load.\n"
        "Exits 0 on a pass, 1 on a gating error, and 2 if it was called wrongly.\n\n"
        f"commands ({EVALUATE} is the default):\n{commands}"
    )


def _add_grading(parser: argparse.ArgumentParser, command: str) -> None:
    add = parser.add_argument
    add("--profile", choices=PROFILES, help="which checks apply; beats askit.config.json")
    add("--mode", choices=MODES, help="published-verdict distrusts the plugin's own config")
    add("--strict", action="store_true", help="ignore the Standard version that the plugin pins")
    add("--spine-only", action="store_true", help="leave out the host checks")
    output = parser.add_mutually_exclusive_group()
    if command == EVALUATE:
        output.add_argument("--format", choices=FORMATS)
    shortcuts = {"json": "JSON", "sarif": "SARIF 2.1.0", "gha": "GitHub Actions annotations"}
    for name in ("json",) if command == TIER_REPORT else shortcuts:
        text = f"print {shortcuts[name]}"
        output.add_argument(f"--{name}", dest="format", action="store_const", const=name, help=text)
    if command != TIER_REPORT:
        add("--fix", action="store_true", help="first make the repairs that have one right answer")
        add("--diff", action="store_true", help="with --fix, show the repairs and change nothing")


def _add_evaluation(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", metavar="FILE", help="write the report to a file")
    add("--members", metavar="DIR", action="append", help="a folder of members' clones; repeatable")
    add("--at-pins", action="store_true", help="grade each member at its pinned commit")
    add("--report", choices=REPORTS, help="add the steps to a higher tier, or a go or no-go")
    add("--target-tier", choices=TIERS, default=ADVANCED, help="the goal of --report migration")
