"""Grains: a film of them among their walls, a section through them, the chains of force, and the loads on the walls."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib import colormaps
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from numpy.typing import NDArray

from lockstep.arrays import Array
from lockstep.framing import ends_without_strays, is_slice
from lockstep.report import figures
from lockstep.report.figures import Picture
from lockstep.report.lines import Line, line_figure
from lockstep.report.meshes import View
from lockstep.report.spheres import SphereView
from lockstep.run_folder import Run
from lockstep.units import scale_for_range

if TYPE_CHECKING:
    from lockstep.scene.stage import Stage

FEWEST_FOR_SECTION = 500
MOST_GRAINS_READ = 30_000_000  # for one film


class Frame:
    """Without the padding of the stored arrays."""

    def __init__(self, run: Run, number: int) -> None:
        is_grain = np.asarray(run.fields["id"][number]) >= 0
        self.centres, self.radii = (np.asarray(run.fields[name][number])[is_grain] for name in ("position", "radius"))
        has_speeds = "velocity" in run.fields
        self.values = np.linalg.norm(run.fields["velocity"][number], axis=1)[is_grain] if has_speeds else 2 * self.radii
        walls = np.asarray(run.fields["walls"][number]) if "walls" in run.fields else np.empty((0, 9))
        self.walls = walls[np.isfinite(walls[:, 0])].reshape(-1, 3, 3)

    def outline(self) -> NDArray[Any]:
        """The corners of a box round all grains but a few strays."""
        if len(self.radii) == 0:
            return np.empty((0, 3))
        low, high = ends_without_strays(self.centres, self.radii.max())
        return np.array(np.meshgrid(*zip(low, high))).reshape(3, -1).T


def add_legend(view: View, values: NDArray[Any], name: str, unit: str, least: float | None = None) -> Any:
    """Returns the colours of any values. The highest hundredth of these share the last colour."""
    low = float(values.min()) if least is None else least
    high = max(float(np.quantile(values, 0.99)), low * 1.01) or 1
    scale = scale_for_range(low, high, unit)
    legend = ScalarMappable(Normalize(low * scale.factor, high * scale.factor), colormaps["viridis"])
    view.figure.colorbar(legend, ax=view.axes, label=scale.label(name), shrink=0.7, aspect=30)
    return lambda shown: np.asarray(legend.to_rgba(shown * scale.factor)).reshape(-1, 4)


def grain_film(run: Run, sampled: list[Frame], is_section: bool) -> Picture:
    """A section shows what lies behind the middle along y."""
    grains = np.concatenate([frame.outline() for frame in sampled])
    walls = np.concatenate([frame.walls.reshape(-1, 3) for frame in sampled])
    low, high = grains.min(axis=0), grains.max(axis=0)
    walls = np.clip(walls, 2 * low - high, 2 * high - low)
    points = np.concatenate([grains, walls])
    view = SphereView(points, *((0, 0) if is_section else (8, 12) if is_slice(high - low) else (25, 25)))
    values = np.concatenate([frame.values for frame in sampled])
    quantity = ("speed", "m/s", 0.0) if "velocity" in run.fields else ("diameter", "m", None)
    colours_of = add_legend(view, values, *quantity)
    view.add_compass()
    times = run.fields["id"].axes[0]
    numbers = figures.spread(len(times), max(3, MOST_GRAINS_READ // max(run.fields["id"].shape[1], 1)))

    def show(place: int) -> None:
        frame = Frame(run, numbers[place])
        kept = frame.centres[:, 1] >= (low[1] + high[1]) / 2 if is_section else slice(None)
        view.show(frame.centres[kept], frame.radii[kept], colours_of(frame.values[kept]), frame.walls)

    caption = "The same from the front, cut through the middle." if is_section else "The grains and walls, to scale."
    return figures.film(view.figure, [view.walls, view.discs], show, times[numbers], caption, 0.6)


def force_chains(run: Run) -> Iterator[Picture]:
    forces = np.asarray(run.fields["normal_force"][-1])
    if (forces > 0).any():
        strong = np.flatnonzero(forces >= forces[forces > 0].mean())
        strong = strong[np.argsort(forces[strong], kind="stable")]
        ends = np.asarray(run.fields["contacts"][-1])[strong].reshape(-1, 2, 3)
        view = View(ends.reshape(-1, 3), 10, 15)
        view.add_lines(ends, add_legend(view, forces[strong], "normal force", "N", 0)(forces[strong]))
        view.add_compass()
        yield figures.still(view.figure, "The chains of force in the last frame: the contacts above the mean.")


def wall_loads(run: Run) -> Iterator[Picture]:
    walls = [
        name[len("walls.") : -len(".force.x")]
        for name in run.series
        if name.endswith(".force.x") and name.startswith("walls.")
    ]
    lines = []
    for wall in walls[:8]:
        parts = [run.series[f"walls.{wall}.force.{axis}"] for axis in "xyz"]
        lines.append(Line(Array(np.linalg.norm(parts, axis=0), "force", "N", parts[0].axes), wall))
    if any((line.values > 0).any() for line in lines):
        yield figures.drawing(line_figure("force", lines), "The size of the force on each wall.")


def pictures(run: Run) -> Iterator[Picture]:
    if "id" in run.fields and len(run.fields["id"]) > 0:
        sampled = [Frame(run, number) for number in figures.spread(len(run.fields["id"]), 6)]
        if most := max(len(frame.radii) for frame in sampled):
            yield grain_film(run, sampled, False)
            spans = np.ptp(np.concatenate([frame.centres for frame in sampled]), axis=0)
            if most >= FEWEST_FOR_SECTION and not is_slice(spans):
                yield grain_film(run, sampled, True)
        if "contacts" in run.fields:
            yield from force_chains(run)
    yield from wall_loads(run)


def scene(stage: Stage) -> None:
    """Grains by their speed, in walls that can be seen through. stage.parts has the walls and the contacts."""
    stage.show_grains("velocity" if "velocity" in stage.fields else "radius")
