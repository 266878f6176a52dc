"""The comments with which a file excuses its own text."""

from __future__ import annotations

import re

from handrail.prose import formats
from handrail.prose.masking.canvas import BREAK
from handrail.prose.regions import Region, merge, overlaps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.prose.page import Page

EVERY_RULE = ""
_DIRECTIVE = (
    r"(?i)(?:<!--|\{/\*)\s{0,99}prose-smell\s{0,9}:\s{0,9}(off|on|ignore-next|ignore-file)"
    r"(?![\w-]*\w)([\w\s,\[\]-]{0,999})"
)
_BLANK_LINE = r"\n[ \t]*\n"


class Suppressions:
    """`comments` holds the span of each comment that excuses something."""

    def __init__(self, page: Page) -> None:
        self.comments: list[Region] = []
        self._page = page
        self._paragraph_end = 0
        spans: dict[str, list[Region]] = {}
        off_since: dict[str, int] = {}
        size = len(page.source)
        for start, end in page.comments:
            found = re.compile(_DIRECTIVE).match(page.source, start, end)
            if found is None:
                continue
            verb, names = found[1].lower(), _rule_ids(found[2])
            if verb == "on":
                for name in names or list(off_since):
                    spans.setdefault(name, []).append((off_since.pop(name, start), start))
                continue
            self.comments.append((start, end))
            for name in names or [EVERY_RULE]:
                if verb == "off":
                    off_since.setdefault(name, end)
                else:
                    region = (0, size) if verb == "ignore-file" else self._paragraph_after(end)
                    spans.setdefault(name, []).append(region)
        for name, start in off_since.items():
            spans.setdefault(name, []).append((start, size))
        self._regions = {name: merge(regions) for name, regions in spans.items()}

    def regions(self, rule: str) -> list[Region]:
        return self._regions.get(rule, [])

    def excuses(self, rule: str, start: int, end: int) -> bool:
        return any(overlaps(self.regions(name), start, end) for name in (EVERY_RULE, rule))

    def _paragraph_after(self, start: int) -> Region:
        page = self._page
        is_html = page.format == formats.HTML
        text = page.masked if is_html else page.source
        first = re.compile(r"\S").search(text, start)
        if first and first.start() >= self._paragraph_end:
            last = re.compile(BREAK if is_html else _BLANK_LINE).search(text, first.start())
            self._paragraph_end = last.start() if last else len(text)
        return start, max(start, self._paragraph_end)


def _rule_ids(text: str) -> list[str]:
    """Read `a-b, c` or `[a-b c]`. What follows ` -- ` is the writer's reason."""
    return re.findall(r"\w+(?:-\w+)*", text.lower().partition(" -- ")[0])
