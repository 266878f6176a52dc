"""Recursion without the interpreter's stack, which 300 nested substitutions would overflow."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import Any, TypeVar

    T = TypeVar("T")
    Nested = Generator[Any, Any, T]

MAX_DEPTH = 1000
TOO_DEEP = f"it nests more than {MAX_DEPTH:,} levels deep"


def run(call: Nested[T]) -> T:
    """Run a generator in which `result = yield other()` stands for a recursive call."""
    stack: list[Nested[Any]] = [call]
    result: Any = None
    while stack:
        try:
            stack.append(stack[-1].send(result))
            result = None
        except StopIteration as finished:
            stack.pop()
            result = finished.value
    answer: T = result
    return answer
