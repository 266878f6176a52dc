"""The graph as Mermaid flowcharts, each small enough to read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from handrail.validation.sanitise import sanitise
from handrail.workspace.graph import Graph

Edge = tuple[str, str]

MAX_BOXES, MAX_ARROWS = 40, 60  # A graph within these is drawn whole.
_EXCERPT_BOXES, _EXCERPT_ARROWS = 20, 20  # What stays legible at the width of a page.
_EXCERPT_ARROWS_AT_A_BOX = 4  # So that one hub does not take them all.
_LABEL_LIMIT = 40


def diagram_blocks(graph: Graph) -> list[str]:
    """Return Markdown blocks: the whole graph, or else its repos and its busiest primitives."""
    if not graph.nodes:
        return ["There are no primitives to draw."]
    if _is_small(graph.nodes, graph.edges):
        return [_primitives(graph, graph.nodes, graph.edges)]
    boxes, arrows = _busiest(graph.nodes, Counter(graph.edges))
    caption = (
        f"The {len(boxes)} most connected of {len(graph.nodes)} primitives, and {len(arrows)} of "
        f"the {len(graph.edges)} edges. The lists here hold them all."
    )
    return [*_overview(graph), caption, _primitives(graph, boxes, arrows)]


def _primitives(graph: Graph, boxes: Collection[str], arrows: Sequence[Edge]) -> str:
    """Draw a frame for each repo. A hub shows how many consume it, and a product is rounded."""
    keys = {name: f"p{number}" for number, name in enumerate(sorted(boxes))}
    hubs = set(graph.hubs)
    frames: dict[str, list[str]] = {}
    for name, key in keys.items():
        node = graph.nodes[name]
        label = _label(name) + (f" ← {len(graph.consumers[name])}" if name in hubs else "")
        box = f'(["{label}"])' if node.primitive.terminal else f'["{label}"]'
        frames.setdefault(node.repo, []).append(f"  {key}{box}")
    lines = []
    for number, repo in enumerate(sorted(frames)):
        lines += [f'subgraph r{number}["{_label(repo)}"]', *frames[repo], "end"]
    return _chart([*lines, *(f"{keys[a]} --> {keys[b]}" for a, b in sorted(arrows))])


def _overview(graph: Graph) -> list[str]:
    sizes = Counter(node.repo for node in graph.nodes.values())
    pairs = ((graph.nodes[a].repo, graph.nodes[b].repo) for a, b in graph.edges)
    weights = Counter(pair for pair in pairs if pair[0] != pair[1])
    if len(sizes) < 2:
        return []
    boxes, arrows = _busiest(sizes, weights)
    keys = {repo: f"r{number}" for number, repo in enumerate(sorted(boxes))}
    lines = [f'{key}["{_label(repo)} ({sizes[repo]})"]' for repo, key in keys.items()]
    lines += [f"{keys[a]} -->|{weights[a, b]}| {keys[b]}" for a, b in sorted(arrows)]
    caption = (
        f"{len(boxes)} of {len(sizes)} repos, each with its number of primitives, and "
        f"{len(arrows)} of the {len(weights)} links between repos, each with its number of edges."
    )
    return [caption, _chart(lines)]


def _is_small(boxes: Collection[str], arrows: Collection[Edge]) -> bool:
    return len(boxes) <= MAX_BOXES and len(arrows) <= MAX_ARROWS


def _busiest(names: Collection[str], weights: Mapping[Edge, int]) -> tuple[set[str], list[Edge]]:
    """Keep the heaviest arrows between the most connected boxes, as many as can be read."""
    if _is_small(names, weights):
        return set(names), list(weights)
    degree = Counter(name for edge in weights for name in edge)
    drawn: Counter[str] = Counter()
    arrows: list[Edge] = []
    for edge in sorted(weights, key=lambda e: (-weights[e], -degree[e[0]] - degree[e[1]], e)):
        has_room = len(drawn.keys() | edge) <= _EXCERPT_BOXES and len(arrows) < _EXCERPT_ARROWS
        if has_room and all(drawn[name] < _EXCERPT_ARROWS_AT_A_BOX for name in edge):
            arrows.append(edge)
            drawn.update(edge)
    rest = sorted((name for name in names if name not in drawn), key=lambda n: (-degree[n], n))
    return {*drawn, *rest[: _EXCERPT_BOXES - len(drawn)]}, arrows


def _label(text: str) -> str:
    """Write all but plain characters as entity codes, so that no name is read as Mermaid."""
    shown = sanitise(text, _LABEL_LIMIT).strip() or "?"
    coded = "".join(c if c.isalnum() or c in " -_./…" else f"#{ord(c)};" for c in shown)
    # Mermaid finds its `direction` keyword even inside quotes.
    return coded.replace("direction ", "direction#32;")


def _chart(lines: Sequence[str]) -> str:
    return "\n".join(["```mermaid", "flowchart LR", *(f"  {line}" for line in lines), "```"])
