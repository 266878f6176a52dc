"""Running git for answers only: no locks, prompts, network or programs named by the repository."""

from __future__ import annotations

import os

from handrail.system.errors import HandrailError, describe

_SETTINGS = (
    "core.fsmonitor=false",
    "core.quotePath=false",
    "color.ui=never",
    "diff.relative=false",
    "log.follow=false",
    "log.showSignature=false",
    "protocol.allow=never",
    "gc.auto=0",
)
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "LC_ALL": "C",
}
# Every other GIT_ variable is dropped: inside a git hook they name a different repository.
_KEPT_VARIABLES = ("GIT_EXEC_PATH", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM")
_DIFFING = ("diff", "diff-tree", "diff-index", "log", "show")


class GitError(HandrailError):
    """git failed. The text is the first line of its complaint."""


class GitMissingError(GitError):
    """git is not installed."""


class GitTimeoutError(GitError):
    """git was stopped at its deadline. `output` holds what it had printed."""

    output = b""


def git_bytes(
    directory: str,
    *arguments: str,
    timeout: float = 10.0,
    stdin: bytes = b"",
    ok: tuple[int, ...] = (0,),
) -> bytes:
    """Return the output of one git command, or raise `GitError` if its status is not in `ok`."""
    import subprocess

    verb, *rest = arguments
    argv = ["git", "--no-pager", "-C", directory]
    argv += [word for setting in _SETTINGS for word in ("-c", setting)]
    argv += [verb, *(["--no-ext-diff", "--no-textconv"] if verb in _DIFFING else []), *rest]
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name in _KEPT_VARIABLES
    }
    try:
        done = subprocess.run(
            argv,
            input=stdin,
            capture_output=True,
            env={**environment, **_ENVIRONMENT},
            timeout=max(timeout, 0.001),
            check=False,
        )
    except FileNotFoundError:
        raise GitMissingError("git not found; install it or add it to PATH") from None
    except subprocess.TimeoutExpired as expired:
        error = GitTimeoutError(f"git {verb} did not finish in time")
        error.output = expired.stdout or b""
        raise error from None
    except (OSError, ValueError) as cause:
        raise GitError(f"git could not be started: {describe(cause)}") from None
    if done.returncode not in ok:
        complaint = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise GitError(complaint or f"git {verb} exited with status {done.returncode}")
    return done.stdout


def git(
    directory: str,
    *arguments: str,
    timeout: float = 10.0,
    stdin: bytes = b"",
    ok: tuple[int, ...] = (0,),
) -> str:
    """Like `git_bytes`, decoded as file names are, so that any name survives a round trip."""
    return os.fsdecode(git_bytes(directory, *arguments, timeout=timeout, stdin=stdin, ok=ok))
