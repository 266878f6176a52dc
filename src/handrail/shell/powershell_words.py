"""Reading PowerShell's words: strings, variables and brackets."""

from __future__ import annotations

from handrail.shell.cursor import Cursor, tidy
from handrail.shell.model import (
    COMMAND,
    LITERAL,
    VARIABLE,
    Part,
    Word,
    joined,
    word_of,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.shell.nesting import Nested
    from handrail.shell.tokens import Token

_BRACKETS = {"(": ")", "{": "}", "$(": ")", "@(": ")", "@{": "}"}
_OPENERS = frozenset(_BRACKETS)
_WORD_ENDS = frozenset(" \t\n;|&>)}")
_STOPS = _WORD_ENDS | frozenset("`'\"$@({=")
_QUOTED_STOPS = frozenset('`"$\n')
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "0": "\0"}
_STRAIGHT_QUOTES = (("\u2018", "'"), ("\u2019", "'"), ("\u201c", '"'), ("\u201d", '"'))
_MAX_INLINED = 8


class PowerShellWordReader(Cursor):
    def __init__(self, text: str) -> None:
        for curly, straight in _STRAIGHT_QUOTES:  # PowerShell makes no difference between them.
            text = text.replace(curly, straight)
        super().__init__(tidy(text))
        self.expression: list[Word] = []  # The last statement, if it was only an expression.

    def read_statements(self, closer: str, is_table: bool = False) -> Nested[list[Token]]:
        """Read statements up to the end of the text, or past `closer`."""
        raise NotImplementedError

    def read_word(self, ends_at_equals: bool) -> Nested[Word]:
        parts: list[Part] = []
        while True:
            if plain := self.take_until(_STOPS):
                parts.append(Part(LITERAL, plain))
            character, pair = self.peek(), self.peek(2)
            if not character or character in _WORD_ENDS or pair == "`\n":
                return word_of(parts)
            if parts and (character == "{" or (character == "=" and ends_at_equals)):
                return word_of(parts)
            if character == "(" and len(parts) == 1 and plain[:1].isalpha():
                return word_of(parts)
            parts += yield from self._read_special(character, pair)

    def _read_special(self, character: str, pair: str) -> Nested[list[Part]]:
        if self.longest(_OPENERS) and self.may_descend():
            return (yield from self._read_brackets())
        if pair in ("@'", '@"') and self._take_here_string_opener():
            if pair == "@'":
                return [self._read_verbatim("\n'@")]
            return (yield from self._read_expandable('\n"@'))
        if variable := self._read_variable():
            return [variable]
        self.position += 1
        if character == "'":
            return [self._read_verbatim("'")]
        if character == '"':
            return (yield from self._read_expandable('"'))
        if character == "`" and self.take(pair[1:]):
            return [Part(LITERAL, pair[1:], True)]
        return [Part(LITERAL, character)]

    def _take_here_string_opener(self) -> bool:
        rest_of_line, newline, _ = self.peek(80)[2:].partition("\n")
        opens = bool(newline) and not rest_of_line.strip()
        self.position += 2 + len(rest_of_line) if opens else 0
        return opens

    def _read_brackets(self) -> Nested[list[Part]]:
        start, outer, opener = self.position, self.substitutions, self.longest(_OPENERS)
        self.position += len(opener)
        self.depth += 1
        tokens = yield self.read_statements(_BRACKETS[opener], opener == "@{")
        self.depth -= 1
        self.substitutions = outer
        part = Part(COMMAND, self.source(start), True, commands=[])
        outer.append((part, tokens))
        if opener in ("(", "$(") and len(tokens) == 1 and self.depth < _MAX_INLINED:
            value = value_of(self.expression)
            if value.parts and all(each.quoted for each in value.parts):
                return list(value.parts)  # `($base + '/send')` is text with a variable in it.
        return [part]

    def _read_variable(self) -> Part | None:
        start = self.position
        if self.take("${"):
            name = self.take_until(frozenset("}\n"))
            self.take("}")
        elif self.take("$"):
            while self.peek().isalnum() or self.peek() == "_" or self._at_drive_colon():
                self.position += 1
            name = self.text[start + 1 : self.position]
        else:
            return None
        if not name:
            return Part(LITERAL, self.text[start : self.position], True)
        name = name.lower().removeprefix("script:").removeprefix("global:")
        return Part(VARIABLE, self.text[start : self.position], True, name)

    def _at_drive_colon(self) -> bool:
        return self.peek() == ":" and self.peek(2)[1:].isalpha()

    def _read_verbatim(self, closer: str) -> Part:
        start = self.position
        end = self.text.find(closer, start)
        while closer == "'" and end >= 0 and self.text.startswith("''", end):
            end = self.text.find(closer, end + 2)
        if end < 0:
            self.complain(f"a closing {closer.strip()} is missing")
            end = len(self.text)
        self.position = min(end + len(closer), len(self.text))
        text = self.text[start:end]
        return Part(LITERAL, text.replace("''", "'") if closer == "'" else text[1:], True)

    def _read_expandable(self, closer: str) -> Nested[list[Part]]:
        parts = [Part(LITERAL, "", True)]
        if closer != '"' and self.peek(3) != closer:
            self.position += 1
        while True:
            parts.append(Part(LITERAL, self.take_until(_QUOTED_STOPS), True))
            pair = self.peek(2)
            if pair == "$(" and self.may_descend():
                parts += yield from self._read_brackets()
            elif pair[:1] == "`" or pair == closer * 2:
                self.position += len(pair)
                parts.append(Part(LITERAL, _ESCAPES.get(pair[1:], pair[1:]), True))
            elif not pair or self.take(closer):
                self.complain("" if pair else f"a closing {closer.strip()} is missing")
                return [part for part in parts if part.text] or parts[:1]
            elif variable := self._read_variable():
                parts.append(variable)
            else:
                self.position += 1
                parts.append(Part(LITERAL, pair[0], True))


def value_of(words: list[Word]) -> Word:
    """Return the value of `'a' + $b` or the template of `'{0}' -f $b`; else the words, spaced."""
    if words[1:] and words[1].value.lower() == "-f":
        return words[0]
    if all(word.value == "+" for word in words[1::2]):
        return joined(words[::2], "")
    return word_of([part for word in words for part in (Part(LITERAL, " "), *word.parts)][1:])
