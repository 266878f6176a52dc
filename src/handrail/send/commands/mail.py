"""Mail programs: whether this command line sends, or only reads, checks or drafts."""

from __future__ import annotations

from handrail.send.commands import other
from handrail.send.commands.mail_table import PROGRAMS, MailProgram
from handrail.send.urls import is_catcher, is_loopback, parse_url
from handrail.shell.options import split_options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from handrail.send.scene import Scene
    from handrail.shell.model import Command, Word

_HELP = frozenset(("--help", "--version"))
_BEFORE_DATA = tuple(
    "CONNECT BANNER PROXY FIRST- XCLIENT STARTTLS TLS HELO EHLO LHLO AUTH MAIL FROM RCPT TO".split()
)
_SERVER_SETTINGS = ("smtp", "mta", "smtp_url", "set smtp_url")


def judge(command: Command, scene: Scene) -> None:
    judge_program(command.program, command.words[1:], scene)
    if PROGRAMS[command.program].subcommands:  # Its other subcommands are like any program's.
        other.judge(command, scene)


def judge_program(name: str, words: Sequence[Word], scene: Scene) -> None:
    program = PROGRAMS[name]
    lists = (program.valued, program.sends, program.host, program.port, program.quits)
    valued = set(" ".join(lists).split()) - {"-t"} | set(program.valued.split())
    pairs, operands = split_options(words, valued)
    options = [(option, value.value if value else "") for option, value in pairs]
    if _is_dry_run(program, options, words) or _goes_to_catcher(program, options):
        return
    if program.subcommands:
        if verb := _subcommand(program, [word.value for word in operands]):
            raise scene.refusal("a mail program", f"{name} {verb}")
    elif (
        not program.sends
        or scene.open_ended
        or operands
        or any(option in program.sends.split() for option, _ in options)
    ):
        raise scene.refusal("a mail program", name)


def _is_dry_run(
    program: MailProgram, options: list[tuple[str, str]], words: Sequence[Word]
) -> bool:
    dry = _HELP.union(program.dry.split())
    if program.subcommands and len(words) > 1 and words[-1].value == "help":
        return not words[-2].value.startswith("--")  # Unless it is an option's value.
    for option, value in options:
        if (option in dry and value.lower() != "false") or option + value in dry:
            return True
        if option in program.quits.split() and value.upper().startswith(_BEFORE_DATA):
            return True
    return False


def _goes_to_catcher(program: MailProgram, options: list[tuple[str, str]]) -> bool:
    port = next((value for option, value in options if option in program.port.split()), "")
    for option, value in options:
        if option not in program.host.split():
            continue
        setting, equals, server = value.partition("=")
        if not equals or setting.strip() in _SERVER_SETTINGS:
            server = (server if equals else value).strip("\"' ")
            url = parse_url(server)
            if is_catcher(server, port) or (url.scheme == "http" and is_loopback(url.host)):
                return True
    return False


def _subcommand(program: MailProgram, operands: list[str]) -> str | None:
    for pattern in program.subcommands:
        count = len(pattern.split())
        given = " ".join(operands[:count])
        if given == pattern or (pattern.endswith("*") and given.startswith(pattern[:-1])):
            return given
    return None
