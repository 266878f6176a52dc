"""A set of files that can be searched by the end of a path."""

from __future__ import annotations

from bisect import bisect_left
from functools import cached_property

from handrail.system.tree_paths import leaf, parent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


class PathIndex:
    """Paths are relative and use `/`. The folders are those that hold a file."""

    def __init__(self, files: Iterable[str]) -> None:
        self.files = set(files)
        self.folders = {""}
        for folder in {parent(file) for file in self.files}:
            while folder not in self.folders:
                self.folders.add(folder)
                folder = parent(folder)

    def __contains__(self, path: str | None) -> bool:
        return path in self.files or path in self.folders

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        """Every file and folder, under its last segment."""
        found: dict[str, list[str]] = {}
        for path in (*self.files, *self.folders):
            found.setdefault(leaf(path), []).append(path)
        return found

    @cached_property
    def by_stem(self) -> dict[str, list[str]]:
        """Every file and folder, under the `stem_of` its last segment."""
        found: dict[str, list[str]] = {}
        for name, paths in self.by_name.items():
            found.setdefault(stem_of(name), []).extend(paths)
        return found

    @cached_property
    def _in_order(self) -> list[str]:
        return sorted(self.files)

    def ending_with(self, tail: str) -> list[str]:
        """Return the files and folders whose last whole segments are `tail`, in order."""
        named = self.by_name.get(leaf(tail), ())
        return sorted(path for path in named if path == tail or path.endswith(f"/{tail}"))

    def below(self, folder: str) -> list[str]:
        first, end = (
            bisect_left(self._in_order, folder + mark) for mark in "/0"
        )  # "0" follows "/".
        return self._in_order[first:end]


def stem_of(name: str) -> str:
    """Return a name in lower case, without its extension."""
    return (name.rpartition(".")[0] or name).lower()


def composed(text: str) -> str:
    """Return `text` with each accent joined to its letter, which macOS does not always do."""
    if text.isascii():
        return text
    import unicodedata

    return unicodedata.normalize("NFC", text)
