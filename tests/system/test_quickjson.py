import json
import random

import pytest

from handrail.system import quickjson
from tests.support.random_json import random_value


def outcome(loads, text):
    try:
        return loads(text)
    except ValueError as error:
        return str(error)


def test_agrees_with_json_on_valid_and_damaged_text():
    rng = random.Random(1)
    for _ in range(1500):
        value = random_value(rng)
        assert quickjson.dumps(value) == json.dumps(value, separators=(",", ":"))
        text = json.dumps(value, indent=rng.choice([None, 2]), ensure_ascii=False)
        assert quickjson.loads(f" {text}\n") == value
        cut = rng.randrange(len(text) + 1)
        damaged = text[:cut] + rng.choice(["", ",", '"', "}", "x"]) + text[cut + 1 :]
        assert outcome(quickjson.loads, damaged) == outcome(json.loads, damaged)


def test_never_writes_what_is_not_json():
    assert quickjson.dumps([float("nan"), float("inf"), (1,)]) == "[null,null,[1]]"
    with pytest.raises(TypeError):
        quickjson.dumps({1, 2})
