"""The kinds of thing that an answer can claim and that a tool call can show."""

TESTS, BUILD, LINT, TYPES = "tests", "build", "lint", "types"
COMMIT, PUSH, PR, MAIL, FILE = "commit", "push", "pr", "mail", "file"
CHECKS = "checks"  # A check of no stated kind: "all green", `make check`.

CHECK_KINDS = (TESTS, BUILD, LINT, TYPES)
ANY_CHECK = (*CHECK_KINDS, CHECKS)
COMMAND_KINDS = (*CHECK_KINDS, COMMIT, PUSH, PR, MAIL)
CLAIM_KINDS = (*COMMAND_KINDS, FILE)

# Shown by a tool call, and never claimed.
READ, REMOVED, PR_LINK = "read", "removed", "pr-link"
STASHED, RESTORED = "stashed", "restored"
CLEAN_TREE, DIRTY_TREE, IN_SYNC, HISTORY = "clean-tree", "dirty-tree", "in-sync", "history"

# Words that name one part of a project's tests, in a command or in a claim.
SUITES = {
    **{name: name for name in ("unit", "integration", "e2e", "smoke", "acceptance", "browser")},
    "end-to-end": "e2e",
    "playwright": "e2e",
    "cypress": "e2e",
}
