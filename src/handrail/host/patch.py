"""Reading the patch format of Codex's `apply_patch`."""

from __future__ import annotations

from handrail.system.record import Record

ADD, UPDATE, DELETE = "add", "update", "delete"
BEGIN = "*** Begin Patch"
_HEADERS = {"*** Add File:": ADD, "*** Update File:": UPDATE, "*** Delete File:": DELETE}
_MOVE = "*** Move to:"


class Hunk(Record):
    """Lines as (mark, text), where the mark is `+`, `-` or a space for context."""

    lines: tuple[tuple[str, str], ...]
    anchor: str = ""  # The text after `@@`: a line somewhere above the change.

    @property
    def before(self) -> list[str]:
        return [text for mark, text in self.lines if mark != "+"]

    @property
    def after(self) -> list[str]:
        return [text for mark, text in self.lines if mark != "-"]


class PatchSection(Record):
    """What a patch does to one file. Paths are as written, so they may be relative."""

    action: str
    path: str
    move_to: str | None = None
    hunks: tuple[Hunk, ...] = ()


def parse_patch(text: str) -> list[PatchSection]:
    """Return the sections of a patch. Text that is no patch has none."""
    bodies: list[tuple[str, str, list[str]]] = []
    body: list[str] | None = None
    for line in text.replace("\r\n", "\n").rstrip("\n").split("\n"):
        # Codex trims a header, except inside an update, where a leading space marks context.
        in_update = body is not None and bodies[-1][0] == UPDATE
        head, colon, path = (line if in_update else line.lstrip()).partition(":")
        if head + colon in _HEADERS:
            body = []
            bodies.append((_HEADERS[head + colon], path.strip(), body))
        elif head.rstrip() == "*** End Patch":
            body = None
        elif body is not None:
            body.append(line)
    return [_section(*entry) for entry in bodies if entry[1]]


def _section(action: str, path: str, body: list[str]) -> PatchSection:
    move_to = None
    groups: list[tuple[str, list[tuple[str, str]]]] = [("", [])]
    for line in body:
        if line.startswith(_MOVE):
            move_to = line[len(_MOVE) :].strip() or None
        elif line.startswith("@@"):
            groups.append((line[2:].strip(), []))
        elif line.startswith(("+", "-", " ")) or (not line and action == UPDATE):
            groups[-1][1].append((line[:1] or " ", line[1:]))
    hunks = tuple(Hunk(tuple(lines), anchor) for anchor, lines in groups if lines)
    return PatchSection(action, path, move_to, hunks)
