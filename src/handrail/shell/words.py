"""Reading one word: its quotes, escapes and expansions."""

from __future__ import annotations

from handrail.shell.cursor import LINE_END, Cursor
from handrail.shell.model import ARITHMETIC, COMMAND, LITERAL, PROCESS, VARIABLE, Part, word_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.shell.model import Word
    from handrail.shell.nesting import Nested
    from handrail.shell.tokens import Token

WORD_ENDS = frozenset(" \t\n;&|<>()")
_ACTIVE = frozenset("\\$`'\"")
_UNQUOTED_STOPS = WORD_ENDS | _ACTIVE
_HEREDOC_VARIABLES = 1000  # After this many `$`, a heredoc is only searched for what it runs.
_BRACKETS = {")": "(", "]": "[", "}": ""}
_DIGITS = frozenset("0123456789")
_NAME = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_") | _DIGITS
_SPECIAL_NAMES = frozenset("@*#?-$!") | _DIGITS
_LONG_OPERATORS = frozenset((":-", ":=", ":?", ":+", "##", "%%", "//", "^^", ",,"))


class WordReader(Cursor):
    """Its generator methods are run by `nesting.run`."""

    def read_list(self, in_parentheses: bool) -> Nested[list[Token]]:
        """Read commands up to the end of the text, or past the closing parenthesis."""
        raise NotImplementedError

    def skip_blanks(self) -> str:
        """Move past blanks, continuations and a comment, and return the next character."""
        while (character := self.peek()) in (" ", "\t") or self.peek(2) == "\\\n":
            self.position += 2 if character == "\\" else 1
        if character == "#":
            self.take_until(LINE_END)
        return self.peek()

    def at_word(self) -> bool:
        character = self.skip_blanks()
        if self.peek(2) in ("<(", ">("):
            return self.may_descend()
        return bool(character) and character not in WORD_ENDS

    def read_word(self) -> Nested[Word]:
        parts: list[Part] = []
        while True:
            if plain := self.take_until(_UNQUOTED_STOPS):
                parts.append(Part(LITERAL, plain))
            character = self.peek()
            if character in _ACTIVE:
                yield from self._read_active(parts, False)
            elif self.peek(2) in ("<(", ">(") and self.may_descend():
                parts.append((yield self._read_substitution(PROCESS, False)))
            elif character == "(" and plain.endswith(("?", "*", "+", "@", "!")):
                self.position += 1  # A pattern such as `!(a|b)`.
                parts += [Part(LITERAL, "("), *(yield self.read_until(")")), Part(LITERAL, ")")]
            else:
                return word_of(parts)

    def read_until(self, closer: str, quoted: bool = False) -> Nested[list[Part]]:
        """Read past the `closer` of a bracket that is already open."""
        parts: list[Part] = []
        stops = _ACTIVE | {closer, _BRACKETS[closer]}
        unclosed = 1
        while True:
            if plain := self.take_until(stops):
                parts.append(Part(LITERAL, plain, quoted))
            character = self.peek()
            if not character:
                self.complain(f"a closing {closer} is missing")
                return parts
            if character in _ACTIVE:
                yield from self._read_active(parts, quoted)
                continue
            self.position += 1
            unclosed += -1 if character == closer else 1
            if not unclosed:
                return parts
            parts.append(Part(LITERAL, character, quoted))

    def read_quoted(self, closer: str) -> Nested[list[Part]]:
        """Read the inside of double quotes or, with no `closer`, an unquoted heredoc."""
        parts: list[Part] = []
        pending: list[str] = []
        escapable = ("\\\\", "\\$", "\\`", "\\\n", "\\" + closer)
        marks, dollars = ("\\", "`", "$", *closer), 0
        while True:
            if dollars == _HEREDOC_VARIABLES and not closer:
                marks = ("\\", "`", "$(")
            pending.append(self.take_up_to(marks))
            character, pair = self.peek(), self.peek(2)
            dollars += character == "$"
            if character in (closer, ""):
                break
            if pair in escapable and len(pair) == 2:
                pending.append(pair[1].strip("\n"))
                self.position += 2
            elif character in "$`" and (expansion := (yield self._read_expansion(True))):
                parts += [Part(LITERAL, "".join(pending), True)] if any(pending) else []
                parts.append(expansion)
                pending = []
            else:
                pending.append(character)
                self.position += 1
        if character != closer:
            self.complain('a closing " is missing')
        self.position += len(character)
        if any(pending) or not parts:
            parts.append(Part(LITERAL, "".join(pending), True))
        return parts

    def at_arithmetic(self, offset: int) -> bool:
        """Tell `((1 + 2))` from `((a; b) | c)`, looking only a bounded way ahead."""
        start = self.position + offset
        if not self.text.startswith("((", start):
            return False
        unclosed = 0
        for index, character in enumerate(self.text[start + 1 : start + 256], start + 2):
            unclosed += (character == "(") - (character == ")")
            if not unclosed:
                return self.text.startswith(")", index)
        return True

    def _read_active(self, parts: list[Part], quoted: bool) -> Nested[None]:
        character, pair = self.peek(), self.peek(2)
        if character == "\\":
            self.position += len(pair)
            if pair != "\\\n":
                parts.append(Part(LITERAL, pair[-1], True))
        elif character == '"' or pair == '$"':
            self.position += 1 if character == '"' else 2
            parts += yield self.read_quoted('"')
        elif character == "'":
            parts.append(Part(LITERAL, self._take_delimited("'", escapes=False), True))
        elif pair == "$'":
            from handrail.shell.escapes import decode_escapes

            self.position += 1
            parts.append(Part(LITERAL, decode_escapes(self._take_delimited("'")), True))
        elif expansion := (yield self._read_expansion(quoted)):
            parts.append(expansion)
        else:
            self.position += 1
            parts.append(Part(LITERAL, character, quoted))

    def _take_delimited(self, quote: str, escapes: bool = True) -> str:
        self.position += 1
        start = self.position
        marks = (quote, "\\") if escapes else (quote,)
        self.take_up_to(marks)
        while self.peek() == "\\":
            self.position += len(self.peek(2))
            self.take_up_to(marks)
        inside = self.text[start : self.position]
        if not self.peek():
            self.complain(f"a closing {quote} is missing")
        self.position += len(self.peek())
        return inside

    def _read_expansion(self, quoted: bool) -> Nested[Part | None]:
        """Read what starts at a `$` or a backquote. A `$` that starts nothing is left unread."""
        start, pair = self.position, self.peek(2)
        if pair[0] == "$" and pair[1:] not in ("(", "{", "["):
            self.position += 1
            if name := self._take_name(braced=False):
                return Part(VARIABLE, "$" + name, quoted, name)
            self.position = start
            return None
        if not self.may_descend():
            return None
        if pair[0] == "`":
            return (yield from self._read_backquotes(quoted))
        if pair == "$(" and not self.at_arithmetic(1):
            return (yield from self._read_substitution(COMMAND, quoted))
        self.position += 2
        self.depth += 1
        if pair == "${":
            part = yield from self._read_parameter(quoted)
        else:
            yield self.read_until(")" if pair == "$(" else "]")
            part = Part(ARITHMETIC, "", quoted)
        self.depth -= 1
        return part.replace(text=self.source(start))

    def _take_name(self, braced: bool) -> str:
        start, first = self.position, self.peek()
        if first in _SPECIAL_NAMES and not (braced and first in _DIGITS):
            self.position += 1
        else:
            while self.peek() in _NAME:
                self.position += 1
        return self.text[start : self.position]

    def _read_parameter(self, quoted: bool) -> Nested[Part]:
        name = self._take_name(braced=True)
        if name in ("#", "!"):
            name += self._take_name(braced=True)
        if self.peek() == "[":
            self.position += 1
            name += f"[{word_of((yield self.read_until(']'))).value}]"
        operator = self.peek(2) if self.peek(2) in _LONG_OPERATORS else self.peek()
        if operator == "}" or operator in _ACTIVE:
            operator = ""
        self.position += len(operator)
        operand = word_of((yield self.read_until("}", quoted)))
        return Part(VARIABLE, "", quoted, name, operator, operand if operator else None)

    def _read_substitution(self, kind: str, quoted: bool) -> Nested[Part]:
        start, outer = self.position, self.substitutions
        self.position += 2
        self.depth += 1
        tokens = yield self.read_list(True)
        self.depth -= 1
        self.substitutions = outer
        part = Part(kind, self.source(start), quoted, commands=[])
        outer.append((part, tokens))
        return part

    def _read_backquotes(self, quoted: bool) -> Nested[Part]:
        start, line = self.position, self.line()
        pieces = self._take_delimited("`").split("\\\\")
        for character in '`$"' if quoted else "`$":
            pieces = [piece.replace("\\" + character, character) for piece in pieces]
        inner = type(self)("\\".join(pieces), line, self.depth + 1)
        tokens = yield inner.read_list(False)
        self.complain(inner.problem)
        part = Part(COMMAND, self.source(start), quoted, commands=[])
        self.substitutions.append((part, tokens))
        return part
