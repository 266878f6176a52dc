"""The `checkpoints` console."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Sequence

from handrail.checkpoints.config import load_config
from handrail.checkpoints.console import keys
from handrail.checkpoints.console.doctor import doctor
from handrail.checkpoints.console.sessions import find_session
from handrail.checkpoints.console.status import log, status
from handrail.checkpoints.console.switches import ALL, switch
from handrail.system.console import make_parser
from handrail.system.paths import working_directory
from handrail.validation.config_files import PROJECT, USER

_VERBS = {
    "status": "show what is on, who judges, and the last outcome (the default)",
    "on": "turn a checkpoint on for this session",
    "off": "turn a checkpoint off for this session",
    "get": "print a setting's value here, and the layer that gave it",
    "set": "check a value and store it; a key is read from a prompt or standard input",
    "unset": "remove a stored value",
    "keys": "list every setting",
    "path": "list the files that are read and written",
    "doctor": "check the config and the state folder, and probe a remote backend",
    "log": "show recent evaluations",
    "check": "run the local evidence check over a file of cases",
    "help": "show this text",
}


def main(argv: Sequence[str]) -> int:
    parser = _parser()
    bare = not argv or (argv[0].startswith("--") and argv[0] not in ("--help", "--version"))
    options = parser.parse_args(["status", *argv] if bare else argv)
    if options.verb == "help":
        parser.print_help()
        return 0
    return _execute(options, working_directory())


def _parser() -> argparse.ArgumentParser:
    parser = make_parser(
        "checkpoints",
        "Show and switch clarity-gate and confidence-flag.",
        "checkpoints off clarity-gate",
        "checkpoints set confidence_flag.style verify",
        "checkpoints log -n 5",
    )
    parser.set_defaults(session=None, layer=USER)
    group = parser.add_subparsers(dest="verb", required=True, metavar="VERB")
    verbs = {
        name: group.add_parser(name, help=text, description=text, allow_abbrev=False)
        for name, text in _VERBS.items()
    }
    for name in ("on", "off"):
        verbs[name].add_argument("name", nargs="?", default=ALL, metavar="NAME", help="or all")
        verbs[name].add_argument("--save", action="store_true", help="write it to your config")
    for name in ("get", "set", "unset"):
        verbs[name].add_argument("key", metavar="KEY")
    verbs["set"].add_argument("value", nargs="?", metavar="VALUE", help="a list is a,b,c or JSON")
    for name in ("on", "off", "set", "unset"):
        verbs[name].add_argument(
            "-l",
            "--project",
            dest="layer",
            action="store_const",
            const=PROJECT,
            default=USER,
            help="write to the project's .handrail.json",
        )
    for name in ("status", "on", "off", "get"):
        verbs[name].add_argument("--session", metavar="ID", help="default: this or the latest here")
    verbs["log"].add_argument("-n", type=_count, default=20, help="how many (default 20)")
    verbs["check"].add_argument("file", metavar="FILE", help="JSON lines, one case on each")
    for name in ("status", "log", "check"):
        verbs[name].add_argument("--json", action="store_true")
    return parser


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError("must be a whole number, 1 or more")
    return int(text)


def _execute(options: argparse.Namespace, directory: str) -> int:
    verb, session = options.verb, find_session(options.session, directory)
    config = load_config(directory, session)
    if verb == "check":
        from handrail.checkpoints.console.check import check

        return check(options.file, config, as_json=options.json)
    if verb == "doctor":
        return doctor(config, directory)
    if verb in ("on", "off"):
        layer = options.layer if options.save or options.layer == PROJECT else None
        switch(options.name, verb, layer, session, directory)
        return 0
    actions: dict[str, Callable[[], None]] = {
        "status": lambda: status(config, session, directory, as_json=options.json),
        "log": lambda: log(options.n, as_json=options.json),
        "get": lambda: keys.get_key(options.key, config),
        "set": lambda: keys.set_key(options.key, options.value, options.layer, directory),
        "unset": lambda: keys.unset_key(options.key, options.layer, directory),
        "keys": keys.list_keys,
        "path": lambda: keys.list_paths(directory),
    }
    actions[verb]()
    return 0
