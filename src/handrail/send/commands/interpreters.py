"""Interpreters. The code is the inline option, else the script or module, else the input."""

from __future__ import annotations

import os

from handrail.send.commands import edits, programs, streams
from handrail.send.commands.interpreter_table import BY_LANGUAGE, BY_PROGRAM, PYTHON_HARNESSES
from handrail.send.commands.scripts import script
from handrail.send.files import OnDisk
from handrail.send.languages import (
    JAVASCRIPT,
    PERL,
    POWERSHELL,
    PYTHON,
    RUBY,
    SHELL,
    language_of_name,
    language_of_program,
)
from handrail.send.scene import STANDARD_INPUT, Code, Run
from handrail.shell.model import Command, Word, literal
from handrail.shell.options import option_values, split_options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from handrail.send.commands.interpreter_table import Grammar
    from handrail.send.files import Content
    from handrail.send.scene import Jobs, Scene
    from handrail.shell.options import Option

_RESPELT = {(JAVASCRIPT, "-pe"): "-e", (SHELL, "+x"): "-x", (SHELL, "+e"): "-e"}
_MODULE_PROGRAMS = {"httpie": "http", "awscli": "aws"}


def judge(command: Command, scene: Scene) -> Jobs:
    program, words = programs.program_of(command), list(command.words[1:])
    language = language_of_program(program)
    if scene.open_ended:
        listed = streams.words_in(scene.stdin, scene)
        scene = scene.replace(stdin=(), open_ended=False)
        if all(word.value[:1] == "-" or word.value == "{}" for word in words):
            for word in listed:
                yield Run(Command((command.words[0], word)), scene)
            return
    if language == POWERSHELL:
        from handrail.send.commands.powershell import judge_host

        yield from judge_host(words, scene)
    elif language is not None:
        yield from _interpret(program, language, words, scene)
    elif program in ("source", "."):
        named = language_of_name(words[0].value) if words else None
        yield from _operand(program, named if named == POWERSHELL else SHELL, words, scene)
    else:
        yield from _module(literal(program), words, scene)


def inline(step: str, language: str, content: Content, scene: Scene) -> Jobs:
    """Yield code that comes from the command line or through the input."""
    if content is scene.stdin:
        scene = scene.replace(stdin=())
    if len(content) == 1 and isinstance(content[0], OnDisk) and not scene.remote:
        if content[0].path != os.devnull:
            yield from script(content[0].path, language, (), scene.then(step))
    elif text := scene.code(content):
        yield Code(language, text, scene.then(step).deeper())


def _interpret(program: str, language: str, words: list[Word], scene: Scene) -> Jobs:
    grammar = BY_PROGRAM.get(program, BY_LANGUAGE[language])
    options, operands = _split(grammar, language, words)
    flags = {name for name, _ in options}
    if flags & {*grammar.dry.split(), "--help", "--version"}:
        return
    if operands and operands[0].value in grammar.own_verbs.split():
        return
    if language in (PERL, RUBY) and "-i" in flags:
        edits.check(edits.paths_of(operands, scene), scene, f"{program} -i")
    codes = option_values(options, grammar.inline.split())
    loaded = option_values(options, grammar.preload.split())
    if program == "deno" and operands and operands[0].value == "eval":
        codes = operands[1:][-1:]
    if language == JAVASCRIPT:
        yield from _node_options(options, loaded, scene)
    if codes:
        # `ruby -rnet/smtp` and `perl -MNet::SMTP` stand for a first line of code.
        first = "".join(f'require "{module.value}"; ' for module in loaded)
        lines = [piece for code in codes for piece in (*streams.value_of(code, scene), "\n")][:-1]
        step = f"{program} {next((n for n, _ in options if n in grammar.inline.split()), 'eval')}"
        yield from inline(step, language, (first, *lines) if first else tuple(lines), scene)
    elif language == PYTHON and (modules := option_values(options, ("-m",))):
        yield from _module(modules[0], operands, scene)
    elif "--run" not in flags:
        reads_input = language == SHELL and "-s" in flags
        named = [] if reads_input else [*option_values(options, grammar.file.split()), *operands]
        yield from _operand(program, language, named, scene)


def _split(grammar: Grammar, language: str, words: list[Word]) -> tuple[list[Option], list[Word]]:
    """Return the interpreter's own options, and the script with its arguments."""
    valued = f"{grammar.inline} {grammar.valued} {grammar.file} {grammar.preload}".split()
    words = [literal(plain) if (plain := _plain(w.value, language)) else w for w in words]
    options, operands = split_options(words, valued, stop_at_operand=True)
    if language == PYTHON:  # Whatever follows -c or -m belongs to the code.
        for end in range(1, min(len(words), 16) + 1):
            head, _ = split_options(words[:end], valued, stop_at_operand=True)
            if head and head[-1][0] in ("-c", "-m") and head[-1][1] and head[-1] in options:
                return head, words[end:]
    if operands and operands[0].value in grammar.verbs.split():
        more, operands = split_options(operands[1:], valued, stop_at_operand=True)
        options += more
    return options, operands


def _plain(option: str, language: str) -> str | None:
    """Respell the few options that getopt would misread."""
    if language in (PERL, RUBY) and option[:1] == "-" and option.lstrip("-0plnaw7")[:1] == "i":
        return "-i"  # Whatever follows the i is a suffix for the backup.
    return _RESPELT.get((language, option))


def _node_options(options: list[Option], loaded: list[Word], scene: Scene) -> Jobs:
    for module in loaded:
        if module.value.startswith("."):
            yield from _operand("node", JAVASCRIPT, [module], scene)
    for name in option_values(options, ("--run",)):
        yield Run(Command((literal("npm"), literal("run"), name)), scene)
    for line in option_values(options, ("-x", "--exec")):
        yield Code(SHELL, line.value, scene.then("nodemon").deeper())


def _operand(program: str, language: str, operands: Sequence[Word], scene: Scene) -> Jobs:
    if not operands or operands[0].value in STANDARD_INPUT:
        yield from inline(program, language, scene.stdin, scene)
        return
    name, arguments = operands[0], operands[1:]
    if streams.is_process(name):
        yield from inline(program, language, streams.file_named(name, scene), scene)
        return
    for path in edits.paths_of([name], scene)[:1]:
        yield from script(_entry_file(path, language, scene), language, arguments, scene)
        command = Command((literal(os.path.basename(path)), *arguments))
        is_framework = programs.kind_of(command) == programs.FRAMEWORKS
        if is_framework and scene.policy.sender != path:
            from handrail.send.commands import frameworks

            yield from frameworks.judge(Command((name, *arguments)), scene)


def _entry_file(path: str, language: str, scene: Scene) -> str:
    """Return the file that runs when `path` is a folder or has no extension."""
    if language == PYTHON and scene.files.is_file(main := os.path.join(path, "__main__.py")):
        return main
    if language == JAVASCRIPT and not scene.files.is_file(path) and not scene.remote:
        from handrail.send.code.node_paths import module_file

        # An unbuilt package has nothing to run yet.
        fallback = path if language_of_name(path) else os.path.join(path, "index.js")
        return module_file(path, scene.files) or fallback
    return path


def _module(name: Word, arguments: Sequence[Word], scene: Scene) -> Jobs:
    """Judge `python -m NAME`: a local module, a harness around more code, or else a program."""
    from handrail.send.code.python_paths import module_to_run

    if path := None if scene.remote else module_to_run(name.value, scene):
        yield from script(path, PYTHON, arguments, scene)
    elif name.value in PYTHON_HARNESSES:
        yield from _harness(name.value, arguments, scene)
    else:
        program = _MODULE_PROGRAMS.get(name.value, name.value)
        yield Run(Command((literal(program), *arguments)), scene.deeper())


def _harness(name: str, arguments: Sequence[Word], scene: Scene) -> Jobs:
    if name == "coverage":
        arguments = arguments[1:] if arguments and arguments[0].value == "run" else ()
    valued = [*PYTHON_HARNESSES[name].split(), "-m"]
    options, rest = split_options(arguments, valued, stop_at_operand=True)
    if modules := option_values(options, ("-m",)):
        yield from _module(modules[0], rest, scene)
    elif rest:
        yield from _operand(name, PYTHON, rest, scene)
