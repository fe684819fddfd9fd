"""Pictures of a run's series and curves, and of the references that they are held to."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from lockstep.arrays import Array
from lockstep.report import figures
from lockstep.report.figures import Picture
from lockstep.report.lines import Line, line_figure
from lockstep.run_folder import Run
from lockstep.units import readable

NUMBERED = re.compile(r"points\.([0-9]+)\.(.+)|(traces)\.([0-9]+)\.(.+)")
ERROR_BARS = (".error", ".low", ".high")
MOST_LINES = 8


def is_error_bar(name: str, names: Any) -> bool:
    return name.endswith(ERROR_BARS) and name.rpartition(".")[0] in names


def families(names: Iterable[str]) -> dict[str, list[str]]:
    """The names that share a figure: one curve of all points of a scan, or of all traces."""
    known = dict.fromkeys(names)
    found: dict[str, list[str]] = {}
    for name in known:
        if not is_error_bar(name, known):
            match = NUMBERED.fullmatch(name)
            found.setdefault(name if not match else match[2] or f"traces.{match[5]}", []).append(name)
    return found


def scan_axes(run: Run) -> tuple[Array, ...]:
    """The keys of a run's scan, as far as its outputs tell them."""
    for group in (run.curves, run.fields):
        name = next((name for name in group if name.startswith("scan.")), None)
        if name:
            return tuple(group[name].axes)
    return ()


def label_of(name: str, axes: tuple[Array, ...]) -> str:
    match = NUMBERED.fullmatch(name)
    if not match:
        return name
    if not match[1] or not axes:
        return f"point {match[1]}" if match[1] else f"trace {match[4]}"
    places = divmod(int(match[1]), len(axes[-1]))[2 - len(axes) :]
    return ", ".join(readable(float(axis[place]), axis.unit) for axis, place in zip(axes, places))


def line_of(run: Run, name: str, label: str) -> Line:
    group = run.curves if name in run.curves else run.series
    bounds = (
        (group[name + ".low"], group[name + ".high"]) if name + ".low" in group and name + ".high" in group else None
    )
    return Line(group[name], label, group.get(name + ".error"), bounds)


def curve_picture(run: Run, family: str, names: list[str], about: str = "", is_wide: bool = False) -> Picture:
    axes = scan_axes(run) if names[0].startswith("points.") else ()
    lines = [
        line_of(run, names[place], label_of(names[place], axes)) for place in figures.spread(len(names), MOST_LINES)
    ]
    caption = (about or family) + (f", for {len(lines)} of {len(names)}" if len(lines) < len(names) else "")
    if any(line.has_band for line in lines):
        caption += ", with its 95 % interval" if lines[0].bounds else ", with one standard error"
    title = ", ".join(".".join(axis.name.split(".")[-2:]) for axis in axes)
    return figures.drawing(line_figure(family.removeprefix("scan."), lines, is_wide, title), caption + ".")


def reference_picture(run: Run, expectation: dict[str, Any]) -> Picture:
    name, reference = expectation["name"], expectation["reference"]
    computed = line_of(run, name, "computed")
    axis = computed.values.axes[0]
    data = Array(
        reference["values"], name, computed.values.unit, (Array(reference["abscissae"], axis.name, axis.unit),)
    )
    low, high = figures.finite_range(data.axes[0])
    is_near = np.abs(axis - (low + high) / 2) <= 0.7 * (high - low)
    if is_near.sum() > 20:  # a reference for a short stretch would be lost in the whole
        computed = computed.part(is_near)
    source = expectation.get("source")
    figure = line_figure(name, [computed, Line(data, "reference", is_data=True)])
    return figures.drawing(figure, f"{name} against its reference" + (f": {source[:300]}" if source else "."))
