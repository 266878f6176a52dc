"""Sample projects. Their commands and scripts are text: none is ever run."""

import json
from pathlib import Path

from tests.support.projects import write_files
from tests.support.running import payload

CONFIG = ".send-chokepoint.json"
SENDS_PY = 'import smtplib\n\nsmtplib.SMTP("smtp.example.invalid").send_message(None)\n'
SENDS_JS = 'const n = require("nodemailer");\nn.createTransport({}).sendMail({});\n'
SENDS_SH = "#!/bin/sh\nmail -s Report team@example.invalid < report.txt\n"
SENDGRID = "https://api.sendgrid.com/v3/mail/send"
MAILER_PY = (
    "import smtplib\n\n\ndef subject(name):\n    return name\n\n\n"
    'def deliver(to):\n    smtplib.SMTP("smtp.example.invalid").sendmail("a", to, "")\n'
)
PROJECT = {
    CONFIG: {"sender": "tools/sender.py", "exempt": ["services/mailer"]},
    "tools/sender.py": SENDS_PY,
    "services/mailer/worker.py": SENDS_PY,
    "notify.py": SENDS_PY,
    "notify.js": SENDS_JS,
    "notify.sh": SENDS_SH,
    "mailer.py": MAILER_PY,
    "count.py": "print(1)\n",
    "manage.py": "from django.core.management import execute_from_command_line\n",
}


def read_cases(name):
    """Read model-labelled cases: a tool call, the project's files and config, and the verdict."""
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines if line.strip()]


def lay_out(case, folder):
    """Write a case's project, and return its event. A config of null means that there is none."""
    config = case.get("config", {"sender": "tools/outbound_mail.py", "exempt": ["services/mailer"]})
    files = {"tools/outbound_mail.py": SENDS_PY, **case.get("files", {})}
    write_files(folder, files if config is None else {**files, CONFIG: config})
    fields = json.dumps(case["input"]).replace("{{ROOT}}", json.dumps(str(folder))[1:-1])
    return tool_event(folder, case["tool"], **json.loads(fields))


def tool_event(folder, tool, /, **fields):
    return payload("claude-PreToolUse-Bash", folder, tool_name=tool, tool_input=fields)


def shell_event(folder, command):
    return tool_event(folder, "Bash", command=command)
