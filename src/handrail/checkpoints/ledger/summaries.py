"""What a program's own output says about how it went."""

from __future__ import annotations

import re

from handrail.checkpoints.kinds import BUILD, COMMIT, LINT, PR, PUSH, TESTS, TYPES

PASSED, FAILED, EMPTY = "passed", "failed", "empty"
# A sign of failure that a passing run may also print, so a good exit status overrules it.
SUSPECT = "suspect"

_START = r"(?:^|^\[[^\]\n]{1,40}\] |^\S{1,60} +\| |^[\w@/.-]{1,60}:[\w:-]{1,30}: )"
_SOME = r"[1-9]\d*"

# For each kind: what a match means, text without which it is not worth compiling, and the pattern.
# A leading ^ also matches after the prefix that a task runner puts on each line.
_MARKS: dict[str, tuple[tuple[str, str, str], ...]] = {
    TESTS: (
        (FAILED, "FAIL", r"^\s*--- FAIL: |^FAIL(?:\s+\S+\s+(?:[\d.]+s|\[\w+ failed\]))?\s*$"),
        (FAILED, "FAIL", r"^ ?FAIL +\S+\.\w+|^FAILED (?:\(\w+=|\S+::)|^FAILURES!|^FAILED \| "),
        (FAILED, "FAIL", r"test result: FAILED|\*\* TEST FAILED|^\S+ > .+ FAILED$|:test FAILED"),
        (FAILED, "FAILED", rf"Executed \d+ of \d+ \({_SOME} FAILED\)|^The following tests FAILED"),
        (FAILED, "rror", r"Interrupted: \d+ errors? during collection|^error: test failed"),
        (FAILED, "ERROR", r"^ERRORS!|^ERROR \S+\.py\b"),
        (FAILED, "not ok", r"^not ok \d+(?!.*# (?:TODO|SKIP))"),
        (FAILED, "failing tests", r"There were failing tests"),
        (SUSPECT, "panic: ", r"^panic: "),
        (SUSPECT, "could not compile", r"^error: could not compile"),
        (SUSPECT, "while loading conftest", r"Error while loading conftest"),
        (PASSED, "ok ", r"^ok  ?\s\S+\s+(?:\(cached\)|[\d.]+s)(?!.*no tests to run)"),
        (PASSED, "PASS", r"^\s*--- PASS: |^ ?PASS +\S+\.\w+"),
        (PASSED, "ests passed", r"(?i:\ball (?:\d+ )?tests passed)"),
        (PASSED, "SUCCE", rf"Executed {_SOME} of \d+.* SUCCESS|\*\* TEST SUCCEEDED"),
        (
            EMPTY,
            "o test",
            r"no tests to run|\[no test files\]|no tests ran|No tests? (?:\w+ )?found",
        ),
        (EMPTY, "0 ", r"^collected 0 items|^Ran 0 tests|^running 0 tests"),
        (EMPTY, "o ", r"^No (?:examples found|tests were found|tests executed)"),
    ),
    BUILD: (
        (FAILED, "BUILD FAIL", r"BUILD FAIL(?:URE|ED)"),
        (FAILED, "uild ", r"^Build (?:FAILED|failed)|error during build|^Build error occurred"),
        (FAILED, "compile", r"^error: could not compile|^Failed to compile"),
        (FAILED, "rror", rf"\berror (?:TS|CS)\d+|^error\[E\d+\]|compiled with {_SOME} error"),
        (FAILED, "ninja", r"ninja: build stopped"),
        (SUSPECT, ".go:", r"^\S+\.go:\d+:\d+: (?!.*\(\w+\)$)"),
        (
            SUSPECT,
            "error",
            r"^\S+:\d+(?::\d+)?: (?:fatal )?error\b|^ERROR: failed to (solve|build)",
        ),
        (PASSED, "BUILD SUCCE", r"BUILD SUCCE"),
        (PASSED, "uil", r"^Build succeeded|\bbuilt in \d|^Successfully built"),
        (PASSED, "ompiled", r"[Cc]ompiled successfully"),
    ),
    LINT: (
        (FAILED, " issue", rf"^{_SOME} issues?:"),
        (FAILED, "rror", rf"problems? \({_SOME} errors?|^Found {_SOME} errors?\.$"),
        (FAILED, " remaining", rf"^Found \d+ errors? \(\d+ fixed, {_SOME} remaining"),
        (FAILED, "offense", rf"inspected, {_SOME} offenses? detected(?!.*corrected)"),
        (FAILED, "could not compile", r"^error: could not compile"),
        (SUSPECT, ".py:", r"^\S+\.py:\d+:\d+: [A-Z]+\d+"),
        (SUSPECT, ".go:", r"^(?:vet: )?\S+\.go:\d+:\d+: "),
        (SUSPECT, "-- SC", r"\^-+\^? SC\d+"),
        (PASSED, "0 issues", r"^0 issues"),
        (PASSED, "All checks passed", r"^All checks passed"),
        (PASSED, "no offenses", r"no offenses detected"),
        (PASSED, "(0 errors", r"problems? \(0 errors"),
    ),
    TYPES: (
        (FAILED, "error", rf"\berror TS\d+|^Found {_SOME} errors? in |^{_SOME} errors?, \d+ warn"),
        (FAILED, "Found ", rf"\[ERROR\] Found {_SOME} error|svelte-check found {_SOME} error"),
        (SUSPECT, "error", r"^\S+\.pyi?:\d+(?::\d+)?(?::| -) error: |^error\[[a-z-]+\]"),
        (PASSED, "Success: no issues", r"^Success: no issues"),
        (PASSED, "0 errors", r"^0 errors, \d+ warn|[Ff]ound 0 errors"),
    ),
    COMMIT: (
        (PASSED, "] ", r"^\[[^\]\n]{1,200} [0-9a-f]{7,40}\] "),
        (PASSED, "Merge made", r"^Merge made by"),
        (PASSED, "Successfully rebased", r"Successfully rebased"),
        (SUSPECT, " to commit", r"^(?:nothing(?: added)?|no changes added) to commit"),
        (SUSPECT, "Failed", r"\.{3,}Failed$"),
        (SUSPECT, "fatal: ", r"^fatal: (?:failed to write commit|Unable to create|unable to auto)"),
        (SUSPECT, "husky", r"^husky - .*(?:failed|exited with)"),
        (SUSPECT, "CONFLICT", r"^CONFLICT \("),
        (SUSPECT, "ommit", r"^Aborting commit|^error: Committing is not possible"),
    ),
    PUSH: (
        (FAILED, "rejected]", r"! \[(?:remote )?rejected\]"),
        (FAILED, "error: ", r"^error: (?:failed to push|src refspec)"),
        (SUSPECT, "fatal: ", r"^fatal: "),
        (
            PASSED,
            " -> ",
            r"^To \S+\n(?:.*\n){0,3}? *(?:[+*] +)?(?:\w+\.{2,3}\w+|\[new \w+\]) .* -> ",
        ),
        (PASSED, "Everything up-to-date", r"^Everything up-to-date"),
    ),
    PR: (
        (SUSPECT, "pull request", r"^pull request create failed|you must first push"),
        (SUSPECT, "gh auth login", r"gh auth login"),
        (PASSED, "http", r"^https?://\S+/(?:pull|merge_requests)/\d+\s*$"),
    ),
}
_NEVER_STARTED = (
    r"command not found|: not found$|^(?:\S*sh|cd|env|timeout):.*(?i:no such file or directory)|"
    r"[Mm]issing script|No rule to make target|no task \S+ found|python[\d.]*: No module named|"
    r"Failed to spawn|is not recognized as|does not contain recipe|Could not read package\.json"
)
_TASK_FAILED = (
    "BUILD FAIL",
    "npm ERR!",
    "npm error ",
    "ELIFECYCLE",
    "make: *** ",
    "] ERROR task failed",
    "error Command failed with exit code",
    "error: Recipe `",
    "rake aborted!",
)
_COLOURS = r"\x1b\[[0-9;?]*[A-Za-z]"


def plain(output: str) -> str:
    """Return output without colours, and with plain line ends."""
    text = re.sub(_COLOURS, "", output) if "\x1b" in output else output
    return text.replace("\r\n", "\n").replace("\r", "\n")


def signs(kind: str, output: str) -> set[str]:
    """Return what the marks of one kind of program in `output` mean."""
    found: set[str] = set()
    for meaning, cue, pattern in _MARKS.get(kind, ()):
        if meaning not in found and cue in output:
            choices = pattern.removeprefix("^").replace("|^", "|" + _START)
            if re.search((_START if pattern[0] == "^" else "") + choices, output, re.MULTILINE):
                found.add(meaning)
    return found


def task_failed(output: str) -> bool:
    """Say whether a task runner reports that whatever it ran has failed."""
    return any(text in output[-2000:] for text in _TASK_FAILED)


def never_started(output: str) -> bool:
    """Say whether a short output only complains that the program or task does not exist."""
    return output.count("\n") < 12 and re.search(_NEVER_STARTED, output[:2000], re.M) is not None
