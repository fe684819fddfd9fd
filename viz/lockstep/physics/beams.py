"""Beams: the phase space, the profile of the first bunch, the train, the centroids' motion and its modes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib import colormaps
from numpy.typing import NDArray

from lockstep.arrays import Array
from lockstep.report import figures
from lockstep.report.curves import curve_picture
from lockstep.report.figures import Picture
from lockstep.report.lines import Line, line_figure, spans_decades
from lockstep.report.maps import Plane, norm_for
from lockstep.run_folder import Run

if TYPE_CHECKING:
    from lockstep.scene.stage import Stage

FEWEST_PARTICLES = 500  # for a picture of their density


def phase_space(run: Run) -> Iterator[Picture]:
    """All bunches together, each from the middle of its own bucket."""
    tau, delta = run.fields["tau"], run.fields["delta"]
    sampled = [np.concatenate([field[frame] for frame in figures.spread(len(tau), 8)]) for field in (delta, tau)]
    if not all(np.isfinite(values).any() and np.nanstd(values) > 0 for values in sampled):
        return
    bins = int(np.clip(np.sqrt(tau.shape[1]) / 2.5, 20, 100))
    limits = [np.nanquantile(values, (2e-4, 1 - 2e-4)) for values in sampled]
    edges = [np.linspace(low, high, bins + 1) for low, high in limits]

    def counts(frame: int) -> NDArray[Any]:
        return np.asarray(np.histogram2d(delta[frame], tau[frame], edges)[0])

    y, x = (Array((ends[1:] + ends[:-1]) / 2, field.name, field.unit) for ends, field in zip(edges, (delta, tau)))
    norm, colours = norm_for(counts(-1) if counts(-1).any() else counts(0), 0.999), colormaps["viridis"]
    plane = Plane(Array(counts(0), axes=(y, x)), is_wide=True)
    plane.add_legend("particles", "1", norm, colours)
    image = plane.add_image(counts(0), norm=norm, cmap=colours)
    caption = "The longitudinal phase space, with all bunches laid over one another."
    yield figures.film(plane.figure, [image], lambda frame: image.set_data(counts(frame)), tau.axes[0], caption)


def motion(run: Run) -> Iterator[Picture]:
    lines = [Line(run.series[f"beam.amplitude_{plane}"], plane) for plane in "xy"]
    lines = [line for line in lines if figures.finite_range(line.values)[1] > 1e-15]
    if lines:
        figure = line_figure("amplitude", lines)
        values = np.concatenate([np.asarray(line.values)[1:] for line in lines])
        if spans_decades(values):
            figure.axes[0].set_yscale("log", nonpositive="mask")
            top = figure.axes[0].get_ylim()[1]
            figure.axes[0].set_ylim(max(figure.axes[0].get_ylim()[0], top * 1e-7), top)
        yield figures.drawing(
            figure, f"The amplitude of the centroids in {' and '.join(line.label for line in lines)}."
        )


def modes(run: Run) -> Iterator[Picture]:
    spectra = {plane: run.curves.get(f"modes.{plane}.spectrum", np.zeros(1)) for plane in "xyz"}
    moving = {plane: each for plane, each in spectra.items() if run.results.get(f"modes.{plane}.growth_rate", 0) != 0}
    lines = [Line(Array(each / each.max(), axes=each.axes), plane) for plane, each in moving.items() if len(each) > 1]
    if lines:
        caption = f"The coupled-bunch modes in {' and '.join(line.label for line in lines)}."
        yield figures.drawing(line_figure("share of the largest", lines), caption)


def pictures(run: Run) -> Iterator[Picture]:
    if "tau" in run.fields and "delta" in run.fields and run.fields["tau"].shape[1] >= FEWEST_PARTICLES:
        yield from phase_space(run)
    if len(run.curves.get("train.mean_tau", [])) > 1:
        yield curve_picture(run, "train.mean_tau", ["train.mean_tau"], "The delay of each bunch")
        if (run.curves["train.bunch_length"] > 0).any():
            yield curve_picture(run, "train.bunch_length", ["train.bunch_length"], "The length of each bunch")
    if len(run.curves.get("profile", [])) > 0:
        yield curve_picture(
            run, "profile", ["profile"], "The line density of the first bunch, with its head on the left"
        )
    if "beam.amplitude_x" in run.series:
        yield from motion(run)
    yield from modes(run)


def scene(stage: Stage) -> None:
    """The longitudinal phase space. For the bunch in space, call stage.show_points("delta") in its place."""
    name = "bucket" if np.ptp(stage.samples("bucket")[0]) > 0 or "yp" not in stage.fields else "yp"
    if "tau" in stage.fields and "delta" in stage.fields:
        stage.show_scatter("tau", "delta", name)
    else:
        stage.show_points(name)
