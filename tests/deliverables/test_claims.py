import json

import pytest

from tests.support.ledgers import BUILT, LEDGER, entry, ledger, stored
from tests.support.projects import commit, git, write_files

DANA, ELI = "dana@acme.test", "eli@acme.test"
FILES = {
    "out/q.pdf": "quote",
    "out/terms.pdf": "terms",
    "copy.pdf": "quote",
    "old/q.pdf": "last year's",
    "mail.md": "Hello",
}


@pytest.fixture
def claim(repo, deliverable):
    def run(fields, to=(DANA,), attach=()):
        write_files(repo, {**FILES, **ledger(entry(**fields))})
        flags = [*(f"--to={a}" for a in to), *(f"--attach={file}" for file in attach)]
        done = deliverable("claim", "quote", "--draft", "mail.md", "--json", *flags)
        assert (stored(repo)["quote"] == entry(**fields)) == (done.status == 1)
        return json.loads(done.out)

    return run


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"sentOn": "2025-03-04"}, "already sent on 2025-03-04"),
        ({"closedAt": BUILT, "closedReason": "withdrawn", "closedBecause": "x"}, "already closed"),
        ({"sentOn": "last Friday"}, "may have ended"),
        ({"warning": "wrong VAT"}, 'has a warning: "wrong VAT"'),
        ({"sendingAt": BUILT}, "being sent by another process"),
        ({"warning": " ", "sentAt": None, "sendingAt": ""}, None),
    ],
)
def test_only_an_open_entry_can_be_claimed(claim, fields, cause):
    error = claim(fields).get("error")
    assert cause in error if cause else error is None


@pytest.mark.parametrize(
    ("recipient", "to", "cause"),
    [
        (DANA, [ELI], f"does not go to {DANA}"),
        (f"Dana <{DANA}>", [DANA, ELI], f"also goes to {ELI}"),
        (f"{DANA}; {ELI}", [DANA], f"does not go to {ELI}"),
        (DANA, [f"x{DANA}"], "does not go to"),
        (DANA, [f"{DANA}.evil.test"], "does not go to"),
        (DANA, [f"x/{DANA}"], "does not go to"),
        (f"Dana ({DANA.upper()}).", [DANA], None),
        (f"mailto:{DANA}, '{ELI}'", [ELI, DANA, DANA], None),
        (DANA, [f"Dana <{DANA}>"], None),
        ("o'neil+x@acme.test", ["O'Neil+x@acme.test"], None),
        ("zoe@müller.test", ["zoe@xn--mller-kva.test"], None),
        ("Dana at Acme", [ELI], None),
        ("@dana on chat", [ELI], None),
        (None, [ELI], None),
    ],
)
def test_recipients(claim, recipient, to, cause):
    error = claim({"recipient": recipient}, to).get("error")
    assert cause in error if cause else error is None


@pytest.mark.parametrize(
    ("artifact", "attach", "matched"),
    [
        ("out/q.pdf", ["./out/q.pdf"], "./out/q.pdf"),
        ("out/q.pdf", ["copy.pdf"], "copy.pdf"),
        ("mail.md", [], "mail.md"),
        ("mail.md", ["out/q.pdf"], "mail.md"),
        ("out", ["out/q.pdf", "out/terms.pdf"], None),
        ("q.pdf", ["out/q.pdf"], None),
        ("the signed q.pdf", ["out/q.pdf"], None),
        ("the quote on the drive", ["out/q.pdf"], None),
        ("staging.acme.com", [], None),
        ("https://acme.test/q.pdf", [], None),
        (None, ["out/q.pdf"], None),
    ],
)
def test_files_that_fit_the_entry(claim, artifact, attach, matched):
    assert claim({"artifact": artifact}, attach=attach)["artifactFile"] == matched


@pytest.mark.parametrize(
    ("fields", "attach", "cause"),
    [
        ({"artifact": "out/q.pdf"}, [], "does not carry"),
        ({"artifact": "out/q.pdf"}, ["old/q.pdf"], "does not carry"),
        ({"artifact": "out/q.pdf"}, ["out/q.pdf", "out/terms.pdf"], "out/terms.pdf is not part"),
        ({"artifact": "out"}, ["out/q.pdf", "old/q.pdf"], "old/q.pdf is not part"),
        ({"artifact": "Q3 report.docx"}, ["out/q.pdf"], "does not carry"),
        ({"artifactPath": "gone/q.pdf"}, ["out/q.pdf"], "is missing"),
        ({"artifact": "out/q.pdf"}, ["absent.pdf"], "absent.pdf cannot be read"),
    ],
)
def test_files_that_the_entry_contradicts(claim, fields, attach, cause):
    assert cause in claim(fields, attach=attach)["error"]


def test_a_claim_holds_across_worktrees_until_it_is_released(repo, deliverable, tmp_path):
    side, command = tmp_path / "side", ("claim", "quote", "--to", DANA)
    commit(repo, ledger(entry()))
    git(repo, "worktree", "add", "--quiet", side)
    assert deliverable(*command, "--dry-run").out == "could claim project/quote\n"
    assert deliverable(*command, cwd=side).status == 0
    assert "MAY HAVE GONE OUT" in deliverable("list").out
    assert deliverable(*command).status == 1
    assert deliverable("release", "quote").out == "released project/quote\n"
    assert git(side, "status", "--porcelain") == ""
    write_files(side, {LEDGER: "{"})
    assert "cannot be used" in deliverable(*command).err


def test_a_repeated_id_may_hide_an_ending(repo, deliverable):
    write_files(repo, ledger(entry(), entry(sentOn="2025-03-04")))
    assert "twice" in deliverable("claim", "quote", "--to", DANA).err
