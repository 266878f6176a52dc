"""Producing and writing the generated files."""

from __future__ import annotations

import os

from handrail.gate.generate import index, manifests
from handrail.gate.standard import INDEX, LIBRARY
from handrail.gate.subject.plugin import Plugin
from handrail.system.errors import HandrailError, describe
from handrail.system.files import write_atomic
from handrail.system.paths import is_within

_TARGETS = {file: target for target, file in manifests.FILES.items()}


def generate(plugin: Plugin, file: str) -> bytes:
    text = index.render(plugin) if file == INDEX else manifests.render(plugin, _TARGETS[file])
    return text.encode(errors="backslashreplace")


def require_library(plugin: Plugin, *, may_be_absent: bool) -> None:
    file = plugin.tree.json(LIBRARY)
    if plugin.library is None and not (file.missing and may_be_absent):
        problem = file.problem or "it is not a JSON object"
        raise HandrailError(
            f"{LIBRARY} cannot be used: {problem}. Nothing is generated without it."
        )


def write(plugin: Plugin, file: str) -> None:
    tree = plugin.tree
    place = tree.real(file)
    if not is_within(place, tree.root):
        raise HandrailError(f"{file} leads out of the plugin by a link. Remove the link.")
    try:
        os.makedirs(os.path.dirname(place), exist_ok=True)
        write_atomic(place, generate(plugin, file))
    except OSError as error:
        raise HandrailError(f"{file} could not be written: {describe(error)}.") from None
