"""What a target's own `askit.config.json` asks for."""

from __future__ import annotations

from handrail.gate.settings import SECTION
from handrail.gate.standard import CONFIG
from handrail.gate.subject.tree import Tree
from handrail.gate.values import as_map
from handrail.validation.config import UNKNOWN_KEY, Layer, Settings, resolve_settings
from handrail.validation.finding import Finding
from handrail.validation.suggest import nearest


def read_config(tree: Tree) -> Settings:
    file = tree.json(CONFIG)
    problem = None
    if not file.missing and not isinstance(file.value, dict):
        problem = f"{file.problem or 'it is not a JSON object'}; correct it"
    layer = Layer(CONFIG, CONFIG, as_map(file.value), problem=problem, line=file.line)
    settings = resolve_settings(SECTION, [layer])
    return settings.replace(problems=tuple(filter(_is_worth_saying, settings.problems)))


def _is_worth_saying(problem: Finding) -> bool:
    """Other tools share the file, so an unknown key counts only when it looks like a slip."""
    names = (key.name for key in SECTION.keys)
    return problem.aspect != UNKNOWN_KEY or nearest(problem.details["key"], names) is not None
