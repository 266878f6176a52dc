"""The web routes of a file that can send mail, and whether the file starts a server."""

from __future__ import annotations

import re

from handrail.send.code.module import Module
from handrail.system.record import Record

# A framework's file name, and the route that it stands for.
_BY_FILE = (
    (r"(?:^|/)supabase/functions/([^/_][^/]*)/index\.\w+$", "/functions/v1/{}"),
    (r"(?:^|/)netlify/functions/([^/.]+)[^/]*(?:/[^/]+)?$", "/.netlify/functions/{}"),
    (r"(?:^|/)app/(.+)/route\.[jt]sx?$", "/{}"),
    (r"(?:^|/)routes/(.+)/\+server\.[jt]s$", "/{}"),
    (r"(?:^|/(?:pages|server)/|^pages/|^server/)(api/.+?)(?:/index)?(?:\.\w+)?\.[jt]s$", "/{}"),
)
_DECLARED = re.compile(
    r"\b(?:app|api|bp|\w*[rR]outer|\w*blueprint|\w+_bp|server|fastify)"
    r'\.(?:route|get|post|put|patch|delete|all)\(\s*(?=")'
)
_CALLS_A_MAILER = re.compile(
    r"(?i)(?<!def )(?<!function )\b(?:(?:send|deliver)\w*(?:mail|invit|welcome|verif|reset|digest"
    r"|reminder|newsletter|notif|confirm)\w*|\w*mail\w*\.(?:send|deliver)\w*)\s*\("
)
_SERVES = re.compile(
    r"\.listen\(|\bcreateServer\(|\b(?:Deno|Bun)\.serve\(|\bListenAndServe|\buvicorn\.run\("
    r"|\b(?:app|application|socketio)\.run\(|\bserve_forever\(|\bweb\.run_app\("
)
_PARAMETER = re.compile(r"\[.*\]|:\w+\??|\{.*\}|<.*>")


class Route(Record):
    path: str  # With `*` for each parameter.
    line: int | None
    is_whole: bool  # False if a router may put a prefix before it.

    @property
    def glob(self) -> str | None:
        """Return an entry for `send_urls`, or None if it would take in other routes too."""
        if self.path.endswith(("/", "*")):
            return None
        return ("*" if self.is_whole else "localhost*") + self.path


def mail_routes(name: str, module: Module, send_line: int | None) -> list[Route]:
    """Return the routes whose own code sends, on `send_line`, or calls what is named as a send."""
    source = module.source
    for pattern, template in _BY_FILE:
        if found := re.search(pattern, name):
            sends = send_line is not None or _CALLS_A_MAILER.search(source.code)
            return [Route(_tidy(template.format(found[1])), send_line, True)] if sends else []
    starts = [match.end() for match in _DECLARED.finditer(source.code)]
    routes = []
    for start, end in zip(starts, [*starts[1:], len(source.code)]):
        literal, line = source.literals.get(start), source.line(start)
        holds_send = send_line is not None and line <= send_line < source.line(end) + (
            end == len(source.code)
        )
        if literal and (holds_send or _CALLS_A_MAILER.search(source.code, start, end)):
            routes.append(Route(_tidy(source.body(literal)), line, False))
    return routes


def starts_a_server(module: Module) -> bool:
    return _SERVES.search(module.source.code) is not None


def _tidy(path: str) -> str:
    segments = [each for each in path.split("/") if each and not each.startswith("(")]
    return "/" + "/".join("*" if _PARAMETER.fullmatch(each) else each for each in segments)
