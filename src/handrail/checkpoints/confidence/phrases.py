"""Ways of reporting a good check that do not start with the check's name."""

from __future__ import annotations

from handrail.checkpoints.kinds import BUILD, CHECKS, LINT, TESTS, TYPES

_CLAUSE = r"(?:^\W*|(?<=[,;:—] )|(?<=and ))"
_END = r"(?=\s*(?:[^\w\s§]|$|(?:and|now|again)\b))"
_CODE = rf"{_CLAUSE}(?:the )?(?:it|everything|code|project|app) (?:now |still )?"
_WELL = r"(?:clean(?:ly)?|successfully|fine|ok|(?:without|with no) (?:any )?(?:error|warning)s)"
_NONE = r"\b(?:0|no|zero) (?:more |remaining )?"
_THEY_PASS = r"(?:they|it|all|everything)(?: all| now| still)* pass(?:es|ed)?\b"

# The kind, text without which the pattern is not worth compiling, and the pattern.
PHRASES = (
    (BUILD, "compile", rf"\bcompile[sd] {_WELL}|{_CODE}compiles{_END}"),
    (BUILD, "buil", rf"\b(?:builds|built) {_WELL}|{_CODE}builds{_END}|^\W*successfully built\b"),
    (LINT, "lint", rf"{_NONE}lint(?:ing|er)? (?:issues|errors|warnings)|\blint-clean\b"),
    (LINT, "lint", r"\bpasse[sd] (?:the )?lint(?:ing|er)?\b"),
    (TYPES, "type", rf"{_NONE}type(?:script)? errors|\bpasse[sd] (?:the )?type[- ]?check"),
    (TYPES, "type", rf"{_CODE}type-?checks{_END}|\btype-?checks {_WELL}|\btypes check out\b"),
    (TESTS, "pass", r"\bpasse[sd] (?:all|the (?:full|whole|entire)) (?:\w+ )?(?:tests|suite)"),
    (TESTS, "pass", r"(?<![\w/.#])(?P<count>\d+)/\d+ (?:are |now )?pass(?:ing|ed)?\b"),
    (
        TESTS,
        "pass",
        r"^\W*(?:all )?(?P<count>\d+) (?:now )?pass(?:ing|ed)?(?= ?(?:[.,!(]|$|in \d))",
    ),
    (TESTS, "ran ", rf"ran (?:\S+ ){{0,3}}(?:tests|suite|specs|§tests\d+)\W+(?:and )?{_THEY_PASS}"),
    (CHECKS, "pass", rf"{_CLAUSE}(?:all|both|everything)(?: is| are| now| still)* pass\w*{_END}"),
    (CHECKS, "green", rf"{_CLAUSE}(?:all|both|everything)(?:'s| is| are| now| still)* green{_END}"),
)
