"""What someone is told before they agree to a setting that sends data off the machine."""

from __future__ import annotations

from handrail.checkpoints.config import SERVICES, load_config
from handrail.checkpoints.jev.backends import SERVICE_DEFAULTS
from handrail.checkpoints.settings import INHERIT, LOCAL
from handrail.system.paths import working_directory


def what_is_sent(name: str, value: str) -> str | None:
    """Describe what follows if the key `name` takes `value`. None if nothing more is sent."""
    config = load_config(working_directory())
    if name.endswith("backend") and (config["backend"] if value == INHERIT else value) == LOCAL:
        return None
    if not value and not (name == "endpoint" and config.uses_jev):
        return None
    endpoint = value if name == "endpoint" else config["endpoint"]
    hints = (value, name.removesuffix("_api_key"), config["backend"])
    services = [hint for hint in hints if hint in SERVICES][:1] or SERVICES
    where = endpoint or " or ".join(SERVICE_DEFAULTS[service].endpoint for service in services)
    return (
        "With a remote backend, your prompts, the agent's answers, and its tool calls with parts "
        f"of their output are redacted and then sent, with your key, to {where}."
    )
