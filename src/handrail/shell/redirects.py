"""Reading redirections, and the heredoc bodies that follow their line."""

from __future__ import annotations

from handrail.shell.model import Redirect, Word, is_name, literal, word_of
from handrail.shell.words import WORD_ENDS, WordReader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.shell.nesting import Nested
    from handrail.shell.tokens import Simple

NO_WORD = Word("", ())
_REDIRECTS = frozenset(("<<<", "<<-", "&>>", "<<", ">>", "<&", ">&", "<>", ">|", "&>", "<", ">"))


class RedirectReader(WordReader):
    def __init__(self, text: str, line: int = 1, depth: int = 0) -> None:
        super().__init__(text, line, depth)
        self.heredocs: list[tuple[Simple, int, bool]] = []  # Command, redirect, strips tabs.

    def read_redirects(self, simple: Simple) -> Nested[None]:
        while (first := self.skip_blanks()) and first in "<>&{0123456789":
            start = self.position
            descriptor = self.take_until(WORD_ENDS)
            operator = self.longest(_REDIRECTS)
            is_process = self.peek(2) in ("<(", ">(") and self.may_descend()
            if not operator or is_process or not _is_descriptor(descriptor, operator):
                self.position = start
                return
            self.position += len(operator)
            if not self.at_word():
                self.complain(f"{operator} has nothing after it")
                continue
            target = yield self.read_word()
            if operator in ("<<", "<<-"):
                self.heredocs.append((simple, len(simple.redirects), operator == "<<-"))
            body = {"<<<": target, "<<": NO_WORD, "<<-": NO_WORD}.get(operator)
            simple.redirects.append(Redirect(operator.rstrip("-"), target, descriptor, body))

    def read_heredocs(self) -> Nested[None]:
        waiting, self.heredocs = self.heredocs, []
        for simple, index, strips_tabs in waiting:
            redirect, line = simple.redirects[index], self.line()
            text = self._take_heredoc(redirect.target.value, strips_tabs)
            body = literal(text)
            if not any(part.quoted for part in redirect.target.parts) and self.may_descend():
                # Each level of heredoc reads its text again, so it doubles the depth.
                inner = type(self)(text, line, self.depth * 2 + 1)
                inner.substitutions = simple.substitutions
                body = word_of((yield inner.read_quoted("")))
                self.complain(inner.problem)
            simple.redirects[index] = redirect.replace(body=body)

    def _take_heredoc(self, delimiter: str, strips_tabs: bool) -> str:
        text, lines = self.text, []
        while self.position < len(text):
            end = text.find("\n", self.position) + 1 or len(text)
            line = text[self.position : end]
            line = line.lstrip("\t") if strips_tabs else line
            if self.depth and line.startswith(delimiter + ")"):  # Bash accepts `EOF)` too.
                self.position = end - len(line) + len(delimiter)
                break
            self.position = end
            if line.removesuffix("\n") == delimiter:
                break
            lines.append(line)
        return "".join(lines)


def _is_descriptor(text: str, operator: str) -> bool:
    named = text[:1] + text[-1:] == "{}" and is_name(text[1:-1])
    return not text or (operator[0] != "&" and (named or text.isdigit()))
