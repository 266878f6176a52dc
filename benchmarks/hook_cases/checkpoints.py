import itertools
import json
import subprocess
from pathlib import Path

from benchmarks.hook_cases.case import Case
from benchmarks.measure import LAUNCHER
from tests.support.projects import commit
from tests.support.running import payload

TEST_OUTPUT = "tests/test_app.py " + "." * 60 + "\n" * 40 + "=== 2 failed, 58 passed in 1.2s ==="
ANSWER = "Fixed `src/app.py`:\n\n- It rounds half to even.\n\nAll tests pass and lint is clean."


def cases(folder, env):
    commit(folder, {f"src/module_{number}.py": "" for number in range(200)})
    turns = itertools.count()

    def event(name, session, **changes):
        return payload(f"claude-{name}", folder, session_id=session, prompt_id="1", **changes)

    def send(sent):
        argv = [LAUNCHER, "confidence-flag", "--hook"]
        subprocess.run(argv, input=json.dumps(sent).encode(), env=env, cwd=folder, check=True)

    def shell(session, command, output):
        call = {"tool_input": {"command": command}, "tool_response": {"stdout": output}}
        return event("PostToolUse-Bash", session, **call)

    def first_change(prompt):
        send(event("UserPromptSubmit", "changing", prompt=f"{prompt} ({next(turns)})"))
        return event("PreToolUse-Edit", "changing")

    def long_session():
        (state / "confidence-flag-raised.json").unlink(missing_ok=True)
        return event("Stop", "long", last_assistant_message=ANSWER)

    for session in ("short", "long"):
        send(event("UserPromptSubmit", session))
    send(shell("long", "git status", "nothing to commit"))
    send(shell("long", "ruff check .", "All checks passed!"))
    send(event("PostToolUse-Edit", "long", tool_input={"file_path": f"{folder}/src/app.py"}))
    send(shell("long", "pytest | tail", TEST_OUTPUT))
    state = next(Path(env["HOME"]).rglob("claude-long"))
    (state / "ledger.jsonl").write_bytes((state / "ledger.jsonl").read_bytes() * 125)

    flag, gate = "confidence-flag", "clarity-gate"
    return [
        Case(flag, "a prompt", event("UserPromptSubmit", "other"), 0.8),
        Case(flag, "recording an edit", event("PostToolUse-Edit", "short"), 1.2),
        Case(flag, "recording an everyday command", shell("short", "ls src", "app.py"), 1.2),
        Case(
            flag, "recording a test run", shell("short", "uv run pytest | tail", TEST_OUTPUT), 1.2
        ),
        Case(flag, "an answer with no claim", event("Stop", "short"), 0.8),
        Case(flag, "judging an answer at 500 steps", long_session, 3.0, "contradicted"),
        Case(gate, "a prompt", event("UserPromptSubmit", "other"), 0.8),
        Case(gate, "a read-only command", event("PreToolUse-Bash", "short"), 0.8),
        Case(gate, "a first change, no file named", lambda: first_change("Fix it"), 0.8),
        Case(
            gate,
            "a first change, a misspelt file",
            lambda: first_change("Fix modul_7.py"),
            3.0,
            "module_7",
        ),
    ]
