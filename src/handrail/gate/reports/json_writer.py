"""Writing JSON piece by piece, with one finding to a line.

`json.dumps(indent=...)` needs the whole report in memory, and gives up its C encoder.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from types import GeneratorType

_LAZY = (GeneratorType, map)
_encode = json.JSONEncoder(check_circular=False).encode


def json_pieces(value: object, indent: str = "") -> Iterator[str]:
    """Yield the text of `value`, in which generators and `map` objects stand for lists."""
    inner = f"{indent}  "
    if isinstance(value, dict) and value:
        for position, (key, item) in enumerate(value.items()):
            yield f"{',' if position else '{'}\n{inner}{_encode(key)}: "
            yield from json_pieces(item, inner)
        yield f"\n{indent}}}"
    elif isinstance(value, (list, *_LAZY)):
        opening = "["
        for item in value:
            if isinstance(item, dict) and "findings" in item:
                yield f"{opening}\n{inner}{''.join(json_pieces(item, inner))}"
            else:
                yield f"{opening}\n{inner}{_encode(item)}"
            opening = ","
        yield "[]" if opening == "[" else f"\n{indent}]"
    else:
        yield _encode(value)
