"""Task runners. Only the chosen script or target counts."""

from __future__ import annotations

from handrail.send.languages import SHELL, language_of_shebang
from handrail.send.scene import Code, Run
from handrail.shell.model import Command, literal
from handrail.shell.tasks.plan import plan
from handrail.shell.tasks.request import TaskRequest, task_request

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.send.scene import Jobs, Scene


def judge(command: Command, scene: Scene) -> Jobs:
    program = command.program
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
