"""A sweep: a run for each combination of some keys' values."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from lockstep import export
from lockstep.arrays import Array
from lockstep.field import Field
from lockstep.group import Columns, Group
from lockstep.run_folder import Folder, Run, Table, found_in
from lockstep.stored import read_json
from lockstep.units import unit_or_nothing


def array_of(key: dict[str, Any], values: list[Any]) -> Array:
    unit = unit_or_nothing(key["unit"])
    texts = [value if isinstance(value, str) else f"{value:.15g} {unit}".strip() for value in values]
    is_numeric = not any(isinstance(value, str) for value in values)
    return Array(values if is_numeric else texts, key["path"], key["unit"])


class Sweep(Folder):
    """A sweep's folder. `sweep[3]` is the run of a row, or None if that has not started.

    Each result is an array over `axes`, the swept keys, with NaN where a row lacks it. Series, curves, fields and
    tables may differ in size, so each is a list with an entry for each row.
    """

    def __init__(self, folder: Path) -> None:
        self.manifest = read_json(folder / "sweep.json", ("physics", "keys", "rows"))
        super().__init__(folder, self.manifest)
        keys = self.manifest["keys"]
        self.shape = tuple(key["count"] for key in keys)
        strides = [int(np.prod(self.shape[place + 1 :])) for place in range(len(keys))]
        self.axes = tuple(array_of(key, key["values"][::stride][: key["count"]]) for key, stride in zip(keys, strides))
        self.values = {key["path"]: array_of(key, key["values"]) for key in keys}

    def row_folder(self, row: int) -> Path:
        return self.folder / f"row_{row:05}"

    @cached_property
    def runs(self) -> list[Run | None]:
        folders = map(self.row_folder, range(len(self)))
        return [Run(folder) if (folder / "summary.json").exists() else None for folder in folders]

    @property
    def statuses(self) -> list[str]:
        return [run.status if run else "pending" for run in self.runs]

    @cached_property
    def results(self) -> Columns[Array]:
        units = {name: stored["unit"] for run in self.runs if run for name, stored in run.summary["results"].items()}

        def read(name: str) -> Array:
            values = [run.results.get(name, np.nan) if run else np.nan for run in self.runs]
            return Array(np.reshape(np.array(values, float), self.shape), name, units[name], self.axes).copy()

        return Columns("result", units, read)

    def _of_rows(self, kind: str) -> Group[list[Any]]:
        groups = [getattr(run, kind) if run else {} for run in self.runs]
        return Group(
            kind, (name for group in groups for name in group), lambda name: [group.get(name) for group in groups]
        )

    @cached_property
    def series(self) -> Group[list[Array | None]]:
        return self._of_rows("series")

    @cached_property
    def curves(self) -> Group[list[Array | None]]:
        return self._of_rows("curves")

    @cached_property
    def fields(self) -> Group[list[Field | None]]:
        return self._of_rows("fields")

    @cached_property
    def tables(self) -> Group[list[Table | None]]:
        return self._of_rows("tables")

    def __len__(self) -> int:
        return int(self.manifest["rows"])

    def __iter__(self) -> Iterator[Run | None]:
        return iter(self.runs)

    def __getitem__(self, key: int | slice | str) -> Any:
        return found_in(self, key) if isinstance(key, str) else self.runs[key]

    def __repr__(self) -> str:
        return f"<Sweep of {self.physics} in {self.folder}, {len(self)} rows over {', '.join(self.values)}>"

    def _results_beside_keys(self) -> dict[str, Array]:
        """A measure that is called like a swept key or the status gets "results." before its name."""
        taken = {"status", *self.values}
        return {f"results.{name}" if name in taken else name: result for name, result in self.results.items()}

    def to_xarray(self) -> Any:
        """A Dataset of the results and the status, over the swept keys."""
        status = Array(np.reshape(self.statuses, self.shape), "status", "", self.axes)
        variables = {"status": status, **self._results_beside_keys()}
        return export.dataset(variables, {"title": self.title, "physics": self.physics})

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each run: the swept values, the status and the results."""
        results = {name: Array(np.ravel(each), name, each.unit) for name, each in self._results_beside_keys().items()}
        return export.frame({**self.values, "status": Array(self.statuses, "status"), **results})
