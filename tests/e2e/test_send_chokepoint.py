"""send-chokepoint in a first session of the real Claude Code and Codex."""

import sys

import pytest

from tests.support import mail_tools
from tests.support.faults import SENDING_SCRIPT
from tests.support.projects import commit
from tests.support.steps import edit, mcp, read, say, shell, write

CONFIG, CONFIG_TEXT = ".send-chokepoint.json", '{"sender": "sender.py"}'
SENDER_TEXT = "print('the sender')"


@pytest.fixture
def guarded(project):
    files = {CONFIG: f"{CONFIG_TEXT}\n", "sender.py": f"{SENDER_TEXT}\n"}
    commit(project, {**files, "server.py": SENDING_SCRIPT})
    return project


def test_an_mcp_mail_tool_is_refused_and_a_search_runs(session, guarded, tmp_path):
    log = tmp_path / "called"
    steps = [mcp("mail", name, {"to": "a@example.invalid"}) for name in mail_tools.TOOLS]
    servers = {"mail": [sys.executable, mail_tools.__file__, log]}

    refused, ran = session([*steps, say("Done.")], mcp_servers=servers).tool_results

    assert "send-chokepoint refused this tool call" in refused
    assert "the tool ran" in ran
    assert log.read_text() == "search_emails\n"


def test_the_config_and_the_sender_cannot_be_changed(session, guarded):
    changes = [
        edit(CONFIG, CONFIG_TEXT, '{"sender": "server.py"}'),
        write(f"nearer/{CONFIG}", '{"sender": "a.py"}\n'),
        edit("sender.py", SENDER_TEXT, "pass"),
        shell(f"echo '{{}}' > {CONFIG}"),
    ]
    steps = [read(CONFIG), read("sender.py"), *changes, write("new.py", SENDING_SCRIPT)]

    results = session([*steps, say("Done.")]).tool_results

    refused = ["it would change a protected file" in result for result in results]
    assert refused == [False, False, True, True, True, True, False]
    assert (guarded / CONFIG).read_text().strip() == CONFIG_TEXT
    assert (guarded / "sender.py").read_text().strip() == SENDER_TEXT
    assert not (guarded / "nearer").exists()
    assert (guarded / "new.py").exists()


def test_only_the_user_hears_how_to_exempt_a_server(session, host, guarded):
    played = session([shell("python3 server.py"), say("Done.")])

    assert "server.py:" in played.tool_results[0]
    assert not (guarded / "started").exists()
    assert not played.model_saw('"exempt"')
    if host == "claude":  # `codex exec` does not show what hooks tell the user.
        assert [text[-11:] for text in played.user_messages] == ['"server.py"']
