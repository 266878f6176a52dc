"""CPU time to parse awkward and very large command lines, in one process.

python -m benchmarks.shell_limits
"""

import time

from benchmarks.measure import print_table
from handrail.shell import tree
from handrail.shell.lexer import lex

BODY = 'a "quoted" $variable and (brackets)\n' * 58_000
INPUTS = {
    "`git status && git diff`": "git status && git diff",
    "`grep -e'${' .`": "grep -e'${' .",
    "a 2 MB quoted heredoc": f"cat <<'EOF'\n{BODY}EOF",
    "a 2 MB unquoted heredoc": f"cat <<EOF\n{BODY}EOF",
    "300 nested substitutions": "echo $(" * 300 + "date" + ")" * 300,
    "10,000 arguments": "echo" + " word" * 10_000,
    "10,000 lines": "echo a | wc\n" * 10_000,
}


def best_ms(read, text):
    times = []
    for _ in range(5):
        started = time.process_time()
        script = read(text)
        times.append(time.process_time() - started)
        assert script and not script.problem
    return f"{min(times) * 1000:,.1f}"


if __name__ == "__main__":
    rows = [(name, best_ms(lex, text), best_ms(tree.parse, text)) for name, text in INPUTS.items()]
    print_table(("Input", "Lexer, ms", "With bashlex, ms"), rows)
