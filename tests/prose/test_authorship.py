import random
import textwrap

import pytest

from handrail.prose.authorship import NEW, OLD, by_character, carry, uniform


def new_words(before, after):
    marks = "".join(carry(before, uniform(before, OLD), after))
    assert len(marks) == len(after.split())
    return " ".join(word for word, mark in zip(after.split(), marks) if mark == NEW)


@pytest.mark.parametrize(
    ("before", "after", "new"),
    [
        ("", "a b\nc", "a b c"),
        ("a b c d e f g", "a b c X e f g", "X"),
        ("a b c d e", "a X c d e", "X"),
        ("a b c d e", "a b c X e", "X"),
        ("a b c d e f g", "a b c e f g", ""),
        ("a b c\nd e f", "d e f\na b c", ""),
        ("a b c\nd e f", "a b\nc d e f", ""),
        ("a b c", "    a b c  ", ""),
        ("a b c", "a b c\na b c", "a b c"),
        ("a b c", "a b c\nx a b c y", "x a b c y"),
        ("p of the q", "x of the y", "x of the y"),
    ],
)
def test_new_words(before, after, new):
    assert new_words(before, after) == new


def test_a_repeated_line_is_told_apart_by_its_neighbours():
    before = "one\nmiddle\nsame\nlast\nend"
    after = "ONE\nsame\nmiddle\nsame\nlast\nEND"
    assert carry(before, uniform(before, OLD), after) == [NEW, NEW, OLD, OLD, OLD, NEW]


def test_rewrapping_adds_nothing_and_an_inserted_word_is_all_that_is_new():
    chance = random.Random(3)
    for _ in range(200):
        words = [f"w{number}" for number in range(chance.randrange(8, 80))]
        before = textwrap.fill(" ".join(words), chance.randrange(20, 60))
        assert new_words(before, textwrap.fill(" ".join(words), chance.randrange(20, 60))) == ""
        word = chance.choice(words[1:-1])
        after = f" {before} ".replace(f"{word} ", f"{word} X ", 1)
        assert new_words(before, after) == ("X" if "X" in after else "")


def test_every_character_gets_its_words_mark():
    chance = random.Random(4)
    for _ in range(300):
        text = "".join(chance.choices(["o", "n", " ", "\n", "\t", "\xa0", "\x1c"], k=30))
        marks = ["".join(word[0] for word in line.split()) for line in text.split("\n")]
        spread = by_character(text, marks)
        assert len(spread) == len(text)
        assert [
            m for m, a, b in zip(spread, " " + text, text) if a.isspace() and not b.isspace()
        ] == [word[0] for word in text.split()]
