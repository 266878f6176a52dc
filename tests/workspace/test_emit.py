import random
import re

import pytest
from markdown_it import MarkdownIt

from handrail.workspace.output.diagram import MAX_ARROWS, MAX_BOXES
from tests.support.projects import git, write_files
from tests.support.workspaces import entry, ledger, make_repo, make_stale, manifest, primitive

GRAPH = """\
## Nodes (3 primitives, by repo)

### core

- **money** (module, live) — The money.
  - paths: `src`

### shop

- **cart** (module, live) — The cart.
  - paths: none
  - consumes: money
- **site** (module, live, terminal) — The site.
  - paths: none
  - consumes: money

## Edges (2 — "A consumes B")

- cart → money
- site → money

## Diagram

```mermaid
flowchart LR
  subgraph r0["core"]
    p1["money ← 2"]
  end
  subgraph r1["shop"]
    p0["cart"]
    p2(["site"])
  end
  p0 --> p1
  p2 --> p1
```

## Analytics

### Orphans (1 — consumed by nothing, and not terminal)

- cart (shop)

### Terminal products (1 — not meant to be consumed)

- site (shop) — The site.

### Hubs (in-degree ≥ 2 — a change here reaches the most)

- money (core) ← 2: cart, site

### Staleness alarms (as of last generation)

- UNSENT deliverable: shop/quote for Acme — built on 2025-03-03
"""


@pytest.fixture
def page(project):
    return project / "SUBSTRATE.md"


def charts(page):
    return re.findall(r"```mermaid\n(.*?)```", page.read_text(), re.DOTALL)


def test_the_page(project, page, status):
    make_repo(project / "core", primitive("money", paths=["src"]), files={"src/a": ""})
    shop = [primitive("site", "money", terminal=True), primitive("cart", "money")]
    make_repo(project / "shop", *shop, files=ledger(entry("quote", builtAt="2025-03-03T12:00Z")))
    result = status("--emit")
    assert (
        result.out == f"wrote {page}: 2 repos, 3 primitives, 2 edges, 1 orphans, 1 hubs, 1 alarms\n"
    )
    assert page.read_text().startswith("# SUBSTRATE — generated primitive registry\n\n")
    assert page.read_text().endswith(GRAPH)
    assert str(project) not in page.read_text()


def test_problems_are_written_and_reported(project, page, status):
    make_repo(project, primitive("a", "ghost"))
    problem = "unknown consumes target: a -> ghost (project/substrate.json)"
    result = status("--emit")
    assert (result.code, result.err) == (1, f"problem: {problem}\n")
    assert page.read_text().endswith(f"### Manifest problems\n\n- {problem}\n")


def test_an_unchanged_page_is_left_alone(project, page, status):
    make_stale(project)
    status("--emit")
    before = page.stat()
    status("--emit")
    assert (page.stat().st_ino, page.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_a_link_is_replaced_and_not_followed(project, tmp_path, page, status):
    make_repo(project)
    page.symlink_to(write_files(tmp_path, {"precious": "keep"}) / "precious")
    assert status("--emit").code == 0
    assert (page.is_symlink(), (tmp_path / "precious").read_text()) == (False, "keep")


def test_someone_elses_file_is_kept(project, page, status):
    make_repo(project)
    for name in ("SUBSTRATE.md.bak", "SUBSTRATE.md.bak1"):
        page.write_text(f"My notes, for {name}")
        assert name in status("--emit").err
        assert (project / name).read_text() == f"My notes, for {name}"


def test_a_page_that_cannot_be_written_is_an_error(project, page, status):
    make_repo(project)
    page.mkdir()
    result = status("--emit")
    assert (result.code, result.out) == (1, "")
    assert f"{page} could not be written" in result.err


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({}, 0),
        (ledger(entry("quote")), 0),
        (manifest("project", primitive("a", name="Ignored"), primitive("b")), 0),
        (manifest("project", primitive("b"), primitive("a")), 0),
        (manifest("project", primitive("a", "b"), primitive("b")), 1),
        (manifest("project", primitive("a", desc="New."), primitive("b")), 1),
        ({"SUBSTRATE.md": "# Other"}, 1),
        ({"SUBSTRATE.md": None}, 1),
    ],
)
def test_verify(project, status, change, code):
    make_repo(project, primitive("a"), primitive("b"))
    status("--emit")
    write_files(project, change)
    before = {file: file.read_bytes() for file in project.glob("*.*") if file.is_file()}
    result = status("--emit", "--verify")
    assert (result.code, "is out of date" in result.err) == (code, bool(code))
    assert {file: file.read_bytes() for file in project.glob("*.*") if file.is_file()} == before


def test_verify_holds_in_a_shallow_crlf_clone_of_another_name(project, tmp_path, status):
    make_stale(project)
    status("--emit")
    git(project, "add", "--all")
    git(project, "commit", "--message", "Add the graph")
    git(tmp_path, "clone", "--depth=1", "--config", "core.autocrlf=true", f"file://{project}", "ci")
    assert status("--emit", "--verify", cwd=tmp_path / "ci").code == 0


def test_no_name_or_description_becomes_markup(project, page, status):
    rng = random.Random(8)
    pieces = ["![a](b)", "[a]: b", "<img>", "<1@a.b>", "```", "`x`", "# ", "1. ", "&lt;", "_a_"]
    pieces += ["a", *'\\`*_"[]()|>-~ \n', "end", "-->", "%%", "click "]
    texts = sorted({"".join(rng.choices(pieces, k=4)) + str(n) for n in range(MAX_BOXES)})
    items = [primitive(t, texts[0], kind=t, desc=t, paths=[t], terminal=True) for t in texts]
    make_repo(project, *items)
    status("--emit")
    tokens = MarkdownIt().parse(page.read_text())
    inline = {child.type for token in tokens for child in token.children or ()}
    assert inline == {"text", "code_inline", "strong_open", "strong_close"}
    assert sum(token.type == "heading_open" for token in tokens) == 10
    assert sum(token.type == "fence" for token in tokens) == 1
    assert not {"ordered_list_open", "blockquote_open"} & {token.type for token in tokens}
    allowed = r'flowchart LR|end|p\d+ --> p\d+|(subgraph r|p)\d+\(?\["([\w ./…←-]|#\d+;)+"\]\)?'
    assert all(re.fullmatch(allowed, line.strip()) for line in charts(page)[0].splitlines())


@pytest.mark.parametrize(("repos", "each", "drawn"), [(1, 300, 1), (8, 30, 2), (120, 3, 2)])
def test_a_large_diagram_stays_readable(project, page, status, repos, each, drawn):
    rng = random.Random(9)
    names = [f"r{repo}-p{number}" for repo in range(repos) for number in range(each)]
    for repo in range(repos):
        own = names[repo * each : (repo + 1) * each]
        items = [primitive(name, names[0], rng.choice(names)) for name in own]
        write_files(project / f"r{repo}", manifest(f"r{repo}", *items))
    status("--emit")
    assert len(charts(page)) == drawn
    for chart in charts(page):
        assert 5 <= len(re.findall(r"^ +[pr]\d+\[", chart, re.MULTILINE)) <= MAX_BOXES
        assert 5 <= chart.count("-->") <= MAX_ARROWS
    assert 'subgraph r0["r0"]' in charts(page)[-1]
    assert f'"r0-p0 ← {len(names) - 1}"' in charts(page)[-1]
    assert f"most connected of {len(names)} primitives" in page.read_text()
