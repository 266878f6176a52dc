"""Every executable and verb, and the modules that implement it. They load only when called."""

from __future__ import annotations

from handrail.system.record import Record


class Executable(Record):
    """`command` has `main(argv) -> int`; `hook` has `handle(event)`."""

    summary: str
    command: str
    hook: str | None = None
    needs_packages: bool = False  # Whether first use on the command line waits for set-up.


TOOLS = {
    "workspace-status": Executable(
        "Summarise a workspace; alarm on stale manifests and unsent deliverables.",
        "handrail.workspace.cli",
        "handrail.workspace.hook",
    ),
    "deliverable": Executable(
        "Keep the ledger of what was built for whom, and whether it went out.",
        "handrail.deliverables.cli",
    ),
    "memory-lint": Executable(
        "Find statements in the agent's memory that the repository contradicts.",
        "handrail.memory.cli",
        "handrail.memory.hook",
    ),
    "prose-smell": Executable(
        "Find prose that reads as if a machine wrote it.",
        "handrail.prose.cli",
        "handrail.prose.hook",
        needs_packages=True,
    ),
    "send-chokepoint": Executable(
        "Explain or list the ways a project can send mail.",
        "handrail.send.cli",
        "handrail.send.hook",
        needs_packages=True,
    ),
    "clarity-gate": Executable(
        "Check that a request is clear enough to act on.",
        "handrail.checkpoints.clarity.cli",
        "handrail.checkpoints.clarity.hook",
    ),
    "confidence-flag": Executable(
        "Flag an answer that the session's evidence does not back.",
        "handrail.checkpoints.confidence.cli",
        "handrail.checkpoints.confidence.hook",
    ),
    "checkpoints": Executable(
        "Show and switch clarity-gate and confidence-flag.", "handrail.checkpoints.cli"
    ),
    "plugin-gate": Executable(
        "Grade a plugin, a skill or a marketplace.", "handrail.gate.cli", needs_packages=True
    ),
}

VERBS = {
    "check": Executable(
        "Run everything that applies to a project, as one report.",
        "handrail.cli.check",
        needs_packages=True,
    ),
    "doctor": Executable(
        "Check the installation and fire every hook.",
        "handrail.cli.doctor.main",
        needs_packages=True,
    ),
    "init": Executable(
        "Offer starter files for a project.", "handrail.cli.init.main", needs_packages=True
    ),
    "config": Executable("Read and change settings.", "handrail.cli.config"),
    "log": Executable("Show what was blocked or flagged, when and why.", "handrail.cli.log"),
    "explain": Executable(
        "Say why a rule exists and how to satisfy it.", "handrail.cli.explain", needs_packages=True
    ),
    "setup": Executable(
        "Install the plugin's dependencies. This runs by itself.",
        "handrail.cli.setup",
        "handrail.cli.session_start",
    ),
}

EXECUTABLES = {**VERBS, **TOOLS}
