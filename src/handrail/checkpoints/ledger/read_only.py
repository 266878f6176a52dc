"""Commands that are known to change nothing."""

from __future__ import annotations

from handrail.checkpoints.ledger.parts import parts_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.shell.model import Command

_ALWAYS = frozenset(
    ": [ [[ ack ag base64 basename bat cat cd cmp column comm cut date df diff dirname du echo "
    "egrep env export false fgrep file fold grep head hexdump hostname id jq less ls lsof md5 "
    "md5sum more nl od popd printenv printf ps pushd pwd read readlink realpath rev rg seq set "
    "sha1sum sha256sum shasum sleep stat strings tac tail test tr tree true type uname "
    "uniq wait wc "
    "whereis which whoami xxd zcat command dir get-childitem get-content get-item get-location "
    "select-object select-string set-location test-path where-object write-output".split()
)
# Programs that only read, unless an argument starts with one of these.
_UNLESS = {
    "sed": ("-i", "-Ei", "-ni", "-ri", "--in-place"),
    "awk": ("-i",),
    "find": ("-delete", "-exec", "-ok", "-fprint", "-fls"),
    "fd": ("-x", "-X", "--exec"),
    "sort": ("-o", "--output"),
    "yq": ("-i", "--inplace"),
}
_SUBCOMMANDS = {
    "git": "blame cat-file check-ignore describe diff diff-tree fetch for-each-ref grep help log "
    "ls-files ls-remote ls-tree merge-base reflog rev-list rev-parse shortlog show show-ref status",
    "go": "doc env list version",
    "npm": "list ls outdated view",
    "pip": "freeze list show",
    "cargo": "metadata tree",
    "docker": "images inspect logs ps",
    "kubectl": "describe get logs",
}
_GIT_LISTINGS = ("branch", "tag", "remote", "stash", "worktree", "config")
_LISTING_WORDS = frozenset(
    "-a -r -v -vv -l --all --list --show-current --get --contains --merged list "
    "show get-url".split()
)
_GH_READS = ("view", "list", "diff", "status", "checks")
_GH_API_WRITES = ("-X", "--method", "-f", "-F", "--field", "--raw-field", "--input")
_GIT_VALUED = ("-C", "-c", "--git-dir", "--work-tree", "--namespace")
_ABOUT_ITSELF = frozenset(("--help", "--version"))


def changes_nothing(text: str, tool: str) -> bool:
    """Say whether a whole command line only reads."""
    parts = parts_of(text, "/", tool)
    targets = (r.target.value for part in parts for r in part.command.redirects if r.writes)
    writes = any(not target.startswith("/dev/") and target != "$null" for target in targets)
    return not writes and all(only_prints(part.command) for part in parts)


def only_prints(command: Command) -> bool:
    """Say whether the program does nothing but print, wherever its output is sent."""
    program, arguments = command.program.lower(), command.argv[1:]
    if not program or program in _ALWAYS or _ABOUT_ITSELF.intersection(arguments):
        return True
    if program in _UNLESS:
        return not any(word.startswith(_UNLESS[program]) for word in arguments)
    if program == "gh":
        if arguments[:1] == ["api"]:
            return not any(word.startswith(_GH_API_WRITES) for word in arguments)
        return any(word in _GH_READS for word in arguments[1:2])
    verb, *rest = (git_arguments(command) if program == "git" else arguments) or [""]
    if program == "git" and verb in _GIT_LISTINGS:
        return rest[0] in _LISTING_WORDS if rest else verb != "stash"
    return verb in _SUBCOMMANDS.get(program, "").split()


def git_arguments(command: Command) -> list[str]:
    """Return git's verb and what follows it."""
    words = command.argv[1:]
    while words and words[0].startswith("-"):
        words = words[2 if words[0] in _GIT_VALUED else 1 :]
    return words
