"""To xarray and pandas. They are imported only here, and only when asked for."""

from __future__ import annotations

import importlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from lockstep.arrays import Array
    from lockstep.field import Field


def optional(package: str) -> Any:
    try:
        return importlib.import_module(package)
    except ImportError as error:
        raise ImportError(f"this needs {package}; install it with: pip install {package}") from error


def attributes(unit: str) -> dict[str, str]:
    return {"units": unit} if unit else {}


class Coordinates:
    """The dimensions of a dataset. Axes of one name share a dimension if they are equal, and else get a number."""

    def __init__(self, taken: set[str]) -> None:
        self.taken = taken
        self.axes: dict[str, Array] = {}
        self.known: dict[tuple[str, str, bytes], str] = {}

    def name_of(self, axis: Array) -> str:
        content = (axis.name, axis.unit, np.asarray(axis).tobytes())
        if content not in self.known:
            name, number = axis.name, 1
            while name in self.axes or name in self.taken:
                number += 1
                name = f"{axis.name}_{number}"
            self.axes[name], self.known[content] = axis, name
        return self.known[content]


def lazy_values(field: Field) -> Any:
    """A field as xarray's own back ends hand it over, so that only what is selected is read."""
    xarray, indexing = optional("xarray"), optional("xarray.core.indexing")

    class Stored(xarray.backends.BackendArray):  # type: ignore[misc,name-defined]
        shape, dtype = field.shape, field.dtype

        def __getitem__(self, key: Any) -> Any:
            basic = indexing.IndexingSupport.BASIC
            return indexing.explicit_indexing_adapter(key, self.shape, basic, lambda part: np.asarray(field[part]))

    return indexing.LazilyIndexedArray(Stored())


def dataset(variables: Mapping[str, Array | Field], notes: Mapping[str, str] | None = None) -> Any:
    coordinates = Coordinates(set(variables))
    data = {}
    for name, variable in variables.items():
        dimensions = [coordinates.name_of(axis) for axis in variable.axes]
        dimensions += [f"component_of_{size}" for size in variable.shape[len(dimensions) :]]
        values = np.asarray(variable) if isinstance(variable, np.ndarray) else lazy_values(variable)
        data[name] = optional("xarray").Variable(dimensions, values, attributes(variable.unit))
    axes = {name: (name, np.asarray(axis), attributes(axis.unit)) for name, axis in coordinates.axes.items()}
    return optional("xarray").Dataset(data, axes, dict(notes or {}))


def series(array: Array) -> Any:
    pandas = optional("pandas")
    levels = [pandas.Index(np.asarray(axis), name=axis.name) for axis in array.axes]
    levels += [pandas.RangeIndex(size) for size in array.shape[len(levels) :]]
    index = levels[0] if len(levels) == 1 else pandas.MultiIndex.from_product(levels)
    made = pandas.Series(np.asarray(array).ravel(), index, name=array.name)
    made.attrs.update(attributes(array.unit))
    return made


def frame(columns: Mapping[str, Array]) -> Any:
    """The columns side by side, joined on their axes. `attrs["units"]` has their units."""
    kinds = {tuple((axis.name, axis.unit) for axis in column.axes): name for name, column in columns.items()}
    if len(kinds) > 1:
        raise ValueError(
            f"{' and '.join(kinds.values())} have different axes; take each by its name, or use to_xarray()"
        )
    made = optional("pandas").DataFrame({name: series(column) for name, column in columns.items()})
    made.attrs["units"] = {name: column.unit for name, column in columns.items()}
    return made
