"""Lines with their error bands."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from numpy.typing import NDArray

from lockstep.arrays import Array
from lockstep.report import figures
from lockstep.units import is_logarithmic

MOST_POINTS = 1600


class Line(NamedTuple):
    values: Array  # with one axis
    label: str = ""
    errors: Array | None = None
    bounds: tuple[Array, Array] | None = None  # shown in place of the errors
    is_data: bool = False  # drawn as marks, over the others

    def part(self, key: Any) -> Line:
        errors = None if self.errors is None else self.errors[key]
        return Line(self.values[key], self.label, errors, self.bounds and (self.bounds[0][key], self.bounds[1][key]))

    @property
    def has_band(self) -> bool:
        if self.bounds:
            return bool((self.bounds[1] > self.bounds[0]).any())
        return self.errors is not None and bool((self.errors > 0).any())


def kept_points(values: NDArray[Any]) -> Any:
    """The places to draw: of each stretch its lowest and its highest, so that no peak is lost."""
    if len(values) <= MOST_POINTS:
        return np.arange(len(values))
    length = -(-2 * len(values) // MOST_POINTS)
    stretches = np.pad(values, (0, -len(values) % length), "edge").reshape(-1, length)
    lowest = np.where(np.isnan(stretches), np.inf, stretches).argmin(axis=1)
    highest = np.where(np.isnan(stretches), -np.inf, stretches).argmax(axis=1)
    starts = np.arange(len(stretches)) * length
    return np.unique(np.minimum([0, *(starts + lowest), *(starts + highest), len(values)], len(values) - 1))


def spans_decades(values: NDArray[Any]) -> bool:
    low, high = figures.finite_range(values[values > 0])
    return high > 100 * low and not (values < 0).any()


def draw_line(axes: Any, line: Line, factors: tuple[float, float], colour: Any) -> None:
    x = np.asarray(line.values.axes[0])
    order = np.argsort(x, kind="stable") if x.dtype.kind != "U" else np.arange(len(x))
    kept = order[kept_points(np.asarray(line.values, float)[order])]
    x = x[kept] * factors[0] if x.dtype.kind != "U" else kept
    y, label = np.asarray(line.values)[kept] * factors[1], figures.plain(line.label, 30)
    if line.is_data:
        axes.plot(
            x,
            y,
            "o",
            color="black",
            markerfacecolor="none",
            markersize=5 if len(x) < 60 else 2,
            markeredgewidth=0.8,
            label=label,
        )
        return
    is_sparse = len(x) <= 33
    joined = "" if line.values.axes[0].dtype.kind == "U" else "-"
    axes.plot(x, y, ("o" if is_sparse else "") + joined or "o", color=colour, markersize=3.5, label=label)
    if line.has_band:
        if line.bounds:
            low, high = (np.asarray(bound)[kept] * factors[1] for bound in line.bounds)
        else:
            low, high = (y + sign * np.asarray(line.errors)[kept] * factors[1] for sign in (-1, 1))
        if is_sparse:
            axes.errorbar(x, y, np.abs([y - low, high - y]), fmt="none", ecolor=colour, elinewidth=1, capsize=2)
        else:
            axes.fill_between(x, low, high, color=colour, alpha=0.25, linewidth=0, rasterized=True)


def set_abscissa(axes: Any, lines: Sequence[Line]) -> float:
    first = lines[0].values.axes[0]
    if first.dtype.kind == "U":
        ticks = figures.spread(len(first), 12)
        is_long = sum(len(first[tick]) for tick in ticks) > 36
        axes.set_xticks(
            ticks,
            [figures.plain(first[tick], 18) for tick in ticks],
            rotation=30 * is_long,
            ha="right" if is_long else "center",
        )
        axes.figure.set_figheight(axes.figure.get_figheight() + 0.8 * is_long)
        axes.set(xlabel=figures.plain(first.name), xlim=(-0.5, len(first) - 0.5))
        return 1
    all_x = np.concatenate(
        [figures.finite_range(line.values.axes[0]) for line in lines if len(line.values)] or [(0, 0)]
    )
    if len(first) <= MOST_POINTS and is_logarithmic(np.asarray(first)):
        axes.set_xscale("log")
    else:
        axes.locator_params(axis="x", nbins=6)
    return figures.label_axis(axes.xaxis, first.name, first.unit, all_x)


def line_figure(name: str, lines: Sequence[Line], is_wide: bool = False, legend_title: str = "") -> Figure:
    """Rates, chances and errors that span decades get a logarithmic axis."""
    figure, axes = figures.new_figure(is_wide)
    all_values = np.concatenate([np.asarray(line.values, float) for line in lines])
    if name.endswith(
        ("rate", "lifetime", "flux.probability", "residual", "prestress_error", "movement")
    ) and spans_decades(all_values):
        low, high = figures.finite_range(all_values[all_values > 0])
        axes.set_yscale("log", nonpositive="mask")
    factors = set_abscissa(axes, lines), figures.label_axis(axes.yaxis, name, lines[0].values.unit, all_values)
    colours = figures.COLOURS if len(lines) <= 5 else colormaps["viridis"](np.linspace(0, 0.9, len(lines)))
    for line, colour in zip(lines, colours):
        draw_line(axes, line, factors, colour)
    if axes.get_yscale() == "log":
        axes.set_ylim(low * factors[1] / 2, high * factors[1] * 2)
    axes.grid(color="#e8e8e8", linewidth=0.6)
    axes.set_axisbelow(True)
    if len(lines) > 1:
        longest = max(len(figures.plain(line.label, 30)) for line in lines)
        columns = max(1, min(len(lines), 4, (64 if is_wide else 44) // (longest + 5)))
        rows = -(-len(lines) // columns) + bool(legend_title)
        figure.set_figheight(figure.get_figheight() + 0.2 * rows)
        title = figures.plain(legend_title) or None
        axes.legend(
            loc="lower center",
            bbox_to_anchor=(0.5, 1),
            ncol=columns,
            title=title,
            title_fontsize=9,
            columnspacing=1.2,
            handlelength=1.5,
        )
    return figure
