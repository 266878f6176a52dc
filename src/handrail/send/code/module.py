"""One text of code, and the places in it that send."""

from __future__ import annotations

import re
from functools import cached_property

from handrail.send.code.expressions import Expressions
from handrail.send.code.library_table import LIBRARIES, Library
from handrail.send.code.source import Source
from handrail.send.languages import GO
from handrail.system.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.send.scene import Analysis

_NAMES_A_MODULE = (
    r"(?i)(?:\b(?:require|import|from|client|build|__import__|import_module|Dispatch|EnsureDispatch"
    r"|app|application|application id|ComObject|Com|New-Object|TypeName)|service_?name\s*=)"
    r"\s*\(?\s*(?=\")"
)
_MAX_NAME = 200


class Sign(Record):
    """A place that sends, or that starts `command`, which may."""

    offset: int
    mailer: str = ""
    command: str = ""
    is_call: bool = True  # False for a URL, which may be no more than a constant.


class Module:
    def __init__(self, language: str, text: str) -> None:
        self.source = Source(language, text)
        self.expressions = Expressions(self.source)

    @cached_property
    def libraries(self) -> list[Library]:
        """Return the mail libraries that the code shows that it uses."""
        language, text = self.source.language, self.source.lowered
        return [
            library
            for library in LIBRARIES
            if language in (library.languages or (language,))
            # Looking in the text first is quick, and nearly always settles it.
            and any(
                max(mark.split('"'), key=len) in text and mark in self._evidence
                for mark in library.marks.split("|")
            )
        ]

    @cached_property
    def _evidence(self) -> str:
        """Return the code in lower case, then the strings that name a module or a service."""
        source = self.source
        starts = (match.end() for match in re.finditer(_NAMES_A_MODULE, source.code))
        named = (
            source.literals.values() if source.language == GO else map(source.literals.get, starts)
        )
        names = [source.body(literal)[:_MAX_NAME] for literal in named if literal]
        plain = [name.removeprefix("npm:").rpartition("esm.sh/")[2] for name in names]
        plain += [name.rpartition("@")[0] for name in plain if "@" in name[1:]]
        return "\n".join([source.code, *(f'"{name}"' for name in plain)]).lower()


def module_of(language: str, text: str, analysis: Analysis) -> Module:
    """Split each text once, however many files import it."""
    return analysis.once(lambda: Module(language, text), language, text)
