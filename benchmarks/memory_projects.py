"""Made-up projects for timing memory-lint."""

import subprocess

from tests.support.projects import commit, git, write_files

_SECTION = """
## Part {n}

The entry point is `src/part{n}/main.py`, and `part{n}/util.py` holds its helpers. It is
described in [the guide](docs/guide{n}.md). Requests use read/write locks and `Node.js` tools.

```sh
npm run build
python src/part{n}/main.py --check
```

```
src/part{n}/
├── main.py   # Starts it
└── util.py   # Helpers
```
"""


def true_instructions(folder, parts=10):
    """Commit a project whose CLAUDE.md cites six paths and a script for each part, all live."""
    names = ("src/part{n}/main.py", "src/part{n}/util.py", "docs/guide{n}.md")
    files = {name.format(n=n): "" for n in range(parts) for name in names}
    text = "# Notes\n" + "".join(_SECTION.format(n=n) for n in range(parts))
    commit(folder, {**files, "CLAUDE.md": text, "package.json": {"scripts": {"build": "tsc"}}})
    return folder


def long_history(folder, commits=4000, files=2000, cited=200):
    """Make a history in which each commit edits a file and every tenth also renames one."""
    folder.mkdir()
    git(folder, "init", "--quiet", "--initial-branch=main")
    names = [f"src/area{n % 50}/unit{n}.py" for n in range(files)]
    old_names, stream = [], []
    for number in range(commits):
        who = f"tests <tests@example.invalid> {1_700_000_000 + number * 600} +0000"
        stream.append(f"commit refs/heads/main\ncommitter {who}\ndata 0\n")
        for index in [number * 7 % files] if number else range(files):
            body = "".join(f"value_{index}_{line} = {line}\n" for line in range(40))
            body += f"version = {number}\n"
            stream.append(f"M 644 inline {names[index]}\ndata {len(body)}\n{body}")
        if number % 10 == 9:
            index = number // 10
            old_names.append(names[index])
            names[index] = f"lib/area{index % 50}/moved{index}.py"
            stream.append(f"R {old_names[-1]} {names[index]}\n")
    data = "".join(stream).encode()
    subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, input=data, check=True)
    git(folder, "reset", "--quiet", "--hard")
    return write_files(folder, {"CLAUDE.md": "".join(f"- `{n}`\n" for n in old_names[:cited])})
