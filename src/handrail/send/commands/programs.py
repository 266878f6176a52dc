"""The class of each program. A class is named after the module that judges it."""

from __future__ import annotations

from handrail.send.languages import language_of_program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.shell.model import Command

INERT, OTHER = "inert", "other"
EDITS, RUNNERS, VERSION_CONTROL, TASKS = "edits", "runners", "git", "tasks"
HTTP, MAIL, SOCKETS = "http", "mail", "sockets"
INTERPRETERS, GO, FRAMEWORKS = "interpreters", "go", "frameworks"

# Projects keep stubs such as `bin/rails` for these, so the name counts as well as the file.
LAUNCHED_BY_STUBS = (FRAMEWORKS, TASKS, INTERPRETERS)
# What these do with their arguments never makes them one of the `send_commands`.
READ_THEIR_ARGUMENTS = (INERT, EDITS, RUNNERS, VERSION_CONTROL)

_TEST_RUNNERS = "pytest unittest nose2 tox nox jest vitest mocha ava rspec phpunit pest bats"
_NAMES = {
    INERT: f"""
        : [ [[ alias base32 base64 basename bat cat cd chgrp chmod chown cksum cmp col column comm
        command cut date declare df diff dirname du echo egrep exit export expr false fgrep file
        fmt fold grep head help hexdump history info jq less local ls man md5 md5sum more nl
        od paste pbcopy popd printenv printf pushd pwd read readlink readonly realpath return rev
        rmdir seq set sha1sum sha256sum sha512sum shasum sleep stat strings tac tail test tldr tr
        tree true type uniq unset wc whereis which xxd yq zcat zgrep ag ack pgrep pkill
        gh glab code cursor emacs nano nvim subl vi vim
        autopep8 bandit biome black eslint flake8 gofmt golangci-lint isort mypy oxlint prettier
        pyflakes pylint pyright rubocop ruff semgrep shellcheck shfmt tsc py_compile compileall
        apt apt-get brew gem pip pip3 pipx venv {_TEST_RUNNERS}
    """,
    EDITS: """
        apply_patch applypatch cp dd gsed install ln mkdir mv rm rsync sed shred sort sponge tee
        touch trash truncate unlink
    """,
    RUNNERS: "awk gawk mawk nawk find fd fdfind rg",
    VERSION_CONTROL: "git",
    TASKS: "npm pnpm yarn bun make gmake just lerna npm-run-all npm-run-all2 run-p run-s turbo",
    HTTP: "curl curlie awscurl wget http https xh xhs az",
    MAIL: """
        mail mailx s-nail nail mutt neomutt sendmail msmtp ssmtp exim exim4 swaks sendemail
        sendEmail aws himalaya gog gws m365 resend
        send-mailmessage send-mgusermail send-mgusermessage send-mgbetausermail
        send-mgbetausermessage invoke-mgreplyusermessage invoke-mgreplyallusermessage
        invoke-mgforwardusermessage
    """,
    SOCKETS: "nc ncat netcat telnet openssl",
    INTERPRETERS: "source . coverage",
    GO: "go",
    FRAMEWORKS: "manage.py django-admin django flask rails rake artisan",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}


def kind_of(command: Command) -> str:
    name = program_of(command)
    return _KINDS.get(name) or (INTERPRETERS if language_of_program(name) else OTHER)


def kind_named(name: str) -> str | None:
    return _KINDS.get(name)


def program_of(command: Command) -> str:
    """Return the program's name. An unset `$PYTHON` or `$NODE_BIN` is what it is called."""
    name = command.program
    if name.startswith("$"):
        guess = name.strip("${}").lower().partition("_")[0]
        return guess if language_of_program(guess) else name
    return name
