"""Opening a file that a command would run."""

from __future__ import annotations

import os

from handrail.send.commands import programs
from handrail.send.files import is_installed
from handrail.send.languages import language_of_file, language_of_program
from handrail.send.scene import Code
from handrail.send.verdict import FAILURE, CannotJudgeError
from handrail.shell.wrapper_table import WRAPPERS
from handrail.system.paths import is_within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from handrail.send.scene import Scene
    from handrail.shell.model import Command, Word

_PROGRAM_FOLDERS = ("bin", "sbin", "shims", "Scripts", ".bin")


def script_by_path(command: Command, scene: Scene) -> Iterator[Code]:
    """Yield the code of a program that is named by its path, if it is a script."""
    name = command.words[0].value
    if ("/" not in name and "\\" not in name) or not scene.is_guarded:
        return
    path, program = scene.path(name), command.program
    if os.path.isdir(path) and path not in scene.files.written:  # No shell can run a folder.
        return
    is_known = programs.kind_named(program) or language_of_program(program) or program in WRAPPERS
    is_system = os.path.basename(os.path.dirname(path)) in _PROGRAM_FOLDERS
    if is_within(path, scene.policy.root) or not (is_known and is_system):
        yield from script(path, None, command.words[1:], scene)


def script(
    path: str, language: str | None, arguments: Sequence[Word], scene: Scene
) -> Iterator[Code]:
    """Yield a file's code, unless it is approved, missing, compiled, installed or out of reach."""
    policy = scene.policy
    if scene.remote or path in scene.running or policy.approves(path):
        return
    if is_installed(path, policy.root) or not scene.files.exists(path):
        return
    scene = scene.replace(entry=scene.entry or path, running=(*scene.running, path))
    try:
        text = scene.files.read(path) or ""
    except CannotJudgeError as error:
        raise scene.refusal(str(error), rule=FAILURE) from None
    language = language or language_of_file(path, text)
    if text and language:
        state = scene.state.with_arguments(arguments)
        state = state.replace(variables={**state.variables, **_own_names(path)})
        yield Code(language, text, scene.deeper().replace(state=state, open_ended=False), path)


def _own_names(path: str) -> dict[str, tuple[Word | str, ...]]:
    return {"0": (path,), "psscriptroot": (os.path.dirname(path),)}
