"""The local reference check, from a request to its findings."""

from __future__ import annotations

import os

from handrail.checkpoints import kinds
from handrail.checkpoints.clarity.mentions import defers, mentions
from handrail.checkpoints.clarity.rules import REFERENCE_RULES, References
from handrail.checkpoints.verdict import NO_INPUT, TIMEOUT, SkipError
from handrail.system.git import GitError, GitTimeoutError, git
from handrail.system.paths import display
from handrail.system.repository import find_checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.checkpoints.clarity.request import Request
    from handrail.validation.finding import Finding

_GIT_SECONDS = 0.3


def findings_in(request: Request, seconds: float = _GIT_SECONDS) -> list[Finding]:
    prompt, directory = request.turn.prompt, request.turn.cwd
    named = [] if defers(prompt) else mentions(prompt)
    if not named:
        return []
    checkout = find_checkout(directory)
    if checkout is None:
        raise SkipError(NO_INPUT, "this folder is in no git repository")
    root = checkout.root
    places = {m: [os.path.join(folder, m.path) for folder in (directory, root)] for m in named}
    exact = {m: path for m, paths in places.items() for path in paths if os.path.lexists(path)}
    unresolved = [mention for mention in named if mention not in exact]
    if not unresolved:
        return []
    references = References(
        unresolved,
        _files(root, seconds),
        frozenset(display(path, root) for path in (*exact.values(), *_touched(request))),
        frozenset(display(path, root) for path in (request.change.paths if request.change else ())),
    )
    return [found for found in REFERENCE_RULES.run(references) if "quote" in found.details]


def _files(root: str, seconds: float) -> list[str]:
    try:
        listing = git(root, "ls-files", "-z", "-co", "--exclude-standard", timeout=seconds)
    except GitError as error:
        reason = TIMEOUT if isinstance(error, GitTimeoutError) else NO_INPUT
        raise SkipError(reason, str(error)) from None
    return list(dict.fromkeys(listing.split("\0")[:-1]))


def _touched(request: Request) -> list[str]:
    earlier = (step for step in request.load_steps() if step.turn < request.turn.number)
    touching = (kinds.FILE, kinds.READ, kinds.REMOVED)
    return [fact.path for step in earlier for fact in step.facts if fact.kind in touching]
