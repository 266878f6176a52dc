"""Checks that were only started. One becomes a run when its output is fetched."""

from __future__ import annotations

from handrail.system.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.host.event import Event
    from handrail.host.session import Session

_STATE = "background-runs"
_KEPT = 10
_FETCHERS = ("TaskOutput", "BashOutput", "write_stdin")


class Job(Record):
    handle: str  # The host's id for it, or the name of the file that takes its output.
    command: str  # Redacted.
    directory: str


def waiting_jobs(session: Session) -> list[Job]:
    rows = session.load(_STATE).get("jobs")
    return [Job(*map(str, row)) for row in rows if len(row) == 3] if isinstance(rows, list) else []


def remember_job(session: Session, job: Job) -> None:
    others = [each for each in waiting_jobs(session) if each.handle != job.handle]
    _save(session, [*others, job][-_KEPT:])


def forget_job(session: Session, job: Job) -> None:
    _save(session, [each for each in waiting_jobs(session) if each != job])


def fetched_job(session: Session, event: Event, arguments: str) -> Job | None:
    """Return the job whose output this call read."""
    if not (event.is_shell or event.tool_name in ("Read", *_FETCHERS)):
        return None
    return next((job for job in waiting_jobs(session) if job.handle in arguments), None)


def job_status(event: Event, output: str) -> tuple[bool, bool | None]:
    """Return whether the host says that the job is still running, and whether it succeeded."""
    response = event.tool_response if isinstance(event.tool_response, dict) else {}
    task = response["task"] if isinstance(response.get("task"), dict) else response
    code = task.get("exitCode")
    if "<exit_code>" in output[:400]:
        code = int(output.partition("<exit_code>")[2][:1] != "0")
    running = task.get("status") == "running" or "<status>running<" in output[:400]
    return running, code == 0 if isinstance(code, int) else None


def _save(session: Session, jobs: list[Job]) -> None:
    rows = [[job.handle, job.command, job.directory] for job in jobs]
    session.save(_STATE, {"version": 1, "jobs": rows})
