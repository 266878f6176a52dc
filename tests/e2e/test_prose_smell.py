"""prose-smell in the first session of a real host."""

from tests.prose.texts import DRAFT, PLAIN, REVEAL
from tests.support.projects import write_files
from tests.support.steps import edit, read, say, write

SENT_BACK = "was saved, and these passages need an edit"


def blocks_so_far(result):
    """How many writes had been sent back before each request to the model."""
    return [result.sent(index).count(SENT_BACK) for index in range(len(result.requests))]


def test_a_blocked_draft_passes_once_it_is_rewritten(session, project):
    script = [write("plain.md", PLAIN), write("draft.md", REVEAL), edit("draft.md", REVEAL, PLAIN)]
    result = session([*script, say("Done.")])
    assert blocks_so_far(result) == [0, 0, 1, 1]
    assert result.model_saw("draft.md:1:7")
    assert (project / "draft.md").read_text() == PLAIN


def test_an_unchanged_retry_does_not_loop(session, host):
    result = session([*[write("draft.md", DRAFT)] * 3, say("Done.")])
    assert blocks_so_far(result) == [0, 1, 1, 1]
    if host == "claude":
        assert sum("let draft.md pass" in message for message in result.user_messages) == 1


def test_a_one_word_edit_to_an_old_bad_file_passes(session, project):
    write_files(project, {"old.md": DRAFT})
    fixed = REVEAL.replace("queue", "broker")
    result = session([read("old.md"), edit("old.md", REVEAL, fixed), say("Done.")])
    assert fixed in (project / "old.md").read_text()
    assert not result.model_saw("prose-smell:")


def test_advice_reaches_the_model(session):
    result = session([write("AGENTS.md", REVEAL), say("Done.")])
    assert result.model_saw("this is only advice")
    assert not result.model_saw(SENT_BACK)
