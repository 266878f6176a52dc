"""The step for a shell call, or for a call that fetches the output of an earlier one."""

from __future__ import annotations

import os

from handrail.checkpoints import kinds
from handrail.checkpoints.file_types import names_a_file
from handrail.checkpoints.ledger import background
from handrail.checkpoints.ledger.call import Result
from handrail.checkpoints.ledger.parts import parts_of
from handrail.checkpoints.ledger.read_only import only_prints
from handrail.checkpoints.ledger.shell_facts import planned_runs, runs_unknown_program, shell_facts
from handrail.checkpoints.ledger.shell_writes import generated_files
from handrail.checkpoints.ledger.step import ARGS_LIMIT, Fact, Step
from handrail.checkpoints.text import clip
from handrail.system.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.checkpoints.config import Config
    from handrail.checkpoints.ledger.parts import Part
    from handrail.host.event import Event
    from handrail.host.session import Session

_JOB_LIMIT = 2000
_SCANNED = 40_000
_MAX_NAMES, _MAX_HASHES, _LONGEST_NAME = 20, 40, 80
_SEPARATORS = str.maketrans(dict.fromkeys("\"'`=:,;()[]{}<>|&/\\", " "))
_HEX = "0123456789abcdef"
_PULL_REQUEST = ("/pull/", "/merge_requests/")


class ShellStep(Record):
    event: Event
    result: Result
    project: str
    config: Config
    session: Session

    def complete(self, step: Step, arguments: str) -> Step:
        """Add the facts to `step`. `arguments` is the call's whole input, redacted."""
        event, result = self.event, self.result
        start, parts = _parts_from_start(event)
        planned = planned_runs(parts, self.config)
        started = [
            p for p, runs in zip(parts, planned) if runs and (p.background or result.background)
        ]
        if started:
            self._remember(started[-1], arguments, start)
        if result.background:
            return step
        planned = [[] if part.background else runs for part, runs in zip(parts, planned)]
        facts = shell_facts(parts, planned, result, self.project)
        acts = not all(only_prints(part.command) for part in parts)
        job = None if any(planned) else background.fetched_job(self.session, event, arguments)
        if job is not None:
            facts += self._finish(job)
            step = step.replace(
                args=step.args if self.config.uses_jev else clip(job.command, ARGS_LIMIT)
            )
        output = self.config.redact(result.output[:_SCANNED])
        if any(text in output for text in _PULL_REQUEST):
            facts += [Fact(kinds.PR_LINK, ref=number) for number in _pull_requests(output)]
        return step.replace(
            facts=facts,
            names=_names(f"{arguments[:_SCANNED]} {output}") if acts else (),
            hashes=_hashes(output),
            unknown=runs_unknown_program(parts, planned),
        )

    def _remember(self, part: Part, arguments: str, start: str) -> None:
        logs = [os.path.basename(path) for path in generated_files(part.command)]
        handle = self.config.redact(self.result.background or next(iter(logs), "nohup.out"))
        job = background.Job(handle, arguments[:_JOB_LIMIT], start)
        background.remember_job(self.session, job)

    def _finish(self, job: background.Job) -> list[Fact]:
        running, ok = background.job_status(self.event, self.result.output)
        if running or (ok is None and not self.result.output.strip()):
            return []
        if ok is not None:
            background.forget_job(self.session, job)
        parts = parts_of(job.command, job.directory)
        result = Result(self.result.output, ok)
        facts = shell_facts(parts, planned_runs(parts, self.config), result, self.project)
        return [fact for fact in facts if fact.kind != kinds.FILE]


def _parts_from_start(event: Event) -> tuple[str, list[Part]]:
    """Return where the command began, and its parts. Claude Code reports where it ended."""
    start = event.cwd
    parts = parts_of(event.command or "", start, event.tool_name)
    moved = parts[-1].directory.removeprefix(start) if parts else ""
    if moved and start.endswith(moved) and start != moved and not os.path.isdir(start + moved):
        start = start.removesuffix(moved)
        parts = parts_of(event.command or "", start, event.tool_name)
    return start, parts


def _names(text: str) -> list[str]:
    words = (word.rstrip(".") for word in text.translate(_SEPARATORS).split())
    names = (word for word in words if len(word) < _LONGEST_NAME and names_a_file(word))
    return list(dict.fromkeys(names))[:_MAX_NAMES]


def _hashes(output: str) -> list[str]:
    words = output.translate(_SEPARATORS).replace(".", " ").split()
    found = (word[:7] for word in words if 7 <= len(word) <= 40 and not word.strip(_HEX))
    return list(dict.fromkeys(found))[:_MAX_HASHES]


def _pull_requests(output: str) -> list[str]:
    import re

    return list(dict.fromkeys(re.findall(r"/(?:pull|merge_requests)/(\d{1,9})", output)))[:5]
