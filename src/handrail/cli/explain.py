"""`handrail explain`: any tool's rule, from its declaration."""

from __future__ import annotations

from collections.abc import Sequence

from handrail.cli.declarations import registries
from handrail.system.console import make_parser, paint, print_json, wants_colour
from handrail.system.errors import UsageError
from handrail.validation.render.text import render_rule
from handrail.validation.suggest import did_you_mean

_JSON_FIELDS = ("id", "name", "severity", "summary", "why", "fix", "failing", "passing")


def main(argv: Sequence[str]) -> int:
    parser = make_parser(
        "handrail explain",
        "Say why a rule exists and how to satisfy it. With no rule, or a tool's name, list rules.",
        "handrail explain dead-path",
        "handrail explain plugin-gate/U6",
        "handrail explain prose-smell",
    )
    parser.add_argument("rule", nargs="?", metavar="RULE")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args(argv)
    known = registries()
    typed = (options.rule or "").strip("[]")
    is_listing = not typed or typed in known
    if is_listing:
        found = [(tool, rule) for tool in known if typed in ("", tool) for rule in known[tool]]
    else:
        wanted, _, name = typed.rpartition("/")
        found = [(t, rule) for t in known if wanted in ("", t) and (rule := known[t].find(name))]
        if not found:
            names = [n for rules in known.values() for r in rules for n in (r.id, r.name) if n]
            hint = did_you_mean(name, names) or "."
            raise UsageError(f'no rule is called "{typed}"{hint} "handrail explain" lists them.')
    colour = wants_colour()
    if options.json:
        rules = [{"tool": t, **{f: getattr(rule, f) for f in _JSON_FIELDS}} for t, rule in found]
        print_json({"version": 1, "rules": rules})
    elif is_listing:
        width = max(len(tool) + len(rule.id) for tool, rule in found) + 3
        for tool, rule in found:
            print(paint(f"{tool}/{rule.id}".ljust(width), "bold", colour) + rule.summary)
    else:
        print("\n\n".join(f"{tool}: {render_rule(rule, colour=colour)}" for tool, rule in found))
    return 0
