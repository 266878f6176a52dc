"""Judging code in any language but the shell's: what it, and what it imports, would send."""

from __future__ import annotations

from handrail.send.code.library_calls import library_calls
from handrail.send.code.module import Module, Sign, module_of
from handrail.send.code.reach import Reached, whole_modules
from handrail.send.code.requests import requests
from handrail.send.code.spawns import spawns
from handrail.send.languages import POWERSHELL, PYTHON, SHELL
from handrail.send.scene import Code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from handrail.send.scene import Jobs, Scene


def judge(code: Code) -> Jobs:
    scene = code.scene
    for reached in _reach(code):
        for sign in _signs_in(reached, scene):
            if reached.counts is None or reached.counts(sign):
                there = scene.then(*_steps(reached, sign, scene))
                if sign.mailer:
                    raise there.refusal(sign.mailer)
                yield Code(SHELL, sign.command, there.replace(stdin=()))


def own_signs(code: Code) -> tuple[Module, list[Sign]]:
    """Return the code, and where it sends by itself rather than through what it imports."""
    reached = next(iter(_reach(code)))
    return reached.module, [sign for sign in _signs_in(reached, code.scene) if sign.mailer]


def _signs_in(reached: Reached, scene: Scene) -> list[Sign]:
    """Return every sign in a module, whether or not it can be got to."""
    module, imported = reached.module, reached.imported

    def find() -> list[Sign]:
        signs = list(library_calls(module, imported, scene.policy))
        if module.source.language != POWERSHELL:  # Its requests and programs are commands.
            signs += [*requests(module, imported, scene.policy), *spawns(module)]
        return signs

    return scene.analysis.once(find, module, scene.policy.path, *imported)


def _reach(code: Code) -> Iterable[Reached]:
    module = module_of(code.language, code.text, code.scene.analysis)
    if code.language != PYTHON:
        return whole_modules(module, code.path, code.scene)
    from handrail.send.code.python_reach import PythonReach

    return PythonReach(module, code.path, code.scene)


def _steps(reached: Reached, sign: Sign, scene: Scene) -> list[str]:
    *importers, last = reached.trail
    steps = [scene.show(path) for path in importers if path]
    return [*steps, scene.show(last, reached.module.source.line(sign.offset))] if last else steps
