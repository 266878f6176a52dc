"""What hooks.json runs."""

import json

from tests.support.projects import ROOT


def handlers():
    """Return (event, hook) for each handler."""
    wiring = json.loads((ROOT / "hooks.json").read_text())["hooks"]
    return [
        (event, handler["command"].split()[-2])
        for event, groups in wiring.items()
        for group in groups
        for handler in group["hooks"]
    ]
