"""The gate's part of `handrail check`."""

from __future__ import annotations

from handrail.gate.standard import LIBRARY
from handrail.gate.subject.tree import Tree
from handrail.gate.values import as_map
from handrail.host.plugin_facts import CATALOGUES, MANIFESTS, SKILL_FILE
from handrail.validation.finding import Finding

# A project may have AGENTS.md, or folders called hooks/ and commands/, and be no plugin.
_SURE_SIGNS = (*MANIFESTS.values(), *CATALOGUES.values(), SKILL_FILE)


def check_project(directory: str) -> list[Finding] | None:
    """Return the findings that bear on the verdict, or None if this is no plugin or marketplace."""
    tree = Tree(directory)
    # PlatformIO libraries have a library.json too, with neither of these keys.
    is_library = not as_map(tree.json(LIBRARY).value).keys().isdisjoint(("standard", "tier"))
    if not is_library and not any(map(tree.has, _SURE_SIGNS)):
        return None
    from handrail.gate.evaluation import evaluate
    from handrail.gate.options import Options

    return evaluate(directory, Options()).claimed
