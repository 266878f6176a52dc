"""The keys of `askit.config.json`."""

from __future__ import annotations

from handrail.gate.standard import CONFIG
from handrail.validation.finding import SEVERITIES, Suppression
from handrail.validation.settings import Key, Kind, Section, choice, list_of, map_of, optional

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from handrail.validation.settings import Complain

LOCAL, PUBLISHED_VERDICT = MODES = ("local", "published-verdict")
LIBRARY_PROFILE, PLAIN_PROFILE, _ = PROFILES = ("askit-library", "plain-plugin", "house-style")

_SEVERITY = choice(*SEVERITIES)
_STRING = {"type": "string"}


def _override(value: Any, complain: Complain) -> Any:
    return _SEVERITY.parse(value.get("severity") if isinstance(value, dict) else value, complain)


def _suppression(value: Any, complain: Complain) -> Suppression:
    if not isinstance(value, dict) or not isinstance(value.get("reqId"), str):
        raise ValueError('is ignored: it must be an object with a "reqId", such as "U6"')
    file, message, reason = (value.get(key) for key in ("file", "message", "reason"))
    if not all(part is None or isinstance(part, str) for part in (file, message)):
        raise ValueError('is ignored: its "file" and "message" must be strings')
    if not isinstance(reason, str) or not reason.strip():
        where = f" in {file}" if file else ""
        complain(f'the one for {value["reqId"]}{where} applies but gives no "reason"; add one')
        reason = ""
    return Suppression(value["reqId"], file, message, reason)


_OVERRIDE = Kind(
    _SEVERITY.label,
    {
        "anyOf": [
            _SEVERITY.schema,
            {
                "type": "object",
                "properties": {"severity": _SEVERITY.schema},
                "required": ["severity"],
            },
        ]
    },
    _override,
)
_SUPPRESSION = Kind(
    "{reqId, file, message, reason}",
    {
        "type": "object",
        "properties": dict.fromkeys(("reqId", "file", "message", "reason"), _STRING),
        "required": ["reqId", "reason"],
    },
    _suppression,
)

SECTION = Section(
    "plugin-gate",
    (
        Key(
            "mode",
            choice(*MODES),
            LOCAL,
            "With published-verdict, this file can lower or suppress only house checks.",
        ),
        Key(
            "profile",
            optional(choice(*PROFILES)),
            None,
            "Which checks apply. By default askit-library where there is a library.json or a "
            "single skill, and plain-plugin elsewhere.",
        ),
        Key("rules", map_of(_OVERRIDE), {}, "The severity of a check, by its id."),
        Key(
            "suppressions",
            list_of(_SUPPRESSION),
            (),
            "Findings to excuse, with the reason. A file glob and a part of the message "
            "narrow one.",
        ),
    ),
    own_file=CONFIG,
    layered=False,
)
