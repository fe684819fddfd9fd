"""The fields of a run, as ParaView reads them."""

from __future__ import annotations

import csv
import json
import math
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray
from paraview import servermanager, simple
from vtkmodules.util.numpy_support import vtk_to_numpy

from lockstep.framing import ends_without_strays
from lockstep.units import Scale, is_logarithmic, unit_or_nothing


def bounds_of(source: Any) -> list[tuple[float, float]]:
    bounds = source.GetDataInformation().GetBounds()
    return list(zip(bounds[::2], bounds[1::2])) if bounds[0] <= bounds[1] else [(0.0, 0.0)] * 3


class Frames:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.summary = json.loads((folder / "summary.json").read_text(encoding="utf-8"))
        chart = folder / "fields" / "chart.vtr"
        is_chart = chart.exists()
        self.has_time = not is_chart and self.summary.get("time_unit", "s") != ""
        self.parts = self.open_parts()
        self.source = next(iter(self.parts.values()), None) or simple.OpenDataFile(
            str(chart if is_chart else folder / "fields.pvd")
        )
        self.times = [float(time) for time in np.atleast_1d(self.source.TimestepValues)] if not is_chart else []
        self.opening_time = self.times[-1] if self.times else 0.0
        first = self.data_at(self.times[0] if self.times else 0)
        self.is_on_cells = first.GetCellData().GetNumberOfArrays() > 0
        arrays = self.arrays_of(first)
        self.fields = [arrays.GetArrayName(index) for index in range(arrays.GetNumberOfArrays())]
        self.bounds = bounds_of(self.source)
        self.is_line = not first.IsA("vtkPointSet") and first.GetExtent()[2] == first.GetExtent()[3]
        self.units = self.notes_in(first, "units")
        self.axes = list(self.notes_in(first, "axes").items()) or [("x", "m"), ("y", "m")]
        if is_chart and not self.is_line:
            self.spread_decades([vtk_to_numpy(first.GetXCoordinates()), vtk_to_numpy(first.GetYCoordinates())])

    def open_parts(self) -> dict[str, Any]:
        """A reader for each, if the frames have parts. ParaView would read them as the blocks of one."""
        files: dict[str, list[str]] = {}
        for entry in ElementTree.parse(self.folder / "fields.pvd").iterfind(".//DataSet[@name]"):
            files.setdefault(entry.attrib["name"], []).append(str(self.folder / entry.attrib["file"]))
        readers = {"vtp": simple.XMLPolyDataReader, "vtu": simple.XMLUnstructuredGridReader}
        return {name: readers[own[0][-3:]](registrationName=name, FileName=own) for name, own in files.items()}

    def some_times(self) -> list[float]:
        return self.times[:: -1 - len(self.times) // 6][::-1]

    def has_points(self) -> bool:
        return any(self.data_at(time).GetNumberOfPoints() for time in self.some_times())

    def turn_to_cells_of(self, part: str) -> None:
        """Its cells' fields take the place of those of the first part, at the times when it has any."""
        self.source, self.is_on_cells = self.parts[part], True
        self.times = [time for time in self.times if self.data_at(time).GetNumberOfCells()] or self.times
        self.opening_time = self.times[-1]
        data = self.data_at(self.opening_time)
        self.units = self.notes_in(data, "units")
        self.fields = [name for name in self.units if data.GetCellData().HasArray(name)]

    def spread_decades(self, coordinates: list[NDArray[Any]]) -> None:
        """A key that is scanned over decades is shown by its logarithm."""
        terms = ["coordsX", "coordsY"]
        for axis, values in enumerate(coordinates):
            if is_logarithmic(values):
                terms[axis] = f"log10({terms[axis]})"
                self.axes[axis] = (
                    Scale(1, unit_or_nothing(self.axes[axis][1])).label(f"log10 {self.axes[axis][0]}"),
                    "",
                )
        self.source = simple.Calculator(
            Input=simple.Transform(Input=self.source),
            CoordinateResults=1,
            Function=f"{terms[0]} * iHat + {terms[1]} * jHat",
        )
        self.source.UpdatePipeline()
        self.bounds = bounds_of(self.source)

    def change_to_metres(self, places: NDArray[Any]) -> NDArray[Any]:
        """A map in degrees is then measured from its south-west corner. Returns these places on the new axes."""
        if self.axes[0][1] != "deg":
            return places
        metres_per_degree = math.radians(6371e3)
        scale = metres_per_degree * np.array([math.cos(math.radians(sum(self.bounds[1]) / 2)), 1])
        shift = -scale * [low for low, _ in self.bounds[:2]]
        self.source = simple.Transform(Input=self.source)
        self.source.Transform.Scale, self.source.Transform.Translate = [*scale, 1], [*shift, 0]
        self.source.UpdatePipeline()
        self.bounds, self.axes = bounds_of(self.source), [("east", "m"), ("north", "m")]
        return np.asarray(places * scale + shift)

    def table(self, file: str, *columns: str) -> NDArray[Any]:
        """Numbers of a CSV file of the run, in a row for each of its own. Columns are named without their units."""
        with (self.folder / file).open(encoding="utf-8-sig", newline="") as text:
            headings, *rows = csv.reader(text)
        names = [heading.partition(" [")[0] for heading in headings]
        return np.array([[float(row[names.index(column)]) for column in columns] for row in rows])

    @staticmethod
    def notes_in(data: Any, kind: str) -> dict[str, str]:
        notes = data.GetFieldData().GetAbstractArray(kind)
        texts = [notes.GetValue(index) for index in range(notes.GetNumberOfValues() if notes else 0)]
        return dict(text[:-1].rsplit(" [", 1) for text in texts)

    def arrays_of(self, data: Any) -> Any:
        return data.GetCellData() if self.is_on_cells else data.GetPointData()

    def open_where_most_varied(self, name: str) -> None:
        def spread(time: float) -> float:
            return float(np.nanstd(vtk_to_numpy(self.arrays_of(self.data_at(time)).GetArray(name))))

        self.opening_time = max(self.times[:: 1 + len(self.times) // 60], key=spread)

    def data_at(self, time: float) -> Any:
        self.source.UpdatePipeline(time)
        if servermanager.ActiveConnection.IsRemote():
            return servermanager.Fetch(self.source)
        return self.source.GetClientSideObject().GetOutputDataObject(0)  # Fetch spoils a rectilinear grid in 5.11

    def setting(self, path: str, otherwise: float) -> float:
        return float(self.summary.get("settings", {}).get(path, {}).get("value", otherwise))

    def samples(self, *names: str) -> list[NDArray[Any]]:
        """Each field's values at a few times, and at no more than a million points."""
        found: list[list[NDArray[Any]]] = [[] for _ in names]
        times = (self.times[:-1] if self.summary["status"] == "failed" else self.times) or [
            0.0
        ]  # the last has diverged
        for time in sorted({times[(len(times) - 1) * third // 3] for third in range(4)}):
            data = self.data_at(time)
            for own, name in zip(found, names):
                if not self.arrays_of(data).HasArray(name):  # a map, which only the last frame has
                    continue
                values = vtk_to_numpy(self.arrays_of(data).GetArray(name))[:: 1 + data.GetNumberOfPoints() // 1_000_000]
                own.append(np.linalg.norm(values, axis=1) if values.ndim > 1 else values.astype(float))
        return [np.concatenate(own) for own in found]

    def limits_of(self, name: str, share: float = 1.0) -> tuple[float, float]:
        """From the least value to that under which this share of them lie."""
        (values,) = self.samples(name)
        values = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
        low = float(values.min())
        return low, float(np.quantile(values[values > low], share)) if values.max() > low else low + (abs(low) or 1)

    def corners_of_cells(self) -> tuple[list[float], list[float]]:
        """The lowest and the highest, in the first frame and the last. Points that no cell has do not count."""
        ends = []
        for time in (self.times[0], self.times[-1]):
            data = self.data_at(time)
            points = vtk_to_numpy(data.GetPoints().GetData())[vtk_to_numpy(data.GetCells().GetConnectivityArray())]
            ends += [points.min(axis=0), points.max(axis=0)]
        return np.min(ends, axis=0).tolist(), np.max(ends, axis=0).tolist()

    def corners_of_grains(self) -> tuple[list[float], list[float]]:
        """The lowest and the highest in some frames, but for strays, with the solids and the walls that are near."""
        times = self.some_times()
        ends = []
        for data in map(self.data_at, times):
            if data.GetNumberOfPoints():
                centres, radius = vtk_to_numpy(data.GetPoints().GetData()), data.GetPointData().GetArray("radius")
                ends += list(ends_without_strays(centres, radius.GetRange()[1]))
        for time in times if "solids" in self.parts else []:
            self.parts["solids"].UpdatePipeline(time)
            if self.parts["solids"].GetDataInformation().GetNumberOfCells():
                ends += list(np.transpose(bounds_of(self.parts["solids"])))
        low, high = (np.min(ends, axis=0), np.max(ends, axis=0)) if ends else (np.zeros(3), np.ones(3))
        if "walls" in self.parts:
            self.parts["walls"].UpdatePipeline(times[-1])
            first, last = np.transpose(bounds_of(self.parts["walls"]))
            low, high = np.clip(first, 2 * low - high, low), np.clip(last, high, 2 * high - low)
        return low.tolist(), high.tolist()

    def crop_to(self, name: str) -> None:
        """Keeps the part of a plane in which a field is anywhere other than zero, and a margin."""
        columns, rows, _ = self.data_at(self.opening_time).GetDimensions()
        is_wanted = self.samples(name)[0].reshape(-1, rows, columns).any(axis=0)
        kept = []
        for along in (is_wanted.any(axis=0), is_wanted.any(axis=1)):
            first, last = (int(end) for end in np.flatnonzero(along if along.any() else ~along)[[0, -1]])
            margin = max((last - first) // 3, 4)
            kept += [max(first - margin, 0), min(last + margin, len(along) - 1)]
        self.source = simple.ExtractSubset(Input=self.source, VOI=[*kept, 0, 0])
        self.source.UpdatePipeline(self.opening_time)
        self.bounds = bounds_of(self.source)
