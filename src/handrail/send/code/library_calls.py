"""Finding a library's import together with its send call."""

from __future__ import annotations

import re

from handrail.send.code.library_table import Library
from handrail.send.code.module import Module, Sign
from handrail.send.providers import PROVIDERS
from handrail.send.urls import UNKNOWN, in_test_mode, is_catcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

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
_HOST_KEYS = ("host", "hostname", "server", "address", "smtp_host")


def library_calls(module: Module, imported: Sequence[Module]) -> Iterator[Sign]:
    """Yield the send calls in `module`. A client may be made in a module that it imports."""
    modules = (module, *imported)
    for library in dict.fromkeys(library for each in modules for library in each.libraries):
        users = [each for each in modules if library in each.libraries]
        text = module.source.text if library.names_a_path else module.source.code
        calls = re.finditer(library.call, text, re.IGNORECASE)
        offsets = [call.start() for call in calls if _is_its_call(call, module, users)]
        if offsets and not _is_switched_off(library, [module, *users]):
            yield from (Sign(offset, library.name) for offset in offsets)


def _is_its_call(call: re.Match[str], module: Module, users: list[Module]) -> bool:
    if not re.match(_COMMON_CALL, call[0]):
        return True
    found = re.search(_RECEIVER, module.source.code[max(call.start() - 300, 0) : call.start()])
    receiver = found[1] if found else ""
    if receiver.lower().lstrip("$_").rpartition("_")[2] in _NOT_MAILERS:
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
        if not host:  # It is connected later, or given its server as a property.
            later = re.compile(r"\.connect(?=\()", re.IGNORECASE).search(module.source.code)
            host, port = _server_at(later.end(), module) if later else ("", port)
        yield host or _property("host", module), port or _property("port", module)


def _server_at(start: int, module: Module) -> tuple[str, str]:
    expressions = module.expressions
    positional, named = expressions.arguments(start)
    hosts = [named[key] for key in _HOST_KEYS if key in named] or positional[:1]
    ports = [named["port"]] if "port" in named else positional[1:2]
    if "service" in named:
        return UNKNOWN, ""
    host = expressions.value(hosts[0]) if hosts else ""
    return host if host != UNKNOWN or named or positional[1:] else "", (
        expressions.value(ports[0]) if ports else ""
    )


def _property(suffix: str, module: Module) -> str:
    """Return the value of the one `mail.Host` or `$mail->Port` that is set."""
    endings = (f".{suffix}", f"->{suffix}")
    names = [name for name in module.expressions.assignments if name.lower().endswith(endings)]
    span = module.expressions.constant(names[0]) if len(names) == 1 else None
    return UNKNOWN if span is None else module.expressions.value(span)
