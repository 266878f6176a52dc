"""workspace-status's settings. They are declared beside discovery, which `deliverable` shares."""

from handrail.repos.settings import SECTION

__all__ = ["SECTION"]
