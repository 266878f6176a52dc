import pytest

from tests.support.projects import write_files

BOTH = "We delve silently.\n"


def comment(words):
    return f"<!-- prose-smell: {words} -->\n"


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (comment("off") + BOTH + "\n" + BOTH, []),
        (
            BOTH + comment("off") + BOTH + comment("on") + "A tapestry.\n",
            ["delve", "silently", "tapestry"],
        ),
        (comment("off agent-idiom") + BOTH + comment("on") + BOTH, ["delve", "delve", "silently"]),
        (comment("ignore-next") + BOTH + BOTH + "\nA tapestry.\n", ["tapestry"]),
        (comment("ignore-next") + "\n- " + BOTH + "- " + BOTH + "\nA tapestry.\n", ["tapestry"]),
        (comment("ignore-next stock-phrase") + BOTH, ["silently"]),
        (comment("ignore-next [stock-phrase, agent-idiom]") + BOTH, []),
        (comment("ignore-next -- a quotation") + BOTH, []),
        ("<!--prose-smell:ignore-next-->\n" + BOTH, []),
        ("<!--prose-smell:ignore-next agent-idiom-->\n" + BOTH, ["delve"]),
        (BOTH + "\n" + comment("ignore-file"), []),
        (BOTH + "\n" + comment("ignore-file agent-idiom"), ["delve"]),
        (f"```\n{comment('ignore-file')}```\n{BOTH}", ["delve", "silently"]),
        (f"Write `{comment('off').strip()}`.\n\n{BOTH}", ["delve", "silently"]),
        (f"    {comment('off')}\n{BOTH}", ["delve", "silently"]),
        (f"<pre>\n{comment('off')}</pre>\n\n{BOTH}", ["delve", "silently"]),
        (f"Write <code>{comment('off').strip()}</code>.\n\n{BOTH}", ["delve", "silently"]),
        (comment("offline") + comment("on") + BOTH, ["delve", "silently"]),
    ],
)
def test_comments(hits, text, left):
    assert [words for _, words in hits(text)] == left


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.html", f"{comment('ignore-next')}<p>{BOTH}</p><p>A tapestry.</p>"),
        ("a.mdx", f"{{/* prose-smell: ignore-next */}}\n\n{BOTH}\nA tapestry.\n"),
    ],
)
def test_comments_in_other_formats(hits, name, text):
    assert hits(text, name) == [("stock-phrase", "tapestry")]


def test_excused_words_do_not_dilute_the_rest(judged):
    padding = comment("off") + "Some more words.\n\n" * 900 + comment("on")
    assert judged(padding + "We delve into a tapestry.\n").verdict == "block"


def test_the_user_hears_only_of_a_comment_that_the_agent_adds(agent, project):
    write_files(project, {"a.md": comment("ignore-next") + BOTH + "\nText.\n"})
    assert agent.edit("a.md", "Text.", "More text.").message == ""
    reply = agent.append("a.md", "\n" + comment("off") + "I hope this helps.\n")
    assert (reply.block, reply.context) == ("", "")
    assert "a.md:6" in reply.message
    assert "prose-smell: off" in reply.message
