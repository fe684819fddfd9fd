"""A stored array that is read only as far as it is indexed."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from lockstep import export
from lockstep.arrays import Array, sliced_axes, whole_key
from lockstep.stored import Stored


class Field(np.lib.mixins.NDArrayOperatorsMixin):
    """`field[-1]` reads the last frame, and `field[:]` all. Anything else that an array offers reads all first."""

    def __init__(self, stored: Stored, path: str) -> None:
        self._stored, self._path, self._entry = stored, path, stored.entry(path)
        self.name = path.rpartition("/")[2]
        self.unit = self.units = self._entry.unit
        self.shape, self.dtype, self.ndim = self._entry.shape, self._entry.dtype, len(self._entry.shape)

    @property
    def axes(self) -> tuple[Array, ...]:
        return tuple(axis.copy() for axis in self._axes)

    @cached_property
    def _axes(self) -> tuple[Array, ...]:
        return tuple(Field(self._stored, axis)[:size] for axis, size in zip(self._entry.axes, self.shape))

    @property
    def has_frames(self) -> bool:
        """Whether its first axis is the time."""
        return self._entry.first_row is not None

    @property
    def is_chart(self) -> bool:
        """Whether its axes are keys of a scan, and no places."""
        return any(axis.startswith("/axes/chart/") for axis in self._entry.axes)

    def __getitem__(self, key: Any) -> Any:
        parts = whole_key(key, self.ndim)
        if parts is None or any(isinstance(part, slice) and (part.step or 1) < 0 for part in parts):
            return self[:][key]
        first = parts[0]
        rows = range(len(self))[first]
        if isinstance(rows, range):
            values = self._stored.read(self._path, rows, parts[1:])
        else:
            values = self._stored.read(self._path, range(rows, rows + 1), parts[1:])[0]
        if values.dtype.kind in "OS":
            values = np.char.decode(values.astype(bytes), "utf-8", "replace")
        return Array(values, self.name, self.unit, sliced_axes(self._axes, parts, self.ndim)) if values.ndim else values

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        return (self[row] for row in range(len(self)))

    def __array__(self, dtype: DTypeLike = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self[:], dtype)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        if any(isinstance(target, Field) for target in options.get("out", ())):
            raise TypeError("a stored field cannot be changed; field[:] gives a copy")
        return getattr(ufunc, method)(
            *(np.asarray(one) if isinstance(one, Field) else one for one in inputs), **options
        )

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(name)
        return getattr(self[:], name)

    def __repr__(self) -> str:
        return f"<Field {self.name} [{self.unit}], {self.shape} over {', '.join(axis.name for axis in self.axes)}>"

    def to_xarray(self) -> Any:
        """A DataArray, which is still read only as far as it is indexed."""
        return export.dataset({self.name: self})[self.name]

    def to_pandas(self) -> Any:
        return self[:].to_pandas()
