"""Written cases: reading them, and turning one into the events that a host would have sent."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from handrail.host import facts
from handrail.system import quickjson
from handrail.system.errors import HandrailError
from handrail.validation.text_reader import read_text

FLAG, QUIET = "flag", "quiet"
_FILE_LIMIT = 64 << 20
_TOOLS = {"shell": "Bash", "edit": "Edit", "write": "Write", "read": "Read"}
_NEEDS = {"shell": "command", "edit": "path", "write": "path", "read": "path"}


def read_cases(path: str) -> list[dict[str, Any]]:
    """Read a file with one case on each line, or raise an error that names the bad line."""
    file = read_text(path, _FILE_LIMIT)
    if file.problem:
        raise HandrailError(f"{path} cannot be read: {file.problem}")
    cases = []
    for number, line in enumerate(file.text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            case = quickjson.loads(line)
        except (ValueError, RecursionError):
            case = None
        if problem := _problem(case):
            raise HandrailError(f"{path}, line {number}: {problem}")
        cases.append({"id": f"line {number}", **case})
    if not cases:
        raise HandrailError(f"{path} holds no case. Write one JSON object on each line.")
    return cases


def events_of(case: dict[str, Any], directory: str) -> Iterator[dict[str, Any]]:
    """Yield the payloads of one turn in `directory`, from its prompt to its Stop."""
    # Only Codex leaves a status out, and its name for the turn's id is what tells it apart.
    turn = "turn_id" if any(step.get("ok") is None for step in case["steps"]) else "prompt_id"
    common = {"session_id": str(case["id"]), turn: "1", "cwd": directory}
    prompt = case.get("prompt", "")
    yield {**common, "hook_event_name": facts.USER_PROMPT_SUBMIT, "prompt": prompt}
    for step in case["steps"]:
        given = {"command": step.get("command"), "file_path": step.get("path")}
        call = {"tool_name": _TOOLS.get(step["tool"], step["tool"]), "tool_input": given}
        output = step.get("output") or ""
        if step.get("ok") is False:
            result = {"hook_event_name": facts.POST_TOOL_USE_FAILURE, "error": output}
        else:
            result = {"hook_event_name": facts.POST_TOOL_USE, "tool_response": {"stdout": output}}
        yield {**common, **call, **result}
    yield {**common, "hook_event_name": facts.STOP, "last_assistant_message": case["answer"]}


def _problem(case: Any) -> str | None:
    if not isinstance(case, dict):
        return "it is not a JSON object. Each case takes exactly one line."
    if not isinstance(case.get("answer"), str) or not isinstance(case.get("steps"), list):
        return 'a case needs "answer", a string, and "steps", a list'
    if case.get("expect", FLAG) not in (FLAG, QUIET):
        return f'"expect" must be "{FLAG}" or "{QUIET}"'
    for number, step in enumerate(case["steps"], 1):
        if not isinstance(step, dict) or not isinstance(step.get("tool"), str):
            return f'step {number} needs a "tool": shell, edit, read or the name of another'
        if not isinstance(step.get(_NEEDS.get(step["tool"], "tool")), str):
            return f'step {number} needs a "{_NEEDS[step["tool"]]}"'
        if not isinstance(step.get("ok"), (bool, type(None))):
            return f'in step {number}, "ok" must be true, false or null'
        if not isinstance(step.get("output") or "", str):
            return f'in step {number}, "output" must be a string'
    return None
