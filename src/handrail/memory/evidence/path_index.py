"""A set of files that can be searched by the end of a path."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


class PathIndex:
    """Paths are relative and use `/`. The folders are those that hold a file."""

    def __init__(self, files: Iterable[str]) -> None:
        self.files = set(files)
        self.folders = {""}
        for folder in {file.rpartition("/")[0] for file in self.files}:
            while folder not in self.folders:
                self.folders.add(folder)
                folder = folder.rpartition("/")[0]
        self._by_name: dict[str, list[str]] | None = None

    def __contains__(self, path: str | None) -> bool:
        return path in self.files or path in self.folders

    @property
    def by_name(self) -> dict[str, list[str]]:
        """Every file and folder, under its last segment."""
        if self._by_name is None:
            self._by_name = {}
            for path in (*self.files, *self.folders):
                self._by_name.setdefault(path.rpartition("/")[2], []).append(path)
        return self._by_name

    def ending_with(self, tail: str) -> list[str]:
        """Return the files and folders whose last whole segments are `tail`, in order."""
        named = self.by_name.get(tail.rpartition("/")[2], ())
        return sorted(path for path in named if path == tail or path.endswith(f"/{tail}"))

    def below(self, folder: str) -> list[str]:
        prefix = f"{folder}/"
        return sorted(file for file in self.files if file.startswith(prefix))


def join(base: str, path: str) -> str | None:
    """Return `path` from the root, given that it starts at `base`. None if it leaves the root."""
    segments: list[str] = []
    for segment in f"{base}/{path}".split("/"):
        if segment == "..":
            if not segments:
                return None
            segments.pop()
        elif segment not in ("", "."):
            segments.append(segment)
    return "/".join(segments)


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def composed(text: str) -> str:
    """Return `text` with each accent joined to its letter, which macOS does not always do."""
    if text.isascii():
        return text
    import unicodedata

    return unicodedata.normalize("NFC", text)
