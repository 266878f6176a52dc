"""The tier that a plugin's findings earn it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from handrail.gate.standard import NO_TIER, TIERS, tier_of
from handrail.system.record import Record
from handrail.validation.finding import ERROR, Finding


class Claim(Record):
    """The tier that `library.json` declares, as it is written there."""

    value: Any = None
    is_valid: bool = True

    @property
    def tier(self) -> str | None:
        return self.value if self.is_valid else None

    def covers(self, tier: str) -> bool:
        """Say whether errors of `tier` gate. With no valid claim, all do."""
        return self.tier is None or TIERS.index(tier) <= TIERS.index(self.tier)


class TierReport(Record):
    claim: Claim
    satisfies: tuple[str, ...] = ()
    next_tier: str | None = None
    blockers: tuple[Finding, ...] = ()

    @property
    def tier(self) -> str:
        return self.satisfies[-1] if self.satisfies else NO_TIER


def read_claim(library: Mapping[str, Any] | None) -> Claim:
    if library is None or "tier" not in library:
        return Claim()
    return Claim(library["tier"], library["tier"] in TIERS)


def errors_of(tier: str, findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(f for f in findings if f.severity == ERROR and f.live and tier_of(f.rule) == tier)


def climb(claim: Claim, findings: Sequence[Finding]) -> TierReport:
    if not claim.is_valid:
        return TierReport(claim)
    for passed, tier in enumerate(TIERS):
        errors = errors_of(tier, findings)
        if errors or not claim.covers(tier):
            return TierReport(claim, TIERS[:passed], tier, errors)
    return TierReport(claim, TIERS)
