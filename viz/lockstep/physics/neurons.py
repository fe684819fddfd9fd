"""Networks: a raster, the rates, how rate and irregularity are spread over the neurons, and a film of the voltage."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lockstep.report import figures
from lockstep.report.figures import Picture
from lockstep.report.points import points_picture
from lockstep.run_folder import Run
from lockstep.units import readable

if TYPE_CHECKING:
    from lockstep.scene.stage import Stage

MOST_POPULATIONS = 12
RATE_POINTS = 400
RASTER_ROWS = 600
RASTER_SECONDS = 1.0
RASTER_SPIKES = 3_000_000  # that are read of one population


def colour_of(place: int, count: int) -> Any:
    return figures.COLOURS[place] if count <= len(figures.COLOURS) else f"C{place % 10}"


def latest_spikes(run: Run, population: str) -> tuple[NDArray[Any], NDArray[Any], float]:
    """Times and ids, and the time from which none is left out."""
    spikes = run.spikes[population]
    times, ids = (
        np.asarray(spikes["timestamps"][-RASTER_SPIKES:]) / 1e3,
        np.asarray(spikes["node_ids"][-RASTER_SPIKES:]),
    )
    return times, ids, float(times[0]) if len(spikes["node_ids"]) > RASTER_SPIKES else 0.0


def ids_to_show(run: Run, population: str, fired: NDArray[Any], rows: int) -> NDArray[Any]:
    """Evenly spaced over the population, silent neurons too. The ids of a circuit need not start at 0."""
    curve = f"populations.{population}.rate_by_neuron"
    size = len(run.curves[curve]) if curve in run.curves else int(fired.max(initial=0)) + 1
    ids = np.arange(size) if fired.max(initial=0) < size else np.unique(fired)
    return np.asarray(ids[figures.spread(len(ids), rows)])


def raster(run: Run, populations: list[str]) -> Picture:
    spikes = {name: latest_spikes(run, name) for name in populations}
    end = max(run.summary["time"], *(times.max(initial=0) for times, _, _ in spikes.values()), 1e-3)
    start = max(end - RASTER_SECONDS, *(whole_from for _, _, whole_from in spikes.values()))
    figure, axes = figures.new_figure(is_wide=True, height=3.8)
    factor = figures.label_axis(axes.xaxis, "time", "s", (start, end))
    for place, (name, (times, ids, _)) in enumerate(spikes.items()):
        shown = ids_to_show(run, name, ids, RASTER_ROWS // max(len(populations), 3))
        kept = (times >= start) & np.isin(ids, shown)
        heights = place + 0.05 + 0.9 * (np.searchsorted(shown, ids[kept]) + 0.5) / len(shown)
        length = np.clip(200 / (len(shown) * len(populations)), 1.2, 8)
        colour = colour_of(place, len(populations))
        axes.plot(times[kept] * factor, heights, "|", color=colour, markersize=length, markeredgewidth=0.8)
    axes.set(xlim=(start * factor, end * factor), ylim=(len(populations), 0))
    axes.set_yticks(np.arange(len(populations)) + 0.5, [figures.plain(name, 20) for name in populations])
    axes.tick_params(axis="y", length=0)
    return figures.still(figure, "Spikes, with a row for each of some neurons from all over each population.")


def rates(run: Run, populations: list[str]) -> Picture:
    """Samples are pooled until the lines can be told apart. The first, at t = 0, covers no time."""
    times = np.asarray(run.series[f"rate.{populations[0]}"].axes[0])
    ends = np.unique([*range(0, len(times), -(-len(times) // RATE_POINTS)), len(times) - 1])
    figure, axes = figures.new_figure(is_wide=True)
    edges = times[ends] * figures.label_axis(axes.xaxis, "time", "s", times)
    for place, name in enumerate(populations):
        spikes = np.add.reduceat(np.asarray(run.series[f"rate.{name}"])[1 : len(times)] * np.diff(times), ends[:-1])
        colour, label = colour_of(place, len(populations)), figures.plain(name, 20)
        axes.stairs(spikes / np.diff(times[ends]), edges, baseline=None, color=colour, label=label, linewidth=1.1)
    axes.set(ylabel="rate [Hz]", ylim=(0, None))
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncol=4, handlelength=1.5)
    return figures.drawing(figure, f"The rate of each population, over {readable(times[ends[1]], 's')} at a time.")


def histogram(run: Run, populations: list[str], curve: str, label: str, caption: str) -> Iterator[Picture]:
    found = {name: np.asarray(run.curves.get(f"populations.{name}.{curve}", [])) for name in populations}
    found = {name: values[np.isfinite(values)] for name, values in found.items()}
    if not any(len(values) > 1 for values in found.values()):
        return
    # A rate is a whole number of spikes over a time, so a bin holds a whole number of the possible values.
    pooled = np.concatenate(list(found.values()))
    top = float(np.quantile(pooled, 0.998)) or float(pooled.max()) or 1.0
    grain = float(np.diff(np.unique(pooled)).min(initial=top))
    width = grain * np.ceil(top / 40 / grain)
    edges = np.arange(-grain / 2, top + 2 * width, width)
    figure, axes = figures.new_figure()
    for place, (name, values) in enumerate(found.items()):
        if len(values):
            shares = 100 * np.histogram(values, edges)[0] / len(values)
            axes.stairs(shares, edges, color=colour_of(place, len(found)), label=figures.plain(name, 20), linewidth=1.3)
    axes.set(xlabel=label, ylabel="neurons [%]")
    axes.legend(ncol=1 + (len(found) > 6), handlelength=1)
    yield figures.drawing(figure, caption)


def pictures(run: Run) -> Iterator[Picture]:
    populations = [name.removeprefix("rate.") for name in run.series if name.startswith("rate.")]
    in_scenario = {name: place for place, name in enumerate(run.results)}
    populations.sort(key=lambda name: in_scenario.get(f"populations.{name}.spike_count", 0))
    populations = populations[:MOST_POPULATIONS]
    films = [name for name in ("v", "rate") if name in run.fields and len(run.fields[name]) > 0][:1]
    is_sheet = any(name.endswith(".positions.spacing") for name in run.settings)
    film = (points_picture(run.fields[name], run.positions, f"The neurons' {name}") for name in films)
    if is_sheet:
        yield from film
    if recorded := [name for name in populations if name in run.spikes]:
        yield raster(run, recorded)
    if populations and len(run.series[f"rate.{populations[0]}"]) > 1:
        yield rates(run, populations)
    yield from histogram(run, populations, "rate_by_neuron", "rate [Hz]", "The rates of the neurons.")
    yield from histogram(run, populations, "cv_by_neuron", "CV of the intervals", "How irregularly the neurons fire.")
    yield from film


def scene(stage: Stage) -> None:
    name = next(name for name in ("v", "rate", "population") if name in stage.fields)
    if "rate" in stage.fields and not np.isfinite(stage.samples(name)[0]).any():  # there are only sources
        name = "rate"
    stage.show_points(name, share=0.999)
