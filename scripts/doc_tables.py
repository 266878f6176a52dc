"""Markdown for the manual's generated blocks, from the declared keys and rules."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence

from handrail.cli.declarations import registries, sections
from handrail.validation.settings import Key

_BLOCK = re.compile(r"(<!-- generated: (\S+) (\S+) -->\n).*?(<!-- end generated -->)", re.DOTALL)
_CODE_SPAN = re.compile(r"(`+[^`]+`+)")


def fill(page: str) -> str:
    """Return `page` with every generated block written afresh."""
    return _BLOCK.sub(lambda m: f"{m[1]}{_RENDERERS[m[2]](m[3])}\n{m[4]}", page)


def _settings(tool: str) -> str:
    keys = sections()[tool].keys
    rows = [(f"`{key.name}`", key.kind.label, _default(key), _meaning(key)) for key in keys]
    return _table(("Key", "Type", "Default", "Meaning"), rows)


def _default(key: Key) -> str:
    return f"`{json.dumps(key.default, ensure_ascii=False)}`"


def _meaning(key: Key) -> str:
    return f"{key.meaning} Your own config only." if key.user_only else key.meaning


def _rules(tool: str) -> str:
    rows = [(f"`{rule.id}`", rule.severity, rule.summary) for rule in registries(tool)[tool]]
    return _table(("Rule", "Severity", "Finds"), rows)


def _rule_pages(tool: str) -> str:
    pages = []
    for rule in registries(tool)[tool]:
        facts = [f"Severity: {rule.severity}", *(f"{k}: {v}" for k, v in rule.details.items())]
        pages += [
            f"## {rule.id} {rule.name or ''}".rstrip(),
            _escape(f"{rule.summary} {rule.why}"),
            _escape("; ".join(facts) + ". This fails:"),
            _fenced(rule.failing),
            _escape(f"Fix: {rule.fix}"),
        ]
    return "\n\n".join(pages)


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text.rstrip()}\n{fence}"


def _table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [[_escape(cell).replace("|", "\\|") for cell in row] for row in (heading, *rows)]
    lines.insert(1, ["---"] * len(heading))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _escape(text: str) -> str:
    """Keep `<name>` and `*` in a declaration from being read as markup."""
    pieces = _CODE_SPAN.split(text)
    pieces[::2] = [re.sub(r"[<*]", r"\\\g<0>", piece) for piece in pieces[::2]]
    return "".join(pieces)


_RENDERERS = {"settings": _settings, "rules": _rules, "rule-pages": _rule_pages}
