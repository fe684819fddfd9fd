"""One run."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lockstep import export
from lockstep.arrays import Array, Result
from lockstep.errors import LockstepError
from lockstep.field import Field
from lockstep.group import Columns, Group, missing
from lockstep.stored import Stored, read_json


class Table(Columns[Array]):
    """Columns of one length, by name."""


def columns_by_table(paths: list[str]) -> dict[str, list[str]]:
    columns: dict[str, list[str]] = {}
    for path in paths:
        table, _, column = path.partition("/")
        if column:
            columns.setdefault(table, []).append(column)
    return columns


def results_from(kind: str, stored: Mapping[str, Any]) -> Group[Result]:
    def read(name: str) -> Result:
        return Result(stored[name]["value"], name, stored[name]["unit"], stored.get(f"{name}.error", {}).get("value"))

    return Group(kind, stored, read)


class Folder:
    """What a run and a sweep have in common."""

    def __init__(self, folder: Path, heading: Mapping[str, Any]) -> None:
        self.folder = folder
        self.title: str = heading.get("title", "")
        self.physics: str = heading["physics"]

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process opens the folder anew."""
        return type(self), (self.folder,)

    @cached_property
    def scenario(self) -> str:
        """The scenario as it ran, as YAML."""
        file = self.folder / "scenario.yaml"
        return file.read_text(encoding="utf-8", errors="replace") if file.exists() else ""


class Run(Folder):
    """A run folder. Values are in SI. `run[name]` looks in results, series, curves, fields and tables in turn."""

    def __init__(self, folder: Path) -> None:
        self.summary = read_json(folder / "summary.json", ("status", "physics", "results", "expect"))
        super().__init__(folder, self.summary)
        self.status: str = self.summary["status"]
        self.warnings: list[str] = self.summary.get("warnings", [])
        self.expectations: list[dict[str, Any]] = self.summary["expect"]
        self.results = results_from("result", self.summary["results"])
        self.settings = results_from("setting", self.summary.get("settings", {}))
        self._stored = Stored(folder)

    def _names(self, group: str) -> list[str]:
        if self.status == "finished" and not (self.folder / "results.h5").exists():
            raise LockstepError(f"{self.folder / 'results.h5'}: it is missing")
        return self._stored.names(group)

    @cached_property
    def series(self) -> Columns[Array]:
        return Columns("series", self._names("/series/"), lambda name: Field(self._stored, f"/series/{name}")[:])

    @cached_property
    def curves(self) -> Columns[Array]:
        return Columns("curve", self._names("/curves/"), lambda name: Field(self._stored, f"/curves/{name}")[:])

    @cached_property
    def fields(self) -> Columns[Field]:
        return Columns("field", self._names("/fields/"), lambda name: Field(self._stored, f"/fields/{name}"))

    @cached_property
    def positions(self) -> Array:
        """x, y and z of each point, where the fields lie on points."""
        places: Array = Field(self._stored, "/axes/fields/positions")[:]
        return places

    @cached_property
    def lines(self) -> NDArray[Any]:
        """The two nodes of each, where the fields lie on a mesh. Its cells are these, and then the triangles."""
        return np.asarray(Field(self._stored, "/axes/fields/lines"))

    @cached_property
    def triangles(self) -> NDArray[Any]:
        return np.asarray(Field(self._stored, "/axes/fields/triangles"))

    def _tables(self, kind: str, group: str, only: str = "") -> Group[Table]:
        columns = columns_by_table([only + name for name in self._names(group + only)])

        def read(table: str) -> Table:
            return Table("column", columns[table], lambda name: Field(self._stored, f"{group}{table}/{name}")[:])

        return Group(kind, columns, read)

    @cached_property
    def tables(self) -> Group[Table]:
        own = {"beams": "bunches/", "radio": "transmitters/"}.get(self.physics)
        return self._tables("table", "/", own) if own else self._tables("table", "/tables/")

    @cached_property
    def drive_tests(self) -> Group[Table]:
        """The rows of each, with the prediction and its error."""
        return self._tables("drive test", "/drive_tests/")

    @cached_property
    def synapses(self) -> Group[Table]:
        """Of each plastic projection."""
        return self._tables("plastic projection", "/synapses/")

    @cached_property
    def spikes(self) -> Group[Columns[Field]]:
        """Of each recorded population, `timestamps` in ms and `node_ids`. They are read as far as they are indexed."""
        stored = Stored(self.folder, "spikes.h5")
        columns = columns_by_table(stored.names("/spikes/"))

        def read(population: str) -> Columns[Field]:
            return Columns("column", columns[population], lambda name: Field(stored, f"/spikes/{population}/{name}"))

        return Group("recorded population", columns, read)

    def __getitem__(self, name: str) -> Any:
        return found_in(self, name)

    def __repr__(self) -> str:
        return f"<Run of {self.physics} in {self.folder}, {self.status}>"

    def to_xarray(self) -> Any:
        """A Dataset of all, with fields unread until they are used. A name that is taken gets its kind before it."""
        variables: dict[str, Array | Field] = {}
        for kind in ("fields", "series", "curves", "results"):
            for name, value in getattr(self, kind).items():
                array = Array(value, name, value.unit) if isinstance(value, Result) else value
                variables[f"{kind}.{name}" if name in variables else name] = array
        for table_name, table in self.tables.items():
            for name, column in table.items():
                rows = Array(np.arange(len(column)), "row")
                variables[f"{table_name}.{name}"] = Array(column, name, column.unit, (rows,))
        return export.dataset(variables, {"title": self.title, "physics": self.physics})

    def to_pandas(self) -> Any:
        """A DataFrame of the results, with their units. For the series, there is `run.series.to_pandas()`."""
        rows = [(name, float(result), result.unit) for name, result in self.results.items()]
        return export.optional("pandas").DataFrame(rows, columns=["name", "value", "unit"]).set_index("name")


def found_in(folder: Folder, name: str) -> Any:
    kinds = ("results", "series", "curves", "fields", "tables")
    for kind in kinds:
        if name in getattr(folder, kind):
            return getattr(folder, kind)[name]
    raise missing(name, "output", (known for kind in kinds for known in getattr(folder, kind)))
