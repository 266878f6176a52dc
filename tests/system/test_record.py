from __future__ import annotations

import pickle

import pytest

from handrail.system.record import Record


class Point(Record):
    x: int
    y: int = 0
    notes: dict = {}


class Labelled(Point):
    label: str = ""


def test_fields_defaults_and_inheritance():
    point = Labelled(1, label="a")
    assert (point.x, point.y, point.label) == (1, 0, "a")
    assert repr(point) == "Labelled(x=1, y=0, notes={}, label='a')"


def test_equal_records_hash_alike_and_survive_pickling():
    assert len({Point(1, notes={"a": 1}), Point(x=1, notes={"a": 1}), Point(2)}) == 2
    assert Point(1) != Labelled(1)
    assert pickle.loads(pickle.dumps(Point(1, 2))) == Point(1, 2)


def test_is_frozen_and_replace_copies():
    point = Point(1)
    with pytest.raises(AttributeError):
        point.x = 2
    assert (point.replace(y=5), point) == (Point(1, 5), Point(1, 0))


@pytest.mark.parametrize(("args", "kwargs"), [((), {}), ((1, 2, {}, 4), {}), ((1,), {"z": 1})])
def test_wrong_fields_are_refused(args, kwargs):
    with pytest.raises(TypeError, match="takes the fields x, y, notes"):
        Point(*args, **kwargs)
