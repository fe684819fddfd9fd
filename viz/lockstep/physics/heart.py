"""The heart: the ECG, the voltage, activation maps, restitution, and which runs of a sweep gave re-entry."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from lockstep.arrays import Array
from lockstep.field import Field
from lockstep.report import figures
from lockstep.report.ecg import twelve_leads
from lockstep.report.figures import Picture
from lockstep.report.lines import Line, line_figure
from lockstep.report.maps import Plane
from lockstep.run_folder import Run
from lockstep.sweep_folder import Sweep
from lockstep.units import readable

if TYPE_CHECKING:
    from lockstep.scene.stage import Stage

Cut = tuple[int | slice, ...]
OUTCOMES = {"none": "#e8e8e8", "re-entry that ends": "#e69f00", "sustained re-entry": "#b2182b"}
STATES = {"excitable": "#3b4cc0", "depolarised": "#b40426", "refractory": "#f2cab5"}
THINNEST = 12  # voxels along each side of a cut that is worth a picture


def cuts_through(has_value: NDArray[np.bool_]) -> list[Cut]:
    """Planes through the middle of the tissue, with the most tissue first. A thin body has one."""
    cuts: list[Cut] = []
    for axis in range(3):
        others = tuple(other for other in range(3) if other != axis)
        counts = has_value.sum(axis=others)
        if counts.any() and min(has_value.shape[other] for other in others) >= THINNEST:
            middle = round(float(np.average(np.arange(len(counts)), weights=counts)))
            place = middle if counts[middle] > counts.max() / 4 else int(counts.argmax())
            cuts.append(tuple(place if other == axis else slice(None) for other in range(3)))
    return sorted(cuts, key=lambda cut: -int(has_value[cut].sum()))


def place_of(cut: Cut, axes: tuple[Array, ...]) -> str:
    fixed = [(axis, part) for axis, part in zip(axes, cut) if isinstance(part, int) and len(axis) > 1]
    return "".join(f" at {axis.name} = {readable(float(axis[part]), axis.unit)}" for axis, part in fixed)


def tissue_plane(run: Run, cut: Cut, is_wide: bool) -> Plane:
    """With all tissue in grey, to show where a map has no value."""
    tissue = run.fields["tissue"][cut]
    plane = Plane(tissue, is_wide)
    plane.add_image(np.where(np.isnan(tissue), np.nan, 0), cmap=ListedColormap(["#bbbbbb"]), interpolation="nearest")
    return plane


def wave_film(run: Run, wave: Field, cut: Cut) -> Picture:
    plane, colours = tissue_plane(run, cut, True), colormaps["coolwarm"]
    norm = Normalize(-0.085, 0.015) if wave.name == "voltage" else Normalize(-0.5, 2.5)
    if wave.name == "voltage":
        plane.add_legend("voltage", "V", norm, colours)
    else:
        colours = ListedColormap(list(STATES.values()))
        marks = [Patch(color=colour, label=name) for name, colour in STATES.items()]
        plane.axes.legend(handles=marks, loc="center left", bbox_to_anchor=(1, 0.5))
    image = plane.add_image(wave[(0, *cut)], norm=norm, cmap=colours, interpolation="nearest")
    frames = figures.spread(len(wave), 40)
    opening = max(frames, key=lambda frame: float(np.nanstd(np.asarray(wave[(frame, *cut)]))))
    return figures.film(
        plane.figure,
        [image],
        lambda frame: image.set_data(wave[(frame, *cut)]),
        wave.axes[0],
        f"The {wave.name}{place_of(cut, wave.axes[1:])}.",
        opening / max(len(wave) - 1, 1),
    )


def isochrones(run: Run, times: Array, cut: Cut, about: str, is_wide: bool) -> Picture:
    low, high = figures.finite_range(times)
    levels = MaxNLocator(20, steps=[1, 2, 5, 10]).tick_values(low, max(high, low + 1e-3))
    plane, norm, colours = tissue_plane(run, cut, is_wide), Normalize(levels[0], levels[-1]), colormaps["turbo_r"]
    plane.add_legend("time", "s", norm, colours)
    plane.add_image(times[cut], norm=norm, cmap=colours, interpolation="nearest")
    x, y = ((ends[1:] + ends[:-1]) / 2 for ends in (plane.x, plane.y))
    least, greatest = figures.finite_range(times[cut])
    if any(least < level < greatest for level in levels):
        plane.axes.contour(x, y, np.asarray(times[cut]), levels, colors="black", linewidths=0.4)
    every = readable(float(levels[1] - levels[0]), "s")
    return figures.still(plane.figure, f"{about}{place_of(cut, times.axes)}, with isochrones {every} apart.")


def along_strand(times: Array) -> Picture:
    axis = int(np.argmax(times.shape))
    earliest = np.fmin.reduce(np.moveaxis(np.asarray(times), axis, 0).reshape(times.shape[axis], -1), axis=1)
    line = Line(Array(earliest, times.name, times.unit, (times.axes[axis],)))
    return figures.drawing(line_figure("activation time", [line]), "The first activation, along the tissue.")


def maps(run: Run) -> Iterator[Picture]:
    """A run that has not ended has no activation times."""
    waves = [run.fields[name] for name in ("voltage", "state") if name in run.fields and len(run.fields[name]) > 0]
    first = run.fields["activation_time"][:] if "activation_time" in run.fields else np.full((1, 1, 1), np.nan)
    cuts = cuts_through(np.isfinite(waves[0][0] if waves else first))
    if waves and cuts:
        yield wave_film(run, waves[0], cuts[0])
    if not isinstance(first, Array) or np.isnan(first).all():
        return
    if not cuts:
        yield along_strand(first)
    has_more = np.nanmax(run.fields["count"][:]) > 1
    for cut in cuts:
        yield isochrones(run, first, cut, "The first activation", len(cuts) == 1 and not has_more)
    if has_more and cuts:
        yield isochrones(run, run.fields["last_activation_time"][:], cuts[0], "The last activation", False)


def restitution(run: Run) -> Iterator[Picture]:
    """A first firing has no interval before it, and is left out."""
    curves = {name.split(".")[1]: curve for name, curve in run.curves.items() if name.endswith(".restitution")}
    lines = [Line(curve[1:], name) for name, curve in curves.items() if len(curve) > 1][: len(figures.COLOURS)]
    if lines:
        figure = line_figure("APD", lines)
        for line in figure.axes[0].lines:
            line.set(linestyle="none", marker="o", markersize=3.5)
        yield figures.drawing(figure, "Restitution: the APD of each firing of a probe, over the interval before it.")


def pictures(run: Run) -> Iterator[Picture]:
    leads = {name.removeprefix("ecg."): run.series[name] for name in run.series if name.startswith("ecg.")}
    if len(leads.get("aVF", [])) > 1 and "II" in leads:
        yield twelve_leads(leads)
    if "tissue" in run.fields:
        yield from maps(run)
    yield from restitution(run)


def name_rows(axis: Any, keys: tuple[Array, ...]) -> None:
    places = list(np.ndindex(*(len(key) for key in keys)))
    ticks = figures.spread(len(places), 11)

    def text(key: Array, place: int) -> str:
        return figures.plain(str(key[place]), 24) if key.dtype.kind == "U" else readable(float(key[place]), key.unit)

    axis.set_ticks(ticks, [", ".join(map(text, keys, places[tick])) for tick in ticks], fontsize=8)
    names = ", ".join(key.name.partition(".")[2] or key.name for key in keys)
    axis.set_label_text(figures.plain(names, 90), fontsize=9)


def sweep_pictures(sweep: Sweep) -> Iterator[Picture]:
    """The longest key runs across, and all combinations of the others run up."""
    if "reentry.detected" not in sweep.results:
        return
    across = int(np.argmax(sweep.shape))
    outcomes = np.moveaxis(sweep.results["reentry.detected"] + sweep.results["reentry.sustained"], across, -1)
    outcomes = outcomes.reshape(-1, sweep.shape[across])
    figure, axes = figures.new_figure(True, min(1.7 + 0.25 * len(outcomes), 4.5))
    colours = ListedColormap(list(OUTCOMES.values()))
    edges = [np.arange(size + 1) - 0.5 for size in outcomes.shape[::-1]]
    axes.pcolormesh(
        *edges,
        outcomes,
        cmap=colours,
        vmin=-0.5,
        vmax=2.5,
        edgecolors="white",
        linewidth=0.5 * (outcomes.size < 2000),
        rasterized=True,
    )
    name_rows(axes.xaxis, (sweep.axes[across],))
    name_rows(axes.yaxis, sweep.axes[:across] + sweep.axes[across + 1 :])
    axes.set(title=axes.get_ylabel(), ylabel="")
    axes.title.set(fontsize=9, x=0, horizontalalignment="left")
    axes.tick_params(axis="x", labelrotation=45)
    known = int(np.isfinite(outcomes).sum())
    marks = [Patch(color=colour, label=name) for name, colour in OUTCOMES.items()]
    if known < outcomes.size:
        marks.append(Patch(facecolor="white", edgecolor="#999999", label="not run"))
    axes.legend(handles=marks, loc="center left", bbox_to_anchor=(1, 0.5))
    yield figures.drawing(figure, f"Re-entry, in {int((outcomes > 0).sum())} of {known} runs.")


def scene(stage: Stage) -> None:
    """The voltage. For the isochrones of the end, call stage.show_voxels("activation_time") in its place."""
    if "voltage" in stage.fields:
        stage.open_where_most_varied("voltage")
        stage.show_voxels("voltage", (-0.085, 0.015), [(0.23, 0.30, 0.75), (0.87, 0.87, 0.87), (0.71, 0.02, 0.15)])
    else:
        stage.show_voxels(next(name for name in ("state", "activation_time", "tissue") if name in stage.fields))
