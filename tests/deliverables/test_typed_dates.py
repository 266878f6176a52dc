import random
from datetime import datetime, timedelta, timezone

import pytest

from handrail.deliverables.dates import read_moment
from handrail.deliverables.typed_dates import read_typed
from handrail.system.errors import HandrailError

NOW = datetime(2025, 8, 27, 12, tzinfo=timezone(timedelta(hours=2)))  # A Wednesday.
MEANINGS = {
    "2025-08-27T12:00:00+02:00": ["now", " Just  now "],
    "2025-08-27": ["today", "27 Aug", "2025-08-27"],
    "2025-08-26": ["yesterday", "YESTERDAY", "tuesday", "tues"],
    "2025-08-22": ["friday", "Fri", "last friday", "on Friday"],
    "2025-08-20": [
        *("wednesday", "2025-08-20", "2025/08/20", "2025-8-20", "20 Aug", "Aug 20", "20 aug."),
        *("Aug 20 2025", "August 20, 2025", "20th of August", "20-Aug-2025", "20Aug2025"),
        *("20/8/2025", "8/20/2025", "20.08.2025", "8/20", "Wed, 20 Aug 2025", "2025 Aug 20"),
    ],
    "2025-08-08": ["8/8", "08/08/2025"],
    "2025-03-04": ["2025/3/4", "4 March", "mar 4"],
    "2024-12-20": ["20 Dec"],
    "2024-02-29": ["29 Feb"],
    "2025-08-24T12:00:00+02:00": ["3d ago", "3 days ago", "72h ago"],
    "2025-08-27T10:00:00+02:00": ["2h ago", "2 hrs ago", "120 min ago", "10:00", "10am"],
    "2025-08-27T10:30:00+02:00": ["1.5 hours ago", "today 10:30"],
    "2025-08-20T12:00:00+02:00": ["a week ago", "1w ago", "20 Aug 12pm"],
    "2025-08-20T00:15:00+02:00": ["20 Aug, 12:15 a.m."],
    "2025-08-26T15:00:00+02:00": ["yesterday at 3pm", "yesterday 15:00"],
    "2025-08-20T14:30:00+02:00": ["2025-08-20 14:30", "2025-08-20 2:30 PM", "Aug 20 2025 14:30"],
    "2025-08-20T14:30:00Z": ["2025-08-20T14:30:00.123456Z", "20 Aug 14:30 UTC"],
    "2025-08-20T14:30:05-04:00": ["Wed, 20 Aug 2025 14:30:05 -0400"],
    "2025-01-20T09:00:00+01:00": ["20 Jan 9:00"],
    "2025-08-27T12:04:00+02:00": ["12:04"],
}


@pytest.fixture(autouse=True)
def central_europe(zone):
    zone("CET-1CEST,M3.5.0,M10.5.0/3")


@pytest.mark.parametrize(
    ("typed", "meant"), [(typed, meant) for meant, forms in MEANINGS.items() for typed in forms]
)
def test_dates_as_people_type_them(typed, meant):
    assert read_typed(typed, NOW).text == meant


@pytest.mark.parametrize(
    ("typed", "status", "cause"),
    [
        ("8/9", 1, "could be 2024-09-08 or 2025-08-09"),
        ("01/02/2025", 1, "could be 2025-01-02 or 2025-02-01"),
        ("Friday 20 Aug", 1, "2025-08-20 is a Wednesday"),
        *((t, 1, "future") for t in ("tomorrow", "2025-08-28", "12:06", "1 Jan 2030", "11pm")),
        *(
            (typed, 2, "is not a date. Try now, yesterday")
            for typed in (
                *("", "soon", "next friday", "in 3 days", "-3d ago", "3 months ago", "31 Feb"),
                *(
                    "2025-20-08",
                    "20/8/25",
                    "Aug",
                    "2025",
                    "25:00",
                    "13pm",
                    "ju 4",
                    "20 Aug 9:00 EST",
                ),
                *("9" * 30 + "d ago", "x" * 5000),
            )
        ),
    ],
    ids=lambda value: str(value)[:24],
)
def test_what_cannot_be_trusted_is_refused(typed, status, cause):
    with pytest.raises(HandrailError, match=cause) as refusal:
        read_typed(typed, NOW)
    assert refusal.value.exit_code == status


def test_any_past_day_reads_back_from_each_spelling():
    rng = random.Random(3)
    for _ in range(300):
        day = NOW.date() - timedelta(days=rng.randrange(9000))
        form = rng.choice(["%d %b %Y", "%B %d, %Y", "%Y/%m/%d", "%a %d %B %Y", "%d-%b-%Y"])
        assert read_typed(day.strftime(form), NOW).text == day.isoformat()


def test_random_words_are_refused_or_stored_in_a_form_that_reads_back():
    rng = random.Random(4)
    words = [
        "0",
        "1",
        "8",
        "20",
        "31",
        "0001",
        "2025",
        "9999",
        "aug",
        "fri",
        "ago",
        "d",
        "h",
        "pm",
        "at",
        "z",
        "+02",
        "14:30",
        "/",
        "-",
        ".",
        ",",
        "²",
        "٣",
        "today",
    ]
    accepted = 0
    for _ in range(4000):
        typed = rng.choice(["", " "]).join(rng.choices(words, k=rng.randint(1, 4)))
        try:
            moment = read_typed(typed, NOW)
        except HandrailError:
            continue
        accepted += 1
        assert not read_moment(moment.text).is_future(NOW), typed
    assert accepted > 100
