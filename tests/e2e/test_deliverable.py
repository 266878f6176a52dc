"""The commands that alarms print, run as printed by each host's own shell tool."""

import re

from tests.support import hosts
from tests.support.hosts import say, shell
from tests.support.ledgers import ago, entry, ledger, stored
from tests.support.projects import ROOT, commit, git, write_files

PRINTED = re.compile(r"~/\.local/share/handrail/bin/handrail deliverable .*")


def follow_the_alarms(host, directory, scratch, offline_pip, *extra):
    """Read the commands in a first session, run them in a second, and return its tool results."""
    options = {"host_args": hosts.CODEX_SANDBOX if host == "codex" else None}
    environments = []
    first = hosts.run_session(
        host,
        ROOT,
        directory,
        "Hello.",
        [say("Hello.")],
        offline_pip,
        prepare=lambda _, env: environments.append(env),
        keep_in=scratch,
        **options,
    )
    commands = list(dict.fromkeys(PRINTED.findall(first.sent(0))))
    steps = [*map(shell, [*commands, *extra]), say("Done.")]
    second = hosts.play(host, environments[0], directory, "End the alarms.", steps, **options)
    assert second.returncode == 0, second.stderr
    return second.tool_results


def test_each_kind_of_alarm_ends_as_printed(host, project, tmp_path_factory, offline_pip):
    changed = entry("report", artifact="report.md", sentAt=ago(days=1), sentSha256="0" * 64)
    files = {"report.md": "edited", "outbox/Dana's menu.pdf": "x"}
    commit(project, {**ledger(entry(), changed, deliverableGlobs=["outbox/*"]), **files})
    probe = "touch ~/probe || echo home-is-closed; touch .git/probe || echo git-is-closed"
    results = follow_the_alarms(host, project, tmp_path_factory.mktemp("host"), offline_pip, probe)
    entries = stored(project)
    assert set(entries) == {"quote", "report", "report-2", "Dana-s-menu"}, results
    assert "sentAt" in entries["quote"]
    assert entries["Dana-s-menu"]["artifactPath"] == "outbox/Dana's menu.pdf"
    assert git(project, "status", "--porcelain") == "M deliverables.json"
    assert ("home-is-closed" in results[-1], "git-is-closed" in results[-1]) == (
        host == "codex",
    ) * 2


def test_a_sandboxed_worktree_can_end_the_main_checkouts_entry(
    binaries, project, tmp_path_factory, offline_pip
):
    side = project.with_name("side")
    commit(project, ledger())
    git(project, "worktree", "add", "--quiet", side)
    write_files(project, ledger(entry()))
    write_files(project.with_name("other"), ledger(entry()))
    extra = "~/.local/share/handrail/bin/handrail deliverable sent other/quote"
    results = follow_the_alarms("codex", side, tmp_path_factory.mktemp("host"), offline_pip, extra)
    assert stored(project) == {"quote": entry()}
    assert set(stored(side)["quote"]) == {*entry(), "sentAt"}
    assert "was left as it is. A sandbox allows this only in a session started in" in results[-1]
