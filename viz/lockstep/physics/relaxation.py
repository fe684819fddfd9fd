"""Structures: each stage's shape with its stresses and forces, where it wrinkles, and its path."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib import colormaps
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Colormap, ListedColormap, Normalize, to_rgba_array
from matplotlib.patches import Patch
from numpy.typing import NDArray

from lockstep.report import figures
from lockstep.report.curves import curve_picture
from lockstep.report.figures import Picture
from lockstep.report.meshes import View
from lockstep.run_folder import Run
from lockstep.units import scale_for_range

if TYPE_CHECKING:
    from lockstep.scene.stage import Stage

CURVES_IN_PICTURES = ("path.",)
MOST_STAGES = 8
FORCES = ListedColormap(colormaps["plasma"](np.linspace(0, 0.85, 200)))  # yellow lines would be lost on white
STATES = {"taut": "#c6dbef", "wrinkled": "#e69f00", "slack": "#b2182b"}


class Shape:
    """One frame."""

    def __init__(self, run: Run, frame: int, stage: str, is_result: bool) -> None:
        self.run, self.frame, self.stage, self.is_result = run, frame, stage, is_result
        self.positions = np.asarray(run.fields["position"][frame])
        self.ends, self.corners = self.positions[run.lines], self.positions[run.triangles]
        self.extent = np.concatenate([self.ends.reshape(-1, 3), self.corners.reshape(-1, 3)])

    def values(self, name: str, of_lines: bool = False) -> NDArray[Any] | None:
        cells = slice(len(self.ends)) if of_lines else slice(len(self.ends), None)
        is_there = name in self.run.fields and len(self.ends if of_lines else self.corners) > 0
        return np.asarray(self.run.fields[name][self.frame])[cells] if is_there else None

    def supports(self) -> NDArray[Any]:
        name = f"{self.stage}_reactions"
        return self.positions[np.asarray(self.run.tables[name]["node"]) if name in self.run.tables else []]


def shapes_of(run: Run) -> Iterator[Shape]:
    """The last stage first. One that has failed, or is still under way, is no result."""
    stages = run.summary["facts"]["stages"].split(" / ")
    last_frames = {int(np.ceil(time)) - 1: frame for frame, time in enumerate(run.fields["position"].axes[0])}
    for number, frame in list(reversed(last_frames.items()))[:MOST_STAGES]:
        yield Shape(run, frame, stages[number], f"{stages[number]}_lines" in run.tables)


def coloured(view: View, values: NDArray[Any], name: str, unit: str, colours: Colormap, side: str) -> NDArray[Any]:
    """Adds the legend. A range of less than a hundredth is widened, so that noise does not show."""
    low, high = figures.finite_range(values)
    scale = scale_for_range(low, high, unit)
    margin = max(0.01 * max(-low, high) - (high - low), 0) / 2 if high or low else 1
    legend = ScalarMappable(Normalize((low - margin) * scale.factor, (high + margin) * scale.factor), colours)
    view.figure.colorbar(legend, ax=view.axes, label=scale.label(name), location=side, shrink=0.7, aspect=30)
    return np.asarray(legend.to_rgba(values * scale.factor))


def shape_picture(shape: Shape) -> Picture:
    is_plane = np.ptp(shape.extent[:, 1]) <= 1e-6 * np.ptp(shape.extent, axis=0).max()
    view = View(shape.extent, 0, 0) if is_plane else View(shape.extent)
    stresses, forces = shape.values("principal_stress"), shape.values("force", of_lines=True)
    if stresses is not None:
        view.add_faces(
            shape.corners, coloured(view, stresses[:, 0], "greatest stress", "N/m", colormaps["viridis"], "right")
        )
    elif len(shape.corners):
        view.add_faces(shape.corners, to_rgba_array([STATES["taut"]]).repeat(len(shape.corners), axis=0))
    if len(shape.ends):
        side = "right" if stresses is None else "left"
        view.add_lines(shape.ends, "black" if forces is None else coloured(view, forces, "force", "N", FORCES, side))
    view.add_marks(shape.supports())
    view.add_compass()
    caption = f"The end of the stage {shape.stage}, to scale. Triangles mark the supports."
    return figures.still(view.figure, caption if shape.is_result else f"No result: the last shape of {shape.stage}.")


def state_pictures(shape: Shape) -> Iterator[Picture]:
    of_faces, of_lines = shape.values("state"), shape.values("state", of_lines=True)
    if not shape.is_result or not any(states is not None and states.any() for states in (of_faces, of_lines)):
        return
    spans = np.ptp(shape.extent, axis=0)
    view = View(shape.extent, 90, 0) if spans[2] < 0.5 * spans[:2].min() else View(shape.extent)
    colours = to_rgba_array(list(STATES.values()))
    if of_faces is not None:
        view.add_faces(shape.corners, colours[of_faces])
        if (directions := shape.values("principal_direction")) is not None and (of_faces == 1).any():
            wrinkled = np.random.default_rng(1).permutation(np.flatnonzero((of_faces == 1) & view.sees(shape.corners)))[
                :500
            ]
            centres, along = shape.corners[wrinkled].mean(axis=1), 0.012 * spans.max() * directions[wrinkled]
            view.add_lines(np.stack([centres - along, centres + along], axis=1), "#5c3d00", 0.5)
    if of_lines is not None:
        view.add_lines(shape.ends, to_rgba_array(["#6b8aa8", *STATES.values()])[np.where(of_lines == 2, 3, 0)])
    handles = [Patch(color=colour, label=name) for name, colour in STATES.items()]
    view.axes.legend(handles=handles, loc="upper left", bbox_to_anchor=(1, 1))
    view.add_compass()
    yield figures.still(view.figure, f"What is wrinkled or slack in {shape.stage}. Strokes run along the wrinkles.")


def path_pictures(run: Run) -> Iterator[Picture]:
    """Of a stage with several increments: how far it moves, and the reaction that changes the most."""
    for stage in run.summary["facts"]["stages"].split(" / ")[:MOST_STAGES]:
        moved = f"path.{stage}.max_displacement"
        if len(run.curves.get(moved, [])) > 1:
            yield curve_picture(run, "max_displacement", [moved], f"The largest displacement through {stage}")
            reactions = [name for name in run.curves if name.startswith(f"path.{stage}.") and ".reaction." in name]
            for name in sorted(reactions, key=lambda each: -float(np.ptp(run.curves[each])))[:1]:
                yield curve_picture(run, name.split(".", 3)[-1], [name], f"The reaction that changes most in {stage}")


def pictures(run: Run) -> Iterator[Picture]:
    if "position" in run.fields:
        for shape in shapes_of(run):
            yield shape_picture(shape)
            yield from state_pictures(shape)
    yield from path_pictures(run)


def scene(stage: Stage) -> None:
    """The greatest stress of the membranes, and the force of the lines. Each frame is an increment."""
    stage.show_structure("principal_stress", "force")
