"""Following a command line to everything that it would run.

Each class of program has a module in `commands/`. Its `judge` raises a refusal, or yields the
code and the commands that the program would run in turn. Nothing is ever executed or imported.
"""

from __future__ import annotations

from handrail.send.commands import edits, listed, programs, streams
from handrail.send.commands.scripts import script_by_path
from handrail.send.files import Files, PackageFilesOnly
from handrail.send.languages import POWERSHELL, SHELL
from handrail.send.policy import blank_policy
from handrail.send.scene import MAX_LEVELS, Analysis, Code, Run, Scene
from handrail.send.verdict import (
    FAILURE,
    Call,
    CannotJudgeError,
    NeedsAnalyzerError,
    Refusal,
    RefusedError,
)
from handrail.shell.lexer import lex
from handrail.shell.nesting import TOO_DEEP
from handrail.shell.state import State, track
from handrail.shell.wrappers import unwrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.send.scene import Jobs
    from handrail.shell.model import Command, Script
    from handrail.shell.wrappers import Invocation


def verdict(call: Call, analysis: Analysis | None = None) -> Refusal | None:
    """Return why `call` must be refused, or None if it may run."""
    policy = blank_policy(call.directory) if call.as_if_on else None
    analysis = analysis or Analysis(call.directory, parse_shell, Files(), policy=policy)
    scene = Scene(analysis, State(call.directory))
    return refusal_of(Code(POWERSHELL if call.powershell else SHELL, call.text, scene))


def refusal_of(job: Code | Run) -> Refusal | None:
    try:
        _follow(job)
    except RefusedError as refused:
        return refused.refusal
    return None


def parse_shell(text: str) -> Script:
    """Parse with bashlex. Where it fails or is not installed, the lexer's answer stands."""
    from handrail.shell.tree import parse

    return parse(text) or lex(text)


def _follow(job: Code | Run) -> None:
    try:
        for inner in _jobs_of(job):
            _follow(inner)
    except CannotJudgeError as error:
        if job.scene.is_guarded:
            raise job.scene.refusal(str(error), rule=FAILURE) from None


def _jobs_of(job: Code | Run) -> Jobs:
    if isinstance(job, Run):
        return _command(job.command, job.scene)
    if job.language == SHELL:
        return _script(job.scene.analysis.parse(job.text), job)
    return _powershell(job) if job.language == POWERSHELL else _code(job)


def _code(code: Code) -> Jobs:
    if isinstance(code.scene.files, PackageFilesOnly):
        raise NeedsAnalyzerError
    from handrail.send.code.judge import judge

    return judge(code)


def _powershell(code: Code) -> Jobs:
    from handrail.send.commands.powershell import as_shell

    yield from _script(as_shell(code.text), code)
    if ".send" in code.text.lower():
        yield from _code(code)


def _script(script: Script, code: Code) -> Jobs:
    if script.problem == TOO_DEEP:
        raise CannotJudgeError(TOO_DEEP)
    functions = {command.function for command in script.commands if command.function}
    for command, state in track(script.commands, code.scene.state):
        scene = code.scene.replace(state=state)
        if code.path is not None:
            scene = scene.then(scene.show(code.path, command.line))
        # A function's body has come already, and comes again with this call's arguments.
        is_call = command.words and command.words[0].value in functions
        yield Run(command.replace(words=()) if is_call else command, scene)
        if script.problem and scene.is_guarded:
            from handrail.send.commands.malformed import judge

            yield from judge(unwrap(command).command, scene)


def _command(command: Command, scene: Scene) -> Jobs:
    if command.stdin or command.piped_from:
        scene = scene.replace(stdin=streams.input_of(command, scene), has_input=True)
    if scene.is_guarded:
        edits.check_redirects(command, scene)
    if command.words:
        found = unwrap(command)
        if found.wrappers:
            yield from script_by_path(command, scene)  # A project's own `./watch`, say.
        inner = _inside(found, scene)
        if inner.is_guarded:
            listed.check_send_commands(command, found.command, inner)
        if found.script is None:
            yield from _program(found.command, inner)
        else:
            yield Code(SHELL, inner.code(streams.value_of(found.script, scene)), inner.deeper())
    edits.note_redirects(command, scene)


def _inside(found: Invocation, scene: Scene) -> Scene:
    """Return the scene in which the wrappers leave their command."""
    if len(found.wrappers) > MAX_LEVELS:
        raise CannotJudgeError(f"it has more than {MAX_LEVELS} levels of wrapping")
    if not found.wrappers and not found.command.assignments:
        return scene
    state = scene.state
    for directory in found.directories:
        state = state.moved_to(directory)
    if found.arguments:
        state = state.with_arguments(found.arguments[1:])
    inline = {each.name: (each.value,) for each in found.command.assignments}
    return scene.then(*found.wrappers).replace(
        state=state.replace(variables={**state.variables, **inline}),
        remote=scene.remote or found.remote,
        open_ended=found.open_ended,
    )


def _program(command: Command, scene: Scene) -> Jobs:
    kind = programs.kind_of(command)
    # A task runner's own options may lead it into a project that has opted in.
    if not scene.is_guarded and kind != programs.TASKS:
        return
    if listed.is_approved_program(command, scene):
        return
    own = list(script_by_path(command, scene))
    yield from own
    if kind == programs.INERT or (own and kind not in programs.LAUNCHED_BY_STUBS):
        return
    module = __import__(f"handrail.send.commands.{kind}", fromlist=["judge"])
    yield from module.judge(command, scene) or ()
