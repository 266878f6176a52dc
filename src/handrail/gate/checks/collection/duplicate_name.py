"""No two entries share a name."""

from __future__ import annotations

from collections.abc import Iterator

from handrail.gate.marketplace.collection import Collection
from handrail.gate.subject.catalogue import Entry
from handrail.gate.values import quote
from handrail.validation.finding import ERROR, Finding
from handrail.validation.rule import Rule


def check(collection: Collection) -> Iterator[Finding]:
    first: dict[str, Entry] = {}
    for entry in collection.catalogue.entries:
        if entry.name is not None and first.setdefault(entry.name, entry) is not entry:
            message = f"entry {entry.position + 1} repeats the name {quote(entry.name)}; rename one"
            yield RULE.finding(message, *collection.place_of(entry))


RULE: Rule[Collection] = Rule(
    id="marketplace-duplicate-name",
    severity=ERROR,
    summary="No two entries have the same name.",
    why="Users install by name, so one of the two can never be installed.",
    fix="Rename or remove one.",
    failing='[{"name": "tidy"}, {"name": "tidy"}]',
    passing='[{"name": "tidy"}, {"name": "tidy-mail"}]',
    check=check,
)
