"""Outputs of one kind, by name."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from lockstep import export

T = TypeVar("T")


def missing(name: object, kind: str, known: Iterable[str]) -> KeyError:
    near = difflib.get_close_matches(str(name), list(known), 1)
    return KeyError(f"there is no {kind} {name!r}" + (f"; did you mean {near[0]!r}?" if near else ""))


class Group(Mapping[str, T]):
    """A mapping whose values are read when they are asked for."""

    def __init__(self, kind: str, names: Iterable[str], read: Callable[[str], T]) -> None:
        self._kind, self._names, self._read = kind, dict.fromkeys(names), read

    def __getitem__(self, name: str) -> T:
        if name not in self._names:
            raise missing(name, self._kind, self._names)
        return self._read(name)

    def get(self, name: str, default: Any = None) -> Any:
        return self._read(name) if name in self._names else default

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return f"<{self._kind}: {', '.join(list(self._names)[:40])}{', ...' if len(self) > 40 else ''}>"

    def _ipython_key_completions_(self) -> list[str]:
        return list(self._names)


class Columns(Group[T]):
    """A group of arrays."""

    def to_xarray(self) -> Any:
        """A Dataset."""
        return export.dataset(dict[str, Any](self))

    def to_pandas(self) -> Any:
        """A DataFrame, joined on the axes. Its `attrs["units"]` has the units."""
        return export.frame(dict[str, Any](self))
