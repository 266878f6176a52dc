"""What the shell's own commands do to its state, and what a few simple programs print."""

from __future__ import annotations

import os

from handrail.shell.model import DECLARATIONS, Assignment, as_assignment, literal, word_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from handrail.shell.model import Command, Word
    from handrail.shell.state import State

MOVES = frozenset(("cd", "chdir", "pushd", "popd"))
_MAX_ELEMENTS = 256
_SHIFTS = {str(count): count for count in range(10)}


def assign(state: State, assignments: Sequence[Assignment]) -> State:
    variables = dict(state.variables)
    for each in assignments:
        name = each.name.partition("[")[0]
        old = variables.pop(name, ())
        if name != each.name or (each.loop and not each.items):
            continue
        if each.items is not None:
            variables[name] = (*(old if each.append else ()), *each.items)[:_MAX_ELEMENTS]
        elif each.append and old:
            start = literal(old[0]) if isinstance(old[0], str) else old[0]
            variables[name] = (word_of([*start.parts, *each.value.parts][:_MAX_ELEMENTS]),)
        else:
            variables[name] = (each.value,)
    return state.replace(variables=variables)


def state_after(command: Command, state: State) -> State:
    """Return the state after a command."""
    program = command.program
    if not command.words or program in DECLARATIONS:
        declared = filter(None, map(as_assignment, command.words[1:]))
        return assign(state, [*command.assignments, *declared])
    if program in MOVES:
        moved = _move(program, _operands(command), state)
        # In `cd app 2>/dev/null; ...` and `... || cd app`, the writer expects that it may fail.
        may_fail = (command.redirects or command.before == "||") and command.after != "&&"
        return (
            state if may_fail and program == "cd" and not os.path.isdir(moved.directory) else moved
        )
    if program == "read" and (text := _whole_input(command)):
        return assign(state, [Assignment(command.argv[-1], text)])
    if program in ("read", "unset", "getopts", "mapfile", "readarray"):
        names = set(command.argv[1:])
        variables = {n: v for n, v in state.variables.items() if n not in names}
        return state.replace(variables=variables)
    if command.argv[:2] == ["set", "--"]:
        return state.with_arguments(command.words[2:])
    if program == "shift" and "@" in state.variables:
        count = command.argv[-1]
        return state.with_arguments(state.variables["@"][_SHIFTS.get(count, 1) :])
    return state


def _whole_input(command: Command) -> Word | None:
    """Return the heredoc of `read -d '' NAME <<EOF`."""
    return command.stdin.body if command.stdin and command.argv[-2:-1] == [""] else None


def _operands(command: Command) -> list[Word]:
    return [word for word in command.words[1:] if word.value == "-" or word.value[:1] != "-"]


def _move(program: str, operands: list[Word], state: State) -> State:
    if program == "popd":
        back = state.moved_to(literal(state.previous[-1])) if state.previous else state
        return back.replace(previous=state.previous[:-1])
    if program == "pushd":
        state = state.replace(previous=(*state.previous, state.directory))
    if operands and operands[0].value != "-":
        return state.moved_to(operands[0])
    known = state.lookup("OLDPWD" if operands else "HOME")
    if not known:
        return state.replace(lost=True)
    return state.moved_to(literal(known[0]) if isinstance(known[0], str) else known[0])


def known_output(command: Command, state: State) -> str | None:
    """Return what a command prints, for the few that scripts use to work out paths."""
    if not all(word.is_literal for word in command.words) or command.piped_from:
        return None
    program, operands = command.program, [word.value for word in _operands(command)]
    if program == "pwd" and not state.lost:
        return state.directory
    if command.argv == ["git", "rev-parse", "--show-toplevel"]:
        from handrail.system.repository import project_root

        return project_root(state.directory)
    if program.lower() == "join-path":
        return "/".join(operands)
    if len(operands) != 1:
        return None
    if program in ("realpath", "readlink", "greadlink"):
        return os.path.normpath(os.path.join(state.directory, operands[0]))
    folder, name = os.path.split(operands[0].rstrip("/"))
    finds_program = program == "which" or command.argv[:2] == ["command", "-v"]
    outputs = {"dirname": folder or ".", "basename": name, "echo": operands[0]}
    return operands[0] if finds_program else outputs.get(program)
