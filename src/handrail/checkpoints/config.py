"""The settings in force for one event, and what a repository is allowed to change in them."""

from __future__ import annotations

import os

from handrail.checkpoints.settings import (
    AUTO,
    INHERIT,
    LOCAL,
    OPENROUTER,
    SECTION,
    TYPESAFE,
    is_token,
)
from handrail.system.record import Record
from handrail.validation.config import CONFIG_RULE, USER_ONLY, Layer, Settings, resolve_settings
from handrail.validation.config_files import load_layers, user_file
from handrail.validation.finding import WARN, Finding
from handrail.validation.redaction import redact

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from handrail.host.session import Session

TOGGLES = "checkpoint-toggles"
SESSION, ENVIRONMENT = "session", "environment"
SERVICES = (TYPESAFE, OPENROUTER)
GROUPS = tuple(k.name.removesuffix(".enabled") for k in SECTION.keys if k.name.endswith(".enabled"))
_PREFIX = "HANDRAIL_CHECKPOINTS_"


class Config(Record):
    """A `group` is the prefix of one checkpoint's keys, such as `clarity_gate`."""

    settings: Settings
    environment_key: str = ""  # The value of the variable that `api_key_env` names.

    def __getitem__(self, key: str) -> Any:
        return self.settings[key]

    def enabled(self, group: str) -> bool:
        return bool(self[f"{group}.enabled"])

    def backend(self, group: str) -> str:
        """Return `local`, a service, or `auto` if that found no key."""
        own: str = self[f"{group}.backend"]
        name: str = self["backend"] if own == INHERIT else own
        if name != AUTO:
            return name
        stored = [service for service in SERVICES if self[f"{service}_api_key"]]
        if stored or not self.environment_key:
            return stored[0] if stored else AUTO
        return OPENROUTER if OPENROUTER in self["api_key_env"].lower() else TYPESAFE

    def is_remote(self, group: str) -> bool:
        return self.backend(group) != LOCAL

    @property
    def uses_jev(self) -> bool:
        return any(self.enabled(group) and self.is_remote(group) for group in GROUPS)

    def api_key(self, backend: str) -> str:
        if backend not in SERVICES:
            return ""
        stored: str = self[f"{backend}_api_key"]
        return stored or self.environment_key

    def redact(self, text: str) -> str:
        keys = (*(self[f"{service}_api_key"] for service in SERVICES), self.environment_key)
        return redact(text, secrets=keys, patterns=self["redact_patterns"])


def load_config(directory: str, session: Session | None = None) -> Config:
    """Read every layer afresh: files, then the session's toggles, then the environment."""
    files = load_layers(SECTION, directory)
    toggles = session.load(TOGGLES).get("values") if session else None
    later = [Layer(SESSION, values=toggles if isinstance(toggles, dict) else {}), _environment()]
    settings = resolve_settings(SECTION, [*files, *later])
    key = os.environ.get(settings["api_key_env"], "").strip() if settings["api_key_env"] else ""
    config = Config(settings, key if is_token(key) else "")
    for layer in files:
        if not layer.trusted and layer.values:
            config = _undo_switching_on(config, layer, files)
    return config


def default_config() -> Config:
    return Config(resolve_settings(SECTION))


def config_problems(directory: str) -> list[Finding]:
    """Return all that is wrong with, or ignored in, the settings that apply in `directory`."""
    config = load_config(directory)
    texts = [
        f"the backend is {backend}, which has no key; run: checkpoints set "
        f"{backend if backend in SERVICES else TYPESAFE}_api_key"
        for backend in sorted({config.backend(group) for group in GROUPS} - {LOCAL})
        if not config.api_key(backend)
    ]
    has_key = any(config[f"{service}_api_key"] for service in SERVICES)
    if has_key and os.name != "nt" and os.stat(user_file()).st_mode & 0o077:
        texts.append("it holds a key and others can read it; run chmod 600 on it")
    own = [Finding(CONFIG_RULE, WARN, text, user_file()) for text in texts]
    return [*config.settings.problems, *own]


def _environment() -> Layer:
    values = {
        name: value
        for name in ("timeout_ms", "show_skips")
        if (value := os.environ.get(_PREFIX + name.upper()))
    }
    if os.environ.get(f"{_PREFIX}DISABLED", "").strip().lower() in ("1", "true", "yes", "on"):
        values.update({f"{group}.enabled": "off" for group in GROUPS})
    return Layer(ENVIRONMENT, values=values)


def _undo_switching_on(config: Config, layer: Layer, files: list[Layer]) -> Config:
    """Take back a project's `enabled` where it would start requests that the user had stopped."""
    for group in GROUPS:
        name, settings = f"{group}.enabled", config.settings
        if not (config.is_remote(group) and config[name] and settings.origins[name] == layer.name):
            continue
        own = resolve_settings(SECTION, [each for each in files if each.trusted])
        if not own[name]:
            text = f'"{name}" is ignored: with a remote backend a project can only turn it off'
            problem = Finding(CONFIG_RULE, WARN, text, layer.path, aspect=USER_ONLY)
            values, origins = {name: False}, {name: own.origins[name]}
            config = config.replace(
                settings=Settings(
                    {**settings.values, **values},
                    {**settings.origins, **origins},
                    (*settings.problems, problem),
                )
            )
    return config
