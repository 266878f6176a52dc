"""The text of `SUBSTRATE.md`. It holds no age and no path of this machine, so it seldom changes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from handrail.deliverables.rules import ALARM, NOTE, PROBLEM
from handrail.repos.root import GRAPH_TITLE
from handrail.validation.finding import Finding
from handrail.validation.render.text import count
from handrail.validation.sanitise import sanitise
from handrail.workspace.context import Survey
from handrail.workspace.graph import HUB_DEGREE, Graph, Node
from handrail.workspace.output.diagram import diagram_blocks
from handrail.workspace.rules import messages

_NODES_HEADING = "## Nodes"
_ALARMS_HEADING = "### Staleness alarms (as of last generation)"
_SCOPE = (
    "The edges are what the manifests declare. The import lint checks them against the JavaScript, "
    "TypeScript and Python imports inside each repo. It cannot see edges between repos, other "
    "languages, or calls made at run time."
)
_CODE_OR_MARKUP = re.compile(
    r"""
      (?P<code> (?<!`) `[^`]+` (?!`) )
    | ^\d+[.)](?=\ |$) | ^[\#>+=-]                    # the start of a block
    | [\\`*\[] | <(?=\S) | ~(?=~) | &(?=\#?\w+;)
    | (?<![^\W_])_ | _(?![^\W_])                      # inside a word it is plain
    """,
    re.VERBOSE,
)


def render_page(survey: Survey, findings: list[Finding]) -> str:
    origin = (
        f"Generated from {count(len(survey.described), 'manifest')} by `workspace-status --emit`. "
        "Do not edit it: change a `substrate.json` and run that again."
    )
    blocks = [GRAPH_TITLE, origin, _SCOPE, *_nodes(survey), *_analysis(survey.graph)]
    remarks = [*messages(findings, ALARM), *messages(findings, NOTE)]
    blocks += [_ALARMS_HEADING, _items(map(_text, remarks))]
    if problems := messages(findings, PROBLEM):
        blocks += ["### Manifest problems", _items(map(_text, problems))]
    return "\n\n".join(blocks) + "\n"


def graph_sections(page: str) -> list[str]:
    """Return the lines of a page that depend on the manifests alone."""
    graph = page.partition(f"\n{_NODES_HEADING}")[2].partition(f"\n{_ALARMS_HEADING}")[0]
    return [line.rstrip() for line in f"{_NODES_HEADING}{graph}".split("\n") if line.strip()]


def _nodes(survey: Survey) -> Iterator[str]:
    by_folder: dict[str, list[Node]] = {}
    for node in survey.graph.nodes.values():
        by_folder.setdefault(node.dir, []).append(node)
    sections = []
    for state in survey.described:
        # A clone of the root may have any name, and must still verify.
        is_root = state.repo.path == survey.workspace.root
        label = (state.manifest.repo or "") if is_root else state.label
        sections.append((label, _items(map(_node, by_folder.get(state.name, ())))))
    yield f"{_NODES_HEADING} ({len(survey.graph.nodes)} primitives, by repo)"
    for label, items in sorted(sections):
        yield from (f"### {_text(label)}", items)


def _node(node: Node) -> str:
    primitive = node.primitive
    traits = [primitive.kind, primitive.status, *(["terminal"] if primitive.terminal else [])]
    lines = [
        f"**{_text(primitive.id)}** ({_listed(traits)}) — {_text(primitive.desc)}",
        f"  - paths: {', '.join(map(_code, primitive.paths)) or 'none'}",
    ]
    if primitive.consumes:
        lines.append(f"  - consumes: {_listed(dict.fromkeys(primitive.consumes))}")
    return "\n".join(lines)


def _analysis(graph: Graph) -> Iterator[str]:
    def named(name: str) -> str:
        return f"{_text(name)} ({_text(graph.nodes[name].repo)})"

    products = [node.primitive for node in graph.nodes.values() if node.primitive.terminal]
    yield f'## Edges ({len(graph.edges)} — "A consumes B")'
    yield _items(f"{_text(consumer)} → {_text(consumed)}" for consumer, consumed in graph.edges)
    yield "## Diagram"
    yield from diagram_blocks(graph)
    yield "## Analytics"
    yield f"### Orphans ({len(graph.orphans)} — consumed by nothing, and not terminal)"
    yield _items(map(named, graph.orphans))
    yield f"### Terminal products ({len(products)} — not meant to be consumed)"
    yield _items(f"{named(product.id)} — {_text(product.desc)}" for product in products)
    yield f"### Hubs (in-degree ≥ {HUB_DEGREE} — a change here reaches the most)"
    yield _items(
        f"{named(hub)} ← {len(graph.consumers[hub])}: {_listed(graph.consumers[hub])}"
        for hub in graph.hubs
    )


def _items(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items) or "- none"


def _listed(values: Iterable[str]) -> str:
    return ", ".join(map(_text, values))


def _text(value: str) -> str:
    """Escape what Markdown would read as a link, an image or structure. Code spans stay."""
    text = sanitise(value).strip()
    return _CODE_OR_MARKUP.sub(lambda m: m["code"] or f"{m[0][:-1]}\\{m[0][-1]}", text)


def _code(value: str) -> str:
    text = sanitise(value) or "."
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
