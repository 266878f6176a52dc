"""What the rules are given: a page, which of its text to judge, and what is excused."""

from __future__ import annotations

import re
from functools import cached_property

from handrail.prose.authorship import EARLIER, NEW, OLD
from handrail.prose.finders import literals
from handrail.prose.regions import Region, merge, overlaps
from handrail.prose.suppression import EVERY_RULE, Suppressions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from handrail.prose.page import Page
    from handrail.validation.config import Settings

LONG_MAIL = 250


class Draft:
    """`ages` has a mark from `authorship` for each character. Without it, all the text is new."""

    def __init__(self, page: Page, settings: Settings, ages: str | None = None) -> None:
        self.page = page
        self.phrases: Mapping[str, str] = settings["phrases"]
        self.long_mail: int = min(LONG_MAIL, settings["mail_max_words"] or LONG_MAIL)
        self.ages = NEW * len(page.source) if ages is None else ages
        self.suppressions = Suppressions(page)
        self._allowed = merge(list(literals(settings["allow"])(page)))

    @cached_property
    def words(self) -> int:
        """How many words are judged."""
        unjudged = [found.span() for found in re.finditer(f"{OLD}+", self.ages)]
        gaps = merge(unjudged + self.suppressions.regions(EVERY_RULE))
        edges = [0, *(edge for gap in gaps for edge in gap), len(self.ages)]
        return sum(map(self.page.words, edges[::2], edges[1::2]))

    def age(self, hit: Region) -> str:
        """Return a hit's mark. One word changed in the middle of an old hit does not renew it."""
        marks = self.ages[hit[0] : hit[1]]
        for age in (NEW, EARLIER):
            if age in (marks[0], marks[-1]) or marks.count(age) * 2 > len(marks):
                return age
        return OLD

    def excuses(self, rule: str, hit: Region) -> bool:
        return self.suppressions.excuses(rule, *hit) or overlaps(self._allowed, *hit)

    def new_comments(self) -> list[str]:
        """Return `line: text` for each suppression comment that the latest write touched."""
        return [
            f"{self.page.place(start)[0]}: {self.page.source[start:end]}"
            for start, end in self.suppressions.comments
            if NEW in self.ages[start:end]
        ]
