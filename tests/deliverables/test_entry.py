from datetime import datetime, timezone

import pytest

from handrail.deliverables.entry import read_entry
from tests.support.ledgers import entry

NOW = datetime(2025, 3, 10, 23, 30, tzinfo=timezone.utc)
WHY = {"closedReason": "withdrawn", "closedBecause": "no order"}


@pytest.mark.parametrize(
    ("fields", "state"),
    [
        ({}, "open"),
        ({"sentAt": None, "sentOn": " ", "closedAt": True, "closedOn": 20250304}, "open"),
        ({"sentAt": "2025-03-04T10:00:00Z", "closedAt": None}, "sent"),
        ({"sentAt": "2025-03-04"}, "sent"),
        ({"sentOn": "4 March 2025"}, "sent"),
        ({"sentOn": "2025/03/04"}, "sent"),
        ({"builtAt": "13.01.2025", "sentAt": "2/14/2025 9:30 AM"}, "sent"),
        ({"closedOn": "2025-03-04", **WHY, "closedReason": "Answered elsewhere."}, "closed"),
        ({"sentOn": "2025-03-03"}, "sent"),
        ({"sentOn": "2025-03-10"}, "sent"),
        ({"sentAt": "2025-03-03T08:56:00Z"}, "sent"),
        ({"sentAt": "2025-03-10T23:34:00Z"}, "sent"),
        ({"builtAt": "last week", "sentOn": "2025-03-04"}, "sent"),
        ({"closedOn": "2025-03-04", **WHY}, "closed"),
        ({"closedAt": "2025-03-04 10:00", **WHY}, "closed"),
    ],
)
def test_sound_entries(fields, state):
    judged = read_entry(entry(**fields), 0, NOW)
    assert (judged.state, judged.fault) == (state, None)


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"sentAt": "yesterday"}, '"sentAt" (yesterday) cannot be read as one time'),
        ({"sentOn": "2025-03-04T10:00:00Z"}, "cannot be read as one day"),
        ({"sentOn": "2025-02-30"}, "cannot be read as one day"),
        ({"sentOn": "04/03/2025"}, "cannot be read as one day"),
        ({"sentOn": "4 March"}, "cannot be read as one day"),
        ({"sentOn": "Tuesday"}, "cannot be read as one day"),
        ({"sentAt": "14:30 +0200"}, "cannot be read as one time"),
        ({"sentOn": "2025-03-02"}, 'is before "builtAt"'),
        ({"sentAt": "2025-03-03T08:54:00Z"}, 'is before "builtAt"'),
        ({"sentOn": "2025-03-11"}, "is in the future"),
        ({"sentAt": "2025-03-10T23:36:00Z"}, "is in the future"),
        ({"sentOn": "2025-03-04", "closedOn": "2025-03-04", **WHY}, "keep exactly one"),
        ({"closedOn": "2025-03-04", **WHY, "closedReason": "done"}, '"closedReason"'),
        ({"closedOn": "2025-03-04", **WHY, "closedBecause": " "}, '"closedBecause"'),
    ],
)
def test_a_faulty_ending_leaves_the_entry_open(fields, fault):
    judged = read_entry(entry(**fields), 0, NOW)
    assert judged.state == "open"
    assert fault in judged.fault


def test_today_east_of_utc_is_not_the_future(zone):
    zone("JST-9")
    assert read_entry(entry(sentOn="2025-03-11"), 0, NOW).state == "sent"
    assert read_entry(entry(sentOn="2025-03-12"), 0, NOW).state == "open"
