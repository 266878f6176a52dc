"""Where a deleted file or folder went, and a guess for one that git never had."""

from __future__ import annotations

from collections import Counter

from handrail.memory.checks.problem import echo
from handrail.memory.citations.shapes import related_extensions
from handrail.memory.evidence.history import STAGED, Commit, History
from handrail.memory.evidence.path_index import stem_of
from handrail.memory.evidence.tree import Tree
from handrail.system.record import Record
from handrail.system.tree_paths import parent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

_MOST_RENAMES_IN_A_CHAIN = 10
_MOST_FILES_OF_A_FOLDER = 200
_DAY = 86400
# A file of such a name in another folder is no more likely to be the one than any other.
_COMMON_STEMS = (
    "index",
    "main",
    "mod",
    "__init__",
    "readme",
    "agents",
    "claude",
    "skill",
    "package",
)
_BACKUPS = (".bak", ".old", ".orig", ".backup", ".disabled")


class Fate(Record):
    """`commit` took the path away. With no `renamed_to` it was deleted, as far as is `known`."""

    commit: Commit
    renamed_to: str | None = None
    known: bool = True  # False if there was no time to look for a rename.
    whole: bool = True  # False for a folder some of whose files went elsewhere.


def trace(tree: Tree, history: History, paths: Iterable[str]) -> dict[str, Fate]:
    """Return the fate of each of `paths`, all of which `history` has."""
    contents = {path: _last_contents(history, path) for path in paths}
    files = _trace_files(tree, history, {file for each in contents.values() for file in each})
    return {
        path: files[path] if inside == [path] else _folder_fate(path, {f: files[f] for f in inside})
        for path, inside in contents.items()
    }


def _last_contents(history: History, path: str) -> list[str]:
    """Return a file, or what a folder held at its end. Files that left long before say nothing."""
    if path in history.index.files:
        return [path]
    deletions = [(history.deletion(file), file) for file in history.index.below(path)]
    times = {file: commit.time for commit, file in deletions if commit}
    end = max(times.values())
    return [file for file, time in times.items() if end - time < _DAY][:_MOST_FILES_OF_A_FOLDER]


def _trace_files(tree: Tree, history: History, files: set[str]) -> dict[str, Fate]:
    """Follow every chain of renames together, with one git call for each step."""
    fates: dict[str, Fate] = {}
    moving = {file: (file, commit) for file in files if (commit := history.deletion(file))}
    for _ in range(_MOST_RENAMES_IN_A_CHAIN):
        renames = history.renames(commit.id for _, commit in moving.values())
        pending, moving = moving, {}
        for file, (name, commit) in pending.items():
            new = renames.get(commit.id, {}).get(name)
            new = None if new and new.endswith(_BACKUPS) else new  # As good as deleted.
            later = history.deletion(new, after=commit) if new else None
            if new and new in tree.index.files:
                fates[file] = Fate(commit, new)
                continue
            fates[file] = Fate(commit, known=commit.id in renames and not new)
            if new and later:
                moving[file] = (new, later)
    return fates


def _folder_fate(folder: str, files: dict[str, Fate]) -> Fate:
    """A folder goes where most of its files went."""
    last = max(
        (fate.commit for fate in files.values()), key=lambda commit: (commit.time, commit.id)
    )
    moves = {file[len(folder) :]: fate for file, fate in files.items() if fate.renamed_to}
    targets = {inner: _new_folder(inner, fate.renamed_to or "") for inner, fate in moves.items()}
    for target, number in Counter(targets.values()).most_common(1):
        if target and number * 2 > len(files):
            commits = Counter(moves[inner].commit for inner, to in targets.items() if to == target)
            return Fate(commits.most_common(1)[0][0], target, whole=number == len(moves))
    return Fate(last, known=not moves and all(fate.known for fate in files.values()))


def _new_folder(inner: str, new: str) -> str:
    """Return what became of a folder, given that `inner` below it is now `new`."""
    kept, folder = parent(inner), parent(new)
    return folder.removesuffix(kept)


def whereabouts(tree: Tree, path: str, fate: Fate | None) -> tuple[str, dict[str, Any]]:
    """Return the end of a message about a missing path, and the same facts as JSON."""
    parts: list[str] = []
    details: dict[str, Any] = {}
    if fate is not None:
        when = "the staged changes"
        if fate.commit.id != STAGED:
            details["commit"], when = fate.commit.id, f"{fate.commit.id[:7]} ({fate.commit.day})"
        what = "deleted in" if fate.known else "gone since"
        if fate.renamed_to:
            details["renamed_to"] = fate.renamed_to
            what = f"{'renamed' if fate.whole else 'mostly moved'} to {echo(fate.renamed_to)} in"
        parts.append(f"{what} {when}")
    if "renamed_to" not in details and (meant := _guess(tree, path)):
        details["suggestion"] = meant
        parts.append(f"did you mean {echo(meant)}?")
    return f" — {'; '.join(parts)}" if parts else "", details


def _guess(tree: Tree, path: str) -> str | None:
    """Return the only tracked path that differs from `path` by case, extension or folder."""
    folder, _, name = path.lower().rpartition("/")
    stem, family = stem_of(name), related_extensions(name.rpartition(".")[2])
    alike = tree.index.by_stem.get(stem, [])
    files = [each for each in alike if each in tree.index.files and stem != name]
    anywhere = [] if stem in _COMMON_STEMS else alike
    for matches in (
        [each for each in alike if f"/{each.lower()}".endswith(f"/{path.lower()}")],
        [each for each in files if folder and f"/{parent(each).lower()}".endswith(f"/{folder}")],
        [each for each in anywhere if f"/{each.lower()}".endswith(f"/{name}")],
        [each for each in anywhere if each.rpartition(".")[2] in family],
    ):
        if matches:
            return matches[0] if len(matches) == 1 else None
    return None
