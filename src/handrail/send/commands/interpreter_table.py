"""Where each interpreter's command line names the code to run."""

from __future__ import annotations

from handrail.send.languages import APPLESCRIPT, JAVASCRIPT, PERL, PHP, PYTHON, RUBY, SHELL
from handrail.system.record import Record


class Grammar(Record):
    """Options are listed in strings, with spaces between them."""

    inline: str = ""  # Options whose value is code.
    valued: str = ""  # Other options that take a value.
    file: str = ""  # Options whose value is the script.
    preload: str = ""  # Options whose value is a module that loads first.
    dry: str = ""  # Options with which the script does not run, or runs as a test.
    verbs: str = ""  # Words that may come before the script.
    own_verbs: str = ""  # Words that start the tool's own work.


_NODE = Grammar(
    "-e --eval -p --print",
    "--env-file --env-file-if-exists --input-type --loader --experimental-loader -C --conditions "
    "--title --tsconfig -P --project -O --compiler-options --dir --cwd --run --watch-path",
    preload="-r --require --import --preload",
    dry="-c --check --test -v -h",
)
BY_LANGUAGE = {
    SHELL: Grammar("-c", "-o -O --rcfile --init-file", dry="-n"),
    PYTHON: Grammar("-c", "-W -X -m --check-hash-based-pycs", dry="-V -h"),
    JAVASCRIPT: _NODE,
    RUBY: Grammar("-e", "-I -C -E -F", preload="-r", dry="-c -h"),
    PERL: Grammar("-e -E", "-I -F", preload="-M -m", dry="-c -v -h"),
    PHP: Grammar("-r", "-d -c -t -z", file="-f", dry="-l -S -v -h -i -m -s -w"),
    APPLESCRIPT: Grammar("-e", "-l -s"),
}
BY_PROGRAM = {
    "tsx": _NODE.replace(verbs="watch"),
    "bun": _NODE.replace(verbs="run", dry="-v -h"),
    "nodemon": _NODE.replace(
        inline="", valued="-e --ext -w --watch -i --ignore -d --delay -x --exec"
    ),
    "deno": Grammar(
        valued="-c --config --import-map --cert --location --seed -L --log-level",
        dry="-h -V",
        verbs="run serve",
        own_verbs="add bench cache check compile doc fmt info init install lint task test upgrade",
    ),
}
# Modules that run the script or module named after their own options.
PYTHON_HARNESSES = {
    "pdb": "-c",
    "ipdb": "-c",
    "cProfile": "-o -s",
    "profile": "-o -s",
    "trace": "-f -C",
    "debugpy": "--listen --connect",
    "coverage": "--source --include --omit --rcfile --data-file --context",
}
