"""A second look at a command from text that is not well formed, whose words may be misplaced.

Unfamiliar syntax alone never refuses anything.
"""

from __future__ import annotations

from handrail.send.commands import programs
from handrail.send.commands.scripts import script
from handrail.send.languages import PYTHON, language_of_name
from handrail.send.scene import Code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.send.scene import Jobs, Scene
    from handrail.shell.model import Command


def judge(command: Command, scene: Scene) -> Jobs:
    """Open every script that an unknown program names, and read its arguments as code."""
    if not command.words or programs.kind_of(command) != programs.OTHER:
        return
    named = [scene.path(word) for word in command.argv if language_of_name(word)]
    if any(map(scene.policy.approves, named)):
        return
    for path in named:
        yield from script(path, None, (), scene)
    yield Code(PYTHON, "\n".join(command.argv), scene.then(command.program))
