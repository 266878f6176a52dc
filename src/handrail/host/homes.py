"""Where each host keeps its own files."""

from __future__ import annotations

import os

from handrail.host.facts import HOME_VARIABLES
from handrail.system.directories import home


def host_home(host: str) -> str:
    variable, name = HOME_VARIABLES[host]
    return os.path.expanduser(os.environ.get(variable) or os.path.join(home(), name))
