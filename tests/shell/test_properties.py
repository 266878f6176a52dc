import random

import pytest

from handrail.shell import powershell, tree
from handrail.shell.lexer import lex
from handrail.shell.state import State, track
from handrail.shell.tasks.plan import plan, task_file
from handrail.shell.tasks.request import TaskRequest
from handrail.shell.tasks.task_file import quote
from handrail.shell.wrappers import invocations
from tests.shell import oracle
from tests.shell.scripts import ScriptMaker, noise

MARKS = [*"\n\t \\'\"`$(){}[]<>|&;#=@*~,:%+-/", " ", "a", "b", "1", "é", "\0", "\r"]
SHELL = [*MARKS, "$(", "${", "((", "<<", "<<-", "[[ ", " ]]", "case ", " in ", "esac", ";;", "if "]
SHELL += ["for ", "do ", "done", "function ", "cd ", "sh -c ", "env ", "ssh ", "shift", "x=", "$x"]
POWERSHELL = [*MARKS, "@{", "@'\n", "\n'@", '@"\n', '\n"@', "<#", "#>", "$a", "@a", "$a = ", "cd "]
MAKE = [*MARKS, "a:", "\n\t", "$(", ":=", "define a\n", "endef", "include ", "$(call a,", "%:"]
MAKE += ["\nifeq (", "\nifdef ", "\nelse ", "\nendif", "\nexport "]
JUST = [*MARKS, "a:", "a ", "\n  ", "{{", "}}", ":=", "mod ", "import ", "alias ", "'''", "env("]


def names(script):
    return sorted(command.argv[0] for command in script.commands if command.words)


def test_the_lexer_finds_the_programs_that_tree_sitter_finds():
    maker, compared = ScriptMaker(random.Random(1)), 0
    for _ in range(600):
        text, planted = maker.make()
        assert names(lex(text)) == planted, text
        if (second_opinion := oracle.programs(text)) is not None:
            assert names(lex(text)) == second_opinion, text
            compared += 1
    assert compared > 500


def test_bashlex_and_the_lexer_agree_on_structure():
    maker = ScriptMaker(random.Random(2))
    for _ in range(200):
        text, _ = maker.make()
        assert tree.parse(text) == lex(text), text


def test_a_quoted_word_comes_back_whole():
    source = random.Random(3)
    for _ in range(500):
        text = noise(source, SHELL).replace("\r", "")
        assert [command.argv for command in lex(f"a {quote(text)}").commands] == [["a", text]]


def test_noise_never_hides_the_line_before_it(project):
    source = random.Random(4)
    for _ in range(1500):
        text = "first\n" + noise(source, SHELL)
        tracked = list(track(lex(text).commands, State(str(project))))
        assert invocations(text)[0].command.argv == ["first"], text
        assert tracked[0][0].argv == ["first"], text
        assert names(tree.parse(text) or lex(text)) == names(lex(text)), text


def test_powershell_noise_never_hides_the_line_before_it():
    source = random.Random(5)
    for _ in range(1500):
        text = "first\n" + noise(source, POWERSHELL)
        assert powershell.split(text).commands[0].argv == ["first"], text


@pytest.mark.parametrize(("tool", "pieces"), [("make", MAKE), ("just", JUST)])
def test_noise_never_hides_the_task_before_it(project, tool, pieces):
    source = random.Random(6)
    for _ in range(1500):
        text = "first:\n\techo first\nsecond:\n" + noise(source, pieces)
        read = {str(project / f"{tool}file"): text}.get
        tasks = task_file(tool, str(project), read).names
        steps = plan(TaskRequest(tool, tuple(tasks)), str(project), read)
        assert steps[0].text == "echo first", text
