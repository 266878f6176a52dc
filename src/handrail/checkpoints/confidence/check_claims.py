"""Statements that tests, a build, lint or a type check passed."""

from __future__ import annotations

import re

from handrail.checkpoints.confidence.claim import Claim, is_asserted, is_supposed
from handrail.checkpoints.confidence.patterns import caseless
from handrail.checkpoints.confidence.phrases import PHRASES
from handrail.checkpoints.kinds import BUILD, CHECKS, LINT, SUITES, TESTS, TYPES
from handrail.checkpoints.ledger.commands import name_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handrail.checkpoints.confidence.sentences import Sentence

SUBJECTS = {
    TYPES: r"type[- ]?check(?:s|ing|er)?|types|mypy|pyright|tsc|§types\d+",
    LINT: r"(?:golangci-)?lint(?:ing|ers?|s)?(?: checks?)?|eslint|ruff|clippy|rubocop|flake8|"
    r"go vet|§lint\d+",
    TESTS: r"test (?:suites?|cases?|functions?|run|results?)|test:[\w-]+|(?:sub)?tests?|"
    r"specs|suite|pytest|jest|vitest|rspec|§(?:tests|name)\d+",
    BUILD: r"builds?|compilation|§build\d+",
    CHECKS: r"checks|§checks\d+",
}
SUBJECT = (
    r"(?<![\w§/.-])(?:"
    + "|".join(f"(?P<{k}>{p})" for k, p in SUBJECTS.items())
    + r")(?![\w/-]|\.\w)"
)
_ASIDE = r"(?: \([^()]{1,80}\))?"
_GOOD = (
    r"pass(?:es|ed|ing)?|green|clean(?:ly)?|succeed(?:s|ed)?|success(?:ful(?:ly)?)?|ok|happy|[✅✓✔]|"
    r"(?:0|no|zero|without) (?:\w+ )?(?:issues|errors|problems|failures|violations|offenses)"
)
_ANOTHER = rf"(?:,? (?:and|&|\+)|,| ?/) ?(?:[\w§-]+ ){{0,3}}?[\w§-]+{_ASIDE}"
_PLACE = r" (?:for|in|of|from|under|across) (?:[\w§#/.-]+ ){0,3}?[\w§#/.-]+"
_LINK = (
    r"[:;—–|(→=✅✓✔-]|(?:is|are|was|were|has|have|been|now|still|already|all|both|also|again|each|"
    r"they|it|which|packages|continues? to|remains?|stays?|(?:run|updated|added|compile) and|runs?|"
    r"ran|(?:came|comes?) back|reports?|reported|shows?|returns?|found|finds|complete[sd]?|"
    r"finished|with|fully)\b"
)
_COUNT = r"(?P<count>\d[\d,]*)(?:(?:/| of )\d[\d,]*)?(?: tests)?(?= pass)"
# From the end of a subject: more subjects, where they are, linking words, then the good news.
_PREDICATE = (
    rf"{_ASIDE}(?P<others>(?:{_ANOTHER}){{0,4}}?)(?P<place>{_PLACE})?(?: ?(?:{_LINK}|{_COUNT}))*"
    rf" ?(?<!\w)(?P<good>{_GOOD})(?![\w'/-])"
)
# What may follow, if the verb has no object.
_GOES_ON = (
    r"\s*$|\s*[^\w\s§]|\s+(?:now|today|unchanged|again|and|but|too|as|with|without|on|in|for|after|"
    r"under|across|at|including|except|apart|aside|here|so|plus|via|using|against|when|this time|"
    r"up to|\w+ly)\b"
)
_TAKEN_BACK = (
    r"(?:(?!\b(?:so|and|but)\b)[^.;:—]){0,25}?\b(?:because|if|once|unless|only|when(?! (?:run|I))|"
    r"before|previously|earlier|originally|initially|regardless|either way|even|vacuously|for you|"
    r"(?:on|in) (?:the )?(?:CI|main|master|GitHub|your)|without (?:my|the|this))\b"
)
_WHOLE = frozenset(("all", "every", "full", "whole", "entire", "complete"))
_NEUTRAL = frozenset(
    "the a my our your these those existing other remaining of now still also both local locally "
    "test tests suite project's automated".split()
)
_PHRASE_START = frozenset(
    "and but so that then with is are was were ran run confirmed verified given since as".split()
)
_NOT_RUN_BY_A_COMMAND = frozenset("manual manually ci github remote".split())


def check_claims(sentence: Sentence) -> Iterator[Claim]:
    text = sentence.text
    claimed = False
    for subject in caseless(SUBJECT).finditer(text):
        claim = _with_subject(sentence, subject)
        if claim is not None:
            claimed = True
            yield claim
    ticked = re.fullmatch(r"(?:[✅✓✔] ?)?(?:(?:Ran|Run) )?§(tests|build|lint|types)\d+\.?", text)
    if ticked and (sentence.ticked or text[0] in "✅✓✔"):
        yield Claim(ticked[1], sentence.restored(text))
    lowered = text.lower()
    for kind, cue, pattern in PHRASES:
        if cue not in lowered or (claimed and kind in (TESTS, CHECKS)):
            continue
        found = re.search(pattern, text, re.IGNORECASE)
        if (
            found
            and is_asserted(text, found.start())
            and not caseless(_TAKEN_BACK).match(text, found.end())
        ):
            claimed = True
            yield Claim(
                kind, sentence.restored(text), count=_number(found.groupdict().get("count"))
            )


def _with_subject(sentence: Sentence, subject: re.Match[str]) -> Claim | None:
    text, kind = sentence.text, subject.lastgroup or ""
    said = caseless(_PREDICATE).match(text, subject.end())
    if said is None or not _reads_as_a_result(text, subject, said):
        return None
    words, start = _modifiers(text, subject.start())
    if not is_asserted(text, start) or not is_asserted(text, subject.start()):
        return None
    between = said["others"]
    if is_supposed(between) or re.search(
        r"\b(?:not|[sw]h?ould|will|may|might|to\b|fail)|n't", between
    ):
        return None
    numbers = [word for word in words if re.fullmatch(r"\d[\d,]*(?:/\d+)?", word)]
    words = [word for word in words if word not in numbers]
    if (
        kind == CHECKS
        and subject[0].lower() == "checks"
        and not {"all"} <= set(words) <= {"all", "the"}
    ):
        return None
    if _NOT_RUN_BY_A_COMMAND.intersection(words):
        return None
    named = [w for part in (*words, subject[0]) for w in name_words(sentence.span(part))]
    suites = sorted({SUITES[word] for word in (*words, *named) if word in SUITES})
    scope = [word for word in words if word not in _NEUTRAL | _WHOLE and word not in SUITES]
    scope += [word for word in (said["place"] or "").split()[1:] if word not in _NEUTRAL]
    if subject[0].lower() == "test" or subject[0].startswith("§name"):
        scope.append(subject[0])
    is_whole = bool(_WHOLE.intersection(words)) or subject[0].lower().endswith("suite")
    is_whole |= " all " in said[0] and not numbers
    count = _number(said["count"] or next(iter(numbers), "").partition("/")[0])
    return Claim(
        kind,
        sentence.restored(text),
        suites if kind == TESTS else (),
        [sentence.span(word).lower() for word in scope],
        is_whole and not scope and not suites,
        count if kind == TESTS else None,
    )


def _reads_as_a_result(text: str, subject: re.Match[str], said: re.Match[str]) -> bool:
    good, word, rest = said["good"].lower(), subject[0].lower(), text[said.end() :]
    if not caseless(_GOES_ON).match(rest) or caseless(_TAKEN_BACK).match(rest):
        return False
    if good in ("✅", "✓", "✔", "ok", "success"):  # "Added tests ✅" ticks off a task, not a run.
        label = text[: subject.start()].rpartition("|")[2].lower().split()
        is_label = all(w in _NEUTRAL or w in SUITES or not w.isalpha() for w in label)
        ends = not rest.strip(" |.!")[:1].isalpha()
        return is_label and ends and not said["others"] and not said["place"]
    if word in ("types", "test", "tests", "specs") and good in ("clean", "happy"):
        return re.search(r"\b(?:runs?|ran|back)\b", said[0]) is not None  # Else it means tidy.
    hands_over = word == "test" and re.match(r" in (?:an?|the|§)", rest)
    return not (hands_over or re.search(r"\b(?:is|are|was|were|been)(?: \w+)? passed$", said[0]))


def _modifiers(text: str, end: int) -> tuple[list[str], int]:
    """Return the words that lead up to a subject, and where they start."""
    words: list[str] = []
    start = end
    for found in reversed(list(re.finditer(r"\S+", text[:end]))[-6:]):
        word = found[0].lower()
        if word in _PHRASE_START or not re.fullmatch(r"[\w§][\w§/'+#.,-]*[\w+]|\w", word):
            break
        words.insert(0, word)
        start = found.start()
        if word == "all":
            break
    return words, start


def _number(text: str | None) -> int | None:
    digits = (text or "").replace(",", "")
    return int(digits) if digits.isdecimal() and len(digits) < 10 else None
