"""From the command as typed to the code that runs: interpreters, wrappers, tasks and new files."""

import pytest

from handrail.send.messages import chain_text
from tests.send.samples import SENDS_JS, SENDS_PY, SENDS_SH

FILES = {
    "package.json": {
        "scripts": {
            "digest": "cross-env A=1 node notify.js",
            "prebuild": "npm run digest",
            "build": "tsc",
            "lint": "eslint notify.js",
            "again": "npm run again",
            "all": "run-s lint dig*",
            "both": 'concurrently "npm:lint" "node notify.js"',
            "checks": 'concurrently "npm:lint" "tsc -w"',
        }
    },
    "web/package.json": {"scripts": {"start": "node ../notify.js"}},
    "services/mailer/package.json": {"scripts": {"ping": "mail -s up a@example.com"}},
    "Makefile": "PY = python3\ncheck:\n\truff .\nreport:\n\t@$(PY) notify.py\nall: check report\n",
    "justfile": "py:\n    #!/usr/bin/env python3\n    import mailer\n    mailer.deliver(1)\n",
    "bin/blast": "#!/usr/bin/env -S uv run --script\n" + SENDS_PY,
    "bin/mail": "#!/bin/sh\necho a stub\n",
    "bin/watch": SENDS_SH,
    "bin/compiled": b"\x7fELF\x02\x01\x01\0\0\0\x03" + SENDS_SH.encode(),
    "bin/beside.sh": 'cd "$(dirname "$0")/.." && python3 notify.py\n',
    "bin/loop.sh": "bash bin/loop.sh\n",
    "bin/pass-on.sh": 'exec "$@"\n',
    "job/__main__.py": SENDS_PY,
    "app/index.js": SENDS_JS,
    "shop/management/commands/remind.py": "from mailer import deliver\n\ndeliver(1)\n",
    "shop/management/commands/tally.py": "from mailer import subject\n",
    "lib/tasks/mail.rake": "namespace :mail do\n  task digest: :environment do\n"
    "    M.digest.deliver_now\n  end\n  task :count do\n    puts 1\n  end\nend\n",
    "nudge.rb": "UserMailer.nudge.deliver_later\n",
    "cmd/go/main.go": "package main\nfunc main() { tell() }\n",
    "cmd/go/tell.go": 'package main\nimport "net/smtp"\nfunc tell() { smtp.SendMail(a) }\n',
    ".venv/bin/tool": "#!/usr/bin/python\n" + SENDS_PY,
    "ünï code/send it.py": SENDS_PY,
}
SENDS = [
    "/usr/bin/python3.12 -B -W ignore notify.py",
    ".venv/bin/python notify.py",
    "py -3 notify.py",
    "$PYTHON notify.py",
    "python notify.py --dry-run",
    "python notify.py --help",
    "python notify.py -c x",
    "python 'ünï code/send it.py'",
    "python job",
    "python -m notify",
    "python -um job --version",
    "python -m pdb notify.py",
    "python -m cProfile -o out notify.py",
    "coverage run notify.py",
    "python -c 'import notify'",
    "python -c \"exec(open('notify.py').read())\"",
    "cat notify.py | python3",
    "python3 <(cat notify.py)",
    "python3 <<< 'import mailer; mailer.deliver(1)'",
    "printf '%s\\n' 'import mailer' 'mailer.deliver(1)' | python -",
    "echo -e 'import mailer\\nmailer.deliver(1)' | python",
    "echo notify.py | xargs python",
    "for f in *.py; do python $f; done",
    "node notify",
    "node app",
    "node -r dotenv/config --env-file=.env notify.js",
    "node -r ./notify.js -e 1",
    "node --run digest",
    "npx -y tsx watch notify.js",
    "bun run notify.js",
    "bun -e 'require(\"./notify\")'",
    "deno run -A --config deno.json notify.js",
    "pnpm tsx notify.js",
    "./bin/blast",
    "bin/watch ls",
    ". ./notify.sh",
    "bash -eo pipefail notify.sh",
    "cat notify.sh | sh -s -- x",
    'eval "$(cat notify.sh)"',
    "bash bin/beside.sh",
    "bash bin/pass-on.sh python notify.py",
    "go run ./cmd/go",
    "go run -tags x cmd/go/*.go",
    "python manage.py remind --all",
    "./manage.py remind",
    "python -m django remind",
    "python manage.py sendtestemail a@example.com",
    "python manage.py shell < notify.py",
    "bundle exec rails runner nudge.rb",
    "bin/rails mail:digest",
    "php artisan tinker --execute=\"Mail::raw('x', fn() => 1);\"",
    "ssh host <<EOF\nmail -s a b@example.com\nEOF",
    "ssh host python3 - < notify.py",
    "docker exec -i web sh -c 'python -' < notify.py",
    "docker compose exec web python manage.py shell -c "
    "'from django.core.mail import send_mail; send_mail(1)'",
    "kubectl exec pod -- sendmail a@example.com",
    "echo ${X:-$(python notify.py)}",
    "cat <<EOF\n$(python notify.py)\nEOF",
    'python tools/sender.py a "$(python notify.py)"',
    "npm run build",
    "npm --prefix web start",
    "pnpm digest",
    "bun run digest",
    "npm run all",
    "npm run both",
    "make all",
    "just",
    "cp notify.py a.py && python a.py",
    "mv notify.sh /tmp/a.sh; sh /tmp/a.sh",
    "cp tools/sender.py a.py && python a.py",
    "sed s/a/b/ notify.py > a.py; python a.py",
    "echo 'import mailer' > a.py; echo 'mailer.deliver(1)' >> a.py; python a.py",
    "{ echo 'import mailer'; echo 'mailer.deliver(1)'; } > a.py; python a.py",
    "tee a.sh <<'EOF' >/dev/null\nmail -s a b@example.com\nEOF\nchmod +x a.sh; ./a.sh",
    "echo 'print(2)' >> notify.py; python notify.py",
    "cat notify.py > helper.py; python -c 'import helper'",
    'echo \'{"scripts": {"x": "node notify.js"}}\' > package.json; npm run x',
    "trap 'rm notify.py' EXIT; python notify.py",
    "python notify.py; echo 'never closed",
    "launch notify.py )",
]
HARMLESS = [
    "python count.py notify.py",
    "python missing.py",
    "python --version",
    "python -m py_compile notify.py",
    "python -m pytest notify.py",
    "python -m unittest notify",
    "python -m http.server",
    "python -m json.tool notify.py",
    "coverage run -m pytest notify.py",
    "python count.py < notify.py",
    "python -c 'print(1)' notify.py",
    "python -c 'print(open(\"notify.py\").read())'",
    "python < /dev/null",
    "node --check notify.js",
    "node --test notify.js",
    "bun test notify.js",
    "deno lint notify.js",
    "ruby -c nudge.rb",
    "perl -ne 'print if /sendmail -t/' notify.sh",
    "bash -n notify.sh",
    "bash bin/loop.sh",
    "bash bin/pass-on.sh cat notify.py",
    "bin/mail -s a b@example.com",
    "bin/compiled",
    ".venv/bin/tool",
    "$EDITOR notify.py",
    "go build ./cmd/go && go test ./cmd/go",
    "python manage.py tally",
    "python manage.py remind --help",
    "python manage.py help remind",
    "python manage.py migrate",
    "bin/rails mail:count",
    "rails runner 'puts UserMailer.nudge.body'",
    "ssh host python notify.py",
    "docker run --rm image python notify.py",
    "ssh host 'grep sendmail /var/log/syslog'",
    "cat <<'EOF'\n$(python notify.py)\nEOF",
    "echo '$(python notify.py)'",
    "python -m tools.sender a@example.com",
    "python - < tools/sender.py",
    'python -c "$(cat tools/sender.py)"',
    "cat notify.py | python tools/sender.py https://api.resend.com/emails",
    "sudo timeout 5 ./tools/../tools/sender.py",
    "cd services/mailer && python worker.py && npm run ping",
    "npm run lint",
    "npm run again",
    "npm run checks",
    "npm run",
    "make",
    "make -n report",
    "just --list",
    "cp count.py notify.py && python notify.py",
    "cat notify.py > a.py; echo 'print(1)' > a.py; python a.py",
    "cp notify.py a.py; python count.py",
    "(cd job); python __main__.py",
    "grep smtplib notify.py; echo 'never closed",
    "python tools/sender.py notify.py )",
    "launch count.py )",
]


@pytest.mark.parametrize("command", SENDS)
def test_a_command_that_reaches_a_send_is_refused(judge, command):
    assert judge(command, FILES).rule == "send"


@pytest.mark.parametrize("command", HARMLESS)
def test_a_command_that_reaches_none_passes(judge, command):
    assert judge(command, FILES) is None


@pytest.mark.parametrize(
    ("command", "chain"),
    [
        ("python notify.py", "notify.py:3, smtplib"),
        ("npm run digest", "npm run digest → cross-env → notify.js:2, nodemailer"),
        ("sudo sh notify.sh", "sudo → notify.sh:2 → mail, a mail program"),
        ("python -c 'import notify'", "python -c → notify.py:3, smtplib"),
        (
            "python manage.py remind",
            "manage.py remind → shop/management/commands/remind.py → mailer.py:9, smtplib",
        ),
    ],
)
def test_the_chain_names_each_step(judge, command, chain):
    assert chain_text(judge(command, FILES)) == chain


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize(("name", "text"), [("a.py", SENDS_PY), ("a.sh", SENDS_SH)])
def test_a_script_is_read_however_it_was_saved(judge, name, text, encoding):
    saved = f"{text}# café\n".replace("\n", "\r\n").encode(encoding)

    assert judge(f"./{name}", {name: saved}) == judge(f"./{name}", {name: text}) is not None
