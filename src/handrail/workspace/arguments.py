"""workspace-status's command line. `--check` must never fail, so there a slip is only a note."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from typing import NoReturn

from handrail.system.console import make_parser
from handrail.system.errors import UsageError
from handrail.system.record import Record
from handrail.validation.sanitise import sanitise
from handrail.validation.suggest import did_you_mean

CHECK, EMIT, JSON, REVIEWED = "check", "emit", "json", "reviewed"
_FLAGS = {
    "--check": "print the summary (the default); exits 0 whatever it finds",
    "--emit": "write SUBSTRATE.md, the whole graph; exits 1 on a problem",
    "--verify": "with --emit: write nothing, and exit 1 if the file's graph is out of date",
    "--json": "print the graph and the findings as one line of JSON; exits 1 on a problem",
    "--all": "leave nothing out for the sake of length",
    "--strict": "exit 1 on alarms too, and on notes that need a fix; waits for every check",
}


class Request(Record):
    mode: str
    forgiving: bool = False  # Only when --check was typed: a mistyped --emit must not pass for it.
    root: str | None = None
    repo: str | None = None  # The one that was reviewed.
    verify: bool = False
    whole: bool = False
    strict: bool = False
    slips: tuple[str, ...] = ()  # What was wrong with the command line.


def read_arguments(argv: Sequence[str]) -> Request:
    try:
        options, unknown = _parser().parse_known_intermixed_args(list(argv))
    except UsageError as error:  # Such as --root with no folder. The mode still counts.
        request = read_arguments([word for word in argv if word in (*_FLAGS, REVIEWED)])
        return request.replace(slips=(sanitise(str(error)),))
    words, repo = options.words, None
    mode = EMIT if options.emit or options.verify else JSON if options.json else CHECK
    if words[:1] == [REVIEWED]:
        mode, repo, words = REVIEWED, next(iter(words[1:]), None), words[2:]
    known = (*_FLAGS, "--root", REVIEWED)
    slips = [f'unknown argument "{word}"{did_you_mean(word, known)}' for word in (*words, *unknown)]
    return Request(
        mode,
        forgiving=options.check and mode == CHECK,
        root=options.root,
        repo=repo,
        verify=options.verify,
        whole=options.all,
        strict=options.strict,
        slips=tuple(sanitise(slip, 200) for slip in slips),
    )


def _parser() -> argparse.ArgumentParser:
    parser = make_parser(
        "workspace-status",
        "Summarise a repo or a folder of repos; alarm on stale manifests and unsent deliverables.",
        "workspace-status --check --all",
        "workspace-status --emit --verify",
        "workspace-status reviewed billing",
    )
    parser.add_argument(
        "words",
        nargs="*",
        metavar="reviewed [REPO]",
        help="record that a stale manifest was looked at and still holds",
    )
    for flag, meaning in _FLAGS.items():
        parser.add_argument(flag, action="store_true", help=meaning)
    parser.add_argument(
        "--root", metavar="DIR", help="the workspace (default: the one around here)"
    )
    parser.usage = "%(prog)s [--check | --emit [--verify] | --json | reviewed [REPO]] [OPTIONS]"
    parser.error = _refuse  # type: ignore[method-assign]  # Its own would exit with 2.
    return parser


def _refuse(message: str) -> NoReturn:
    raise UsageError(message)
