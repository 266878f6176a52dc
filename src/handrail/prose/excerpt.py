"""Showing a finding's sentence. It is someone's text, so it is always sanitised."""

from __future__ import annotations

from handrail.validation.sanitise import sanitise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.validation.finding import Finding

SENTENCE_LIMIT = 240


def pieces(finding: Finding, limit: int = SENTENCE_LIMIT) -> tuple[str, str, str]:
    """Return the sentence before, of and after the hit, on one line of about `limit` characters."""
    before, hit, after = (_squeeze(piece) for piece in finding.details["sentence"])
    before, hit, after = before.lstrip(), sanitise(hit, limit), after.rstrip()
    room = limit - len(hit)
    lead = max(room // 2, room - len(after))
    if len(before) > lead:
        before = "…" + before[len(before) - lead :]
    return sanitise(before), hit, sanitise(after, max(1, room - len(before)))


def sentence(finding: Finding, limit: int = SENTENCE_LIMIT) -> str:
    return sanitise("".join(pieces(finding, limit)))


def _squeeze(text: str) -> str:
    """Collapse white space, and keep one space at either end where there was some."""
    return " ".join(f"[{text[:4000]}]".split())[1:-1]
