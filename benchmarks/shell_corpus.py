"""Real shell commands, gathered as text from a folder of checkouts.

tree-sitter-bash cuts scripts into statements, so the parser under test does not choose its input.
"""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from handrail.validation.markdown import FENCE, Document
from handrail.validation.text_reader import read_text
from handrail.validation.yaml_reader import parse_yaml
from tests.shell.oracle import top_level_statements

_SKIPPED_FOLDERS = {".git", "node_modules"}
_SHEBANGS = ("#!/bin/sh", "#!/bin/bash", "#!/usr/bin/env bash", "#!/usr/bin/env sh")
_SHELL_FENCES = {"sh", "bash", "shell", "console"}


@dataclass(frozen=True)
class Sample:
    source: str
    text: str
    checkout: Path
    tool: str = "Bash"


def gather(folder):
    """Return each distinct command once."""
    samples = {}
    for checkout in sorted(path for path in Path(folder).resolve().iterdir() if path.is_dir()):
        for path in _files(checkout):
            for source, tool, text in _commands(path):
                if text.strip():
                    samples.setdefault((source, text), Sample(source, text, checkout, tool))
    return list(samples.values())


def _files(checkout):
    for folder, folders, names in os.walk(checkout):
        folders[:] = sorted(set(folders) - _SKIPPED_FOLDERS)
        yield from (Path(folder, name) for name in sorted(names))


def _commands(path):
    if path.suffix == ".jsonl":
        return [("agent sessions", "Bash", text) for text in _session_commands(path)]
    if path.suffix not in ("", ".sh", ".bash", ".ps1", ".md", ".yml", ".yaml"):
        return []
    text = read_text(str(path)).text
    if path.suffix == ".ps1":
        return [("PowerShell scripts", "PowerShell", text)]
    if path.suffix in (".sh", ".bash") or text.startswith(_SHEBANGS):
        source, scripts = "scripts", [text]
    elif path.stem.upper() in ("README", "CONTRIBUTING", "AGENTS", "CLAUDE"):
        source, scripts = "READMEs", _fenced_scripts(text)
    elif path.parent.name == "workflows" and path.suffix in (".yml", ".yaml"):
        source, scripts = "CI files", _workflow_scripts(text)
    else:
        return []
    return [(source, "Bash", each) for script in scripts for each in top_level_statements(script)]


def _session_commands(path):
    """Yield the shell calls of a Claude Code transcript."""
    with open(path, encoding="utf-8", errors="replace") as lines:
        for line in lines:
            try:
                blocks = json.loads(line)["message"]["content"] if '"Bash"' in line else []
                yield from (b["input"]["command"] for b in blocks if b.get("name") == "Bash")
            except (ValueError, KeyError, TypeError, AttributeError):
                continue


def _fenced_scripts(text):
    page = Document(text)
    for block in page.blocks:
        if block.kind == FENCE and block.info.strip() in _SHELL_FENCES:
            lines = [page.content(line) for line in block.body]
            prompted = [line[2:] for line in lines if line.startswith("$ ")]
            yield "\n".join(prompted or lines)


def _workflow_scripts(text):
    """Yield the `run` steps that a POSIX shell gets, with a word for each `${{ }}`."""
    workflow = parse_yaml(text).value
    jobs = workflow.get("jobs", {}) if isinstance(workflow, dict) else {}
    for job in jobs.values():
        default = "pwsh" if "windows" in str(job.get("runs-on")) else "bash"
        for step in job.get("steps", []):
            if "run" in step and step.get("shell", default).startswith(("bash", "sh")):
                first, *rest = str(step["run"]).split("${{")
                yield "value".join([first, *(piece.partition("}}")[2] for piece in rest)])
