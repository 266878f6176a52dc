"""A source once it has been read, and the loading of all that a selection leads to."""

from __future__ import annotations

import os
from functools import cached_property

from handrail.memory.citations.extract import Extraction, imports_in
from handrail.memory.deadline import Deadline, Gap
from handrail.memory.sources.source import INSTRUCTIONS, TASK_GROUPS, Source
from handrail.system.paths import absolute, is_within
from handrail.validation import markdown
from handrail.validation.markdown import Block, Document
from handrail.validation.text_reader import TextFile, read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from handrail.memory.citations.citation import Citation, ScriptCall
    from handrail.memory.citations.clauses import Clause, Clauses
    from handrail.memory.citations.outline import Outline

MOST_HOPS = 4
_SILENCER = "memory-lint: ignore"
_PROSE_FILES = (".md", ".mdx", ".mdc", ".markdown", ".txt")


class Page:
    """Each view of the text is worked out when a check first asks for it."""

    def __init__(self, source: Source, file: TextFile, deadline: Deadline) -> None:
        self.source, self.file, self.text = source, file, file.text
        self._deadline = deadline

    @cached_property
    def document(self) -> Document:
        return Document(self.text)

    @cached_property
    def blocks(self) -> list[Block]:
        """The blocks that speak of this project."""
        if self.source.personal:
            return []
        if self.source.kind != TASK_GROUPS:
            return self.document.blocks
        from handrail.memory.sources.task_groups import blocks_about

        return blocks_about(self.document, self.source.folder)

    @cached_property
    def citations(self) -> list[Citation]:
        return sorted(self._extraction.citations, key=lambda citation: citation.start)

    @property
    def scripts(self) -> list[ScriptCall]:
        return self._extraction.scripts

    @cached_property
    def imports(self) -> list[Citation]:
        has_any = self.source.has_imports and "@" in self.text
        return list(imports_in(self.document)) if has_any else []

    @cached_property
    def outline(self) -> Outline:
        from handrail.memory.citations.outline import Outline

        return Outline(self.document)

    def clause(self, start: int, end: int) -> Clause:
        return self._clauses.around(start, end)

    def place(self, offset: int) -> tuple[str, int, int]:
        """Return the file, line and column of an offset, as a finding takes them."""
        line = self.document.line_at(offset)
        return self.source.path, line.number, offset - line.start + 1

    def import_target(self, path: str) -> str:
        """Return the absolute path that an import in this page names."""
        folder = os.path.dirname(os.path.realpath(self.source.path))
        return absolute(os.path.expanduser(path) if path[:2] == "~/" else path, folder)

    @cached_property
    def silenced(self) -> set[int]:
        """The lines with a silencing comment, and below each one line or a whole fence."""
        lines: set[int] = set()
        for span in self.document.spans if "memory-lint" in self.text else ():
            words = self.document.inner(span).replace(":", ": ").split()
            if span.kind == markdown.COMMENT and " ".join(words[:2]) == _SILENCER:
                line = self.document.line_at(span.end - 1)
                below = self.outline.at(line.end + 1).block
                lines.update((line.number, line.number + 1))
                if below.kind == markdown.FENCE:
                    lines.update(each.number for each in below.lines)
        return lines

    @cached_property
    def _extraction(self) -> Extraction:
        extraction = Extraction(self.document)
        for block in self.blocks:
            if self._deadline.passed():
                break
            extraction.add(block)
        return extraction

    @cached_property
    def _clauses(self) -> Clauses:
        from handrail.memory.citations.clauses import Clauses

        return Clauses(self)


def load_pages(sources: Iterable[Source], root: str, deadline: Deadline) -> list[Page]:
    """Read each real file once, with what it imports. Those that always load come first."""
    pages: dict[str, Page] = {}
    pending = _merged(sources)
    for source in pending:  # The list grows, so each file is reached by its fewest imports.
        real = os.path.realpath(source.path)
        if real not in pages and not deadline.passed():
            pages[real] = page = Page(source, _read(source.path, deadline), deadline)
            pending += _imported(page, root)
        elif real in pages and source.has_imports and not pages[real].source.has_imports:
            # Codex's file, which Claude Code imports, has imports of its own.
            shared = pages[real].source.replace(host=source.host, hops=source.hops)
            pages[real] = page = Page(shared, pages[real].file, deadline)
            pending += _imported(page, root)
    return sorted(pages.values(), key=lambda page: not page.source.always)


def _merged(sources: Iterable[Source]) -> list[Source]:
    """A file that both hosts load is held to Codex's size limit, whichever name comes first."""
    listed = list(sources)
    limits = {os.path.realpath(s.path): s.byte_limit for s in listed if s.byte_limit is not None}
    if not limits:
        return listed
    return [
        source.replace(byte_limit=limits.get(os.path.realpath(source.path))) for source in listed
    ]


def _read(path: str, deadline: Deadline) -> TextFile:
    file = read_text(path)
    if file.missing and os.path.islink(path):
        file = TextFile(problem="it is a link to a file that does not exist")
    elif file.binary:
        file = TextFile(problem="it is not a text file")
    if file.problem is not None:
        deadline.miss(Gap(f"was not read: {file.problem}", path))
    return file


def _imported(page: Page, root: str) -> Iterator[Source]:
    source = page.source
    for citation in page.imports if source.hops < MOST_HOPS else ():
        path = page.import_target(citation.path)
        is_prose = path.lower().endswith(_PROSE_FILES) or "." not in os.path.basename(path)
        if is_prose and os.path.isfile(path):
            outside = not is_within(path, root) and not is_within(path, source.folder)
            yield source.replace(
                path=path,
                kind=INSTRUCTIONS,
                personal=source.personal or outside,
                byte_limit=None,
                hops=source.hops + 1,
            )
