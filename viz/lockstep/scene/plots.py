"""Scenes of lines, planes and points."""

from __future__ import annotations

import math
from collections.abc import Sequence

from paraview import simple

from lockstep.scene.canvas import SIZE, Canvas, configure, is_in_window
from lockstep.scene.labels import label_of
from lockstep.units import scale_for_range, unit_or_nothing


class Plots(Canvas):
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
