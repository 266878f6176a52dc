"""PowerShell text to simple commands, in the same model as shell text.

A statement ends at a line break, `;`, `|`, `&&` or `||`. What is inside brackets is split too, and
comes before the command that holds it. An expression yields no command, except that a string
piped onward becomes `Write-Output`, and `$name = ...` becomes an assignment.
"""

from __future__ import annotations

from handrail.shell import nesting
from handrail.shell.flatten import flatten
from handrail.shell.lexer import match_groups
from handrail.shell.model import Script
from handrail.shell.powershell_scanner import PowerShellScanner


def split(text: str) -> Script:
    """Return every command in `text`. Variable names are in lower case. It accepts any text."""
    scanner = PowerShellScanner(text)
    tokens = nesting.run(scanner.read_statements(""))
    commands = flatten(tokens, lambda each: match_groups(each, []))
    # Brackets and pipes start no process here, so a `Set-Location` inside one lasts.
    return Script(tuple(command.replace(scope=()) for command in commands), scanner.problem)


def outside_strings(text: str) -> str:
    """Return the code with comments and the text of strings blanked, line for line."""
    scanner = PowerShellScanner(text)
    nesting.run(scanner.read_statements(""))
    pieces, position = [], 0
    for start, end in scanner.prose:
        blanked = (" " * len(line) for line in scanner.text[start:end].split("\n"))
        pieces += [scanner.text[position:start], "\n".join(blanked)]
        position = end
    return "".join(pieces) + scanner.text[position:]
