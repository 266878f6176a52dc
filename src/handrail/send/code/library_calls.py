"""Finding a library's import together with its send call."""

from __future__ import annotations

import os
import re

from handrail.send.code.library_table import OPENS_CALL, Library
from handrail.send.code.module import Module, Sign
from handrail.send.languages import PYTHON, RUBY
from handrail.send.providers import PROVIDERS
from handrail.send.urls import UNKNOWN, in_test_mode, is_catcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from handrail.send.policy import Policy

# Much else has a method with one of these names.
_COMMON_CALL = r"(?i)(?:\.|->|::)\s*(?:send|send_message|data|reply|forward)\b"
_RECEIVER = r"([$\w]+)(?:\([^()]{0,200}\))?[\s\\?!]*\Z"
_NOT_MAILERS = frozenset(
    """
    res resp response reply ws wss websocket socket sock process worker port pipe channel queue
    producer bot signal xhr session gen generator status code type sqs sns s3 slack telegram
    twilio discord webhook ctx
    """.split()
)
_PORT_ONLY = frozenset(("port", "secure", "ignoretls", "timeout"))
_HOST_KEYS = ("host", "hostname", "server", "address", "smtp_host")


def library_calls(module: Module, imported: Sequence[Module], policy: Policy) -> Iterator[Sign]:
    """Yield the send calls in `module`. A client may be made in a module that it imports."""
    modules = (module, *imported)
    sender = os.path.basename(policy.sender or "").partition(".")[0]
    for library in dict.fromkeys(library for each in modules for library in each.libraries):
        users = [each for each in modules if library in each.libraries]
        text = module.source.text if library.names_a_path else module.source.code
        needs_bracket = module.source.language != RUBY
        source = library.call if needs_bracket else library.call.replace(OPENS_CALL, r"\b")
        pattern = re.compile(source, re.IGNORECASE)
        offsets = [
            c.start() for c in pattern.finditer(text) if _is_its_call(c, module, users, sender)
        ]
        if not offsets and module.source.language == PYTHON:
            offsets += _renamed_calls(pattern, module)
        if offsets and not _is_switched_off(library, [module, *users]):
            yield from (Sign(offset, library.name) for offset in offsets)


def _renamed_calls(pattern: re.Pattern[str], module: Module) -> Iterator[int]:
    """Yield the calls that match once an imported name is spelt in full."""
    from handrail.send.code.python_units import units_of

    code = module.source.code
    for each in (each for listed in units_of(module.source).imports.values() for each in listed):
        full_name = ".".join(filter(None, (each.module, each.name)))
        for use in re.finditer(rf"(?<![\w.]){re.escape(each.alias)}([\w.]*\()", code):
            call = pattern.search(full_name + use[1])
            if call and not re.match(_COMMON_CALL, call[0]):
                yield use.start()


def _is_its_call(call: re.Match[str], module: Module, users: list[Module], sender: str) -> bool:
    """Rule out a common name on something else, such as a response or the approved sender."""
    if not re.match(_COMMON_CALL, call[0]):
        return True
    found = re.search(_RECEIVER, module.source.code[max(call.start() - 300, 0) : call.start()])
    receiver = found[1] if found else ""
    if receiver.lower().lstrip("$_").rpartition("_")[2] in _NOT_MAILERS or receiver == sender != "":
        return False
    return module in users or any(receiver in user.expressions.assignments for user in users)


def _is_switched_off(library: Library, modules: list[Module]) -> bool:
    text = "\n".join(module.source.text for module in modules)
    if library.off and re.search(library.off, text, re.IGNORECASE):
        return True
    if any(each.name == library.name and in_test_mode(each, text) for each in PROVIDERS):
        return True
    servers = [server for module in modules for server in _servers(library, module)]
    return bool(servers) and all(is_catcher(*server) for server in servers)


def _servers(library: Library, module: Module) -> Iterator[tuple[str, str]]:
    """Yield the host and the port of each SMTP connection."""
    if not library.connection:
        return
    for site in re.finditer(library.connection, module.source.code, re.IGNORECASE):
        host, port = _server_at(site.end(), module)
        if (
            host in ("", UNKNOWN) and not port
        ):  # It is connected later, or given its server as a property.
            later = re.compile(r"\.connect(?=\()", re.IGNORECASE).search(module.source.code)
            host, port = _server_at(later.end(), module) if later else ("", port)
        yield host or _property("host", module), port or _property("port", module)


def _server_at(start: int, module: Module) -> tuple[str, str]:
    expressions = module.expressions
    positional, named = expressions.arguments(start)
    hosts = [named[key] for key in _HOST_KEYS if key in named] or positional[:1]
    ports = [named["port"]] if "port" in named else positional[1:2]
    port = expressions.value(ports[0]) if ports else ""
    if hosts or "service" in named:
        return expressions.value(hosts[0]) if hosts else UNKNOWN, port
    # Given a port and nothing else, these libraries connect to this machine.
    return "localhost" if set(named) <= _PORT_ONLY and port else "", port


def _property(suffix: str, module: Module) -> str:
    """Return the value of the one `mail.Host` or `$mail->Port` that is set."""
    endings = (f".{suffix}", f"->{suffix}")
    names = [name for name in module.expressions.assignments if name.lower().endswith(endings)]
    span = module.expressions.constant(names[0]) if len(names) == 1 else None
    return UNKNOWN if span is None else module.expressions.value(span)
