"""One project's config: what it approves and what it adds to the built-in table."""

from __future__ import annotations

import os

from handrail.send.discovery import CONFIG_NAME, find_config, real_path
from handrail.send.settings import SECTION
from handrail.system.paths import absolute, ancestors, display, is_within
from handrail.system.record import Record
from handrail.validation.config import BAD_VALUE, CONFIG_RULE, UNKNOWN_KEY, resolve_settings
from handrail.validation.config_files import OWN_FILE, read_layer
from handrail.validation.finding import ERROR, Finding

_NO_SENDER = '"sender" is missing: give the approved sender\'s path, or null'


class Policy(Record):
    """Paths are absolute, with links resolved. An invalid config approves nothing."""

    path: str
    sender: str | None = None
    exempt: tuple[str, ...] = ()
    providers: tuple[str, ...] = ()
    send_urls: tuple[str, ...] = ()
    send_commands: tuple[str, ...] = ()
    allow_tools: tuple[str, ...] = ()
    problems: tuple[Finding, ...] = ()  # Errors make the config invalid; warnings do not.

    @property
    def root(self) -> str:
        return os.path.dirname(self.path)

    @property
    def valid(self) -> bool:
        return all(problem.severity != ERROR for problem in self.problems)

    def approves(self, path: str) -> bool:
        """Say whether the file at `path` may be run or imported without being judged."""
        real = real_path(path)
        if self.sender is not None and same_place(real, self.sender):
            return True
        return any(lies_in(real, folder) for folder in self.exempt)

    def show(self, path: str) -> str:
        """Return `path` as messages give it: from the config's folder, if it lies below that."""
        root = self.root if is_within(path, self.root) else real_path(self.root)
        return display(path, root)


def policy_for(directory: str) -> Policy | None:
    """Return the policy in force in `directory`, or None where the tripwire is off."""
    config = find_config(directory)
    return None if config is None else load_policy(config)


def blank_policy(directory: str) -> Policy:
    """Return the policy of a config in `directory` that approves nothing."""
    return Policy(os.path.join(directory, CONFIG_NAME))


def load_policy(path: str) -> Policy:
    layer = read_layer(OWN_FILE, path)
    settings = resolve_settings(SECTION, [layer])
    problems = [
        problem if problem.aspect == UNKNOWN_KEY else problem.replace(severity=ERROR)
        for problem in settings.problems
    ]
    if layer.problem is None and not _names_a_sender(layer.values.get("sender", "")):
        problems.append(Finding(CONFIG_RULE, ERROR, _NO_SENDER, path, aspect=BAD_VALUE))
    policy = Policy(path, problems=tuple(problems))
    if not policy.valid:
        return policy
    sender = settings["sender"]
    return policy.replace(
        sender=sender and _resolve(sender, policy.root),
        exempt=tuple(_resolve(name, policy.root) for name in _filled(settings["exempt"])),
        providers=tuple(_bare(host).partition("/")[0] for host in _filled(settings["providers"])),
        send_urls=tuple(_bare(glob).rstrip("/") for glob in _filled(settings["send_urls"])),
        send_commands=_filled(settings["send_commands"]),
        allow_tools=_filled(settings["allow_tools"]),
    )


def same_place(first: str, second: str) -> bool:
    """Compare real paths, ignoring case only where the file system does."""
    if first == second:
        return True
    try:
        return first.casefold() == second.casefold() and os.path.samefile(first, second)
    except (OSError, ValueError):
        return False


def lies_in(path: str, folder: str) -> bool:
    return any(same_place(place, folder) for place in ancestors(path))


def _names_a_sender(value: object) -> bool:
    return not isinstance(value, str) or bool(value.strip())


def _filled(entries: tuple[str, ...]) -> tuple[str, ...]:
    """Drop blank entries: as a path, one would exempt the whole project."""
    return tuple(entry.strip() for entry in entries if entry.strip())


def _resolve(name: str, root: str) -> str:
    name = name.strip().replace("\\", "/").removesuffix("/**").removesuffix("/*")
    return real_path(absolute(name if "\0" in name else os.path.expanduser(name), root))


def _bare(url: str) -> str:
    return url.lower().rpartition("://")[2]
