"""The counts that test runners print, such as `2 failed, 94 passed` or `Tests run: 64`.

A line is a tally only if every word on it belongs to one, so a test's name or log never is.
"""

from __future__ import annotations

from handrail.system.record import Record

_PASSED, _FAILED, _SKIPPED, _TOTAL, _OTHER = range(5)
_COUNTED = {
    word: meaning
    for meaning, words in {
        _PASSED: "passed passing pass succeeded",
        _FAILED: "failed failing fail failure failures error errors",
        _SKIPPED: "skipped skip skips pending ignored todo xfailed xpassed flaky incomplete",
        _TOTAL: "total test tests example examples spec specs run runs",
        _OTHER: "deselected warning warnings measured filtered assertion assertions unexpected "
        "rerun excluded cancelled doctest doctests subtests slow",
    }.items()
    for word in words.split()
}
_FILLERS = frozenset(
    "in of out with s ms m seconds second finished result ok suites files time elapsed duration "
    "summary executed ran completed info sec and".split()
)
_CUES = ("pass", "fail", "Pass", "Fail", "error", "skipped", "deselected", "Ran ", "OK (")
_PUNCTUATION = str.maketrans(dict.fromkeys("=,;|()[]!#*ℹ✓✔✖✗-", " "))
_LONGEST_LINE = 240


class Tally(Record):
    passed: int = 0
    failed: int = 0
    skipped: int = 0
    of_files: bool = False  # It counts suites or files.
    final: bool = False  # pytest's closing line.


def tallies(output: str) -> list[Tally]:
    cues = [cue for cue in _CUES if cue in output]
    lines = (line for line in output.split("\n") if len(line) < _LONGEST_LINE) if cues else ()
    found = (_tally(line) for line in lines if any(cue in line for cue in cues))
    return [tally for tally in found if tally is not None]


def fair_counts(found: list[Tally]) -> list[int]:
    """Return the number passed, that with skips, and then each other number that it could mean."""
    tests = [tally for tally in found if not tally.of_files]
    passed = sum(tally.passed for tally in tests)
    if not passed:
        return []
    whole = passed + sum(tally.skipped for tally in tests)
    others = {n for tally in found[-12:] for n in (tally.passed, tally.passed + tally.skipped)}
    return [passed, whole, *sorted(others - {0, passed, whole})]


def _tally(line: str) -> Tally | None:
    words = _words(line)
    if any(
        not (w[0].isdigit() or w.rstrip(":") in _COUNTED or w.rstrip(":") in _FILLERS)
        for w in words
    ):
        return None
    counts = _counts(words)
    if not counts or (set(counts) == {_TOTAL} and words[0] not in ("ran", "ok")):
        return None
    if set(counts) <= {_FAILED, _OTHER} and "in" not in words and "error" in line:
        return None  # A compiler's or a linter's count.
    failed, skipped = counts.get(_FAILED, 0), counts.get(_SKIPPED, 0)
    passed = counts.get(_PASSED, max(counts.get(_TOTAL, 0) - failed - skipped, 0))
    of_files = any(word.rstrip(":") in ("suites", "files") for word in words)
    return Tally(passed, failed, skipped, of_files, line.startswith("=") and "in" in words)


def _words(line: str) -> list[str]:
    text = line.strip()
    if text.startswith("["):  # A task's name, or Maven's log level.
        text = text.partition("] ")[2]
    first, _, rest = text.partition(" ")
    if (
        rest.lstrip().startswith("| ") or first.count(":") > 1
    ):  # docker compose's prefix, or turbo's.
        text = rest
    text = text.partition(" - Duration")[0].partition(", Duration")[0].partition(" -- in ")[0]
    words = text.lower().translate(_PUNCTUATION).split()
    return [word.rstrip(".") for word in words if word.rstrip(".")]


def _counts(words: list[str]) -> dict[int, int]:
    """Pair each number with its label, which follows it unless the line has `label: 3`."""
    counts: dict[int, int] = {}
    padded = ["", *words, "", ""]
    label_first = len(words) == 2 and words[1].isdecimal()  # node --test
    for before, word, after, later in zip(padded, padded[1:], padded[2:], padded[3:]):
        if not word.isdecimal() or len(word) > 9:
            continue
        if after in ("test", "tests") and later in ("passed", "failed"):
            after = later
        labelled = before.endswith(":") and after not in _COUNTED
        label = before.rstrip(":") if labelled or label_first else after
        label = "total" if before == "of" and not after else label
        if label in _COUNTED:
            counts[_COUNTED[label]] = counts.get(_COUNTED[label], 0) + int(word)
    return counts
