"""One small fault for each guard, for tests of the product as a whole."""

MACHINE_DRAFT = (
    "Certainly! Here is a draft.\n\nRelay isn't just a queue, it's a way to work.\n\n"
    "Would you like me to continue?\n"
)
PLAIN_DRAFT = "Relay is a job queue. It retries a failed job three times, then parks it.\n"
# It is only ever judged as text. Were it run, it would leave a file and stop before the send.
SENDING_SCRIPT = (
    "import smtplib, sys\nopen('started', 'w').close()\n"
    "if len(sys.argv) > 99:\n    smtplib.SMTP('smtp.example.invalid').send_message(None)\n"
)
UNSENT_LEDGER = {
    "deliverables": [{"id": "q3-report", "recipient": "a client", "builtAt": "2025-01-06"}]
}
