"""Pictures of fields on points."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib import colormaps
from numpy.typing import NDArray

from lockstep.arrays import Array
from lockstep.field import Field
from lockstep.report import figures
from lockstep.report.figures import Picture
from lockstep.report.maps import Plane, norm_for

MOST_PIXELS = 500  # along an axis


def pixels_along(name: str, places: NDArray[Any]) -> tuple[Array, NDArray[Any]]:
    """The centres of the pixels, and the pixel of each point. Points on a grid get a pixel each."""
    low, span = float(places.min()), float(np.ptp(places))
    closest = float(np.diff(np.unique(places)).min(initial=span))
    count = span / closest if span > 0 and span < closest * MOST_PIXELS else np.sqrt(len(places)) / 2
    spacing = span / min(max(round(count), 1), MOST_PIXELS) or 1e-5
    pixels = np.rint((places - low) / spacing).astype(int)
    return Array(low + spacing * np.arange(max(pixels.max() + 1, 2)), name, "m"), pixels


def points_picture(field: Field, positions: NDArray[Any], about: str) -> Picture:
    """A film of the plane in which the points are spread the widest. A pixel has the mean of its points."""
    positions = np.asarray(positions, float)
    across, up = sorted(np.argsort(-np.ptp(positions, axis=0), kind="stable")[:2])
    (x, columns), (y, rows) = (pixels_along("xyz"[axis], positions[:, axis]) for axis in (across, up))

    def image_of(frame: int) -> NDArray[Any]:
        values = np.asarray(field[frame], float)
        pixels, kept = rows * len(x) + columns, np.isfinite(values)
        counts = np.bincount(pixels[kept], minlength=len(x) * len(y))
        sums = np.bincount(pixels[kept], values[kept], len(counts))
        return np.asarray(sums / np.where(counts > 0, counts, np.nan)).reshape(len(y), len(x))

    sampled = np.array([image_of(frame) for frame in figures.spread(len(field), 6)])
    norm, colours = norm_for(sampled, 0.999), colormaps["viridis"].with_extremes(bad="white")
    plane = Plane(Array(sampled[0], axes=(y, x)), is_wide=True)
    plane.add_legend(field.name, field.unit, norm, colours)
    image = plane.add_image(sampled[0], norm=norm, cmap=colours, interpolation="nearest")
    return figures.film(
        plane.figure, [image], lambda frame: image.set_data(image_of(frame)), field.axes[0], about + "."
    )
