"""The web routes that a file declares, and whether it starts a server."""

from __future__ import annotations

import re
from collections.abc import Iterator

from handrail.send.code.module import Module
from handrail.send.code.source import Span
from handrail.system.record import Record

# A framework's file name, and the route that it stands for.
_BY_FILE = (
    (r"(?:^|/)supabase/functions/([^/_][^/]*)/index\.\w+$", "/functions/v1/{}"),
    (r"(?:^|/)netlify/functions/([^/.]+)[^/]*(?:/[^/]+)?$", "/.netlify/functions/{}"),
    (r"(?:^|/)app/(.+)/route\.[jt]sx?$", "/{}"),
    (r"(?:^|/)routes/(.+)/\+server\.[jt]s$", "/{}"),
    (r"(?:^|(?:^|/)(?:pages|server)/)(api/.+?)(?:/index)?(?:\.(?:get|post|put))?\.[jt]s$", "/{}"),
)
_DECLARATION = re.compile(
    r"(@?)(?:\b(?:app|api|bp|\w*[rR]outer|\w*blueprint|\w+_bp|server|fastify)"
    r'\.(?:route|get|post|put|patch|delete|all)|(?<![\w.])path)(?=\(\s*")'
)
_DEFINITION = re.compile(r"\bdef\s+(\w+)")
_SERVES = re.compile(
    r"\.listen\(|\bcreateServer\(|\b(?:Deno|Bun)\.serve\(|\bListenAndServe|\buvicorn\.run\("
    r"|\b(?:app|application|socketio)\.run\(|\bserve_forever\(|\bweb\.run_app\("
)
_PARAMETER = re.compile(r"\[.*\]|:\w+\??|\{[^{}]*\}|<.*>")
_PLAIN_PATH = re.compile(r"(?:/(?:[\w.-]+|\*))*/[\w.-]+")
_NAMED_FOR_MAIL = re.compile(
    r"mail|send|invit|notif|forgot|recover|reset.password|password.reset|remind|digest|newsletter",
    re.IGNORECASE,
)


class Route(Record):
    path: str  # With `*` for each parameter.
    line: int | None
    handler: Span  # The code that answers it, or that names what does.
    is_whole: bool  # False if a router may put a prefix before it.

    @property
    def glob(self) -> str | None:
        """Return an entry for `send_urls`, or None if one might take in harmless requests too.

        With an unknown prefix, `/status` could be any page, so its name must speak of mail.
        """
        if not _PLAIN_PATH.fullmatch(self.path):
            return None
        if self.is_whole:
            return f"*{self.path}"
        return f"localhost*{self.path}" if _NAMED_FOR_MAIL.search(self.path) else None


def routes_in(name: str, module: Module) -> Iterator[Route]:
    source = module.source
    for pattern, template in _BY_FILE:
        if found := re.search(pattern, name):
            yield Route(_tidy(template.format(found[1])), None, (0, len(source.code)), True)
            return
    for call in _DECLARATION.finditer(source.code):
        first, *rest = module.expressions.items(call.end())
        if call[1] and (decorated := _DEFINITION.search(source.code, call.end())):
            rest = [decorated.span(1)]
        is_mount = rest and source.code.startswith("include(", rest[0][0])
        if rest and first[0] in source.literals and not is_mount:
            path = _tidy(source.body(source.literals[first[0]]))
            yield Route(path, source.line(first[0]), (rest[0][0], rest[-1][1]), False)


def starts_a_server(module: Module) -> bool:
    return _SERVES.search(module.source.code) is not None


def _tidy(path: str) -> str:
    segments = [each for each in path.split("/") if each and not each.startswith("(")]
    return "/" + "/".join("*" if _PARAMETER.fullmatch(each) else each for each in segments)
