"""Figures as the page embeds them: a drawing for lines, a picture for a map, and many pictures for a film."""

from __future__ import annotations

import base64
import io
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray
from PIL import Image, features

from lockstep.arrays import Array
from lockstep.units import scale_for_range

STYLE = {
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans"],
    "font.size": 10,
    "svg.fonttype": "none",  # the browser draws the text, in any script
    "svg.hashsalt": "lockstep",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.limits": (-4, 7),
    "axes.formatter.offset_threshold": 7,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "lines.linewidth": 1.3,
}
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")  # Okabe and Ito's
MOST_FRAMES = 120
FILM_BYTES = 4_000_000


@dataclass
class Picture:
    caption: str
    images: list[str]  # as data URIs
    is_wide: bool = False
    times: list[str] = field(default_factory=list)  # of a film's images
    opening: int = 0  # the image that is shown first

    @property
    def size(self) -> int:
        return sum(map(len, self.images))


def plain(text: str, longest: int = 44) -> str:
    """A user's text for matplotlib, which takes $ for a formula and hides a label that starts with _."""
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    text = text if len(text) <= longest else "\u2026" + text[1 - longest :]
    return (" " if text.startswith("_") else "") + text.replace("$", r"\$")


def new_figure(is_wide: bool = False, height: float | None = None) -> tuple[Figure, Any]:
    width, usual_height = (6.0, 3.5) if is_wide else (4.6, 3.1)
    figure = Figure((width, height or usual_height), dpi=210, constrained_layout=True)
    FigureCanvasAgg(figure)
    return figure, figure.add_subplot()


def finite_range(values: ArrayLike) -> tuple[float, float]:
    finite = np.asarray(values, float)[np.isfinite(values)]
    return (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)


def label_axis(axis: Any, name: str, unit: str, values: ArrayLike) -> float:
    """Names an axis in the unit that suits these values, and returns the factor to that unit."""
    scale = scale_for_range(*finite_range(values), unit)
    axis.set_label_text(scale.label(plain(name, 30)))
    return scale.factor


def data_uri(kind: str, data: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def drawing(figure: Figure, caption: str) -> Picture:
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return Picture(caption, [data_uri("svg+xml", svg.getvalue())], figure.get_figwidth() > 5)


def encoded(pixels: NDArray[np.uint8]) -> str:
    kind, data = "webp" if features.check("webp") else "jpeg", io.BytesIO()
    Image.fromarray(pixels).convert("RGB").save(data, kind, quality=85, method=1)
    return data_uri(kind, data.getvalue())


def draw_settled(figure: Figure) -> None:
    """Axes of a fixed shape take a few passes of the layout to settle, or a label is cut off."""
    for _ in range(3):
        figure.canvas.draw()


def still(figure: Figure, caption: str) -> Picture:
    draw_settled(figure)
    return Picture(caption, [encoded(np.asarray(figure.canvas.buffer_rgba()))], figure.get_figwidth() > 5)


def spread(count: int, most: int) -> list[int]:
    """At most so many places below `count`, evenly spaced from the first to the last."""
    return [round(place) for place in np.linspace(0, count - 1, min(count, most))]


def film(
    figure: Figure, moving: Sequence[Any], show: Callable[[int], None], times: Array, caption: str, opening: float = 1
) -> Picture:
    """`show(frame)` changes the moving parts. All else is drawn once. There are as many frames as fit the page."""
    for artist in moving:
        artist.set_animated(True)
    draw_settled(figure)
    background = figure.canvas.copy_from_bbox(figure.bbox)

    def pixels(frame: int) -> NDArray[np.uint8]:
        figure.canvas.restore_region(background)
        show(frame)
        for artist in (*moving, *moving[0].axes.spines.values()):
            figure.draw_artist(artist)
        return np.array(figure.canvas.buffer_rgba())

    largest = max(len(encoded(pixels(frame))) for frame in spread(len(times), 3))
    frames = spread(len(times), max(2, min(MOST_FRAMES, FILM_BYTES // largest)))
    with ThreadPoolExecutor(2) as pool:
        images = list(pool.map(encoded, map(pixels, frames)))
    while sum(map(len, images)) > 1.25 * FILM_BYTES:
        frames, images = frames[::-2][::-1], images[::-2][::-1]
    scale = scale_for_range(*finite_range(times), times.unit)
    labels = [f"t = {times[frame] * scale.factor:.4g} {scale.symbol}" for frame in frames]
    caption += f" {len(frames)} of the {len(times)} frames are shown." if len(frames) < len(times) else ""
    return Picture(caption, images, True, labels, round(opening * (len(frames) - 1)))
