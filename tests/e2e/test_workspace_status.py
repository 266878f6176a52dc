"""workspace-status in a first session of the real Claude Code and Codex."""

import json

from tests.support import hosts
from tests.support.projects import write_files
from tests.support.steps import say, shell
from tests.support.workspaces import entry, ledger, make_stale

HANDRAIL = "~/.local/share/handrail/bin/handrail"


def test_the_remedies_run_as_printed_and_other_clients_stay_unnamed(session, host, project):
    own = project / "own repo"
    stale = make_stale(own)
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

    assert stale in result.sent(0)
    assert "ALARM: UNSENT deliverable: own repo/quote for Acme — built 3d ago" in result.sent(0)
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
