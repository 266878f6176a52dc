"""Random, valid shell scripts in which every program has a name of its own."""

import itertools

_PLAIN = ("-v", "a.txt", "--to=x", "'a; b'", '"a | b"', "$name", '"${name}"', "é", "a#b", "'$(no)'")
_MORE = ("$'a\\'b'", '"\\$(no)"', "${#name}", "${name%.*}", "$((1 + 2))", "done", '"it\'s"', "*.py")
_REDIRECTS = ("> out", "2>&1", "< in", ">> log", "&> all", "<<< text")
_COMPOUNDS = (
    "( {list} )",
    "{{ {list}; }}",
    "if {list}; then {list}; fi",
    "if {list}\nthen {list}\nelif {list}; then {list}; elif {list}; then {list}\nelse {list}\nfi",
    "while {list}; do {list}; done",
    "until {list}\ndo\n{list}\ndone < in",
    "for item in {word} {word}; do {list}; done",
    "for ((i = 0; i < 3; i++)); do {list}; done",
    "case {word} in a|b) {list};; *) {list};; esac",
    "case $x in\n  a)\n    {list}\n    ;;\nesac",
    "[[ -n {word} && $x == y* ]]",
    "(( count += 1 ))",
    "items=({word} {word})",
    "value={word}",
)
_NESTED_WORDS = ("$( {list} )", '"a $( {list} ) b"', "${{x:-$( {list} )}}", '"a `{name} x` b"')
_STATEMENTS = (
    "{list}",
    "{list} # not; a | command",
    "{list} &",
    "helper() {{\n{list}\n}}",
    "{name} <<'EOF'\nno $(no) 'x\nEOF",
    "{name} <<EOF\nno $({name} x) y\nEOF",
    "{name} \\\n  {word}",
    "{name} <({name} x)",
    "{name} \"$({name} <<'EOF'\nit's (not) `code`\nEOF\n)\"",
)


class ScriptMaker:
    """`make` returns a script and the sorted names of the programs in it."""

    def __init__(self, random):
        self._random = random

    def make(self):
        self._numbers, self._names, self._depth = itertools.count(), [], 0
        lines = [self._fill(_STATEMENTS) for _ in range(self._random.randint(1, 3))]
        return "\n".join(lines) + "\n", sorted(self._names)

    def __getitem__(self, hole):
        return getattr(self, f"_{hole}")()

    def _fill(self, templates):
        self._depth += 1
        text = self._random.choice(templates).format_map(self)
        self._depth -= 1
        return text

    def _nests(self):
        return self._depth < 4 and self._random.random() < 0.25

    def _name(self):
        self._names.append(f"p{next(self._numbers)}")
        return self._names[-1]

    def _word(self):
        return self._fill(_NESTED_WORDS) if self._nests() else self._random.choice(_PLAIN + _MORE)

    def _command(self):
        if self._nests():
            return self._fill(_COMPOUNDS)
        words = [self._name(), *(self._word() for _ in range(self._random.randint(0, 2)))]
        return " ".join(words + self._random.sample(_REDIRECTS, self._random.random() < 0.2))

    def _list(self):
        text = self._command()
        while self._random.random() < 0.3:
            text += self._random.choice((" && ", " || ", " | ", "; ", " &&\n")) + self._command()
        return text


def noise(random, pieces, most=30):
    """Return text that is mostly not valid."""
    return "".join(random.choices(pieces, k=random.randint(1, most)))
