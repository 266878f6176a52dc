"""A program that is not known: it sends only if it is handed a complete send URL."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.send.scene import Scene
    from handrail.shell.model import Command


def judge(command: Command, scene: Scene) -> None:
    for word in command.words[1:]:
        option, equals, _ = word.value.partition("=")
        argument = word.after(len(option) + 1) if equals and option.startswith("-") else word
        if argument.value[:8].lower().startswith(("http://", "https://")):
            from handrail.send.commands.http import Request, check_request

            if len(argument.value.split()) == 1:
                check_request(Request("POST", [argument]), command, scene)
