"""The stage that a module's `scene` is given, with the scenes of bodies in space."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from paraview import simple

from lockstep.framing import is_slice
from lockstep.scene.canvas import INK, SPHERE_SHADER, configure
from lockstep.scene.plots import Plots


class Stage(Plots):
    def laid_flat(self, body: Any, normal: int) -> Any:
        """Turns a sheet that stands across this axis to face the camera, with z upwards in the picture."""
        along = 1 - normal
        self.bounds = [self.bounds[along], self.bounds[2], self.bounds[normal]]
        self.axes = [("xy"[along], "m"), ("z", "m")]
        turned = f"coords{'XY'[along]} * iHat + coordsZ * jHat + coords{'XY'[normal]} * kHat"
        return simple.Calculator(Input=body, AttributeType="Point Data", CoordinateResults=1, Function=turned)

    def show_voxels(
        self, name: str, limits: tuple[float, float] | None = None, colours: Sequence[Sequence[float]] = ()
    ) -> None:
        """The cells that have a value. A sheet is seen face on, and a body from the front, whole and cut open."""
        limits = limits or self.limits_of(name)
        self.data_at(self.opening_time)
        body = simple.Threshold(Input=self.source, Scalars=["CELLS", name], LowerThreshold=-1e30, UpperThreshold=1e30)
        spans = [high - low for low, high in self.bounds]
        thinnest, middle, longest = sorted(spans)
        is_sheet = thinnest < 0.3 * middle or thinnest < 0.1 * longest
        if is_sheet and spans[2] > min(middle, 1.5 * thinnest):
            body = self.laid_flat(body, spans.index(thinnest))
        spans = [high - low for low, high in self.bounds]
        centre = [sum(ends) / 2 for ends in self.bounds]
        self.open_view()
        if is_sheet:
            configure(self.colour(body, name, limits, colours), Ambient=1, Diffuse=0)
            self.look_at(centre, spans[0], spans[1])
        else:
            back = simple.Clip(Input=body, Crinkleclip=1, Invert=0)
            configure(back.ClipType, Origin=centre, Normal=[0, 1, 0])
            beside = simple.Transform(Input=back)
            beside.Transform.Translate = [1.1 * spans[0], 0, 0]
            configure(
                self.colour(simple.AppendDatasets(Input=[body, beside]), name, limits, colours),
                Ambient=0.25,
                Diffuse=0.8,
            )
            self.view.AxesGrid.Visibility, self.view.OrientationAxesVisibility, self.left_margin = 0, 1, 0.03
            self.view.OrientationAxesLabelColor = INK
            centre[0] += 0.55 * spans[0]
            self.look_at(centre, 2.1 * spans[0], spans[1] + spans[2] * math.tan(math.radians(70)), 70)
        self.annotate()

    def show_cells(self, kind: str, name: str, colours: Sequence[Sequence[float]] = ()) -> Any:
        """The cells of one kind by the first component of a field, on one scale for all frames that are results."""
        cells = simple.ExtractCellsByType(Input=self.source, CellTypes=[kind])
        if name not in self.fields:
            return self.paint(cells, (0.6, 0.7, 0.8))
        ranges = []
        for time in (self.times[:-1] if self.summary["status"] == "failed" else self.times) or self.times:
            ranges += self.data_at(time).GetCellData().GetArray(name).GetFiniteRange(0)
        margin = 0.005 * max(map(abs, ranges)) or 1
        return self.colour(cells, name, (min(ranges) - margin, max(ranges) + margin), colours, component="_X")

    def show_structure(self, of_faces: str, of_lines: str) -> None:
        """A mesh from the south-east and above, with a legend for each kind of cell that it has."""
        self.open_space()
        last = self.data_at(self.opening_time)
        has_lines, has_faces = (
            last.GetCell(end).GetCellDimension() == dimension
            for end, dimension in ((0, 1), (last.GetNumberOfCells() - 1, 2))
        )
        if has_faces:
            configure(self.show_cells("Triangle", of_faces), Ambient=0.35, Diffuse=0.7)
        if has_lines:
            lines = self.show_cells("Line", of_lines, ((0.1, 0.1, 0.45), (0.75, 0.2, 0.45), (1.0, 0.65, 0.1)))
            configure(lines, LineWidth=6 if has_faces or last.GetNumberOfCells() < 2000 else 1.5, Ambient=1, Diffuse=0)
            if has_faces and of_lines in self.fields:
                simple.GetScalarBar(lines.LookupTable, self.view).Position = [0.02, 0.27]
        self.annotate()
        label = simple.AnnotateGlobalData(Input=self.source, SelectArrays="label", Prefix="", Format="%s")
        self.write(label, "Lower Right Corner", 26)
        self.look_round(*self.corners_of_cells())

    def show_walls(self) -> None:
        if "walls" in self.parts:
            self.paint(self.parts["walls"], (0.6, 0.63, 0.68)).Opacity = 0.25
            self.paint(simple.FeatureEdges(Input=simple.Clean(Input=self.parts["walls"])), INK).LineWidth = 1.5

    def show_solids(self, name: str) -> None:
        self.turn_to_cells_of("solids")
        self.open_space()
        is_coarse = self.data_at(self.opening_time).GetNumberOfCells() < 50_000
        solids = configure(self.show_cells("Hexahedron", name), EdgeColor=INK, Ambient=0.35, Diffuse=0.7)
        solids.Representation = "Surface With Edges" if is_coarse else "Surface"
        self.show_walls()
        self.annotate()
        self.look_round(*self.corners_of_cells())
        self.view.CameraParallelScale *= 1.2

    def show_grains(self, name: str) -> None:
        """Spheres, which are drawn fast enough for millions. A thin slice across y is seen from the front."""
        low, high = self.corners_of_grains()
        self.opening_time = self.times[round(0.6 * (len(self.times) - 1))]
        self.open_space()
        grains = configure(self.colour(self.source, name, self.limits_of(name, 0.99)), Representation="Point Gaussian")
        configure(grains, ShaderPreset="Custom", GaussianRadius=1, ScaleByArray=1, UseScaleFunction=0)
        configure(grains, SetScaleArray=["POINTS", "radius"], CustomShader=SPHERE_SHADER)
        if "solids" in self.parts:
            solids = self.paint(self.parts["solids"], (0.36, 0.36, 0.39))
            configure(solids, Representation="Surface With Edges", EdgeColor=INK, Ambient=0.25)
        self.show_walls()
        self.annotate()
        if is_slice(np.subtract(high, low)):
            self.look_round(low, high, (0.2, -0.97, 0.12))
        else:
            self.look_round(low, high)
            self.view.CameraParallelScale *= 1.3
