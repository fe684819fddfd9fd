"""Waves: the water as a surface over shaded land, on a scale centred on the still level, and white where it breaks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, Normalize
from numpy.typing import NDArray

from lockstep.physics import general
from lockstep.report import figures, maps
from lockstep.report.figures import Picture
from lockstep.run_folder import Run

if TYPE_CHECKING:
    from lockstep.scene.stage import Stage

# Its lightness rises evenly, and stays far enough from white for the breakers to show.
SEA = LinearSegmentedColormap.from_list("sea", ["#081d58", "#1f4f9e", "#2088b8", "#4fbcc4", "#b0e3cd"])
SAND = np.array([0.84, 0.76, 0.6])
MAPS = {
    "significant_height": "The significant wave height",
    "mean_eta": "The mean surface, with its set-up",
    "max_eta": "The highest surface",
    "max_speed": "The greatest speed",
}


class Water:
    """The frames of a run, thinned to the size of a picture."""

    def __init__(self, run: Run) -> None:
        self.eta, self.breaking = run.fields["eta"], run.fields.get("breaking")
        self.bed = maps.thinned(run.fields["bed"])
        self.least_depth = run.settings.get("model.statistics.flood_depth", 1e-3)
        sound_frames = max(len(self.eta) - (run.status == "failed"), 1)
        sampled = [eta[np.isfinite(eta)] for eta in map(self.surface, figures.spread(sound_frames, 4))]
        self.level = run.settings.get("model.water_level", float(np.median(sampled[0])) if sampled[0].size else 0.0)
        heights = np.abs(np.concatenate(sampled) - self.level)
        reach = float(np.quantile(heights, 0.998) if heights.size else 0)
        self.reach = reach if reach > 2e-7 * abs(self.level) + 1e-12 else 1e-3  # or it is still, but for rounding

    def surface(self, frame: int) -> NDArray[Any]:
        """NaN where it is dry."""
        eta = np.asarray(maps.thinned(self.eta, frame))
        return np.where(eta - self.bed > self.least_depth, eta, np.nan)

    def foam(self, frame: int) -> NDArray[np.bool_]:
        is_breaking = np.zeros(self.bed.shape) if self.breaking is None else maps.thinned(self.breaking, frame)
        return np.asarray(is_breaking > 0.5)


def from_above(run: Run, water: Water) -> Picture:
    plane = maps.Plane(water.bed, is_wide=True)
    norm = Normalize(water.level - water.reach, water.level + water.reach)
    plane.add_legend("eta", "m", norm, SEA, extend="both")
    land = SAND * maps.shading(water.bed, water.bed)[..., None]

    def colours(frame: int) -> NDArray[Any]:
        surface = water.surface(frame)
        filled = np.where(np.isfinite(surface), surface, water.level)
        sea = SEA(norm(filled))[..., :3] * maps.shading(filled, water.bed, 0.12)[..., None]
        sea[water.foam(frame)] = 1
        return np.clip(np.where(np.isnan(surface)[..., None], land, sea), 0, 1)

    image = plane.add_image(colours(0))
    caption = "The surface over shaded land" + ("." if water.breaking is None else ", in white where it breaks.")
    return figures.film(plane.figure, [image], lambda frame: image.set_data(colours(frame)), water.eta.axes[0], caption)


def from_the_side(water: Water) -> Picture:
    low, high = float(water.bed.min()), water.level + 1.5 * water.reach
    low, high = (
        max(low, water.level - 8 * water.reach),
        min(max(high, float(water.bed.max())), water.level + 3 * water.reach),
    )
    figure, axes = figures.new_figure(is_wide=True)
    x = water.bed.axes[0] * figures.label_axis(axes.xaxis, "x", "m", water.bed.axes[0])
    factor = figures.label_axis(axes.yaxis, "height", "m", [low, high])
    bottom = (low - 0.05 * (high - low)) * factor
    axes.set(xlim=(x[0], x[-1]), ylim=(bottom, high * factor))
    sea = axes.fill([0], [0], color=SEA(0.6), linewidth=0)[0]
    (line,) = axes.plot([], [], color=SEA(0.1))
    (foam,) = axes.plot([], [], "o", color="white", markeredgecolor=SEA(0.1), markersize=4, markeredgewidth=0.5)
    land = axes.fill_between(x, bottom, np.maximum(water.bed * factor, bottom), color=SAND, linewidth=0)

    def show(frame: int) -> None:
        surface = water.surface(frame) * factor
        sea.set_xy(
            np.column_stack(
                [
                    [x[0], *x, x[-1]],
                    [bottom, *np.where(np.isnan(surface), water.bed * factor, surface), bottom],
                ]
            )
        )
        line.set_data(x, surface)
        foam.set_data(x[water.foam(frame)], surface[water.foam(frame)])

    caption = "The surface over the bed" + (", whose deeper parts are cut off." if water.bed.min() < low else ".")
    return figures.film(figure, [sea, land, line, foam], show, water.eta.axes[0], caption)


def pictures(run: Run) -> Iterator[Picture]:
    if "eta" not in run.fields or len(run.fields["eta"]) == 0:
        yield from general.pictures(run)
        return
    water = Water(run)
    yield from_above(run, water) if water.bed.ndim == 2 else from_the_side(water)
    for name, caption in MAPS.items():
        if name in run.fields:
            is_land = np.isnan(maps.thinned(run.fields["max_depth"]))
            yield maps.field_picture(run.fields[name], caption, blank=is_land, share=0.999, is_wide=False)


def scene(stage: Stage) -> None:
    if "eta" not in stage.fields:
        stage.show_plainly()
        return
    level, least_depth = stage.setting("model.water_level", 0), stage.setting("model.statistics.flood_depth", 1e-3)
    eta, bed = stage.samples("eta", "bed")
    heights = np.abs(eta[eta - bed > least_depth] - level)
    reach = float(np.quantile(heights, 0.998) if heights.size else 0)
    reach = reach if reach > 2e-7 * abs(level) + 1e-12 else 1e-3  # or it is still, but for rounding
    if stage.is_line:
        limits = (max(float(bed.min()), level - 8 * reach), level + 2 * reach)
        stage.show_lines({"eta": (0.12, 0.31, 0.62), "bed": (0.6, 0.48, 0.28)}, limits, "height")
        return
    width, length = (high - low for low, high in stage.bounds[:2])
    size = max(width, length)
    widening = max(1, round(0.2 * width / length))
    stretch = max(1, round(min(size / 90 / reach, size / 10 / max(float(bed.max()) - level, 1e-9), 1000)))
    rise = f"{stretch} * max(min(eta - ({level}), {size / 5 / stretch}), {-size / 5 / stretch})"
    stage.open_view((1, widening), from_origin=True)
    # The bed is drawn no deeper than the troughs, so that it does not hide the axes.
    land = stage.where(stage.relief(f"{stretch} * (bed - ({level}))", widening), "bed", level - 2 * reach)
    stage.paint(land, (0.84, 0.76, 0.6))
    water = stage.where(stage.relief(rise, widening), "eta - bed", least_depth)
    sea = [(0.03, 0.11, 0.35), (0.12, 0.31, 0.62), (0.13, 0.53, 0.72), (0.31, 0.74, 0.77), (0.69, 0.89, 0.8)]
    stage.colour(water, "eta", (level - reach, level + reach), sea).Ambient = 0.2
    if "breaking" in stage.fields:
        foam = stage.where(stage.relief(f"{rise} + {size / 2000}", widening), "breaking", 0.5)
        stage.paint(foam, (1, 1, 1)).Ambient = 0.6
    stage.annotate(f"Heights are drawn {stretch} times as tall." if stretch > 1 else "")
    stage.look_at((width / 2, length * widening / 2, 0), width, length * widening, tilt=45)
