"""Adding, ending and reopening entries. Each returns the line that says what was stored."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from handrail.deliverables.artifacts import (
    comparable,
    file_inside,
    find_artifact,
    named_path,
    sha256,
)
from handrail.deliverables.dates import Moment, write_instant
from handrail.deliverables.entry import CLAIM, ENDINGS, OPEN, SENT, Entry, read_entry
from handrail.deliverables.ledger import Book, Deliverable, Ledger
from handrail.deliverables.names import Target
from handrail.deliverables.wording import ending_text, label
from handrail.deliverables.writer import ReadOnlyError, append_entry, change_entry, locked_book
from handrail.system.errors import HandrailError, describe

_OUTCOME_KEYS = (*ENDINGS, "closedReason", "closedBecause", "sentSha256", CLAIM)


def add(target: Target, given: Mapping[str, str], at: Moment | None) -> str:
    """Add an entry with the `given` recipient, artifact and warning."""
    fields = {"id": target.id, **given}
    home = target.named or target.current or target.folders[0]
    if "artifact" in given:
        path = find_artifact(home.path, given["artifact"], from_top=target.named is not None)
        fields.update({"artifact": path, "artifactPath": path} if path else {})
    with locked_book(target.folders) as book:
        wanted = comparable(target.id)
        if item := next((i for i in book.deliverables if comparable(i.id) == wanted), None):
            _require_same_entry(item, given, fields, at)
            return f"unchanged: {label(item)} is already in the ledger, {ending_text(item)}"
        fields["builtAt"] = write_instant(at.instant if at else book.now)
        ledgers = [ledger for ledger in book.ledgers if ledger.folder in (home, target.current)]
        ledgers.sort(key=lambda ledger: ledger.folder != home)
        ledger = _write_first([(ledger, None) for ledger in ledgers], fields, {})
    stored = {key: value for key, value in fields.items() if key not in ("id", "artifactPath")}
    is_text = "artifact" in fields and "artifactPath" not in fields
    note = " (the artifact is not a file of this repo yet)" if is_text else ""
    return f"added {ledger.name}/{target.id}: {_shown(stored)}{note}"


def end(target: Target, state: str, details: Mapping[str, str], at: Moment | None) -> str:
    """Record that an entry was sent or closed, in place of any faulty ending."""
    with editing(target) as (book, item):
        if item.state != OPEN:
            _require_same_ending(item, state, details, at)
            return f"unchanged: {label(item)} was already {ending_text(item)}"
        moment = at or Moment(book.now)
        stored = {state + ("On" if moment.whole_day else "At"): moment.text, **details}
        if state == SENT and "sentSha256" not in stored:
            stored.update(_fingerprint(item, target))
        replaced = record(book, item, target, stored, replacing=_OUTCOME_KEYS)
    replaced.pop(CLAIM, None)
    note = f" (in place of {_shown(replaced)})" if replaced else ""
    return f"{state} {label(item)}: {_shown(stored)}{note}"


def reopen(target: Target) -> str:
    with editing(target) as (_, item):
        removed = erase(item, _OUTCOME_KEYS)
    if not removed:
        return f"unchanged: {label(item)} is already open"
    return f"reopened {label(item)}: removed {_shown(removed)}"


@contextmanager
def editing(target: Target) -> Iterator[tuple[Book, Deliverable]]:
    with locked_book(target.folders) as book:
        item = book.get(target.id)
        if item is None:
            raise HandrailError(f'"{target.id}" has just been taken out of the ledger.')
        yield book, item


def nearest_first(item: Deliverable, target: Target) -> list[tuple[Ledger, Entry]]:
    """Return an entry's copies, starting with the one in the caller's own checkout."""
    return sorted(item.copies, key=lambda copy: copy[0].folder != target.current)


def record(
    book: Book,
    item: Deliverable,
    target: Target,
    values: Mapping[str, str],
    replacing: tuple[str, ...] = (),
) -> dict[str, str]:
    """Store `values` in one checkout, which is enough, and return the fields that they replace.

    If no copy can be written, as from a sandboxed worktree, the caller's checkout gets a copy.
    """
    copies = nearest_first(item, target)
    entry = copies[0][1]
    changes = {**dict.fromkeys(_present(entry, replacing)), **values}
    judged = read_entry({**entry.fields, **changes}, entry.index, book.now)
    if replacing and judged and judged.fault:
        raise HandrailError(f"{label(item)} was left as it is: {judged.fault}.")
    places: list[tuple[Ledger, Entry | None]] = [*copies]
    if copies[0][0].folder != target.current:
        places += [(ledger, None) for ledger in book.ledgers if ledger.folder == target.current]
    kept = {key: value for key, value in entry.fields.items() if key not in changes}
    _write_first(places, {**kept, **values}, {**dict.fromkeys(replacing), **values})
    return _present(entry, replacing)


def erase(item: Deliverable, keys: tuple[str, ...]) -> dict[str, str]:
    """Remove `keys` from every copy, since one would be enough to count. Returns what they held."""
    removed: dict[str, str] = {}
    for ledger, entry in item.copies:
        if present := _present(entry, keys):
            change_entry(ledger, entry, dict.fromkeys(present))
            removed.update(present)
    return removed


def _write_first(
    places: list[tuple[Ledger, Entry | None]],
    whole: Mapping[str, object],
    changes: Mapping[str, str | None],
) -> Ledger:
    """Write to the first ledger that can be: `changes` to its copy, or else the `whole` entry."""
    refusals = []
    for ledger, entry in places:
        try:
            if entry is None:
                append_entry(ledger, whole)
            else:
                change_entry(
                    ledger, entry, {k: v for k, v in changes.items() if v or entry.text(k)}
                )
        except ReadOnlyError as refusal:
            refusals.append(refusal)
        else:
            return ledger
    raise refusals[0]


def _present(entry: Entry, keys: tuple[str, ...]) -> dict[str, str]:
    return {key: text for key in keys if (text := entry.text(key))}


def _shown(fields: Mapping[str, str]) -> str:
    return ", ".join(f'{key} "{value}"' for key, value in fields.items())


def _fingerprint(item: Deliverable, target: Target) -> dict[str, str]:
    for ledger, entry in nearest_first(item, target):
        path = named_path(entry.fields)
        if path and (real := file_inside(ledger.directory, path)):
            try:
                return {"sentSha256": sha256(real)}
            except OSError as error:
                cause = f"{path} cannot be read ({describe(error)}), so nothing was recorded"
                raise HandrailError(f"{cause}. Make it readable and try again.") from None
    return {}


def _agree(stored: Moment | None, at: Moment | None) -> bool:
    if at is None or stored is None:
        return at is None
    return not (stored.is_before(at) or at.is_before(stored))


def _require_same_entry(
    item: Deliverable, given: Mapping[str, str], fields: Mapping[str, str], at: Moment | None
) -> None:
    entry = item.entry
    keys = [key for key in given if entry.text(key) not in (given[key], fields[key])]
    keys += [] if _agree(entry.built, at) else ["builtAt"]
    if keys:
        held = _shown({key: entry.text(key) or "" for key in keys})
        raise HandrailError(
            f"{label(item)} already exists with {held}. Use another id, or edit {item.ledger.path}."
        )


def _require_same_ending(
    item: Deliverable, state: str, details: Mapping[str, str], at: Moment | None
) -> None:
    differs = any(item.entry.text(key) != value for key, value in details.items())
    if item.state != state or differs or not _agree(item.entry.ended, at):
        raise HandrailError(
            f"{label(item)} was already {ending_text(item)}. If that is wrong, reopen it first."
        )
