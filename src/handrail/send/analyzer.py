"""The analyzer's process: one call on standard input, one verdict on standard output."""

from __future__ import annotations

import gc
import os
import sys

from handrail.send.judge import verdict
from handrail.send.verdict import FAILURE, Call, Refusal
from handrail.system import quickjson
from handrail.system.errors import describe

MEMORY_LIMIT = 512 << 20
_CPU_SECONDS = 20  # It ends by itself even if the hook that would kill it is killed first.


def main() -> None:
    gc.disable()  # The process is short, and on large input the collector takes a third of it.
    _limit_resources()
    try:
        refusal = verdict(Call(**quickjson.loads(sys.stdin.buffer.read().decode())))
    except MemoryError:
        refusal = Refusal(FAILURE, f"the analyzer needed more than {MEMORY_LIMIT >> 20} MB")
    except Exception as error:
        refusal = Refusal(FAILURE, f"the analyzer broke ({describe(error)})")
    print(quickjson.dumps({"refusal": refusal and vars(refusal)}), flush=True)
    os._exit(0)  # Tearing Python down would only keep the host waiting.


def _limit_resources() -> None:
    if sys.platform == "win32":
        return
    import resource

    for kind, limit in ((resource.RLIMIT_AS, MEMORY_LIMIT), (resource.RLIMIT_CPU, _CPU_SECONDS)):
        try:
            resource.setrlimit(kind, (limit, limit))
        except (OSError, ValueError):  # macOS refuses the first, and a lower limit may be set.
            pass
