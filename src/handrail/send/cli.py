"""The command line of `send-chokepoint`."""

from __future__ import annotations

import os
from collections.abc import Sequence

from handrail.system.console import make_parser
from handrail.system.errors import UsageError
from handrail.system.paths import absolute


def main(argv: Sequence[str]) -> int:
    parser = make_parser(
        "send-chokepoint",
        "Explain or list the ways a project can send mail. Nothing is run.",
        "send-chokepoint explain 'npm run digest'",
        "send-chokepoint scan .",
    )
    verbs = parser.add_subparsers(dest="verb", required=True)
    explain = verbs.add_parser(
        "explain",
        help="say whether the hook would refuse a command, and why",
        description="Exits 0 if the command may run, and 1 if the hook would refuse it.",
    )
    explain.add_argument("command", metavar="COMMAND", help="a command line, or an MCP tool's name")
    explain.add_argument("-C", "--directory", default=".", metavar="DIR", help="where it would run")
    explain.add_argument("--powershell", action="store_true", help="read it as PowerShell")
    scan = verbs.add_parser(
        "scan", help="list what can send mail, and propose a config", description="Writes nothing."
    )
    scan.add_argument("directory", nargs="?", default=".", metavar="DIR")
    for verb in (explain, scan):
        verb.add_argument("--json", action="store_true", help="print JSON")
    options = parser.parse_args(argv)
    directory = absolute(options.directory)
    if not os.path.isdir(directory):
        raise UsageError(f"{options.directory} is not a folder. Give the project's folder.")
    if options.verb == "scan":
        from handrail.send.survey.report import print_scan

        return print_scan(directory, as_json=options.json)
    from handrail.send.explain import print_verdict
    from handrail.send.verdict import Call

    return print_verdict(Call(options.command, directory, options.powershell), as_json=options.json)
