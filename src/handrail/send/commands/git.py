"""git only reads its arguments, except to remove, to move and to send patches."""

from __future__ import annotations

from handrail.send.commands import edits
from handrail.shell.options import has_option, option_values, split_options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.send.scene import Scene
    from handrail.shell.model import Command

_VALUED = ("-C", "-c", "--git-dir", "--work-tree", "--namespace")
_CHANGE_NOTHING = frozenset(("-n", "--dry-run", "--cached", "-h", "--help"))


def judge(command: Command, scene: Scene) -> None:
    own, rest = split_options(command.words[1:], _VALUED, stop_at_operand=True)
    verb = rest[0].value if rest and not has_option(own, ("--help",)) else ""
    if verb == "send-email":
        from handrail.send.commands.mail import judge_program

        judge_program("git send-email", rest[1:], scene)
    options, operands = split_options(rest[1:], ()) if verb in ("rm", "mv") else ([], [])
    if not operands or has_option(options, _CHANGE_NOTHING):
        return
    for folder in option_values(own, ("-C",)):
        scene = scene.replace(state=scene.state.moved_to(folder))
    if verb == "mv":
        edits.copy("mv", [], operands, scene.then("git"))
    else:
        edits.check(edits.paths_of(operands, scene), scene, "git rm", folders=True)
