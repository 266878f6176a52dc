"""Reading PowerShell's statements in one pass."""

from __future__ import annotations

from handrail.shell.cursor import LINE_END
from handrail.shell.model import (
    COMMAND,
    Assignment,
    Part,
    Redirect,
    Word,
    literal,
    word_of,
)
from handrail.shell.powershell_words import PowerShellWordReader, value_of
from handrail.shell.tokens import Simple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.shell.nesting import Nested
    from handrail.shell.tokens import Token

_OPERATORS = frozenset(("&&", "||", "|", ";", "\n"))
_REDIRECTS = frozenset(f + sign for f in ("", *"123456*") for sign in (">", ">>", ">&"))
_KEYWORDS = frozenset(
    "begin break catch class continue default do else elseif end enum filter finally for foreach "
    "function if param process switch trap try until using while".split()
)
_PREFIXES = frozenset(("return", "throw", "exit"))


class PowerShellScanner(PowerShellWordReader):
    def read_statements(self, closer: str, is_table: bool = False) -> Nested[list[Token]]:
        tokens: list[Token] = []
        while (character := self._skip_blanks()) not in ("", closer):
            if operator := self.longest(_OPERATORS):
                self.position += len(operator)
                if operator != "\n" or (tokens and isinstance(tokens[-1], Simple)):
                    tokens.append(";" if operator == "\n" else operator)
            elif character in ")}":
                self.position += 1
                self.complain(f"{character} closes nothing")
            else:
                tokens.append((yield from self._read_statement(is_table)))
        if not self.take(closer):
            self.complain(f"a closing {closer} is missing")
        return tokens

    def _skip_blanks(self) -> str:
        while True:
            if self.peek() == "#":
                self.take_until(LINE_END)
            elif self.peek(2) == "<#":
                end = self.text.find("#>", self.position)
                self.position = len(self.text) if end < 0 else end + 2
            elif self.take(" ") or self.take("\t") or self.take("`\n"):
                continue
            else:
                return self.peek()

    def _read_statement(self, is_table: bool) -> Nested[Simple]:
        simple = Simple(self.line())
        self.substitutions = simple.substitutions
        words, name, is_call = simple.words, None, False
        while (character := self._skip_blanks()) not in ";|)}\n" and self.peek(2) != "&&":
            assignable = not is_call and (not words or not _is_bare(words[0]))
            assignable |= is_table and name is None
            if self.take("&"):
                is_call |= not words and self._skip_blanks() != "{"
            elif operator := self.longest(_REDIRECTS):
                simple.redirects.append((yield from self._read_redirect(operator)))
            elif character == "=" and assignable and words:
                self.position += 1
                name = _assigned_name(words, is_table and name is None)
                words.clear()
                self._skip_line_end()
            else:
                word = yield from self.read_word(assignable)
                words.append(word)
                if _is_prefix(words, assignable):
                    words.clear()
                if _carries_on(word):
                    self._skip_line_end()
                elif _is_clause(words) and self._at_end_of_clause():
                    break
        return self._classify(simple, name, is_call)

    def _at_end_of_clause(self) -> bool:
        """Another statement may follow a keyword's brackets on the same line."""
        return self.text[self.position - 1] in ")}" and self._skip_blanks() not in "({"

    def _classify(self, simple: Simple, name: str | None, is_call: bool) -> Simple:
        """Make a statement into a command, an assignment to `name`, or nothing."""
        words, is_piped = simple.words, self.peek() == "|"
        is_command = is_call or (bool(words) and _is_bare(words[0]))
        self.expression = [] if name is not None or is_command else words
        if not is_command or _is_clause(words):
            is_passed_on = len(words) == 1 and (is_piped or simple.redirects)
            simple.words = [literal("Write-Output"), *words] if is_passed_on else []
        if name and not is_command:
            simple.assignments.append(Assignment(name, value_of(words)))
        elif name and not is_piped:
            output, outer = Part(COMMAND, "$" + name, True, commands=[]), Simple(simple.line)
            outer.substitutions.append((output, [simple]))
            outer.assignments.append(Assignment(name, word_of([output])))
            return outer
        return simple

    def _skip_line_end(self) -> None:
        if self._skip_blanks() == "\n":
            self.position += 1

    def _read_redirect(self, operator: str) -> Nested[Redirect]:
        self.position += len(operator)
        self._skip_blanks()
        sign = operator.lstrip("123456*")
        descriptor = operator.removesuffix(sign).strip("*")
        return Redirect(sign, (yield from self.read_word(False)), descriptor)


def _is_bare(word: Word) -> bool:
    """Say whether a statement that starts with this word is a command, not an expression."""
    if not word.parts or word.parts[0].quoted:
        return False
    return word.value[0] not in "[-+!,=@" and not word.value.rstrip(",").replace(".", "").isdigit()


def _is_clause(words: list[Word]) -> bool:
    return bool(words) and words[0].value.lower() in _KEYWORDS


def _carries_on(word: Word) -> bool:
    """Say whether a word ends in an operator, after which a line break ends nothing."""
    return (word.value == "+" or word.value.endswith(",")) and not word.parts[-1].quoted


def _is_prefix(words: list[Word], is_expression: bool) -> bool:
    """Say whether a command may follow these words, as it may `return` and `$item in`."""
    last = words[-1].value.lower()
    return last in _PREFIXES if len(words) == 1 else is_expression and last == "in"


def _assigned_name(targets: list[Word], is_key: bool) -> str:
    """Return a variable's name, or a table's key as the parameter that it would be splatted to."""
    if is_key:
        return "-" + targets[-1].value
    is_single = not any(target.value.endswith(",") for target in targets)
    return targets[-1].parts[-1].name if is_single and targets[-1].parts else ""
