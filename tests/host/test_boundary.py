import json
import os
import sys
import time
from pathlib import Path

import pytest

from handrail.host import log
from handrail.host.session import prune_sessions, session_named, sessions_directory
from handrail.system import journal
from tests.support.running import denial_of, payload, run_hook

OPEN = "def handle(event):\n    raise KeyError('password=hunter2hunter2')\n"
CLOSED = OPEN + "def fail_closed(event, cause):\n    return Reply(deny='stopped')\n"


@pytest.fixture
def call(tmp_path, project):
    """Run a hook, given as source text, behind the real boundary."""

    def run_source(source, event=None):
        (tmp_path / "probe.py").write_text("from handrail.host.reply import Reply\n" + source)
        start = "from handrail.host.boundary import run_hook; run_hook('probe', 'probe')"
        event = payload("claude-PreToolUse-Bash", project) if event is None else event
        return run_hook("probe", event, program=[sys.executable, "-Bc", start], cwd=tmp_path)

    return run_source


@pytest.mark.parametrize("source", [OPEN, "raise SystemExit(2)", "syntax error"])
def test_a_broken_hook_fails_open_and_the_user_hears_once(call, source):
    first, second = call(source), call(source)
    assert list(first) == ["systemMessage"]
    assert "probe broke" in first["systemMessage"]
    assert second == {}
    entries = journal.read(log.log_path())
    assert [entry["action"] for entry in entries] == ["error", "error"]
    assert "hunter2" not in json.dumps([first, entries])


def test_a_hook_that_fails_closed_refuses_every_time(call):
    assert [denial_of(call(CLOSED)), denial_of(call(CLOSED, b"not json"))] == ["stopped"] * 2
    assert call(OPEN, b"not json") == {}


def test_only_replies_that_name_a_rule_or_stop_something_are_logged(call):
    call("def handle(event): return Reply(context='all is well')")
    call("def handle(event): return Reply(message='look', rules=('a-rule',))")
    (entry,) = journal.read(log.log_path())
    assert (entry["action"], entry["rules"], entry["text"]) == ("flagged", ["a-rule"], "look")


def test_a_reply_gets_through_when_nothing_can_be_written(call, home):
    (home / ".local").write_text("a file where the state folder should be")
    assert denial_of(call(CLOSED)) == "stopped"


def test_session_ids_cannot_leave_the_state_folder_or_collide():
    ids = ["../../x", "..\\..\\x", "/x", "", ".", "x" * 5000, "x" * 5001, "\ud800", "a\0"]
    assert all(session_named("claude", name).once("a") for name in ids)
    assert len(os.listdir(sessions_directory())) == len(ids)


def test_old_sessions_are_pruned_and_busy_ones_kept():
    long_ago = (time.time() - 8 * 86400,) * 2
    for name in ("old", "busy", "new"):
        assert session_named("claude", name).save("state", {"n": 1})
    for path in ("claude-old/state.json", "claude-old", "claude-busy"):
        os.utime(Path(sessions_directory(), path), long_ago)
    prune_sessions()
    assert sorted(os.listdir(sessions_directory())) == ["claude-busy", "claude-new"]
