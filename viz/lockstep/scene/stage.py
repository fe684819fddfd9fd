"""The ways to show a field."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from paraview import servermanager, simple

from lockstep.framing import is_slice
from lockstep.scene.frames import Frames
from lockstep.scene.labels import axis_title, decimals_of, label_of, plain_text, round_numbers
from lockstep.units import Scale, scale_for_range, unit_or_nothing

INK = [0.1, 0.1, 0.1]
WHITE = [1.0, 1.0, 1.0]
SIZE = [1600, 1000]

# For a Point Gaussian: a ball that is lit from the upper left. ParaView's own is much darker.
SPHERE_SHADER = """//VTK::Color::Impl
float off_centre = dot(offsetVCVSOutput.xy, offsetVCVSOutput.xy);
if (off_centre > 1.0) { discard; }
float lit = max(dot(vec3(offsetVCVSOutput.xy, sqrt(1.0 - off_centre)), vec3(-0.35, 0.45, 0.82)), 0.0);
ambientColor = (0.4 + 0.7 * lit) * (ambientColor + diffuseColor) + 0.3 * pow(lit, 30.0);
diffuseColor = vec3(0.0);
"""


def configure(proxy: Any, **properties: Any) -> Any:
    for name, value in properties.items():
        setattr(proxy, name, value)
    return proxy


def is_in_window() -> bool:
    program = Path(servermanager.vtkProcessModule.GetProcessModule().GetProgramPath())
    return program.name.lower().startswith("paraview")


class Stage(Frames):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.view: Any = None
        self.left_margin = 0.0  # as a share of the width

    def computed(self, source: Any, name: str, formula: str) -> Any:
        kind = "Cell Data" if self.is_on_cells else "Point Data"
        return simple.Calculator(
            registrationName=name, Input=source, AttributeType=kind, ResultArrayName=name, Function=formula
        )

    def where(self, source: Any, formula: str, least: float) -> Any:
        """The part in which a formula of the fields is above a value."""
        tested = self.computed(source, "test", formula)
        return simple.Clip(Input=tested, ClipType="Scalar", Scalars=["POINTS", "test"], Value=least, Invert=0)

    def relief(self, formula: str, widening: float = 1) -> Any:
        """The plane, raised by a formula. It is moved to the origin, where map coordinates lose no digits."""
        moved = simple.Transform(Input=self.source)
        configure(
            moved.Transform, Scale=[1, widening, 1], Translate=[-self.bounds[0][0], -self.bounds[1][0] * widening, 0]
        )
        return simple.WarpByScalar(Input=self.computed(moved, "rise", formula), Scalars=["POINTS", "rise"])

    def open_view(self, stretch: Sequence[float] = (1, 1), from_origin: bool = False) -> None:
        """A view with labelled axes, for what is drawn stretched by these factors."""
        self.view = simple.GetActiveViewOrCreate("RenderView")
        configure(
            self.view, ViewSize=SIZE, UseColorPaletteForBackground=0, Background=WHITE, OrientationAxesVisibility=0
        )
        grid = configure(
            self.view.AxesGrid,
            Visibility=1,
            GridColor=INK,
            AxesToLabel=3,
            FacesToRender=4,
            CullFrontface=0,
            UseCustomBounds=1,
        )
        scales = [scale_for_range(*ends, unit) for ends, (_, unit) in zip(self.bounds, self.axes)]
        origins = [ends[0] if from_origin else 0 for ends in self.bounds[:2]]
        grid.DataScale = [stretch[0] / scales[0].factor, stretch[1] / scales[1].factor, 1]
        grid.DataPosition = [-origins[0] * stretch[0], -origins[1] * stretch[1], 0]
        grid.CustomBounds = [(end - origins[axis]) * stretch[axis] for axis in (0, 1) for end in self.bounds[axis]] + [
            0,
            0,
        ]
        for letter, scale, (name, _), (low, high) in zip("XY", scales, self.axes, self.bounds):
            numbers = round_numbers(low * scale.factor, high * scale.factor if high > low else low * scale.factor + 1)
            widest = max(len(f"{number:.{decimals_of(numbers)}f}") for number in numbers)
            title = axis_title(letter, label_of(name, scale), widest)
            self.left_margin = min(0.05 + 0.0075 * max(map(len, title.split("\n"))), 0.3)  # the last is that of y
            settings: dict[str, Any] = {"Title": title, "TitleColor": INK, "LabelColor": INK}
            settings.update(TitleFontSize=26, LabelFontSize=22, AxisUseCustomLabels=1, AxisLabels=numbers)
            settings.update(AxisNotation="Fixed", AxisPrecision=decimals_of(numbers))
            configure(grid, **{letter + key: value for key, value in settings.items()})

    def open_space(self) -> None:
        """A view with a compass in place of the axes."""
        self.open_view()
        self.view.AxesGrid.Visibility, self.view.OrientationAxesVisibility = 0, 1
        self.view.OrientationAxesLabelColor = INK

    def paint(self, source: Any, colour: Sequence[float]) -> Any:
        display = simple.Show(source, self.view)
        return configure(
            display, Representation="Surface", ColorArrayName=["POINTS", ""], DiffuseColor=colour, AmbientColor=colour
        )

    def pin(self, places: Iterable[Sequence[float]], height: float) -> None:
        """Stands a pin of this height on each place."""
        feet = [float(coordinate) for place in places for coordinate in place]
        if not feet:
            return
        points = simple.PolyPointSource(Points=feet)
        stems = simple.Glyph(Input=points, GlyphType="Line", GlyphMode="All Points", ScaleFactor=height)
        configure(stems.GlyphType, Point1=[0, 0, 0], Point2=[0, 0, 1])
        self.paint(stems, INK).LineWidth = 2
        heads = simple.Glyph(Input=points, GlyphType="Sphere", GlyphMode="All Points", ScaleFactor=height)
        configure(heads.GlyphType, Center=[0, 0, 1], Radius=0.17, ThetaResolution=16, PhiResolution=16)
        self.paint(heads, (0.85, 0.1, 0.1)).Ambient = 0.3

    def colour(
        self,
        source: Any,
        name: str,
        limits: tuple[float, float],
        colours: Sequence[Sequence[float]] = (),
        component: str = "",
    ) -> Any:
        """Shows a field in a readable unit, with its legend. The colours are evenly spaced, and by default viridis.

        A vector is shown by its length, or by a component such as `_X`.
        """
        scale = scale_for_range(*limits, self.units.get(name, ""))
        is_vector = (self.source.CellData if self.is_on_cells else self.source.PointData)[
            name
        ].GetNumberOfComponents() > 1
        value = f'"{name}"' if not is_vector else name + component if component else f'mag("{name}")'
        shown = label_of(name, scale) + " "
        display = configure(
            simple.Show(self.computed(source, shown, f"{value} * {scale.factor}"), self.view), Representation="Surface"
        )
        simple.ColorBy(display, ("CELLS" if self.is_on_cells else "POINTS", shown))
        table = configure(display.LookupTable, AutomaticRescaleRangeMode="Never")
        if colours:
            table.ColorSpace = "Lab"
            table.RGBPoints = [number for place, colour in enumerate(colours) for number in (place, *colour)]
        else:
            table.ApplyPreset(
                next(
                    preset for preset in ("Viridis (matplotlib)", "Viridis") if preset in simple.GetLookupTableNames()
                ),
                True,
            )
        low, high = (end * scale.factor for end in limits)
        configure(table, NanColor=WHITE).RescaleTransferFunction(low, high)
        display.SetScalarBarVisibility(self.view, True)
        legend = configure(
            simple.GetScalarBar(table, self.view), Title=shown, ComponentTitle="", TitleColor=INK, LabelColor=INK
        )
        configure(
            legend,
            TitleFontSize=26,
            LabelFontSize=22,
            WindowLocation="Any Location",
            Position=[0.905, 0.27],
            ScalarBarLength=0.46,
        )
        configure(
            legend, ScalarBarThickness=22, AddRangeLabels=0, UseCustomLabels=1, CustomLabels=round_numbers(low, high)
        )
        decimals = decimals_of(round_numbers(low, high))
        form = f".{decimals}f" if decimals < 7 or abs(low) > 1e-4 else ".3g"
        configure(
            legend, AutomaticLabelFormat=0, LabelFormat=f"%{form}" if "%" in str(legend.LabelFormat) else f"{{:{form}}}"
        )
        return display

    def write(self, source: Any, place: str, size: int) -> None:
        configure(simple.Show(source, self.view), WindowLocation=place, FontSize=size, Color=INK)

    def time_scale(self) -> Scale:
        return scale_for_range(0, self.times[-1], self.summary.get("time_unit", "s"))

    def title(self) -> str:
        title = " ".join(self.summary.get("title", "").split())
        return plain_text(title if len(title) < 80 else title[:77] + "...")

    def annotate(self, note: str = "") -> None:
        self.write(simple.Text(Text=self.title()), "Upper Left Corner", 30)
        self.write(simple.Text(Text=note), "Lower Left Corner", 20)
        if self.has_time:
            scale = self.time_scale()
            clock = simple.AnnotateTimeFilter(
                Input=self.source, Scale=scale.factor, Format=f"t = {{time:.4g}} {scale.symbol} "
            )
            self.write(clock, "Upper Right Corner", 30)

    def look_at(self, centre: Sequence[float], width: float, height: float, tilt: float = 0) -> None:
        """Frames a rectangle left of the legend, from above or tilted to the south by so many degrees."""
        across, up = math.cos(math.radians(tilt)), math.sin(math.radians(tilt))
        right = 0.87
        half_height = max(width / (right - self.left_margin) * SIZE[1] / SIZE[0], height * across / 0.76) / 2
        focus = [centre[0] + (1 - right - self.left_margin) * half_height * SIZE[0] / SIZE[1], centre[1], centre[2]]
        distance = 4 * max(width, height)
        position = [focus[0], focus[1] - distance * up, focus[2] + distance * across]
        configure(self.view, CameraParallelProjection=1, CameraParallelScale=half_height, CameraFocalPoint=focus)
        configure(self.view, CameraPosition=position, CameraViewUp=[0, across, up], CenterOfRotation=list(centre))

    def show_lines(self, colours: dict[str, Sequence[float]], limits: tuple[float, float], label: str) -> None:
        """Fields over one axis, as a chart."""
        (axis, unit), ends = self.axes[0], self.bounds[0]
        along, across = scale_for_range(*ends, unit), scale_for_range(*limits, self.units.get(next(iter(colours)), ""))
        source = self.computed(self.source, "abscissa", f"coordsX * {along.factor}")
        for name in colours:
            source = self.computed(source, name + " ", f'"{name}" * {across.factor}')
        # A chart would show each array that a later frame adds.
        source = simple.PassArrays(Input=source, PointDataArrays=["abscissa", *(name + " " for name in colours)])
        self.view = configure(simple.CreateView("XYChartView"), ViewSize=SIZE)
        simple.AssignViewToLayout(self.view, simple.CreateLayout("Lockstep"))
        font = 13 if is_in_window() else 22
        display = configure(simple.Show(source, self.view), UseIndexForXAxis=0, XArrayName="abscissa")
        display.SeriesVisibility = [name + " " for name in colours]
        display.SeriesColor = [text for name, colour in colours.items() for text in (name + " ", *map(str, colour))]
        display.SeriesLineThickness = [text for name in colours for text in (name + " ", "3")]
        title = self.title().replace("{", "(").replace("}", ")")
        time_unit = unit_or_nothing(self.summary.get("time_unit", "s"))
        configure(
            self.view,
            ChartTitle=title + (f"    t = {{time:.4g}} {time_unit}" if self.has_time else ""),
            ChartTitleFontSize=font + 6,
            LegendFontSize=font,
        )
        margin = (limits[1] - limits[0]) / 20
        for side, title, (low, high), scale in (
            ("Bottom", axis, ends, along),
            ("Left", label, (limits[0] - margin, limits[1] + margin), across),
        ):
            settings = {
                "Title": label_of(title, scale),
                "TitleFontSize": font + 4,
                "TitleBold": 0,
                "LabelFontSize": font,
                "UseCustomRange": 1,
            }
            settings.update(RangeMinimum=low * scale.factor, RangeMaximum=high * scale.factor)
            configure(self.view, **{f"{side}Axis{key}": value for key, value in settings.items()})

    def show_plainly(self, name: str | None = None, share: float = 1.0) -> None:
        """One field, by default the first, seen from above. Axes of different units are stretched to fill the view."""
        name = name or self.fields[0]
        limits = self.limits_of(name, 1 if self.is_line else share)
        if self.is_line:
            self.show_lines({name: (0.13, 0.4, 0.67)}, limits, name)
            return
        spans = [(high - low) or 1 for low, high in self.bounds[:2]]
        is_place = all(unit == "m" for _, unit in self.axes) and 0.15 < spans[1] / spans[0] < 4
        stretch = (1.0, 1.0) if is_place else (1.42 / spans[0], 1 / spans[1])
        self.open_view(stretch)
        stretched = simple.Transform(Input=self.source, TransformAllInputVectors=0)
        stretched.Transform.Scale = [*stretch, 1]
        configure(self.colour(stretched, name, limits), Ambient=1, Diffuse=0)
        self.annotate()
        centre = [sum(ends) / 2 * factor for ends, factor in zip(self.bounds, (*stretch, 1))]
        self.look_at(centre, spans[0] * stretch[0], spans[1] * stretch[1])

    def show_points(self, name: str, share: float = 1.0) -> None:
        """A field on points: from above if they lie in a plane, and else from the side and a little above."""
        spans = [high - low for low, high in self.bounds]
        is_flat = spans[2] <= 0.01 * max(spans)
        tilt = 0 if is_flat else 65
        width = max(spans[0], 0.1 * max(spans)) or 1e-4
        height = max(spans[1] + spans[2] * math.tan(math.radians(tilt)), 0.1 * width)
        self.open_view()
        spacing = math.sqrt(width * height / self.source.GetDataInformation().GetNumberOfPoints())
        margin = min(spacing, 0.03 * width)
        frame = [end + side * margin for ends in self.bounds[:2] for end, side in zip(ends, (-1, 1))]
        self.view.AxesGrid.CustomBounds = [*frame, self.bounds[2][0], self.bounds[2][0]]
        display = self.colour(self.source, name, self.limits_of(name, share))
        display.LookupTable.NanColor = [0.75, 0.75, 0.75]
        self.annotate()
        self.look_at([sum(ends) / 2 for ends in self.bounds], width + 2 * margin, height + 2 * margin, tilt)
        pixels = spacing * SIZE[1] / (2 * self.view.CameraParallelScale)
        size = min(max(math.ceil(pixels if is_flat else pixels / 1.5), 2), 24)
        configure(display, Representation="Points", PointSize=size, Ambient=1, Diffuse=0)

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

    def show_scatter(self, across: str, up: str, name: str) -> None:
        """Points at the values of two of their fields, coloured by a third."""
        self.bounds = [self.limits_of(across), self.limits_of(up), (0, 0)]
        self.axes = [(axis, self.units[axis]) for axis in (across, up)]
        stretch = [size / (high - low) for size, (low, high) in zip((1.42, 1), self.bounds)]
        self.open_view(stretch)
        place = f'"{across}" * {stretch[0]} * iHat + "{up}" * {stretch[1]} * jHat'
        placed = simple.Calculator(Input=self.source, CoordinateResults=1, Function=place)
        configure(placed, ReplaceInvalidResults=1, ReplacementValue=1e6)  # a point with no value goes out of sight
        count = self.source.GetDataInformation().GetNumberOfPoints()
        size = 2 if count > 10_000 else 4 if count > 1000 else 10
        configure(
            self.colour(placed, name, self.limits_of(name)),
            Representation="Points",
            PointSize=size,
            Ambient=1,
            Diffuse=0,
        )
        self.annotate()
        self.look_at([sum(ends) / 2 * factor for ends, factor in zip(self.bounds, (*stretch, 1))], 1.42, 1)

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

    def look_round(
        self, low: Sequence[float], high: Sequence[float], towards_eye: Sequence[float] = (0.37, -0.79, 0.5)
    ) -> None:
        centre, size = [(a + b) / 2 for a, b in zip(low, high)], math.dist(low, high)
        eye = [middle + 3 * size * part for middle, part in zip(centre, towards_eye)]
        configure(self.view, CameraParallelProjection=1, CameraParallelScale=0.42 * size, CameraViewUp=[0, 0, 1])
        configure(self.view, CameraFocalPoint=centre, CameraPosition=eye, CenterOfRotation=centre)

    def go_to(self, time: float) -> None:
        animation = simple.GetAnimationScene()
        animation.UpdateAnimationUsingDataTimeSteps()
        animation.AnimationTime = min(self.times or [0.0], key=lambda stored: abs(stored - time))
        simple.Render(self.view)
