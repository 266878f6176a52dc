"""Which web routes lead to a send. This goes by names, so it serves the scan and never the hook."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence

from handrail.send.code.module import Module
from handrail.system.record import Record

# A framework's file name, and the route that it stands for.
_BY_FILE = (
    (r"(?:^|/)supabase/functions/([^/_][^/]*)/index\.\w+$", "/functions/v1/{}"),
    (r"(?:^|/)netlify/functions/([^/.]+)[^/]*(?:/[^/]+)?$", "/.netlify/functions/{}"),
    (r"(?:^|/)app/(.+)/route\.[jt]sx?$", "/{}"),
    (r"(?:^|/)routes/(.+)/\+server\.[jt]s$", "/{}"),
    (r"(?:^|(?:^|/)(?:pages|server)/)(api/.+?)(?:/index)?(?:\.(?:get|post|put))?\.[jt]s$", "/{}"),
)
_ROUTE = re.compile(
    r"(?:\b(?:app|api|bp|\w*[rR]outer|\w*blueprint|\w+_bp|server|fastify)"
    r'\.(?:route|get|post|put|patch|delete|all)|(?<![\w.])path)\(\s*(?=")'
)
_FUNCTION = re.compile(
    r"(?m)^(?:export\s+(?:default\s+)?| {4}(?=def|async def))?"
    r"(?:(?:async\s+)?(?:def|function|func)\s+(\w+)"
    r"|(?:(?:const|let)\s+|(?:module\.)?exports\.)(\w+)[^=\n]{0,80}=\s*(?:async\b|function\b|\()"
    r"|(?=(?:const|let|class|module\.exports)\b))"
)
_USE = re.compile(r"(\w+\.)?(\w+)")
# Too many functions have these names for one in another file to be the same function.
_COMMON_NAMES = frozenset(
    "send create update delete get post put run main index handle handler notify".split()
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


class Sending(Record):
    """A file that can send, with the offsets at which it does so by itself."""

    module: Module
    offsets: Sequence[int]


class _Stretch(Record):
    """A function, or the code from one route's declaration to the next."""

    name: str
    uses: frozenset[str]
    sends: bool


def mail_routes(files: Mapping[str, Sending]) -> dict[str, list[Route]]:
    """Return the routes of each file whose code sends, or uses a function that does."""
    functions = {name: list(_functions(file)) for name, file in files.items()}
    shared: set[str] = set()
    while True:
        known = {name: _sending_names(own, shared) for name, own in functions.items()}
        found = {each for names in known.values() for each in names} - shared
        found = {each for each in found if each.lower() not in _COMMON_NAMES}
        if not found:
            return {name: list(_routes(name, files[name], known[name])) for name in files}
        shared |= found


def starts_a_server(module: Module) -> bool:
    return _SERVES.search(module.source.code) is not None


def _sending_names(functions: list[_Stretch], shared: set[str]) -> set[str]:
    """Return the names that send, as one file sees them: its own functions hide other files'."""
    names = shared - {function.name for function in functions}
    while more := {f.name for f in functions if f.sends or f.uses & names} - names:
        names |= more
    return names


def _functions(file: Sending) -> Iterator[_Stretch]:
    code = file.module.source.code
    starts = list(_FUNCTION.finditer(code))
    for match, end in zip(starts, [*(each.start() for each in starts[1:]), len(code)]):
        if name := match[1] or match[2]:
            yield _stretch(name, match.end(), end, file)


def _stretch(name: str, start: int, end: int, file: Sending) -> _Stretch:
    uses = _USE.findall(file.module.source.code, start, end)
    sends = any(start <= offset < end for offset in file.offsets)
    calls_a_mailer = any("mail" in owner.lower() and each == "send" for owner, each in uses)
    return _Stretch(name, frozenset(each for _, each in uses), sends or calls_a_mailer)


def _routes(name: str, file: Sending, sending: set[str]) -> Iterator[Route]:
    source = file.module.source
    for pattern, template in _BY_FILE:
        if found := re.search(pattern, name):
            whole = _stretch(name, 0, len(source.code), file)
            if whole.sends or whole.uses & sending:
                yield Route(_tidy(template.format(found[1])), None, True)
            return
    starts = [match.end() for match in _ROUTE.finditer(source.code)]
    definitions = [match.start() for match in _FUNCTION.finditer(source.code)]
    for start, next_route in zip(starts, [*starts[1:], len(source.code)]):
        # A decorator's route takes in the one function below it, and any other route none.
        is_decorator = source.code[source.code.rfind("\n", 0, start) + 1] == "@"
        later = definitions[bisect_right(definitions, start) + is_decorator :]
        handler = _stretch(name, start, min([next_route, *later[:1]]), file)
        if start in source.literals and (handler.sends or handler.uses & sending):
            yield Route(_tidy(source.body(source.literals[start])), source.line(start), False)


def _tidy(path: str) -> str:
    segments = [each for each in path.split("/") if each and not each.startswith("(")]
    return "/" + "/".join("*" if _PARAMETER.fullmatch(each) else each for each in segments)
