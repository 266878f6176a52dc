from benchmarks.hook_cases.case import Case
from tests.send.samples import PROJECT, shell_event, tool_event
from tests.support.projects import write_files

SCRIPTS = {"package.json": {"scripts": {"test": "jest", "digest": "node notify.js"}}}


def cases(folder, env):
    plain = write_files(folder / "plain", {"app.py": ""})
    guarded = write_files(folder / "guarded", {**PROJECT, **SCRIPTS})
    edit = tool_event(guarded, "Edit", file_path=str(guarded / "count.py"))
    rows = [
        ("no config", shell_event(plain, "git status"), 0.8),
        ("an everyday command", shell_event(guarded, "git status && git diff | head -40"), 1.0),
        ("an everyday package script", shell_event(guarded, "npm test > test.log 2>&1"), 1.0),
        ("a file edit", edit, 1.0),
        ("an analysed script", shell_event(guarded, "cd . && python count.py | tail"), 4.0),
        ("a refused send", shell_event(guarded, "git pull && npm run digest"), 4.0, "nodemailer"),
    ]
    return [Case("send-chokepoint", *row) for row in rows]
