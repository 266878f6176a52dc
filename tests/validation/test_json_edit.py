import copy
import json
import random

import pytest

from handrail.validation.json_edit import append_object, remove_member, set_member
from tests.support.random_json import random_text, random_value

STYLES = [
    {"indent": 2},
    {"indent": 4},
    {"indent": "\t"},
    {"indent": 0},
    {"indent": 3, "separators": (",", " : ")},
    {},
    {"separators": (",", ":")},
]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{"l": []}', '{"l": [{"a": 1, "b": 2}]}'),
        ('{"l":[ ]}', '{"l":[{"a":1,"b":2}]}'),
        ('{"l": [7]}', '{"l": [7, {"a": 1, "b": 2}]}'),
        ('{"l": [\n  { "x": 1.50 }\n]}', '{"l": [\n  { "x": 1.50 },\n  { "a": 1, "b": 2 }\n]}'),
        ('{"l": [{"x":1,"y":2}, {}]}', '{"l": [{"x":1,"y":2}, {}, {"a":1,"b":2}]}'),
        ('{"l": [ 1\n     , 2 ]}', '{"l": [ 1\n     , 2\n     , {"a": 1, "b": 2} ]}'),
        (
            '\ufeff{\r\n\t"l": []\r\n}',
            '\ufeff{\r\n\t"l": [\r\n\t\t{\r\n\t\t\t"a": 1,\r\n\t\t\t"b": 2\r\n\t\t}\r\n\t]\r\n}',
        ),
        (
            '{"s": "\\"l\\": []", "\\u006c": []}',
            '{"s": "\\"l\\": []", "\\u006c": [{"a": 1, "b": 2}]}',
        ),
    ],
)
def test_a_new_object_follows_its_neighbours(before, after):
    assert append_object(before, ["l"], {"a": 1, "b": 2}) == after


def test_a_change_leaves_every_other_spelling_alone():
    text = '{ "n":1.0E2,\r\n  "k" :\tnull,\n  "s": "\\u00e9\\/" }\n\n'
    assert set_member(text, [], "k", "é") == text.replace("null", '"é"')
    assert set_member(text, [], "k", "é", ascii_only=True) == text.replace("null", '"\\u00e9"')
    assert remove_member(text, [], "absent") == text
    assert remove_member(set_member(text, [], "new", 1), [], "new") == text


@pytest.mark.parametrize("style", STYLES, ids=str)
def test_edits_give_what_the_files_own_writer_would(style):
    rng = random.Random(4)
    for _ in range(150):
        newline, escape = rng.choice(["\n", "\r\n"]), rng.random() < 0.5

        def dump(value, newline=newline, escape=escape):
            return json.dumps(value, ensure_ascii=escape, **style).replace("\n", newline)

        def fields(least):
            return {random_text(rng): random_value(rng, 0) for _ in range(rng.randint(least, 4))}

        document = {"x": random_value(rng), "l": [fields(0) for _ in range(rng.randrange(4))]}
        text, new = dump(document), fields(1)
        document["l"].append(copy.deepcopy(new))
        text = append_object(text, ["l"], new, ascii_only=escape)
        assert text == dump(document)

        index, key = rng.randrange(len(document["l"])), random_text(rng, 2)
        value = document["l"][index][key] = random_value(rng, 0)
        text = set_member(text, ["l", index], key, value, ascii_only=escape)
        assert text == dump(document)

        key = rng.choice(list(document["l"][index]))
        del document["l"][index][key]
        assert remove_member(text, ["l", index], key) == dump(document)
