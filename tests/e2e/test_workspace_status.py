"""workspace-status in a first session of the real Claude Code and Codex."""

import json

import pytest

from tests.support import hosts
from tests.support.projects import commit, write_files
from tests.support.steps import say, shell
from tests.support.workspaces import entry, ledger, make_stale

UNSENT = "ALARM: UNSENT deliverable: {}/quote for Acme — built 3d ago"
HANDRAIL = "~/.local/share/handrail/bin/handrail"


@pytest.mark.parametrize("packages", [True, False], ids=["with packages", "with none to be had"])
def test_both_alarms_reach_the_model(session, host, project, tmp_path, packages):
    stale = make_stale(project)
    write_files(project, ledger(entry("quote")))
    result = session([say("Done.")], env={} if packages else {"PIP_FIND_LINKS": tmp_path / "none"})
    for alarm in (stale, UNSENT.format("project")):
        assert alarm in result.sent(0)
        assert host != "claude" or any(alarm in message for message in result.user_messages)


def test_a_project_with_nothing_hears_nothing(session, project):
    commit(project, {"src/a.py": ""})
    result = session([say("Done.")])
    assert result.requests
    assert not any(map(result.model_saw, ("substrate:", "ALARM:", "NOTE: staleness")))
    assert result.user_messages == []


def test_the_remedies_run_as_printed_and_other_clients_stay_unnamed(session, host, project):
    own = project / "own repo"
    make_stale(own)
    write_files(own, ledger(entry("quote")))
    write_files(project / "other", ledger(entry("merger-plan", "Rival Ltd")))
    write_files(project, {"substrate.config.json": {}})
    remedies = [
        f"{HANDRAIL} workspace-status reviewed 'own repo'",
        f"{HANDRAIL} deliverable sent 'own repo/quote'",
    ]
    probe = "touch ~/probe || touch .git/probe || echo both are read-only"
    steps = [*map(shell, [*remedies, f"{HANDRAIL} workspace-status --check --all", probe])]
    sandbox = hosts.CODEX_SANDBOX if host == "codex" else None
    result = session([*steps, say("Done.")], directory=own, host_args=sandbox)

    assert all(f"ends its alarm: {remedy}" in result.sent(0) for remedy in remedies)
    assert "reviewedAt" in json.loads((own / "substrate.json").read_text())
    *_, afterwards, probed = result.tool_results
    assert afterwards.count("ALARM:") == 1
    for text in (result.sent(0), afterwards):
        assert "ALARM: 1 unsent deliverable in other repos" in text
    assert not any(map(result.model_saw, ("merger-plan", "Rival Ltd")))
    if host == "codex":
        assert "both are read-only" in probed
    else:
        assert any("other/merger-plan for Rival Ltd" in text for text in result.user_messages)
