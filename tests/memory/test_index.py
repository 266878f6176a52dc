"""dead-index, unindexed, and the limits on an index."""

import pytest

from tests.memory.linting import cited_in, findings_in, lines_of
from tests.support.projects import commit, write_files

TOPICS = {"deploy.md": "", "two words.md": "", "sub/deep.md": "", "café.md": ""}
ALL_LINKED = "\n\n[a](deploy.md) [b](two%20words.md) [c](sub/deep.md) [d](café.md)\n"


@pytest.fixture
def indexed(project, store):
    commit(project, {"docs/guide.md": "", "CONTRIBUTING.md": ""})

    def lint(text):
        write_files(store, {**TOPICS, "MEMORY.md": text + ALL_LINKED})
        return cited_in(project)

    return lint


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("- [Router](router.md) — how it works", "router.md"),
        ("- [Router](./router.md#top)", "./router.md"),
        ("- [Router](router%20notes.md)", "router notes.md"),
        ("- [Router](<router notes.md>)", "router notes.md"),
        (
            "- [Old router, removed](project_new_router.md) — no longer used",
            "project_new_router.md",
        ),
        ("- [Style](feedback_my-style.md)", "feedback_my-style.md"),
        ("- [Setup](my-setup.md)", "my-setup.md"),
        ("- [Router](topics/router.md)", "topics/router.md"),
        ("- Routing: see router.md.", "router.md"),
        ("- Routing (details in `router.md`)", "router.md"),
        ("- New tests need a database, see router.md", "router.md"),
        ("- router.md — how it works", "router.md"),
        ("- Routing → sub/router.md", "sub/router.md"),
        ("| Routing | router.md |\n|-|-|", "router.md"),
    ],
)
def test_a_pointer_to_an_absent_memory(indexed, text, cited):
    assert indexed(text) == [("dead-index", cited)]


@pytest.mark.parametrize(
    "text",
    [
        "- [Deploy](deploy.md#top), [again](./deploy.md), see deploy.md, memory/deploy.md",
        "- see two words.md, `two words.md`, deep.md and cafe\u0301.md",
        "- [Spec](https://example.com/spec.md), https://example.com/spec.md",
        "- [Guide](docs/guide.md), see guide.md and CONTRIBUTING.md",
        "- The user keeps rules in CLAUDE.md",
        "- router.md was removed",
        "- Write the summary to summary.md",
        "- Name topics plainly, e.g. router.md",
        "- Each skill ships a prompt.md",
        "<!-- [Router](router.md) -->",
        "```\n[Router](router.md)\n```",
    ],
)
def test_other_mentions_are_silent(indexed, text):
    assert indexed(text) == []


def test_a_path_of_the_repository_is_a_dead_path(indexed):
    assert indexed("- [Plan](docs/plan.md)") == [("dead-path", "docs/plan.md")]


def test_the_line_for_a_dead_entry(project, store):
    write_files(
        store,
        {"MEMORY.md": "# Index\n- [A](router.md)\n- [B](deplyo.md) deploy.md", "deploy.md": ""},
    )
    assert lines_of(project) == [
        "ALARM: memory-lint: MEMORY.md indexes missing file: router.md (line 2)",
        "ALARM: memory-lint: MEMORY.md indexes missing file: deplyo.md"
        " — did you mean deploy.md? (line 3)",
    ]


@pytest.mark.parametrize(
    ("files", "lost"),
    [
        ({"MEMORY.md": "[a](a.md)", "a.md": "see b.md.", "b.md": "[[c]]", "c.md": ""}, []),
        ({"MEMORY.md": "[[Deploy steps|it]]", "a.md": "---\nname: Deploy steps\n---\n"}, []),
        ({"MEMORY.md": "deploy_steps and [all](sub/)", "deploy_steps.md": "", "sub/a.md": ""}, []),
        ({"MEMORY.md": "[a](two%20words.md)", "two words.md": ""}, []),
        ({"MEMORY.md": "", "a.md": "b.md", "b.md": "a.md"}, ["a.md", "b.md"]),
        (
            {"MEMORY.md": "We deploy [it](data.md)", "data.md": "", "a.md": "", "deploy.md": ""},
            ["a.md", "deploy.md"],
        ),
        ({"a.md": ""}, ["a.md"]),
    ],
)
def test_topic_files_that_the_index_does_not_reach(project, store, files, lost):
    write_files(store, files)
    assert [each["files"] for each in findings_in(project)] == ([lost] if lost else [])


def entries(number):
    return "".join(f"- Entry {n} — a note\n" for n in range(1, number + 1))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (entries(179), []),
        (entries(180), [("note", None)]),
        (entries(200) + "\n\n", [("note", None)]),
        (entries(201), [("alarm", 201)]),
        ("---\na: b\n---\n\n<!--\nnote\n-->\n" + entries(200), [("note", None)]),
        ("---\na: b\n---\n<!-- note -->\n" + entries(201), [("alarm", 205)]),
        (("é" * 999 + "\n") * 22, []),
        (("é" * 999 + "\n") * 25, [("note", None)]),
        (("é" * 999 + "\n") * 26, [("alarm", 26)]),
        (("😀" * 500 + "\n") * 26, [("alarm", 25)]),
    ],
    ids=range(10),
)
def test_the_limits_of_an_index(project, store, text, expected):
    write_files(store, {"MEMORY.md": text})
    assert [(each["level"], each["line"]) for each in findings_in(project)] == expected
