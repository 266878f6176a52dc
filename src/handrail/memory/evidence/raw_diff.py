"""Reading the deletions and renames in the output of `git diff --raw -z`."""

from __future__ import annotations

from handrail.system.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_EMPTY_BLOBS = ("e69de29bb2d1d6434b8b29ae775ad8c2e48c5391", "473a0f4c3be8a93681a267e3b1e9a7dcda11")
_MARKER_FILES = ("__init__.py", ".gitkeep", ".keep", "py.typed")


class Change(Record):
    commit: str  # Empty if the output names none.
    old: str
    new: str | None  # None for a deletion.
    is_empty: bool


def changes_in(output: str) -> Iterator[Change]:
    commit = ""
    fields = iter(output.split("\0"))
    for field in fields:
        if field.startswith(":"):
            _, _, blob, _, status = field.split()
            old, new = next(fields), next(fields) if status.startswith("R") else None
            yield Change(commit, old, new, blob.startswith(_EMPTY_BLOBS))
        else:
            commit = field.strip()


def renames_in(output: str) -> dict[str, dict[str, str]]:
    """Return each commit's renames, from the old path to the new."""
    renames: dict[str, dict[str, str]] = {}
    empty: dict[str, list[tuple[str, str]]] = {}
    for change in changes_in(output):
        if change.new and change.is_empty:
            empty.setdefault(change.commit, []).append((change.old, change.new))
        elif change.new:
            renames.setdefault(change.commit, {})[change.old] = change.new
    # git pairs any two empty files. That means something only where there was no choice.
    for commit, ((old, new), *others) in empty.items():
        if not others and not old.endswith(_MARKER_FILES):
            renames.setdefault(commit, {})[old] = new
    return renames
