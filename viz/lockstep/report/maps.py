"""Pictures of fields."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm, Normalize
from numpy.typing import NDArray

from lockstep.arrays import Array
from lockstep.field import Field
from lockstep.report import figures
from lockstep.report.figures import Picture, spread
from lockstep.units import is_logarithmic, scale_for_range

MOST_PIXELS = {1: 4000, 2: 1000}  # along an axis, by the number of axes


def thinned(field: Field, frame: int = -1) -> Array:
    """One frame, with no more points than a picture can show. Of a vector it is the length."""
    first = (frame,) if field.has_frames else ()
    sizes = [len(axis) for axis in field.axes[len(first) :]]
    strides = [slice(None, None, -(-size // MOST_PIXELS[len(sizes)])) for size in sizes]
    values: Array = field[(*first, strides[0])][(slice(None), *strides[1:])]  # HDF5 is slow at strides within a row
    return (
        Array(np.linalg.norm(values, axis=-1), values.name, values.unit, values.axes)
        if values.ndim > len(sizes)
        else values
    )


def shading(heights: NDArray[Any], like: Array, strength: float = 0.3) -> NDArray[Any]:
    """The brightness of a relief in light from the north-west, round 1. `like` has its axes."""
    along_y, along_x = np.gradient(np.asarray(heights), *(float(axis[1] - axis[0]) for axis in like.axes))
    slope = along_x - along_y
    steep = float(np.quantile(np.abs(slope[::3, ::3]), 0.98))
    return np.asarray(1 + strength * np.tanh(slope / steep) if steep > 0 else np.ones_like(slope))


def edges(centres: NDArray[Any]) -> NDArray[Any]:
    if is_logarithmic(centres):
        return np.asarray(np.exp(even_edges(np.log(centres))))
    return even_edges(centres)


def even_edges(centres: NDArray[Any]) -> NDArray[Any]:
    if len(centres) == 1:
        return np.asarray(centres[0] + np.array([-0.5, 0.5]) * (abs(centres[0]) or 1))
    middles = (centres[1:] + centres[:-1]) / 2
    return np.array([2 * centres[0] - middles[0], *middles, 2 * centres[-1] - middles[-1]])


def shape_on_the_ground(x: Array, y: Array) -> float:
    """The height of a map over its width, or 0 if the axes are no places."""
    is_geographic = (x.name, y.name) == ("lon", "lat")
    if not (is_geographic or x.unit == y.unit == "m") or np.ptp(x) == 0:
        return 0
    return float(np.ptp(y) / np.ptp(x) / (np.cos(np.radians(np.mean(y))) if is_geographic else 1))


class Plane:
    """A figure over the two axes of an array. Places keep their true shape, unless that is a thin strip."""

    def __init__(self, like: Array, is_wide: bool) -> None:
        y, x = like.axes
        shape = shape_on_the_ground(x, y)
        is_true = 0.15 < shape < 4
        width = 4.4 if is_wide else 2.9
        self.figure, self.axes = figures.new_figure(
            is_wide, min(max(shape * width + 0.65, 2.2), width + 0.3) if is_true else None
        )
        self.axis_names = (x.name, y.name)
        self.factors = [
            figures.label_axis(side, axis.name, axis.unit, axis)
            for side, axis in ((self.axes.xaxis, x), (self.axes.yaxis, y))
        ]
        self.x, self.y = edges(x * self.factors[0]), edges(y * self.factors[1])
        self.axes.set(xlim=self.x[[0, -1]], ylim=self.y[[0, -1]], box_aspect=shape if is_true else None)
        self.axes.spines[:].set_visible(True)
        self.axes.locator_params(nbins=6 if max(abs(self.x)) < 1e4 else 3, axis="x")
        self.axes.set(
            **{f"{letter}scale": "log" for letter, axis in (("x", x), ("y", y)) if is_logarithmic(np.asarray(axis))}
        )
        self.is_even = all(
            np.allclose(np.diff(ends), ends[1] - ends[0], rtol=1e-3, atol=0) for ends in (self.x, self.y)
        )

    def add_legend(self, name: str, unit: str, norm: Normalize, colours: Any, extend: str = "neither") -> None:
        scale = scale_for_range(norm.vmin, norm.vmax, unit)
        shown = ScalarMappable(type(norm)(norm.vmin * scale.factor, norm.vmax * scale.factor), colours)
        beside = self.axes.inset_axes((1.03, 0, 0.035, 1))
        self.figure.colorbar(shown, cax=beside, label=scale.label(figures.plain(name)), extend=extend)

    def zoom_to(self, is_wanted: NDArray[np.bool_]) -> None:
        for set_limits, ends, other_axis in ((self.axes.set_xlim, self.x, 0), (self.axes.set_ylim, self.y, 1)):
            first, last = np.flatnonzero(is_wanted.any(axis=other_axis))[[0, -1]]
            margin = max((last - first) // 3, 4)
            set_limits(ends[max(first - margin, 0)], ends[min(last + 1 + margin, len(ends) - 1)])

    def add_image(self, values: NDArray[Any], **options: Any) -> Any:
        extent = (*self.x[[0, -1]], *self.y[[0, -1]])
        return self.axes.imshow(values, origin="lower", extent=extent, aspect="auto", **options)


def norm_for(values: NDArray[Any], share: float) -> Normalize:
    """From the least value to that under which a share of the others lie. It is logarithmic over many decades."""
    finite = values[np.isfinite(values)]
    low, high = figures.finite_range(finite)
    if high == low:
        return Normalize(low, low + (abs(low) or 1))
    high = float(np.quantile(finite[finite > low], share))
    return LogNorm(low, high) if share == 1 and low > 0 and high > 1000 * low else Normalize(low, high)


def line_picture(field: Field, about: str, blank: NDArray[np.bool_] | bool, is_wide: bool, opening: float) -> Picture:
    figure, axes = figures.new_figure(is_wide)
    frames = spread(len(field), 12) if field.has_frames else [0]
    all_values = np.array([np.where(blank, np.nan, thinned(field, frame)) for frame in frames])
    x = thinned(field).axes[0]
    factor = figures.label_axis(axes.yaxis, field.name, field.unit, all_values)
    (line,) = axes.plot(
        x * figures.label_axis(axes.xaxis, x.name, x.unit, x), all_values[-1] * factor, color=figures.COLOURS[0]
    )
    if not field.has_frames:
        return figures.drawing(figure, about + ".")
    axes.update_datalim([(line.get_xdata()[0], end * factor) for end in figures.finite_range(all_values)])
    axes.autoscale_view()
    return figures.film(
        figure,
        [line],
        lambda frame: line.set_ydata(thinned(field, frame) * factor),
        field.axes[0],
        about + ".",
        opening,
    )


def field_picture(
    field: Field,
    about: str,
    blank: NDArray[np.bool_] | bool = False,
    share: float = 1,
    is_wide: bool = True,
    opening: float = 1,
) -> Picture:
    """A field of one or two axes, as a film if it has frames. Its scale holds a `share` of its values."""
    last = thinned(field)
    if last.ndim == 1:
        return line_picture(field, about, blank, is_wide, opening)
    rows, columns = (np.argsort(np.asarray(axis), kind="stable") for axis in last.axes)

    def values(frame: int) -> NDArray[Any]:
        return np.asarray(np.where(blank, np.nan, thinned(field, frame))[np.ix_(rows, columns)])

    sampled = np.array([values(frame) for frame in (spread(len(field), 6) if field.has_frames else [0])])
    norm, colours = norm_for(sampled, share), colormaps["viridis"].with_extremes(bad="#dddddd")
    plane = Plane(Array(last, axes=(last.axes[0][rows], last.axes[1][columns])), is_wide)
    plane.add_legend(field.name, field.unit, norm, colours, "max" if share < 1 else "neither")
    if field.dtype.kind == "i" and sampled.any():  # counts, which may fill only a corner
        plane.zoom_to(np.asarray(sampled.any(axis=0)))
    caption = about + (" (grey where there is none)." if np.isnan(sampled).any() else ".")
    if not plane.is_even:
        plane.axes.pcolormesh(plane.x, plane.y, values(0), norm=norm, cmap=colours)
        return figures.still(plane.figure, caption)
    image = plane.add_image(values(0), norm=norm, cmap=colours)
    if not field.has_frames:
        return figures.still(plane.figure, caption)
    return figures.film(
        plane.figure, [image], lambda frame: image.set_data(values(frame)), field.axes[0], caption, opening
    )
