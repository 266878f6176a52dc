"""PowerShell text to simple commands, in the same model as shell text.

A statement ends at a line break, `;`, `|`, `&&` or `||`. What is inside brackets is split too, and
comes before the command that holds it. An expression yields no command, except that a string
piped onward becomes `Write-Output`, and `$name = ...` becomes an assignment. The
location cmdlets become `cd`, `pushd` and `popd`, and a splatted table becomes its parameters.
"""

from __future__ import annotations

from handrail.shell import nesting
from handrail.shell.flatten import flatten
from handrail.shell.lexer import match_groups
from handrail.shell.model import Script, literal, word_of
from handrail.shell.powershell_scanner import PowerShellScanner
from handrail.shell.tokens import Simple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.shell.model import Word
    from handrail.shell.nesting import Nested
    from handrail.shell.tokens import Token

_MOVES = {
    **dict.fromkeys(("set-location", "sl", "cd", "chdir"), "cd"),
    **dict.fromkeys(("push-location", "pushd"), "pushd"),
    **dict.fromkeys(("pop-location", "popd"), "popd"),
}
_MAX_SPLATTED = 128


def split(text: str) -> Script:
    """Return every command in `text`. Variable names are in lower case. It accepts any text."""
    scanner = PowerShellScanner(text)
    tokens = nesting.run(scanner.read_statements(""))
    nesting.run(_rewrite(tokens, {}))
    # Brackets and pipes start no process here, so a `Set-Location` inside one lasts.
    commands = flatten(tokens, lambda each: match_groups(each, []), forks=False)
    return Script(commands, scanner.problem)


def _rewrite(tokens: list[Token], tables: dict[str, list[Word]]) -> Nested[None]:
    """Rewrite the statements in place. `tables` maps each `@name` to its parameters."""
    for simple in _statements(tokens):
        data = _queries(simple.words)
        simple.substitutions = [each for each in simple.substitutions if each[0].text not in data]
        for part, inner in simple.substitutions:
            yield _rewrite(inner, tables)
            if simple.assignments and part.text.startswith("@{"):
                tables["@" + simple.assignments[0].name] = _parameters(inner)[:_MAX_SPLATTED]
        words = [each for word in simple.words for each in _splatted(word, tables)]
        if words and (move := _MOVES.get(words[0].value.lower())):
            words = [literal(move), *map(_with_slashes, words[1:])]
        simple.words = words


def _queries(words: list[Word]) -> set[str]:
    """Return the braces that hold data, as in `Get-ADUser -Filter { mail -like '*' }`."""
    filters = (word for before, word in zip(words, words[1:]) if before.value.lower() == "-filter")
    return {word.value for word in filters if word.value.startswith("{")}


def _statements(tokens: list[Token]) -> list[Simple]:
    return [token for token in tokens if isinstance(token, Simple)]


def _splatted(word: Word, tables: dict[str, list[Word]]) -> list[Word]:
    parameters = tables.get(word.value.lower())
    return [word] if parameters is None or word.parts[0].quoted else parameters


def _parameters(table: list[Token]) -> list[Word]:
    words = []
    for entry in (each for simple in _statements(table) for each in simple.assignments):
        switch = entry.value.value.lower()
        if switch != "$false":
            words += [literal(entry.name)] + ([] if switch == "$true" else [entry.value])
    return words


def _with_slashes(word: Word) -> Word:
    return word_of([part.replace(text=part.text.replace("\\", "/")) for part in word.parts])
