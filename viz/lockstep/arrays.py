"""Numbers and numpy arrays that know their name, their unit and their axes."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lockstep import export


class Result(float):
    """A float in SI. `error` is its standard error, if it has one."""

    name: str
    unit: str
    error: float | None

    def __new__(cls, value: float, name: str = "", unit: str = "", error: float | None = None) -> Result:
        result = super().__new__(cls, value)
        result.name, result.unit, result.error = name, unit, error
        return result

    @property
    def units(self) -> str:
        return self.unit


class Array(np.ndarray):  # type: ignore[type-arg]
    """An array in SI. `axes` holds the coordinates of its first dimensions.

    A slice keeps the unit and its part of the axes. Arithmetic, which may change the unit, gives a plain array.
    """

    name: str
    unit: str
    axes: tuple[Array, ...]

    def __new__(cls, values: ArrayLike, name: str = "", unit: str = "", axes: tuple[Array, ...] = ()) -> Array:
        array = np.asarray(values).view(cls)
        array.name, array.unit, array.axes = name, unit, axes
        return array

    def __array_finalize__(self, source: object) -> None:
        self.name, self.unit, self.axes = "", "", ()

    def __array_wrap__(self, array: NDArray[Any], *context: Any, **options: Any) -> Any:
        return np.asarray(array)[()]

    def __getitem__(self, key: Any) -> Any:
        part = super().__getitem__(key)
        if isinstance(part, Array):
            part.name, part.unit, part.axes = self.name, self.unit, sliced_axes(self.axes, key, self.ndim)
        return part

    def __reduce__(self) -> tuple[Any, ...]:
        return Array, (np.asarray(self), self.name, self.unit, self.axes)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return self.__reduce__()

    def copy(self, order: Any = "C") -> Array:
        return Array(np.asarray(self).copy(order), self.name, self.unit, tuple(axis.copy() for axis in self.axes))

    @property
    def units(self) -> str:
        return self.unit

    def to_xarray(self) -> Any:
        """A DataArray."""
        return export.dataset({self.name: self})[self.name]

    def to_pandas(self) -> Any:
        """A Series, whose index has a level for each axis."""
        return export.series(self)


def whole_key(key: Any, dimensions: int) -> tuple[int | slice, ...] | None:
    """An index as a number or a slice for each dimension, or None if it is not of that plain kind."""
    parts = list(key) if isinstance(key, tuple) else [key]
    gaps = [place for place, part in enumerate(parts) if part is Ellipsis]
    if len(gaps) == 1:
        parts[gaps[0] : gaps[0] + 1] = [slice(None)] * (dimensions - len(parts) + 1)
    if len(parts) > dimensions or not all(
        isinstance(part, (int, np.integer, slice)) and not isinstance(part, bool) for part in parts
    ):
        return None
    return (*parts, *[slice(None)] * (dimensions - len(parts)))


def sliced_axes(axes: tuple[Array, ...], key: Any, dimensions: int) -> tuple[Array, ...]:
    parts = whole_key(key, dimensions)
    if parts is None:  # a mask or a list of places, which has a meaning only for one dimension
        is_plain = dimensions == 1 and not isinstance(key, tuple) and np.ndim(key) == 1
        return tuple(axis[key] for axis in axes) if is_plain else ()
    return tuple(axis[part].copy() for axis, part in zip(axes, parts) if isinstance(part, slice))
