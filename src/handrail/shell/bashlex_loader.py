"""Importing bashlex without rebuilding its parser tables, which is most of what it costs.

bashlex builds them on every import. Here they are built once, kept in the user's cache directory,
and handed back to it. The cache holds numbers and names, never code.
"""

from __future__ import annotations

import marshal
import os
import sys
import zlib
from importlib import import_module
from types import ModuleType, SimpleNamespace

from handrail.system import directories, files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from typing import Any

_GRAMMAR_FILES = ("parser.py", "tokenizer.py", "yacc.py")
_CACHE_LIMIT = 4 << 20


def cache_file() -> str:
    name = f"bashlex-tables-{sys.implementation.cache_tag}.bin"
    return os.path.join(directories.cache_directory(), name)


def load_bashlex() -> Any:
    """Return the bashlex module, or raise `ImportError`."""
    if "bashlex" in sys.modules:
        return import_module("bashlex")
    spec = _find_bashlex()
    key = _fingerprint(os.path.dirname(spec.origin or ""))
    if tables := _read_cache(key):
        try:
            return _import_with(spec, lambda yacc: _supply(yacc, tables))
        except Exception:  # Whatever went wrong with the cache, building afresh mends it.
            pass
    return _import_with(spec, lambda yacc: _record(yacc, key))


def _find_bashlex() -> ModuleSpec:
    for finder in sys.meta_path:
        if hasattr(finder, "find_spec") and (spec := finder.find_spec("bashlex", None)):
            return spec
    raise ImportError("bashlex is not installed")


def _fingerprint(folder: str) -> list[int]:
    """Identify this bashlex by its source, so that every copy of one release shares the cache."""
    sources = (files.read_bytes(os.path.join(folder, n), _CACHE_LIMIT) for n in _GRAMMAR_FILES)
    return [zlib.crc32(source) for source in sources]


def _import_with(spec: ModuleSpec, prepare: Any) -> ModuleType:
    """Import the package, letting `prepare` at its table builder before the grammar uses it."""
    package = sys.modules["bashlex"] = ModuleType("bashlex")
    package.__spec__, package.__file__ = spec, spec.origin
    package.__path__ = list(spec.submodule_search_locations or ())
    try:
        prepare(_import_yacc())
        assert spec.loader is not None
        spec.loader.exec_module(package)
    except BaseException:
        for name in [name for name in sys.modules if name.partition(".")[0] == "bashlex"]:
            del sys.modules[name]
        raise
    return package


def _import_yacc() -> ModuleType:
    """It imports `inspect`, which is slow, but only uses it to build tables."""
    if "inspect" in sys.modules:
        return import_module("bashlex.yacc")
    sys.modules["inspect"] = ModuleType("inspect")
    try:
        return import_module("bashlex.yacc")
    finally:
        del sys.modules["inspect"]


def _supply(yacc: Any, tables: Any) -> None:
    rules, actions, gotos = tables

    def make_parser(**_options: object) -> Any:
        grammar = vars(sys.modules["bashlex.parser"])
        productions = [
            SimpleNamespace(name=name, len=length, callable=function and grammar[function])
            for name, length, function in rules
        ]
        table = SimpleNamespace(lr_productions=productions, lr_action=actions, lr_goto=gotos)
        return yacc.LRParser(table, grammar["p_error"])

    yacc.yacc = make_parser


def _record(yacc: Any, key: list[int]) -> None:
    make_parser = yacc.LRParser

    def save_and_make(table: Any, on_error: Any) -> Any:
        rules = [(rule.name, rule.len, rule.func) for rule in table.lr_productions]
        _write_cache(key, marshal.dumps((rules, table.lr_action, table.lr_goto)))
        return make_parser(table, on_error)

    yacc.inspect, yacc.LRParser = import_module("inspect"), save_and_make


def _header(key: list[int], body: bytes) -> bytes:
    return b"".join(number.to_bytes(4, "big") for number in (*key, zlib.crc32(body)))


def _read_cache(key: list[int]) -> Any:
    size = len(_header(key, b""))
    try:
        data = files.read_bytes(cache_file(), _CACHE_LIMIT)
        return marshal.loads(data[size:]) if data[:size] == _header(key, data[size:]) else None
    except (OSError, ValueError, EOFError, TypeError):
        return None


def _write_cache(key: list[int], body: bytes) -> None:
    try:
        files.make_private_directory(os.path.dirname(cache_file()))
        files.write_atomic(cache_file(), _header(key, body) + body, mode=0o600, durable=False)
    except OSError:
        return  # With nowhere to write, each run builds the tables again.
