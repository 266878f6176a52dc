"""Shell commands that change files: protected ones are refused, and new content is noted."""

from __future__ import annotations

import os

from handrail.send.commands import streams
from handrail.send.verdict import RefusedError
from handrail.shell.expansion import matching_files
from handrail.shell.options import has_option, option_values, split_options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from handrail.send.scene import Scene
    from handrail.shell.model import Command, Word
    from handrail.shell.options import Option

_TARGET_FOLDER = ("-t", "--target-directory")
_VALUED = {
    **dict.fromkeys(("cp", "mv", "ln"), (*_TARGET_FOLDER, "-S", "--suffix")),
    "install": (*_TARGET_FOLDER, "-m", "--mode", "-o", "--owner", "-g", "--group"),
    "rsync": ("-e", "--rsh", "--exclude", "--include", "--filter", "-f"),
    "truncate": ("-s", "--size", "-r", "--reference"),
    "touch": ("-d", "--date", "-r", "--reference", "-t"),
    "sort": ("-o", "--output", "-k", "-t"),
    **dict.fromkeys(("sed", "gsed"), streams.SED_SCRIPT),
}
_COPIES = ("cp", "ln", "install", "rsync", "mv")
_RECURSIVE = ("-r", "-R", "--recursive")


def judge(command: Command, scene: Scene) -> None:
    if scene.remote:
        return
    program = command.program
    options, operands = split_options(command.words[1:], _VALUED.get(program, ()))
    if scene.open_ended:
        operands += streams.words_in(scene.stdin, scene)
    if program in _COPIES:
        copy(program, options, operands, scene)
    elif program in ("apply_patch", "applypatch"):
        _patch(operands, scene)
    elif program == "tee":
        for path in check(paths_of(operands, scene), scene, program):
            scene.files.write(path, scene.stdin, append=has_option(options, ("-a", "--append")))
    elif program == "mkdir":
        scene.files.folders.update(paths_of(operands, scene))
    elif program == "touch":
        check([p for p in paths_of(operands, scene) if not os.path.lexists(p)], scene, program)
    else:
        targets = paths_of(_targets(program, options, operands), scene)
        check(
            targets, scene, program, folders=program == "trash" or has_option(options, _RECURSIVE)
        )


def _targets(program: str, options: list[Option], operands: list[Word]) -> list[Word]:
    if program in ("sed", "gsed"):
        if not has_option(options, ("-i", "-I", "--in-place")):
            return []
        # A suffix joined to -i reads as more options, so the script cannot be told from a file.
        return [*operands, *(value for _, value in options if value)]
    if program == "sort":
        return option_values(options, ("-o", "--output"))
    if program == "dd":
        return [word.after(3) for word in operands if word.value.startswith("of=")]
    return operands


def copy(program: str, options: list[Option], operands: list[Word], scene: Scene) -> None:
    """Judge a copy, a link or a move, and note that each destination holds its source."""
    folders = option_values(options, _TARGET_FOLDER)
    paths = paths_of([*operands, *folders[-1:]], scene)
    if program == "ln" and len(paths) == 1:
        paths.append(scene.state.directory)
    if len(paths) < 2 or (program == "rsync" and has_option(options, ("-n", "--dry-run"))):
        return
    *sources, destination = paths
    if program == "mv":
        check(sources, scene, program, folders=True)
    is_folder = scene.files.is_folder(destination) or folders or operands[-1].value.endswith("/")
    for source in sources:
        target = os.path.join(destination, os.path.basename(source)) if is_folder else destination
        check([target], scene, program)
        if scene.files.is_file(source):
            scene.files.write(target, scene.files.content(source))


def _patch(operands: list[Word], scene: Scene) -> None:
    from handrail.host.changes import patch_changes

    patch = scene.data(streams.value_of(operands[0], scene) if operands else scene.stdin)
    for change in patch_changes(patch, scene.state.directory):
        check(filter(None, (change.moved_from, change.path)), scene, "apply_patch")
        if change.content is not None:
            scene.files.write(change.path, (change.content,))


def check_redirects(command: Command, scene: Scene) -> None:
    for redirect in command.redirects:
        target = redirect.target.value
        if target.startswith("/dev/tcp/"):
            from handrail.send.commands.sockets import check_redirect

            check_redirect(redirect, command, scene)
        elif redirect.writes and not target.startswith("/dev/"):
            check([scene.path(target)], scene, redirect.operator)


def note_redirects(command: Command, scene: Scene) -> None:
    for redirect in command.redirects:
        if redirect.writes and redirect.is_stdout and not scene.remote:
            # The commands of a group share its redirection, which empties the file only once.
            append = ">>" in redirect.operator or redirect.target is scene.analysis.last_redirect
            output = streams.output_of(command, scene)
            scene.files.write(scene.path(redirect.target.value), output, append=append)
            scene.analysis.last_redirect = redirect.target


def check(paths: Iterable[str], scene: Scene, step: str, *, folders: bool = False) -> list[str]:
    """Refuse if changing `paths` would change a protected file; else return them."""
    changed = list(paths)
    unchecked = [path for path in changed if folders or path not in scene.files.written]
    if unchecked and not scene.remote:
        from handrail.send.protection import judge_paths

        # After a `cd` to somewhere unknown, `rm -r .` is not taken to mean the project.
        below = folders and not scene.state.lost
        if refusal := judge_paths(
            unchecked, scene.policy.root, folders=below, load=scene.analysis.policy_in
        ):
            raise RefusedError(refusal.replace(chain=(*scene.chain, step)))
    return changed


def paths_of(words: Sequence[Word], scene: Scene) -> list[str]:
    """Return the paths that `words` name, with globs expanded."""
    if not scene.state.lost:
        words = [match for word in words for match in matching_files(word, scene.state.directory)]
    return [scene.path(word.value) for word in words if word.value]
