"""A name with no folder may be any file's, so that git once tracked one is not yet proof."""

from __future__ import annotations

import posixpath

from handrail.memory.citations.citation import LINK, PROGRAM, TREE
from handrail.memory.evidence.locator import tail_of
from handrail.memory.evidence.suspects import Survey, Suspect
from handrail.memory.evidence.verdict import TRACKED, UNVERIFIED, Verdict

_SETTINGS_FILES = ("", ".json", ".yaml", ".yml", ".toml", ".ini", ".txt")


def settle_short_names(verdicts: list[Verdict]) -> list[Verdict]:
    """Confirm each short name by the rest of its page, or else mark it unverified."""
    proven = [verdict for verdict in verdicts if verdict.evidence != UNVERIFIED]
    in_full = {(v.suspect.survey, v.name): v for v in proven if not is_bare(v)}
    tracked = {(v.suspect.survey, v.suspect.citation.start) for v in proven if v.fate}
    settled = []
    for verdict in verdicts:
        suspect, full = verdict.suspect, in_full.get((verdict.suspect.survey, verdict.name))
        if verdict.evidence == TRACKED and _is_among_strangers(suspect, tracked):
            verdict = verdict.replace(evidence=UNVERIFIED)
        elif is_bare(verdict) and full and (full.fate or not verdict.example):
            verdict = full.replace(suspect=suspect)
        elif is_bare(verdict) and verdict.evidence == TRACKED and not _is_confirmed(verdict):
            verdict = verdict.replace(evidence=UNVERIFIED)
        settled.append(verdict)
    return settled


def is_bare(verdict: Verdict) -> bool:
    """Say whether a citation gives a name alone, in a form that does not say where it is."""
    citation = verdict.suspect.citation
    if "/" in tail_of(citation.path):
        return False
    placed = "/" in citation.path or citation.form in (LINK, TREE, PROGRAM)
    return not (placed and verdict.spot in verdict.suspect.spots)


def _is_confirmed(verdict: Verdict) -> bool:
    """A rename confirms it, and so does a list whose other items are this project's files."""
    survey, citation = verdict.suspect.survey, verdict.suspect.citation
    anchor = survey.series_anchor(verdict.suspect)
    if anchor is not None and anchor.path == verdict.spot.path:
        return True
    if verdict.example:
        return False
    if verdict.fate and verdict.fate.renamed_to and verdict.certain:
        return True
    ending = posixpath.splitext(citation.path)[1]
    if citation.fenced or ending in _SETTINGS_FILES:
        return False
    return any(p.start in survey.live and p.path.endswith(ending) for p in survey.peers(citation))


def _is_among_strangers(suspect: Suspect, tracked: set[tuple[Survey, int]]) -> bool:
    """Say whether a short name stands in a list of things that this project never had."""
    survey, citation = suspect.survey, suspect.citation
    peers = [] if "/" in tail_of(citation.path) else survey.peers(citation)
    ours = sum(peer.start in survey.live or (survey, peer.start) in tracked for peer in peers)
    return len(peers) >= 3 and ours * 4 <= len(peers) - 1
