"""Radio coverage: maps over the shaded terrain, the profiles of links, and drive tests."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib import colormaps, patheffects
from matplotlib.colors import Normalize
from numpy.typing import NDArray

from lockstep.report import figures, maps
from lockstep.report.figures import Picture
from lockstep.run_folder import Run, Table
from lockstep.units import readable

if TYPE_CHECKING:
    from lockstep.scene.stage import Stage

CURVES_IN_PICTURES = ("links.",)
LEVELS = {"power": "The power of the best server", "field_strength": "Its field strength", "sinr": "The SINR"}
UNREACHED = "#d9d9d9"
MOST_NAMES = 12
MOST_LINKS = 12


def mark_sites(plane: maps.Plane, run: Run, has_names: bool) -> None:
    """A mast has the name of its first transmitter."""
    table = run.tables["transmitters"]
    places = np.column_stack([table[axis] * factor for axis, factor in zip(plane.axis_names, plane.factors)])
    firsts = np.unique(places, axis=0, return_index=True)[1]
    size = 6 if len(firsts) < 50 else 3
    plane.axes.plot(*places[firsts].T, "^", color="white", markeredgecolor="black", markersize=size, mew=size / 8)
    halo = [patheffects.withStroke(linewidth=2, foreground="white")]
    if not has_names or len(firsts) > MOST_NAMES:
        return
    for first in firsts:
        name = figures.plain(str(table["name"][first]), 16)
        label = plane.axes.annotate(name, places[first], (0, 5), textcoords="offset points", ha="center", fontsize=7)
        label.set(path_effects=halo, in_layout=False)


def drape(plane: maps.Plane, run: Run, colours: NDArray[Any]) -> None:
    light = np.ones(colours.shape[:2])
    if "ground" in run.fields and min(light.shape) > 1:
        ground = maps.thinned(run.fields["ground"])
        light = maps.shading(ground, ground, 0.22)
    plane.add_image(np.clip(colours[..., :3] * light[..., None], 0, 1))


def level_map(run: Run, name: str, is_wide: bool) -> Picture:
    """The scale leaves out the few cells at the masts and in the deepest shadows."""
    levels = maps.thinned(run.fields[name])
    reached = np.asarray(levels)[np.isfinite(levels)]
    low, high = np.quantile(reached, [0.01, 0.997]) if reached.size else (0, 0)
    norm, colours = Normalize(low, max(high, low + 1)), colormaps["viridis"].with_extremes(bad=UNREACHED)
    plane = maps.Plane(levels, is_wide)
    plane.add_legend(name, levels.unit, norm, colours, "both")
    drape(plane, run, colours(norm(np.asarray(levels))))
    mark_sites(plane, run, is_wide)
    grey = ", grey where no transmitter reaches" if reached.size < levels.size else ""
    return figures.still(plane.figure, f"{LEVELS[name]}{grey}. Triangles are masts.")


def server_map(run: Run) -> Picture:
    servers = maps.thinned(run.fields["best_server"])
    palette = np.array(colormaps["tab20"].colors)[[*range(0, 14, 2), 16, 18, *range(1, 14, 2), 17]]  # with no grey
    colours = np.where(np.asarray(servers)[..., None] > 0, palette[(np.asarray(servers) - 1) % len(palette)], 0.85)
    plane = maps.Plane(servers, False)
    drape(plane, run, colours)
    mark_sites(plane, run, False)
    return figures.still(plane.figure, "The best server. Colours repeat after 17 transmitters.")


def link_profile(run: Run, name: str) -> Picture:
    ground, clutter, ray, radius = (
        run.curves[f"links.{name}.{part}"] for part in ("ground", "clutter", "ray", "fresnel_radius")
    )
    figure, axes = figures.new_figure()
    along = ground.axes[0] * figures.label_axis(axes.xaxis, "distance", "m", ground.axes[0])
    low, high = figures.finite_range([ground, clutter, ray + radius])
    bottom = low - 0.08 * (high - low)
    axes.fill_between(along, ray - radius, ray + radius, color=figures.COLOURS[0], alpha=0.2, linewidth=0)
    axes.fill_between(along, ground, clutter, color="#5a9e5a", linewidth=0, rasterized=True)
    axes.fill_between(along, bottom, ground, color="#b9a27c", linewidth=0, rasterized=True)
    axes.plot(along, ray, color=figures.COLOURS[0])
    axes.vlines(along[[0, -1]], ground[[0, -1]], ray[[0, -1]], color="black")
    axes.set(ylabel="height [m]")
    axes.set_ylim(bottom=bottom)
    loss = readable(run.results[f"links.{name}.loss"], "dB")
    sight = "in" if run.results[f"links.{name}.line_of_sight"] else "out of"
    return figures.drawing(figure, f"Link {name}: {loss}, {sight} sight. The band is the first Fresnel zone.")


def link_profiles(run: Run) -> Iterator[Picture]:
    names = [name.split(".")[1] for name in run.curves if name.startswith("links.") and name.endswith(".ray")]
    names = [name for name in names if run.results[f"links.{name}.distance"] > 0]
    names.sort(key=lambda name: np.ptp(run.curves[f"links.{name}.ground"]) == 0)  # flat ground shows little
    for name in names[:MOST_LINKS]:
        picture = link_profile(run, name)
        if name in names[MOST_LINKS - 1 : -1]:
            picture.caption += f" {len(names) - MOST_LINKS} more links are in results.h5."
        yield picture


def drive_test(name: str, rows: Table) -> Picture:
    used = np.flatnonzero(np.isfinite(rows["prediction"]))
    shown = used[figures.spread(len(used), 5000)]
    figure, axes = figures.new_figure()
    distance = rows["distance"][shown] * figures.label_axis(axes.xaxis, "distance", "m", rows["distance"][shown])
    for column, label, colour in (("power", "measured", "#999999"), ("prediction", "predicted", figures.COLOURS[1])):
        axes.plot(distance, rows[column][shown], ".", markersize=2.5, color=colour, label=label, rasterized=True)
    axes.set(ylabel="power [dBm]")
    axes.legend(markerscale=3, loc="upper right")
    errors = np.asarray(rows["error"][used])
    figures_of_error = f"{errors.mean():+.1f} dB on average, with a spread of {errors.std():.1f} dB"
    return figures.drawing(figure, f"Drive test {name}: the prediction is off by {figures_of_error}.")


def pictures(run: Run) -> Iterator[Picture]:
    levels = [name for name in LEVELS if name in run.fields]
    if "power" in levels and "field_strength" in levels:
        levels.remove("field_strength")
    for name in levels:
        yield level_map(run, name, is_wide=name == levels[0])
    if "best_server" in run.fields and np.max(run.tables["transmitters"]["number"]) > 1:
        yield server_map(run)
    yield from link_profiles(run)
    for name, rows in run.drive_tests.items():
        if np.isfinite(rows["prediction"]).any():
            yield drive_test(name, rows)


def scene(stage: Stage) -> None:
    """The power, draped over the ground. For another field, change `name`."""
    name = "power" if "power" in stage.fields else stage.fields[0]
    sites = stage.table("transmitters.csv", *(axis for axis, _ in stage.axes), "ground")
    sites[:, :2] = stage.change_to_metres(sites[:, :2])
    sites[:, :2] -= [low for low, _ in stage.bounds[:2]]
    width, length = (high - low for low, high in stage.bounds[:2])
    size = max(width, length)
    low, high = stage.limits_of("ground") if "ground" in stage.fields else (0, 0)
    is_hilly = high > low and np.ptp(stage.samples("ground")[0]) > 0
    stretch = min(max(1, round(size / 14 / (high - low))), 10) if is_hilly else 0
    stage.open_view(from_origin=True)
    levels = stage.samples(name)[0]
    levels = levels[np.isfinite(levels)]
    least, most = np.quantile(levels, [0.01, 0.997]) if levels.size else (0, 0)
    land = stage.relief(f"{stretch} * (ground - ({low}))" if is_hilly else "0")
    display = stage.colour(land, name, (least, max(most, least + 1)))
    display.LookupTable.NanColor, display.Ambient = [0.85, 0.85, 0.85], 0.2
    sites[:, 2] = stretch * (sites[:, 2] - low)
    is_in_sight = (np.abs(sites[:, :2] - [width / 2, length / 2]) <= [0.6 * width, 0.6 * length]).all(axis=1)
    stage.pin(np.unique(sites[is_in_sight], axis=0), size / 35)
    stage.annotate("Pins mark the masts." + (f" Heights are drawn {stretch} times as tall." if stretch > 1 else ""))
    rise = stretch * (high - low)
    stage.look_at((width / 2, length / 2, rise / 4), width, length + rise / 2, tilt=40)
