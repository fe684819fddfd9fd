"""Shows this run in ParaView 5.10 or later.

    paraview --script=view.py
    pvpython view.py --screenshot picture.png [--time SECONDS]
    pvpython view.py --movie film.avi

It finds the run beside itself, so the folder may be moved. To change the look, edit `scene` near the end.
"""

from __future__ import annotations

import argparse
import json
import math
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from paraview import servermanager, simple
from vtkmodules.util.numpy_support import vtk_to_numpy

from lockstep.units import Scale, is_logarithmic, scale_for_range

INK = [0.1, 0.1, 0.1]
WHITE = [1.0, 1.0, 1.0]
SIZE = [1600, 1000]


def plain_text(text: str) -> str:
    """ParaView would take $ for the start of a formula, and | for that of a column."""
    return text.replace("$", "\\$").replace("|", "\u00a6")


def label_of(name: str, scale: Scale) -> str:
    return plain_text(scale.label(name).replace("\u03a9", "ohm"))  # ParaView's own font has no omega


def axis_title(letter: str, title: str, widest_number: int) -> str:
    """ParaView neither turns a title upright nor keeps it clear of the numbers."""
    if letter == "X":
        return f" \n{title}"
    lines = title.replace(".", ".\n").replace("_", "_\n").replace(" [", "\n[") if len(title) > 8 else title
    return "\n".join(line + " " * (2 * widest_number + 1) for line in lines.split("\n"))


def round_numbers(low: float, high: float) -> list[float]:
    rough = (high - low) / 5
    decade = 10.0 ** math.floor(math.log10(rough))
    step = min((decade * multiple for multiple in (1, 2, 5, 10)), key=lambda each: abs(math.log(each / rough)))
    return [step * count for count in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


def decimals_of(numbers: Sequence[float]) -> int:
    """That tell round numbers apart."""
    return max(0, -math.floor(math.log10(numbers[1] - numbers[0]) + 1e-6))


def bounds_of(source: Any) -> list[tuple[float, float]]:
    bounds = source.GetDataInformation().GetBounds()
    return list(zip(bounds[::2], bounds[1::2]))


def configure(proxy: Any, **properties: Any) -> Any:
    for name, value in properties.items():
        setattr(proxy, name, value)
    return proxy


class Stage:
    """The fields of a run, and the ways to show them."""

    def __init__(self, folder: Path) -> None:
        self.summary = json.loads((folder / "summary.json").read_text(encoding="utf-8"))
        chart = folder / "fields" / "chart.vtr"
        self.has_time = not chart.exists()
        self.source = simple.OpenDataFile(str(folder / "fields.pvd" if self.has_time else chart))
        self.times = [float(time) for time in np.atleast_1d(self.source.TimestepValues)] if self.has_time else []
        self.opening_time = self.times[-1] if self.times else 0.0
        first = self.data_at(self.times[0] if self.times else 0)
        points = first.GetPointData()
        self.fields = [points.GetArrayName(index) for index in range(points.GetNumberOfArrays())]
        self.bounds = bounds_of(self.source)
        self.is_line = first.GetExtent()[2] == first.GetExtent()[3]
        self.units = self.notes_in(first, "units")
        self.axes = list(self.notes_in(first, "axes").items()) or [("x", "m"), ("y", "m")]
        self.view: Any = None
        self.left_margin = 0.0  # as a share of the width
        if not (self.has_time or self.is_line):
            self.spread_decades([vtk_to_numpy(first.GetXCoordinates()), vtk_to_numpy(first.GetYCoordinates())])

    def spread_decades(self, coordinates: list[NDArray[Any]]) -> None:
        """A key that is scanned over decades is shown by its logarithm."""
        terms = ["coordsX", "coordsY"]
        for axis, values in enumerate(coordinates):
            if is_logarithmic(values):
                terms[axis] = f"log10({terms[axis]})"
                self.axes[axis] = (
                    Scale(1, self.axes[axis][1].replace("1", "")).label(f"log10 {self.axes[axis][0]}"),
                    "",
                )
        self.source = simple.Calculator(
            Input=simple.Transform(Input=self.source),
            CoordinateResults=1,
            Function=f"{terms[0]} * iHat + {terms[1]} * jHat",
        )
        self.source.UpdatePipeline()
        self.bounds = bounds_of(self.source)

    @staticmethod
    def notes_in(data: Any, kind: str) -> dict[str, str]:
        notes = data.GetFieldData().GetAbstractArray(kind)
        texts = [notes.GetValue(index) for index in range(notes.GetNumberOfValues() if notes else 0)]
        return dict(text[:-1].rsplit(" [", 1) for text in texts)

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
                values = vtk_to_numpy(data.GetPointData().GetArray(name))[:: 1 + data.GetNumberOfPoints() // 1_000_000]
                own.append(np.linalg.norm(values, axis=1) if values.ndim > 1 else values.astype(float))
        return [np.concatenate(own) for own in found]

    def limits_of(self, name: str, share: float = 1.0) -> tuple[float, float]:
        """From the least value to that under which this share of them lie."""
        (values,) = self.samples(name)
        values = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
        low = float(values.min())
        return low, float(np.quantile(values[values > low], share)) if values.max() > low else low + (abs(low) or 1)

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

    def computed(self, source: Any, name: str, formula: str) -> Any:
        return simple.Calculator(registrationName=name, Input=source, ResultArrayName=name, Function=formula)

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

    def paint(self, source: Any, colour: Sequence[float]) -> Any:
        display = simple.Show(source, self.view)
        return configure(
            display, Representation="Surface", ColorArrayName=["POINTS", ""], DiffuseColor=colour, AmbientColor=colour
        )

    def colour(
        self, source: Any, name: str, limits: tuple[float, float], colours: Sequence[Sequence[float]] = ()
    ) -> Any:
        """Shows a field in a readable unit, with its legend. The colours are evenly spaced, and by default viridis."""
        scale = scale_for_range(*limits, self.units.get(name, ""))
        is_vector = self.source.PointData[name].GetNumberOfComponents() > 1
        value = f'mag("{name}")' if is_vector else f'"{name}"'
        shown = label_of(name, scale) + " "
        display = configure(
            simple.Show(self.computed(source, shown, f"{value} * {scale.factor}"), self.view), Representation="Surface"
        )
        simple.ColorBy(display, ("POINTS", shown))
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
        time_unit = self.summary.get("time_unit", "s").replace("1", "")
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

    def go_to(self, time: float) -> None:
        animation = simple.GetAnimationScene()
        animation.UpdateAnimationUsingDataTimeSteps()
        animation.AnimationTime = min(self.times or [0.0], key=lambda stored: abs(stored - time))
        simple.Render(self.view)

    def save_movie(self, file: Path, rate: int) -> None:
        if file.suffix in (".avi", ".ogv", ".png"):
            simple.SaveAnimation(
                str(file), self.view, ImageResolution=SIZE, **({} if file.suffix == ".png" else {"FrameRate": rate})
            )
            return
        with tempfile.TemporaryDirectory() as folder:
            self.save_movie(Path(folder) / "frame.png", rate)
            colours = [] if file.suffix == ".gif" else ["-pix_fmt", "yuv420p"]
            frames = ["-framerate", str(rate), "-i", f"{folder}/frame.%04d.png"]
            subprocess.run(["ffmpeg", "-y", "-loglevel", "error", *frames, *colours, str(file)], check=True)


def own_folder() -> Path:
    """The window of ParaView may run a script without telling it its name. Then the command line has it."""
    named = [globals().get("__file__", ""), *sys.argv]
    command_line = Path("/proc/self/cmdline")
    if command_line.exists():
        named += [word.removeprefix("--script=") for word in command_line.read_text().split("\0")]
    for folder in [*(Path(name).resolve().parent for name in named if name.endswith(".py")), Path.cwd()]:
        if (folder / "summary.json").exists() and (folder / "fields.pvd").exists():
            return folder
    raise SystemExit("view.py must lie in a run folder, beside summary.json and fields.pvd")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="pvpython view.py", description="Shows this run, or saves a picture or a film of it."
    )
    parser.add_argument("--screenshot", type=Path, metavar="FILE", help="a .png, .jpg or .tif")
    parser.add_argument("--time", type=float, metavar="SECONDS", help="of the screenshot")
    parser.add_argument(
        "--movie", type=Path, metavar="FILE", help="an .avi or .ogv; with ffmpeg also .mp4, .webm or .gif"
    )
    parser.add_argument("--rate", type=int, default=12, help="frames a second")
    options = parser.parse_args([] if is_in_window() else sys.argv[1:])
    if options.movie and options.movie.suffix not in (".avi", ".ogv", ".png") and not shutil.which("ffmpeg"):
        parser.error(f"{options.movie.suffix} needs ffmpeg; install that, or write an .avi or .ogv")
    for file in (options.screenshot, options.movie):
        if file and not file.absolute().parent.is_dir():
            parser.error(f"{file.parent}: there is no such folder")
    return options


def is_in_window() -> bool:
    program = Path(servermanager.vtkProcessModule.GetProcessModule().GetProgramPath())
    return program.name.lower().startswith("paraview")


def main(scene: Callable[[Stage], None]) -> None:
    options = parse_options()
    simple._DisableFirstRenderCameraReset()
    stage = Stage(own_folder())
    scene(stage)
    stage.go_to(stage.opening_time if options.time is None else options.time)
    if options.screenshot and not simple.SaveScreenshot(
        str(options.screenshot.absolute()), stage.view, ImageResolution=SIZE
    ):
        raise SystemExit(f"cannot write {options.screenshot}")
    if options.movie:
        stage.save_movie(options.movie.absolute(), options.rate)
    if not (options.screenshot or options.movie or is_in_window()):
        simple.Interact(stage.view)
