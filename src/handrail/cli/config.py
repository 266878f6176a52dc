"""`handrail config`: any tool's settings, from its declared keys."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from typing import Any

from handrail.cli.declarations import sections, settings_in
from handrail.system.console import make_parser, paint, print_json, wants_colour
from handrail.system.errors import UsageError
from handrail.system.installation import resource
from handrail.system.paths import working_directory
from handrail.validation import config_editing as editing
from handrail.validation.config_files import PROJECT, USER, USER_HERE
from handrail.validation.settings import Key, Section
from handrail.validation.suggest import did_you_mean


def main(argv: Sequence[str]) -> int:
    options = _parser().parse_args(argv or ["keys"])
    options.run(options, working_directory())
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = make_parser(
        "handrail config",
        "Read and change settings. A key is TOOL.NAME; changes go to your own config file.",
        "handrail config keys memory-lint",
        "handrail config set prose-smell.enabled false --here",
        "handrail config get checkpoints.confidence_flag.style",
    )
    verbs = parser.add_subparsers(required=True, metavar="VERB")

    def verb(name: str, run: Any, text: str, *, writes: bool = False) -> argparse.ArgumentParser:
        sub = verbs.add_parser(name, help=text, description=text, allow_abbrev=False)
        sub.set_defaults(run=run, layer=USER)
        group = sub.add_mutually_exclusive_group()
        for flag, layer, meaning in (
            ("--here", USER_HERE, "for this repository only, stored in your own file"),
            ("--project", PROJECT, "in the project's .handrail.json, for everyone"),
        ):
            if writes:
                group.add_argument(
                    flag, dest="layer", action="store_const", const=layer, help=meaning
                )
        return sub

    get = verb("get", _get, "print the value that applies in this folder")
    get.add_argument("key", metavar="KEY")
    get.add_argument("--json", action="store_true", help="with its origin, type and meaning")
    change = verb("set", _set, "check a value and store it", writes=True)
    change.add_argument("key", metavar="KEY")
    change.add_argument("value", nargs="?", metavar="VALUE", help="a list is a,b,c or JSON")
    verb("unset", _unset, "remove a stored value", writes=True).add_argument("key", metavar="KEY")
    keys = verb("keys", _keys, "list the keys, with their values here")
    keys.add_argument("tool", nargs="?", metavar="TOOL")
    keys.add_argument("--json", action="store_true")
    path = verb("path", _path, "print the path of your config file", writes=True)
    path.add_argument("--schemas", action="store_true", help="the folder of JSON Schemas instead")
    return parser


def _get(options: argparse.Namespace, directory: str) -> None:
    section, key = _find(options.key)
    settings = settings_in(section, directory)
    if options.json:
        print_json({"version": 1, **_describe(section, key, directory)})
    else:
        print(editing.shown(key, settings[key.name]))


def _set(options: argparse.Namespace, directory: str) -> None:
    section, key = _find(options.key)
    value = editing.set_setting(section, key, options.value, options.layer, directory)
    path = editing.layer_file(options.layer, directory)
    print(f"{section.name}.{key.name} is set to {editing.shown(key, value)} in {path}")
    if settings_in(section, directory).origins[key.name] != options.layer:
        print(f"That does not apply in this folder. {_in_force(section, key, directory)}")


def _unset(options: argparse.Namespace, directory: str) -> None:
    section, key = _find(options.key)
    removed = editing.unset_setting(section, key, options.layer, directory)
    path = editing.layer_file(options.layer, directory)
    print(f"{section.name}.{key.name} {'is removed from' if removed else 'was not set in'} {path}")
    print(_in_force(section, key, directory))


def _in_force(section: Section, key: Key, directory: str) -> str:
    settings = settings_in(section, directory)
    return f"Here it is {editing.shown(key, settings[key.name])} ({settings.origins[key.name]})."


def _keys(options: argparse.Namespace, directory: str) -> None:
    chosen = [_section(options.tool)] if options.tool else sections().values()
    pairs = [(section, key) for section in chosen for key in section.keys]
    if options.json:
        print_json({"version": 1, "keys": [_describe(*pair, directory) for pair in pairs]})
        return
    colour = wants_colour()
    for section, key in pairs:
        settings = settings_in(section, directory)
        name = paint(f"{section.name}.{key.name}", "bold", colour)
        origin = paint(f"({settings.origins[key.name]}; {key.kind.label})", "dim", colour)
        print(f"{name} = {editing.shown(key, settings[key.name])} {origin}\n    {key.meaning}")


def _path(options: argparse.Namespace, directory: str) -> None:
    print(resource("schemas") if options.schemas else editing.layer_file(options.layer, directory))


def _describe(section: Section, key: Key, directory: str) -> dict[str, Any]:
    settings = settings_in(section, directory)
    return {
        "key": f"{section.name}.{key.name}",
        "value": editing.masked(key, settings[key.name]),
        "origin": settings.origins[key.name],
        "default": key.default,
        "type": key.kind.label,
        "meaning": key.meaning,
    }


def _find(typed: str) -> tuple[Section, Key]:
    tool, _, name = typed.partition(".")
    if tool in ("clarity-gate", "confidence-flag"):  # Their keys are groups in one section.
        tool, name = "checkpoints", f"{tool.replace('-', '_')}.{name}"
    section = _section(tool)
    return section, editing.find_key(section, name)


def _section(tool: str) -> Section:
    known = sections()
    if tool not in known:
        hint = did_you_mean(tool, known) or "."
        raise UsageError(f'no tool is called "{tool}"{hint} A key is TOOL.NAME; "keys" lists them.')
    return known[tool]
