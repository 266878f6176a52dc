"""Programs that send mail, and how each one's command line says that it will."""

from __future__ import annotations

from handrail.system.record import Record


class MailProgram(Record):
    """Options are listed in strings, with spaces between them.

    With `subcommands`, only those send. With `sends`, it takes one of those options or an operand,
    which is a recipient. With neither, the program always sends.
    """

    valued: str = ""  # Options that take a value, besides those in the next four fields.
    sends: str = ""  # All but -t take a value.
    host: str = ""  # Options that name the server.
    port: str = ""
    quits: str = ""  # Options that name the stage of SMTP at which to stop.
    dry: str = ""  # Options, alone or joined to their value, with which nothing is sent.
    subcommands: tuple[str, ...] = ()  # A final `*` is any ending.


_ROWS = {
    "mail|mailx|s-nail|nail": MailProgram(
        "-a -A -r -q -u -f -L --append --attach",
        "-s --subject -t -c -b --to",
        host="-S",
        dry="--file -H --headers -V",
    ),
    "mutt|neomutt": MailProgram(
        "-a -F -f -i -m -d -A -Q", "-s -c -b -H", host="-e", dry="-v -h -D -Q -A"
    ),
    "sendmail|ssmtp|exim|exim4": MailProgram(
        "-f -F -r -C -b -o -O -B -N -R -V -X -L -a -d",
        "-t",
        host="-S --smtp-addr",
        dry="-bp -bpc -bv -bi -bt -bP -bV -bd -q -Mvh -Mvl -M",
    ),
    "msmtp": MailProgram(
        "-a --account -C --file -f --from -F --user --passwordeval --domain --timeout -X",
        "-t --read-recipients",
        host="--host",
        port="--port",
        dry="-P --pretend -S --serverinfo --configure",
    ),
    "swaks": MailProgram(
        "-f --from -h --body --data -d --header --attach --auth-user --auth-password",
        host="-s --server",
        port="-p --port",
        quits="-q --quit --quit-after --drop-after",
        dry="--dump --dump-mail --support",
    ),
    "sendemail|sendEmail": MailProgram("-f -t -u -m -a -o", host="-s"),
    "git send-email": MailProgram(
        "--to --cc --from --subject",
        host="--smtp-server",
        port="--smtp-server-port",
        dry="--dry-run --dump-aliases --translate-aliases -h",
    ),
    "aws": MailProgram(
        "--region --profile --output --query --color --ca-bundle --cli-read-timeout "
        "--cli-connect-timeout --cli-binary-format",
        host="--endpoint-url",
        dry="--generate-cli-skeleton",
        subcommands=("ses send-*", "sesv2 send-*", "pinpoint-email send-*"),
    ),
    "az": MailProgram(
        "--subscription -o --output --query", dry="-h", subcommands=("communication email send",)
    ),
    "himalaya": MailProgram(
        "-a --account -c --config -o --output -f --folder",
        dry="-h",
        subcommands=(
            *("send", "message send", "messages send", "msg send", "msgs send"),
            *("template send", "templates send", "tpl send", "tpls send", "smtp send"),
        ),
    ),
    "gog": MailProgram(
        "-a --account --client --color",
        dry="-h -n --dry-run",
        subcommands=("send", "gmail send", "gmail drafts send", "gmail draft send"),
    ),
    "gws": MailProgram(
        "--format --params --json --api-version --to --subject --body",
        dry="-h --dry-run --draft",
        subcommands=(
            *("gmail send", "gmail +send", "gmail +reply", "gmail +reply-all", "gmail +forward"),
            *("gmail users messages send", "gmail users drafts send"),
            *("gmail messages send", "gmail drafts send"),
        ),
    ),
    "m365": MailProgram(
        "-o --output", dry="-h", subcommands=("outlook mail send", "spo mail send")
    ),
    "resend": MailProgram(
        "--api-key -p --profile",
        dry="-h --dry-run",
        subcommands=("emails send", "emails batch", "broadcasts send"),
    ),
    # A cmdlet's parameters have been rewritten as `--name=value`, in lower case.
    "send-mailmessage": MailProgram(host="--smtpserver", port="--port", dry="--?"),
    "send-mgusermail|send-mgusermessage|send-mgbetausermail|send-mgbetausermessage|"
    "invoke-mgreplyusermessage|invoke-mgreplyallusermessage|"
    "invoke-mgforwardusermessage": MailProgram(dry="--whatif --?"),
}
PROGRAMS = {name: row for names, row in _ROWS.items() for name in names.split("|")}
