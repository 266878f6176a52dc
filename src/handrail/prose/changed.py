"""Judging the lines that differ from a commit."""

from __future__ import annotations

import os
from collections.abc import Sequence

from handrail.prose import authorship
from handrail.prose.formats import format_of
from handrail.prose.subject import Subject
from handrail.prose.verdict import Judgement, judge
from handrail.system.git import git, git_bytes
from handrail.system.paths import absolute, is_within
from handrail.system.record import Record
from handrail.validation.text_reader import decode


class ChangedFile(Record):
    path: str
    root: str
    blob: str | None  # What it held at the commit, as git names it.

    def judge(self, subject: Subject) -> Judgement:
        if self.blob is None or subject.skipped:
            return judge(subject)
        before = decode(git_bytes(self.root, "cat-file", "blob", self.blob)).text
        marks = authorship.carry(before, authorship.uniform(before, authorship.OLD), subject.text)
        return judge(subject, authorship.by_character(subject.text, marks))


def find_commit(root: str, revision: str) -> str | None:
    if revision.startswith("-"):
        return None
    answer = git(root, "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}", ok=(0, 1, 128))
    return answer.strip() or None


def changed_files(root: str, commit: str | None, within: Sequence[str]) -> list[ChangedFile]:
    """Return the prose files that differ from `commit`, untracked ones too. None is no history."""
    kinds = ["--others"] if commit else ["--others", "--cached"]
    listed = git(root, "ls-files", "-z", "--exclude-standard", *kinds, timeout=60).split("\0")
    origins: dict[str, str | None] = dict.fromkeys(listed)
    deleted: dict[str, str] = {}
    if commit:
        output = git(
            root, "diff", "--name-status", "-z", "--find-renames", commit, "--", timeout=60
        )
        fields = iter(output.split("\0")[:-1])
        for status, old in zip(fields, fields):
            if status == "D":
                deleted[os.path.basename(old)] = old
            else:
                origins[next(fields) if status[0] in "RC" else old] = None if status == "A" else old
    files = []
    for name in sorted(filter(format_of, origins)):
        # git does not see a move until it is staged, so a deleted namesake stands in.
        path, origin = absolute(name, root), origins[name] or deleted.get(os.path.basename(name))
        if any(is_within(path, place) for place in within):
            files.append(ChangedFile(path, root, origin and f"{commit}:{origin}"))
    return files
