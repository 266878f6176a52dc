"""Files that the gate can read and a host cannot."""

from __future__ import annotations

from collections.abc import Iterator

from handrail.gate import repairs
from handrail.gate.checks.declare import Check
from handrail.validation.finding import Finding
from handrail.validation.text_reader import TextFile


def check_encoding(rule: Check, path: str, source: TextFile) -> Iterator[Finding]:
    if source.encoding.startswith(("utf-16", "utf-32")):
        message = (
            f"it is saved as {source.encoding[:6].upper()}, which no host reads; save it as UTF-8"
        )
        yield rule.finding(message, path, repair=repairs.plain_utf8(path))
