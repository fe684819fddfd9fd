"""What every scene is made with: views, colours, labels and the camera."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from paraview import servermanager, simple

from lockstep.scene.frames import Frames
from lockstep.scene.labels import axis_title, decimals_of, label_of, plain_text, round_numbers
from lockstep.units import Scale, scale_for_range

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


class Canvas(Frames):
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
