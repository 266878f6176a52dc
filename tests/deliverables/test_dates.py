import random
from datetime import datetime, timedelta, timezone

import pytest

from handrail.deliverables.dates import age, read_moment

NOW = datetime(2025, 8, 27, 12, tzinfo=timezone.utc)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2025-08-20T14:30:00Z", "2025-08-20T14:30:00Z"),
        ("2025-08-20T14:30:00.123456789+02:00", "2025-08-20T14:30:00+02:00"),
        ("2025-08-20 14:30", "2025-08-20T14:30:00-03:00"),
        (" 2025-08-20t14:30z ", "2025-08-20T14:30:00Z"),
        ("2025-08-20 14:30:05 +0530", "2025-08-20T14:30:05+05:30"),
        ("2025-08-20 14:30:05 UTC", "2025-08-20T14:30:05Z"),
        ("2025-08-20T14:30:00+14:00", "2025-08-20T14:30:00+14:00"),
        ("2024-02-29", "2024-02-29"),
        *((bad, None) for bad in ("", "yesterday", "3d ago", "8/9/2025", "2025-02-29", "20250820")),
        ("2025-08-20T24:00:00Z", None),
        ("2025-08-20T14:30:00+14:01", None),
        ("2025-08-20T14:30:00.Z", None),
        ("2025-08-20T", None),
        ("２０２５-08-20", None),
    ],
)
def test_dates_in_a_file(zone, written, meant):
    zone("BRT3")
    moment = read_moment(written)
    assert (moment and moment.text) == meant


@pytest.mark.parametrize(
    ("minutes", "worded"),
    [
        (-90, "under an hour"),
        (29, "under an hour"),
        (30, "1h"),
        (26 * 60, "26h"),
        (47 * 60 + 29, "47h"),
        (47 * 60 + 30, "2d"),
        (59 * 60, "2d"),
        (60 * 60, "3d"),
    ],
)
def test_age(minutes, worded):
    assert age(NOW - timedelta(minutes=minutes), NOW) == worded


def test_an_instant_survives_writing_and_reading():
    rng = random.Random(1)
    for _ in range(500):
        offset = timezone(timedelta(minutes=15 * rng.randint(-56, 56)))
        instant = (NOW + timedelta(seconds=rng.randint(-(10**9), 10**9))).astimezone(offset)
        moment = read_moment(instant.isoformat(sep=rng.choice("T ")))
        assert moment.instant == instant
        assert read_moment(moment.text) == moment


@pytest.mark.parametrize("name", ["UTC0", "LINT-14", "BIT12"])
def test_a_damaged_date_is_refused_or_usable(zone, name):
    zone(name)
    rng = random.Random(2)
    seeds = [
        "2025-08-20T14:30:00.5+02:00",
        "0001-01-01T00:00:00+14:00",
        "9999-12-31 23:59",
        "0001-01-01",
    ]
    for _ in range(1500):
        text = list(rng.choice(seeds))
        for _ in range(rng.randrange(3)):
            text[rng.randrange(len(text))] = rng.choice(["", *"019:+-TZ .,²\0"])
        if moment := read_moment("".join(text)):
            assert read_moment(moment.text).day == moment.day
            assert moment.is_future(NOW) == (moment.day > NOW.date()) or moment.day.year == 2025
            assert not moment.is_before(moment)
