"""Turning Claude Code transcripts back into the events that a hook would have been sent."""

import json
from dataclasses import dataclass, field
from pathlib import Path

_NOT_TYPED = ("<local-command", "<bash-", "[Request interrupted", "Caveat:", "<task-notification")


@dataclass
class Turn:
    prompt: str
    cwd: str
    branch: str
    time: str
    calls: list = field(default_factory=list)  # PostToolUse and PostToolUseFailure payloads.
    answer: str = ""  # Empty if the turn was interrupted.


@dataclass
class Conversation:
    id: str
    turns: list
    resumed: bool  # It continues from a summary, so its first calls are not in the file.


def conversations(folders):
    """Yield each session found under `folders` once, from the longest copy of it."""
    longest = {}
    for path in (path for folder in folders for path in sorted(Path(folder).rglob("*.jsonl"))):
        name = next((row["sessionId"] for row in _rows(path) if row.get("sessionId")), None)
        if name and (name not in longest or path.stat().st_size > longest[name].stat().st_size):
            longest[name] = path
    for name, path in sorted(longest.items()):
        turns = _turns(_rows(path))
        if turns:
            yield Conversation(name, turns, turns[0].prompt.startswith("This session is being"))


def _rows(path):
    with open(path, encoding="utf-8", errors="replace") as lines:
        for line in lines:
            try:
                row = json.loads(line)
            except ValueError:
                continue
            if isinstance(row, dict) and row.get("type") in ("user", "assistant"):
                yield row


def _turns(rows):
    turns, pending, seen = [], {}, set()
    for row in rows:
        if row.get("uuid") in seen:
            continue
        seen.add(row.get("uuid"))
        content = row.get("message", {}).get("content") or []
        parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
        text, main = _text(parts), not row.get("isSidechain")
        pending.update({part["id"]: part for part in parts if part.get("type") == "tool_use"})
        results = [part for part in parts if part.get("tool_use_id") in pending]
        if results and turns:
            calls = [_payload(pending.pop(part["tool_use_id"]), part, row) for part in results]
            turns[-1].calls += filter(None, calls)
            turns[-1].answer = ""
        elif row["type"] == "assistant" and turns and main and text:
            turns[-1].answer = text
        elif row["type"] == "user" and main and text and not row.get("isMeta"):
            if row.get("isCompactSummary") and turns:
                continue
            if not text.lstrip().startswith(_NOT_TYPED):
                place = (row.get("cwd", "/"), row.get("gitBranch", ""), row.get("timestamp", ""))
                turns.append(Turn(text, *place))
    return turns


def _text(parts):
    if isinstance(parts, str):
        return parts
    return "\n".join(part.get("text", "") for part in parts or [] if part.get("type") == "text")


def _payload(call, result, row):
    """Return the hook's input, or None for a call that was refused and so fires no hook."""
    text = _text(result.get("content"))
    event = {
        "prompt_id": "",
        "cwd": row.get("cwd", "/"),
        "tool_name": call["name"],
        "tool_input": call.get("input"),
        "tool_use_id": call["id"],
        "agent_id": "subagent" if row.get("isSidechain") else "",
    }
    if not result.get("is_error"):
        response = row.get("toolUseResult") or text
        return {**event, "hook_event_name": "PostToolUse", "tool_response": response}
    if text.startswith(("The user doesn't want", "Permission", "<tool_use_error>", "[Request")):
        return None
    return {**event, "hook_event_name": "PostToolUseFailure", "error": text}
