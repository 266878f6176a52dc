"""Mail programs, and SMTP spoken by hand."""

from __future__ import annotations

import os

from handrail.send.commands import other
from handrail.send.commands.mail_table import PROGRAMS, MailProgram
from handrail.send.urls import MAIL_PORTS, is_catcher, is_loopback, parse_url, split_port
from handrail.shell.options import split_options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from handrail.send.scene import Scene
    from handrail.shell.model import Command, Redirect, Word

_SOCKET_TOOLS = ("nc", "ncat", "netcat", "telnet", "openssl")
_HELP = frozenset(("--help", "--version"))
_BEFORE_DATA = (
    "CONNECT BANNER PROXY FIRST- XCLIENT STARTTLS TLS HELO EHLO LHLO AUTH MAIL FROM RCPT TO"
)
_SERVER_SETTINGS = ("smtp", "mta", "smtp_url", "set smtp_url")


def judge(command: Command, scene: Scene) -> None:
    if command.program in _SOCKET_TOOLS:
        _judge_socket_tool(command, scene)
    else:
        judge_program(command.program, command.words[1:], scene)
        if PROGRAMS[command.program].subcommands:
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
    if program.subcommands and words and words[-1].value == "help":
        return not words[-2:][0].value.startswith("--")
    for option, value in options:
        if (option in dry and value.lower() != "false") or option + value in dry:
            return True
        if option in program.quits.split() and value.upper().startswith((*_BEFORE_DATA.split(),)):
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


def _judge_socket_tool(command: Command, scene: Scene) -> None:
    """Connecting proves nothing: it takes a recipient in the input to send."""
    addresses = [split_port(word) for word in command.argv[1:]]
    addresses += zip(command.argv[1:], command.argv[2:])
    servers = [(host, port) for host, port in addresses if port in (*MAIL_PORTS, "smtp")]
    if servers and not is_catcher(*servers[0]) and "rcpt to" in scene.data(scene.stdin).lower():
        raise scene.refusal("SMTP", command.program)


def check_socket(redirect: Redirect, command: Command, scene: Scene) -> None:
    """Refuse `/dev/tcp/HOST/25`, unless it only tests the port."""
    host, _, port = redirect.target.value.removeprefix("/dev/tcp/").partition("/")
    if port not in (*MAIL_PORTS, "smtp") or is_catcher(host, port) or not redirect.writes:
        return
    words = [word for word in command.argv if word not in ("", "-n", os.devnull)]
    is_fed = bool(
        command.piped_from or (command.stdin and scene.stdin != scene.content(os.devnull))
    )
    if words not in ([], [":"], ["true"], ["echo"], ["printf"], ["cat"]) or is_fed:
        raise scene.refusal("SMTP", "/dev/tcp")
