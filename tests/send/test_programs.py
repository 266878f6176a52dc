"""HTTP clients, mail programs and tools that only read their arguments."""

import pytest

from tests.send.samples import SENDGRID

GRAPH = "https://graph.microsoft.com/v1.0"
SEND_URLS = [
    ("Microsoft Graph", f"{GRAPH}/users/a@example.com/sendMail"),
    ("Microsoft Graph", f"{GRAPH}/me/messages/$ID/replyAll"),
    ("Microsoft Graph", f"{GRAPH}/me/mailFolders/inbox/messages/A=/forward"),
    ("Gmail", "https://www.googleapis.com/gmail/v1/users/me/drafts/send"),
    ("Gmail", "https://gmail.googleapis.com/upload/gmail/v1/users/me/messages/send?uploadType=x"),
    ("SendGrid", "https://API.eu.sendgrid.com:443/v3/Mail/Send/"),
    ("SendGrid", "api.sendgrid.com/v3/mail/send"),
    ("Mailgun", "https://api:key@api.eu.mailgun.net/v3/${DOMAIN}/messages.mime"),
    ("Postmark", "https://api.postmarkapp.com/email/batchWithTemplates"),
    ("Resend", "https://api.resend.com/broadcasts/b1/send"),
    ("Amazon SES", "https://email.$REGION.amazonaws.com/v2/email/outbound-emails"),
    ("Amazon SES", "https://email.us-east-1.amazonaws.com/?Action=SendRawEmail"),
    ("Brevo", "https://api.brevo.com/v3/emailCampaigns/7/sendNow"),
    ("Mailjet", "https://api.mailjet.com/v3.1/send"),
    ("Mandrill", "https://mandrillapp.com/api/1.0/messages/send-template.json"),
    ("SparkPost", "https://api.eu.sparkpost.com/api/v1/transmissions"),
    ("MailerSend", "https://api.mailersend.com/v1/bulk-email"),
    ("Mailtrap", "https://send.api.mailtrap.io/api/send"),
    ("Azure Communication Services", "https://x.europe.communication.azure.com/emails:send?v=1"),
]
OTHER_URLS = [
    f"{GRAPH}/me/messages/A/createForward",
    f"{GRAPH}/chats/1/messages",
    f"{GRAPH}/me/sendMail/extra",
    "https://gmail.googleapis.com/gmail/v1/users/me/messages/import",
    "https://www.googleapis.com/drive/v3/files",
    "https://api.sendgrid.com/v3/templates",
    "https://api.sendgrid.com.example.com/v3/mail/send",
    "https://example.com/?next=https://api.sendgrid.com/v3/mail/send",
    "https://api.mailgun.net/v3/example.com/templates",
    "https://api.postmarkapp.com/templates/validate",
    "https://api.resend.com/broadcasts",
    "https://api.resend.com/emails/$ID",
    "https://email.us-east-1.amazonaws.com/?Action=GetSendQuota",
    "https://api.brevo.com/v3/contacts",
    "https://mandrillapp.com/api/1.0/messages/search.json",
    "https://sandbox.api.mailtrap.io/api/send/1",
    "https://api.twilio.com/2010-04-01/Accounts/A/Messages.json",
    "https://api.anthropic.com/v1/messages",
    "$BASE/v3/mail/send",
]
SENDS = [
    f"curl -XPOST {SENDGRID}",
    f"curl -sSfd @m.json {SENDGRID}",
    f"curl --request=POST --url={SENDGRID}",
    f'curl -X "$METHOD" -d x {SENDGRID}',
    f"URL={SENDGRID}; curl -d x $URL",
    'export BASE=https://api.resend.com\ncurl --json @m "${BASE}/emails"',
    'api() { curl -X "$1" "https://api.resend.com$2"; }; api POST /emails',
    f"curl https://example.com --next -d x {SENDGRID}",
    f'curl -K - <<EOF\nurl = "{SENDGRID}"\ndata = @m.json\nEOF',
    "curl --json '{\"send\": true}' https://api.resend.com/broadcasts",
    """U=$(printf 'https://api.mailgun.net/v3/%s/messages' "$D"); curl -F a=b $U""",
    "curl -d Action=SendEmail https://email.us-east-1.amazonaws.com",
    "curl smtp://localhost --mail-rcpt a@example.com -T m.eml",
    "curl smtp://$HOST:1025 --mail-rcpt a@example.com -T -",
    f"wget --method POST --body-data x {SENDGRID}",
    "https api.resend.com/emails to=a@example.com",
    f"xh post {SENDGRID}",
    f"http {SENDGRID} < m.json",
    f"cat m.json | http -A bearer -a k {SENDGRID}",
    f"az rest -m POST --uri {GRAPH}/me/sendMail",
    f"unknown-tool --url={SENDGRID}",
    "mail a@example.com < note.txt",
    "mailx -s Hi",
    "s-nail -t < m.eml",
    "mutt -a r.pdf -s Report -- a@example.com",
    "neomutt -H draft.eml",
    "sendmail -oi -t",
    'sendmail "$TO"',
    "msmtp -a work a@example.com",
    "msmtp --host=localhost --port=25 a@example.com",
    "ssmtp a@example.com < m",
    "cat list.txt | xargs -n1 mail",
    "swaks --to a@example.com",
    "swaks -t a@example.com -s localhost",
    "swaks -t a@example.com --quit-after DOT",
    "git -C repo -c a=b send-email -1",
    "aws --profile prod ses send-raw-email --raw-message file://m",
    "aws sesv2 --region eu-west-1 send-bulk-email",
    "aws ses send-email --subject help",
    "himalaya -a work template send",
    "gog --account a@example.com gmail drafts send r1",
    "gws gmail +reply-all --message-id 1",
    "gws gmail users messages send --json '{}'",
    "exec 3<>/dev/tcp/smtp.example.com/587",
    "cat session.txt > /dev/tcp/localhost/25",
    "printf 'MAIL FROM:<a>\\nRCPT TO:<b>\\nDATA\\n' | nc smtp.example.com 25",
    "find . -name '*.eml' -exec sendmail -t \\;",
    "find . -name 'notify.py' -exec python {} \\;",
    "rg --pre ./notify.sh x",
    "awk '{ system(\"mail -s Hi \" $1) }' list.txt",
    "awk '{ print $2 | \"sendmail \" $1 }' list.txt",
]
HARMLESS = [
    f"curl {SENDGRID}",
    f"curl -I {SENDGRID}",
    f"curl -X OPTIONS {SENDGRID}",
    "curl -G -d limit=5 https://api.resend.com/emails",
    "curl -X GET -d x https://api.sparkpost.com/api/v1/transmissions",
    f"curl -d 'text=we post to {SENDGRID}' https://hooks.example.com/x",
    f"curl -e {SENDGRID} -d x https://example.com",
    f"curl -d x https://example.com --next {SENDGRID}",
    f"curl --help {SENDGRID} -d x",
    f"curl -d @sandbox.json {SENDGRID}",
    f'BODY=\'{{"sandbox_mode": {{"enable": true}}}}\'; curl -d "$BODY" {SENDGRID}',
    f"cat sandbox.json | curl -d @- {SENDGRID}",
    "curl --json '{\"SandboxMode\": true}' https://api.mailjet.com/v3.1/send",
    "curl smtp://mailhog:1025 --mail-rcpt a@example.com -T m.eml",
    "curl -v smtp://smtp.example.com:587",
    "curl imaps://imap.example.com/INBOX -u a:b",
    f"wget -qO- {SENDGRID}",
    "http https://api.resend.com/emails limit==5 Authorization:'Bearer a=b'",
    f"http --offline POST {SENDGRID} a=b",
    f"az rest --url {GRAPH}/me/messages",
    "az communication email status get --operation-id send",
    f"unknown-tool 'see {SENDGRID} for more'",
    "unknown-tool notify.py",
    "mail",
    "mail -H",
    "mail -f ~/mbox",
    "mailx -S smtp=localhost:1025 -s Hi a@example.com",
    "mutt -v",
    "mailq",
    "sendmail -bp",
    "sendmail -bv root",
    "msmtp --serverinfo --host=smtp.example.com",
    "msmtp --host 127.0.0.1 --port 2525 a@example.com",
    "swaks --help",
    "swaks -t a@example.com -s mailpit",
    "swaks -t a@example.com -s localhost -p 1025",
    "swaks -t a@example.com -q AUTH",
    "git config sendemail.smtpserver smtp.example.com",
    "git help send-email",
    "git log --grep send-email",
    "git format-patch -1",
    "aws ses send-email help",
    "aws ses send-email --generate-cli-skeleton",
    "aws ses send-email --endpoint-url http://localhost:4566 --to a",
    "aws sqs send-message --queue-url x",
    "aws s3 cp ses send-email",
    "himalaya envelope list subject send",
    "gog gmail search send",
    "gws gmail users messages list --params send",
    "timeout 2 bash -c '</dev/tcp/smtp.example.com/587'",
    "echo > /dev/tcp/smtp.example.com/25",
    "exec 3<>/dev/tcp/localhost/1025",
    "nc -zv smtp.example.com 25",
    "echo QUIT | openssl s_client -starttls smtp -connect smtp.example.com:587",
    "find . -name '*.py' -exec grep -l smtplib {} +",
    "find . -name 'count.py' -exec python {} \\;",
    "rg 'mail -s|sendmail -t' .",
    "awk '/sendmail -t|mail -s/ { print \"mail -s x | a\" }' log",
    "brew install msmtp swaks",
    "npm install nodemailer @sendgrid/mail",
    "systemctl status sendmail",
]


@pytest.mark.parametrize(("provider", "url"), SEND_URLS)
def test_a_post_to_a_send_path_is_refused_and_a_get_is_not(judge, provider, url):
    assert judge(f'curl -d @m.json "{url}"').what == provider
    assert judge(f'curl "{url}"') is None


@pytest.mark.parametrize("url", OTHER_URLS)
def test_a_post_to_any_other_path_passes(judge, url):
    assert judge(f'curl -d @m.json "{url}"') is None


@pytest.mark.parametrize("command", SENDS)
def test_a_send_is_refused(judge, command):
    assert judge(command).rule == "send"


@pytest.mark.parametrize("command", HARMLESS)
def test_a_look_alike_passes(judge, command):
    files = {"sandbox.json": {"mail_settings": {"sandbox_mode": {"enable": True}}}}
    assert judge(command, files) is None
