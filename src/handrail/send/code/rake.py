"""The tasks of a Rakefile, told apart by their indentation."""

from __future__ import annotations

import re

_OPENER = re.compile(r"""\s*(namespace|task)[\s(]+:?["']?([\w:]*\w)""")


def task_bodies(text: str) -> dict[str, str]:
    """Return each task's code by its full name, with the file's `require` lines, in place."""
    lines = text.split("\n")
    owners: list[str] = []
    blocks: list[tuple[int, str, str]] = []  # The indent, keyword and name of each open block.
    for line in lines:
        indent = len(line) - len(line.lstrip())
        while blocks and line.strip() and indent <= blocks[-1][0]:
            blocks.pop()
        if opener := _OPENER.match(line):
            blocks.append((indent, opener[1], opener[2]))
        in_task = bool(blocks) and blocks[-1][1] == "task"
        owners.append(":".join(name for _, _, name in blocks) if in_task else "")
    return {
        name: "\n".join(
            line if owner == name or line.startswith("require") else ""
            for line, owner in zip(lines, owners)
        )
        for name in dict.fromkeys(filter(None, owners))
    }
