"""Ledgers for tests."""

import json
from datetime import datetime, timedelta, timezone
from pathlib import Path

LEDGER = "deliverables.json"
BUILT = "2025-03-03T09:00:00Z"


def entry(identifier="quote", **fields):
    return {"id": identifier, "recipient": "Acme", "builtAt": BUILT, **fields}


def ledger(*entries, **top):
    """Return files for `write_files` or `commit`."""
    return {LEDGER: {**top, "deliverables": list(entries)}}


def stored(folder):
    """Return the entries in a folder's ledger, by id."""
    items = json.loads(Path(folder, LEDGER).read_bytes())["deliverables"]
    return {item["id"]: item for item in items}


def ago(**span):
    return (datetime.now(timezone.utc) - timedelta(**span)).strftime("%Y-%m-%dT%H:%M:%SZ")
