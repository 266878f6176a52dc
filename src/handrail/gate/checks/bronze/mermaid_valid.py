"""U12: Mermaid diagrams are well formed."""

from __future__ import annotations

import re
from collections.abc import Iterator

from handrail.gate.checks.declare import Check
from handrail.gate.subject.fences import Fence, read_fences
from handrail.gate.subject.plugin import Plugin
from handrail.gate.values import quote
from handrail.system.tree_paths import parent
from handrail.validation.finding import ERROR, Finding
from handrail.validation.rule import Rule

_GENERATED_PAGES = "site/src/content/docs/"
_TYPES = (
    *"""flowchart graph sequenceDiagram classDiagram stateDiagram erDiagram journey gantt pie
    mindmap timeline quadrantChart gitGraph C4Context C4Container C4Component C4Dynamic
    C4Deployment xychart-beta sankey-beta block requirementDiagram packet kanban architecture-beta
    radar-beta treemap zenuml info""".split(),
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
# A quotation, a comment, an ER cardinality, a sequence diagram's arrow, or one bracket or quote.
_TOKEN = r'"[^"]*"|%%.*|[|}][o|](?:--|\.\.)[o|][|{]|-\)|[][(){}"]'


def check(plugin: Plugin) -> Iterator[Finding]:
    for file in plugin.files:
        is_generated = f"/{_GENERATED_PAGES}" in f"/{parent(file)}"
        if not file.endswith((".md", ".mdx")) or is_generated:
            continue
        text = plugin.tree.text(file).text
        for fence in read_fences(text) if "mermaid" in text else ():
            if re.fullmatch(r"```\s*mermaid", fence.opening):
                for problem in _problems(fence):
                    yield RULE.finding(f"the Mermaid diagram {problem}", file, fence.line)


def _problems(fence: Fence) -> Iterator[str]:
    lines = [line for line in map(str.strip, fence.lines) if line]
    if not fence.closed:
        yield "is never closed; end it with a line of three backticks"
    elif not lines:
        yield "is empty; draw it or remove the block"
    elif not all(map(_is_placeholder, lines)):
        first = _first_diagram_line(lines)
        if not first.startswith(_TYPES):
            yield f'starts with {quote(first)}; start with its type, such as "flowchart"'
        if not _nests("\n".join(lines), first.startswith("sequenceDiagram")):
            yield "has a bracket or a quote without its partner; close it, or quote the label"
        if any("\t" in line for line in fence.lines):
            yield "holds a tab; use spaces"


def _is_placeholder(line: str) -> bool:
    return line.startswith("%%") or (line.startswith("{{") and line.endswith("}}"))


def _first_diagram_line(lines: list[str]) -> str:
    if lines[0] == "---" and "---" in lines[1:]:
        lines = lines[lines.index("---", 1) + 1 :]
    return next((line for line in lines if not line.startswith("%%")), "")


def _nests(text: str, is_sequence: bool) -> bool:
    awaited: list[str] = []
    for token in re.findall(_TOKEN, text):
        is_grammar = len(token) > 1 and (token != "-)" or is_sequence)
        bracket = ")" if token == "-)" else token[0]
        if token == '"':
            return False
        if bracket in _CLOSERS:
            awaited.append(_CLOSERS[bracket])
        elif (
            bracket in ")]}" and (awaited or not is_grammar) and (awaited or [""]).pop() != bracket
        ):
            return False
    return not awaited


RULE: Check = Rule(
    id="U12",
    name="mermaid-valid",
    severity=ERROR,
    since="0.10",
    summary="Each Mermaid block is closed, names its type, pairs its brackets and holds no tab.",
    why="A reader sees an error box where the diagram should be.",
    fix="Start with the diagram's type, close each bracket and quote, and indent with spaces.",
    failing="flowchart LR\n  A[Notes --> B[Summary]",
    passing="flowchart LR\n  A[Notes] --> B[Summary]",
    check=check,
)
