"""No two members ship a skill, or a command, of one name."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from handrail.gate.marketplace.collection import Collection
from handrail.gate.marketplace.member import Member
from handrail.gate.settings import PLAIN_PROFILE
from handrail.gate.values import quote
from handrail.validation.finding import ERROR, WARN, Finding
from handrail.validation.rule import Rule

_MOST_NAMED = 8


def _check_skills(collection: Collection) -> Iterator[Finding]:
    shipped = ((s.name, member) for member in collection.graded for s in member.contents.skills)
    return _collisions(SKILLS, "skills", shipped, collection)


def _check_commands(collection: Collection) -> Iterator[Finding]:
    shipped = ((name, member) for member in collection.graded for name in member.contents.commands)
    return _collisions(COMMANDS, "commands", shipped, collection)


def _collisions(
    rule: Rule[Collection],
    folder: str,
    shipped: Iterable[tuple[str, Member]],
    collection: Collection,
) -> Iterator[Finding]:
    is_held_to_standard = collection.profile != PLAIN_PROFILE and (
        collection.profile is not None or any(m.contents.has_library for m in collection.graded)
    )
    owners = defaultdict(list)
    for name, member in shipped:
        owners[name].append(member.name)
    for name, members in sorted(owners.items()):
        if len(members) > 1:
            named = ", ".join(map(quote, members[:_MOST_NAMED]))
            more = f" and {len(members) - _MOST_NAMED} more" if members[_MOST_NAMED:] else ""
            message = f"{quote(name)} is shipped by {named}{more}; give each its own name"
            severity = ERROR if is_held_to_standard else WARN
            yield rule.finding(message, f"{folder}/{name}", severity=severity)


SKILLS: Rule[Collection] = Rule(
    id="marketplace-skill-collision",
    severity=ERROR,
    summary="No two members ship a skill of the same name.",
    why="The bare name is ambiguous. Both hosts add the plugin's name, so this only warns "
    "unless the "
    "profile is askit-library or, with no profile given, a member has a library.json.",
    fix="Rename one of them.",
    failing="tidy/skills/review/\nmail/skills/review/",
    passing="tidy/skills/review-notes/\nmail/skills/review-mail/",
    check=_check_skills,
)
COMMANDS = SKILLS.replace(
    id="marketplace-command-collision",
    summary="No two members ship a command of the same name.",
    failing="tidy/commands/review.md\nmail/commands/review.md",
    passing="tidy/commands/review-notes.md\nmail/commands/review-mail.md",
    check=_check_commands,
)
