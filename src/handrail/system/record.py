"""Frozen value objects, without the 20 ms that importing `dataclasses` costs a hook."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar

    from typing_extensions import Self, dataclass_transform
else:

    def dataclass_transform(**_options):
        return lambda cls: cls


@dataclass_transform(frozen_default=True)
class Record:
    """Subclass and annotate fields, as for a frozen dataclass.

    The module needs `from __future__ import annotations`. Defaults are shared between instances,
    so they must never be changed in place.
    """

    _fields: ClassVar[tuple[str, ...]] = ()
    _names: ClassVar[frozenset[str]] = frozenset()
    _defaults: ClassVar[dict[str, Any]] = {}

    def __init_subclass__(cls) -> None:
        annotations = vars(cls).get("__annotations__", {})
        own = [name for name, kind in annotations.items() if not kind.startswith("ClassVar")]
        cls._fields = tuple(dict.fromkeys((*cls._fields, *own)))
        cls._names = frozenset(cls._fields)
        cls._defaults = {**cls._defaults, **{n: vars(cls)[n] for n in own if n in vars(cls)}}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        values = self.__dict__
        if not kwargs and len(args) == len(self._fields):
            values.update(zip(self._fields, args))
            return
        values.update(self._defaults)
        values.update(zip(self._fields, args))
        values.update(kwargs)
        if values.keys() != self._names or len(args) + len(kwargs) > len(self._fields):
            raise TypeError(f"{type(self).__name__} takes the fields {', '.join(self._fields)}")

    def replace(self, **changes: Any) -> Self:
        """Return a copy with some fields changed."""
        own = self.__dict__
        values = [changes.pop(name) if name in changes else own[name] for name in self._fields]
        return type(self)(*values, **changes)

    def _by_name(self) -> dict[str, Any]:
        return {name: self.__dict__[name] for name in self._fields}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Record) or type(other) is not type(self):
            return NotImplemented
        return self._by_name() == other._by_name()

    def __hash__(self) -> int:
        # Dicts and lists cannot be hashed; leaving them out keeps equal records hashing alike.
        return hash(tuple(v for v in self._by_name().values() if not isinstance(v, (dict, list))))

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self._by_name().items())
        return f"{type(self).__name__}({fields})"

    if not TYPE_CHECKING:

        def __setattr__(self, name, value):
            raise AttributeError(f"{type(self).__name__} is frozen; use replace({name}=...)")

        def __class_getitem__(cls, _parameters):
            return cls
