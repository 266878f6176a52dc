"""The dates that a ledger holds: reading them, comparing them and wording their age."""

from __future__ import annotations

from datetime import date, datetime, timedelta, timezone

from handrail.system.record import Record

CLOCK_SKEW = timedelta(minutes=5)
_LARGEST_OFFSET = timedelta(hours=14)


class Moment(Record):
    """An instant, or a whole day. A day's `instant` is its local midnight."""

    instant: datetime
    whole_day: bool = False

    @property
    def day(self) -> date:
        """The date as it was written, whatever zone it is read in."""
        return self.instant.date()

    @property
    def text(self) -> str:
        """The spelling that every reader of a ledger accepts."""
        return self.day.isoformat() if self.whole_day else write_instant(self.instant)

    def is_before(self, other: Moment) -> bool:
        if not self.whole_day and not other.whole_day:
            return other.instant - self.instant > CLOCK_SKEW
        return max(self._days()) < min(other._days())

    def is_future(self, now: datetime) -> bool:
        latest = now + CLOCK_SKEW
        if self.whole_day:
            return self.day > max(latest.astimezone(timezone.utc).date(), _local_day(latest))
        return self.instant > latest

    def _days(self) -> tuple[date, ...]:
        return (self.day,) if self.whole_day else (self.day, _local_day(self.instant))


def current_time() -> datetime:
    return datetime.now().astimezone()


def whole_day(day: date) -> Moment:
    return Moment(in_local_zone(datetime(day.year, day.month, day.day)), whole_day=True)


def in_local_zone(naive: datetime) -> datetime:
    try:
        return naive.astimezone()
    except (OverflowError, OSError, ValueError):  # The system knows no zone for so early a year.
        return naive.replace(tzinfo=timezone.utc)


def write_instant(instant: datetime) -> str:
    offset = instant.utcoffset() or timedelta()
    if offset.seconds % 60 or abs(offset) > _LARGEST_OFFSET:  # Local mean time, before zones.
        instant = instant.astimezone(timezone.utc)
    return instant.isoformat(timespec="seconds").replace("+00:00", "Z")


def read_moment(text: str) -> Moment | None:
    """Read an ISO day or instant. Seconds and the zone are optional; no zone means local time."""
    text = text.strip().upper()
    try:
        day = date(*_numbers(text[:10], "-", (4, 2, 2)))
        if len(text) == 10:
            return whole_day(day)
        if text[10] not in "T ":
            return None
        clock, zone = split_zone(text[11:])
        clock, point, fraction = clock.replace(",", ".").partition(".")
        has_seconds = bool(point) or len(clock) > 5
        hour, minute, *second = _numbers(clock, ":", (2, 2, 2) if has_seconds else (2, 2))
        if point and not (fraction.isascii() and fraction.isdigit()):
            return None
        micro = int(fraction[:6].ljust(6, "0"))
        instant = datetime(day.year, day.month, day.day, hour, minute, sum(second), micro, zone)
    except ValueError:
        return None
    return Moment(instant if zone else in_local_zone(instant))


def split_zone(text: str) -> tuple[str, timezone | None]:
    """Part an upper-case time of day from its zone, if any. A bad zone raises `ValueError`."""
    for name in ("Z", "UTC", "GMT"):
        if text.endswith(name):
            return text.removesuffix(name).rstrip(), timezone.utc
    start = max(text.rfind("+"), text.rfind("-"))
    if start < 0:
        return text, None
    digits = text[start + 1 :]
    if ":" not in digits:
        digits = f"{digits[:2]}:{digits[2:] or '00'}"
    hours, minutes = _numbers(digits, ":", (2, 2))
    offset = timedelta(hours=hours, minutes=minutes)
    if minutes > 59 or offset > _LARGEST_OFFSET:
        raise ValueError("no zone has this offset")
    return text[:start].rstrip(), timezone(-offset if text[start] == "-" else offset)


def age(then: datetime, now: datetime) -> str:
    """Return "under an hour", "26h" or "3d". Halves round up."""
    hours = int((now - then).total_seconds() / 3600 + 0.5)
    if hours < 1:
        return "under an hour"
    return f"{hours}h" if hours < 48 else f"{(hours + 12) // 24}d"


def _numbers(text: str, separator: str, widths: tuple[int, ...]) -> list[int]:
    parts = text.split(separator)
    if tuple(map(len, parts)) != widths or not (text.isascii() and "".join(parts).isdigit()):
        raise ValueError("not a date")
    return [int(part) for part in parts]


def _local_day(instant: datetime) -> date:
    try:
        return instant.astimezone().date()
    except (OverflowError, OSError, ValueError):
        return instant.date()
