"""`go run`. Go's other verbs build, test and install."""

from __future__ import annotations

from handrail.send.commands.edits import paths_of
from handrail.send.commands.scripts import script
from handrail.send.languages import GO
from handrail.send.walk import go_package

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.send.scene import Jobs, Scene
    from handrail.shell.model import Command

_VALUED = ("-tags", "-ldflags", "-gcflags", "-mod", "-exec")


def judge(command: Command, scene: Scene) -> Jobs:
    if command.argv[1:2] != ["run"] or scene.remote:
        return
    pairs = zip(command.words[1:], command.words[2:])
    operands = [w for before, w in pairs if w.value[:1] != "-" and before.value not in _VALUED]
    files = paths_of([word for word in operands if word.value.endswith(".go")], scene)
    if operands and not operands[0].value.endswith(".go"):
        files = go_package(scene.path(operands[0].value))
    for path in files:
        yield from script(path, GO, (), scene)
