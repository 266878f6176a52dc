"""What a project's config says about a command: that it is approved, or that it sends."""

from __future__ import annotations

from handrail.send.commands import programs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.send.scene import Scene
    from handrail.shell.model import Command


def is_approved_program(command: Command, scene: Scene) -> bool:
    name = command.words[0].value
    return ("/" in name or "\\" in name) and scene.policy.approves(scene.path(name))


def check_send_commands(outer: Command, inner: Command, scene: Scene) -> None:
    """Refuse a command that holds one of the listed word sequences, wrappers included."""
    if not scene.policy.send_commands:
        return
    if programs.kind_of(inner) in programs.READ_THEIR_ARGUMENTS and "/" not in inner.argv[0]:
        return
    words = outer.argv
    for sequence in scene.policy.send_commands:
        first, *rest = sequence.split()
        for start, word in enumerate(words):
            if not _names(word, first) or words[start + 1 : start + 1 + len(rest)] != rest:
                continue
            if not any(_is_sender(earlier, scene) for earlier in words[:start]):
                raise scene.refusal("listed by this project as sending mail", sequence)


def _names(word: str, wanted: str) -> bool:
    """`manage.py` is also `./manage.py` and `backend/manage.py`."""
    return f"/{word}".replace("\\", "/").endswith("/" + wanted.removeprefix("./").lstrip("/"))


def _is_sender(word: str, scene: Scene) -> bool:
    path = scene.path(word)
    return scene.files.is_file(path) and scene.policy.approves(path)
