"""Task runners. Only the chosen script or target counts."""

from __future__ import annotations

from handrail.send.languages import SHELL, language_of_shebang
from handrail.send.scene import Code, Run
from handrail.shell.model import Command, literal
from handrail.shell.options import split_options
from handrail.shell.tasks.plan import plan, task_files
from handrail.shell.tasks.request import TASK_RUNNERS, TaskRequest, task_request

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.send.scene import Jobs, Scene

_CONCURRENTLY_VALUED = "-n --names -c --prefix-colors -p --prefix -s --success -m".split()


def judge(command: Command, scene: Scene) -> Jobs:
    program = command.program
    if program not in TASK_RUNNERS:
        yield from _several(command, scene)
        return
    request = task_request(command)
    if request is None:
        return
    steps = list(run_task(request, scene))
    yield from steps
    if steps or request.dry_run:
        return
    if program == "bun" and scene.is_guarded:
        from handrail.send.commands import interpreters

        yield from interpreters.judge(command, scene)
    elif program in ("yarn", "pnpm") and request.shorthand and not request.workspaces:
        yield Run(Command((literal(request.names[0]), *request.arguments)), scene.deeper())


def run_task(request: TaskRequest, scene: Scene) -> Jobs:
    label = " ".join([request.tool, *(["run"] if request.tool == "npm" else []), *request.names])
    key = f"{scene.state.directory} {request!r}"
    if scene.remote or key in scene.running:
        return
    inside = scene.then(label).replace(running=(*scene.running, key), open_ended=False)
    for step in plan(request, scene.state.directory, scene.files.read):
        there = inside.replace(state=scene.state.moved_to(literal(step.directory)))
        language = language_of_shebang(step.interpreter) if step.interpreter else SHELL
        if language is not None and not there.policy.approves(step.file):
            yield Code(language, step.text, there.deeper())


def _several(command: Command, scene: Scene) -> Jobs:
    """concurrently takes command lines; npm-run-all and its kin take the names of scripts."""
    for word in split_options(command.words[1:], _CONCURRENTLY_VALUED)[1]:
        tool, colon, name = word.value.partition(":")
        if command.program != "concurrently":
            name = word.value
        elif not colon or tool not in TASK_RUNNERS:
            yield Code(SHELL, word.value, scene.then(command.program).deeper())
            continue
        for each in _scripts_named(name.partition(" ")[0], scene):
            yield from run_task(TaskRequest("npm", (each,)), scene)


def _scripts_named(pattern: str, scene: Scene) -> list[str]:
    if "*" not in pattern or scene.remote:
        return [pattern]
    from fnmatch import fnmatchcase

    files = task_files(TaskRequest("npm"), scene.state.directory, scene.files.read)
    return [name for file in files for name in file.names if fnmatchcase(name, pattern)]
