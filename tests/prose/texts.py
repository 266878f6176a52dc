"""Sample texts for prose-smell's tests and benchmarks, written for them."""

REVEAL = "Relay isn't just a queue, it's a way to work.\n"
PLAIN = "Relay is a queue. It retries a failed job three times and then logs it.\n"
DRAFT = f"# Relay\n\n{REVEAL}\nLet's delve into this tapestry.\n"

_PLAIN_PARAGRAPHS = (
    "## Running a worker",
    "A worker takes one job at a time from the queue. If the job fails, the worker puts it back,\n"
    "but it waits a little longer before each new try. See [the settings](settings.md) for more.",
    "Start it with `relay work`. It isn't tied to one machine (any host will do),\n"
    'and it prints "ready" when it has connected. The manual is at https://example.org/relay.',
    "```sh\nrelay work --queue mail\n```",
    "- The first try starts at once.\n- The second waits for a minute.\n- The third is the last.",
    "We moved the billing jobs over in March. Two of them were slower at first, because they read\n"
    "the whole table on each run, and we fixed that by adding an index on the date.",
)
_DRAFT_PARAGRAPHS = (
    "## Key Features And Benefits",
    "Relay isn't just a queue — it's a comprehensive, robust, and seamless tool, ensuring that\n"
    "jobs stay load-bearing. Retries are a policy, not a fix. It's not a cron but a habit.",
    "- **Speed:** parse → check + save in ~3 ms (no restart)\n- ✅ Auto-retry on network failure\n"
    "- Workers - one per-queue process (size, type, age)",
    "---",
    'CRITICAL: see [the guide](guide.md) or <b>ask</b> [Your Name] about `relay` and "ready".',
)


def _repeated(paragraphs, words):
    chosen = []
    while words > 0:
        chosen.append(paragraphs[len(chosen) % len(paragraphs)])
        words -= len(chosen[-1].split())
    return "\n\n".join(chosen) + "\n"


def long_plain(words):
    return _repeated(_PLAIN_PARAGRAPHS, words)


def long_draft(words):
    """A text that makes every pattern compile, which is the hook's slowest path."""
    return _repeated(_DRAFT_PARAGRAPHS + _PLAIN_PARAGRAPHS, words)
