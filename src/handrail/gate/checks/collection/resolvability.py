"""Each entry leads to a plugin."""

from __future__ import annotations

from collections.abc import Iterator

from handrail.gate.marketplace.collection import Collection
from handrail.gate.marketplace.member import UNRESOLVABLE
from handrail.gate.standard import SIDECAR
from handrail.gate.values import quote
from handrail.validation.finding import ERROR, WARN, Finding
from handrail.validation.rule import Rule


def check(collection: Collection) -> Iterator[Finding]:
    for member in collection.members:
        location = member.location
        if location.status == UNRESOLVABLE:
            message = f"{quote(member.name)} cannot be installed: {location.reason}"
            yield RULE.finding(message, *collection.place_of(member.entry))
        elif location.identity_confirmed is False:
            message = (
                f"{quote(member.name)} was graded from {quote(member.folder)}, but "
                f"{location.reason}; add the remote, or map it in {SIDECAR}"
            )
            yield RULE.finding(message, *collection.place_of(member.entry), severity=WARN)


RULE: Rule[Collection] = Rule(
    id="marketplace-entry-resolvability",
    severity=ERROR,
    summary="Each entry has a complete source, and a local one leads to a plugin.",
    why="The entry is listed, and installing it fails. A remote entry with no clone on this "
    "machine "
    "is not graded, which is no finding.",
    fix="Correct the path, or fill in the source's fields.",
    failing='{"name": "tidy", "source": {"source": "github"}}',
    passing='{"name": "tidy", "source": {"source": "github", "repo": "example/tidy"}}',
    check=check,
)
