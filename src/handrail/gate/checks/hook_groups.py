"""The faults in an event's list of hook groups that the Standard and the hosts agree on."""

from __future__ import annotations

from collections.abc import Iterator

from handrail.gate.values import as_list, as_map, as_text, quote, quote_key
from handrail.host.plugin_facts import HANDLER_FIELDS, HANDLERS_CODEX_SKIPS
from handrail.system.record import Record
from handrail.validation.finding import ERROR, WARN

WHOLE_FILE = "whole file"  # The fault of a hooks file from which no event can be read.


class Flaw(Record):
    text: str
    severity: str = ERROR


def shape_flaws(groups: object, for_codex: bool) -> Iterator[Flaw]:
    if not isinstance(groups, list):
        yield Flaw(f"the value is {quote(groups)}; make it a list of groups")
    for group in as_list(groups):
        if not isinstance(group, dict):
            yield Flaw(f'a group is {quote(group)}; make it an object with a "hooks" list')
        elif not isinstance(group.get("hooks"), list):
            yield Flaw('a group has no "hooks" list; put its handlers inside one')
        for handler in map(as_map, as_list(as_map(group).get("hooks"))):
            kind = as_text(handler.get("type"))
            if kind not in HANDLER_FIELDS:
                found = quote_key(handler, "type")
                yield Flaw(f"a handler's type is {found}; use one of {', '.join(HANDLER_FIELDS)}")
            elif for_codex and kind in HANDLERS_CODEX_SKIPS:
                yield Flaw(f"Codex never runs a handler of type {kind}; use a command", WARN)
