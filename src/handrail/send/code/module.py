"""One text of code, and the places in it that send."""

from __future__ import annotations

import re
from functools import cached_property

from handrail.send.code.expressions import Expressions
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
    def evidence(self) -> str:
        """Return the code in lower case, then the strings that name a module or a service."""
        source = self.source
        starts = (match.end() for match in re.finditer(_NAMES_A_MODULE, source.code))
        named = (
            source.literals.values() if source.language == GO else map(source.literals.get, starts)
        )
        names = [source.body(literal)[:_MAX_NAME] for literal in named if literal]
        plain = [name.removeprefix("npm:").rpartition("esm.sh/")[2] for name in names]
        plain += [name.rpartition("@")[0] for name in plain if "@" in name[1:]]
        return "\n".join([source.code, *(f'application("{name}")' for name in plain)]).lower()


def module_of(language: str, text: str, analysis: Analysis) -> Module:
    """Split each text once, however many files import it."""
    return analysis.once(lambda: Module(language, text), language, text)
