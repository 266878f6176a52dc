"""The files that a command line would run, as they will be when it gets to them."""

from __future__ import annotations

import os

from handrail.send.verdict import CannotJudgeError, NeedsAnalyzerError
from handrail.system.record import Record
from handrail.validation.text_reader import decode, read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Union

    # Text that is known, and files that are read only if the text turns out to be run.
    Content = tuple[Union[str, "OnDisk"], ...]

MAX_FILES = 200
MAX_BYTES = 16 << 20
_MAX_PIECES = 4096
_HEAD_BYTES = 4096
_INSTALLED = frozenset(("node_modules", "site-packages", "dist-packages", ".venv", "venv", ".tox"))


class OnDisk(Record):
    path: str


class Files:
    """The disk, under what the line has written so far. Paths are absolute."""

    def __init__(self, limit: int | None = MAX_FILES) -> None:
        self._limit = limit
        self.written: dict[str, Content] = {}
        self.folders: set[str] = set()  # Those that the line has made.
        self.writes = 0
        self._texts: dict[str, str] = {}

    def write(self, path: str, content: Content, *, append: bool = False) -> None:
        self.writes += 1
        self.written[path] = ((self.content(path) if append else ()) + content)[:_MAX_PIECES]

    def content(self, path: str) -> Content:
        return self.written.get(path, (OnDisk(path),))

    def exists(self, path: str) -> bool:
        return path in self.written or os.path.exists(path)

    def is_folder(self, path: str) -> bool:
        return path in self.folders or os.path.isdir(path)

    def is_file(self, path: str) -> bool:
        """A pipe or a device counts: running one must fail closed, not pass as missing."""
        return self.exists(path) and not os.path.isdir(path)

    def read(self, path: str) -> str | None:
        """Return a file's text, or None if it is missing. A compiled program's is empty."""
        return self.text(self.content(path)) if self.exists(path) else None

    def text(self, content: Content) -> str:
        texts = [piece if isinstance(piece, str) else self._load(piece.path) for piece in content]
        if sum(map(len, texts)) > MAX_BYTES:
            raise CannotJudgeError(f"the code is over {MAX_BYTES >> 20} MiB")
        return "".join(texts)

    def _load(self, path: str) -> str:
        if path not in self._texts:
            if path == os.devnull or not os.path.exists(path):
                return ""
            if self._limit is not None and len(self._texts) >= self._limit:
                raise CannotJudgeError(f"it reaches more than {self._limit} files")
            self._texts[path] = "" if _is_compiled(path) else _script_text(path)
        return self._texts[path]


class PackageFilesOnly(Files):
    """What the hook's own process may open: `package.json`, which is data and parses at once."""

    def _load(self, path: str) -> str:
        file = read_text(path) if os.path.basename(path) == "package.json" else None
        if file is None or file.problem is not None or file.binary:
            raise NeedsAnalyzerError
        return super()._load(path)


def is_installed(path: str, root: str) -> bool:
    """Say whether `path` belongs to an installed package. Folders above `root` do not count."""
    folder = os.path.dirname(path)
    below = folder.removeprefix(root + os.sep) if folder != root else ""
    names = below.split(os.sep)
    if not _INSTALLED.isdisjoint(names) or names[-2:] == ["vendor", "bin"]:
        return True
    return names[-1] == "bin" and os.path.isfile(os.path.join(folder, os.pardir, "pyvenv.cfg"))


def _script_text(path: str) -> str:
    file = read_text(path, MAX_BYTES)
    if file.problem is not None:
        raise CannotJudgeError(f"{os.path.basename(path)} cannot be read: {file.problem}")
    return file.text


def _is_compiled(path: str) -> bool:
    """A script that unpacks itself has a binary tail too, but it starts with a shebang."""
    if not os.path.isfile(path):
        return False
    try:
        with open(path, "rb") as stream:
            head = decode(stream.read(_HEAD_BYTES))
    except OSError:
        return False
    return head.binary and not head.text.startswith("#!")
