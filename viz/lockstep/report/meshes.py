"""Pictures of lines and triangles in space."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.collections import LineCollection, PolyCollection
from numpy.typing import NDArray

from lockstep.report import figures

MOST_CELLS = 60_000


class View:
    """A parallel projection, from so many degrees above the horizon and east of south."""

    def __init__(self, positions: NDArray[Any], elevation: float = 30, azimuth: float = 25) -> None:
        self.centre = (positions.min(axis=0) + positions.max(axis=0)) / 2
        up, turn = np.radians([elevation, azimuth])
        right = np.array([np.cos(turn), np.sin(turn), 0])
        towards = np.array([np.sin(turn) * np.cos(up), -np.cos(turn) * np.cos(up), np.sin(up)])
        self.basis = np.array([right, np.cross(towards, right), towards])
        self.figure, self.axes = figures.new_figure(is_wide=True)
        self.axes.set_axis_off()
        self.axes.set_aspect("equal", adjustable="datalim")

    def projected(self, positions: NDArray[Any]) -> NDArray[Any]:
        """Across, up and towards the eye."""
        return np.asarray((positions - self.centre) @ self.basis.T)

    def normals(self, corners: NDArray[Any]) -> NDArray[Any]:
        seen = self.projected(corners)
        return np.asarray(np.cross(seen[:, 1] - seen[:, 0], seen[:, 2] - seen[:, 0]))

    def sees(self, corners: NDArray[Any]) -> NDArray[Any]:
        """Which faces are in front: those turned to the eye, unless most are turned away, as of an open sheet."""
        towards = self.normals(corners)[:, 2]
        return np.asarray(towards > 0 if towards.sum() > -0.2 * np.abs(towards).sum() else towards < 0)

    def add_faces(self, corners: NDArray[Any], colours: NDArray[Any]) -> None:
        """Lit from the eye, and the nearest last. Of too many, some are drawn larger in the place of the rest."""
        kept = np.random.default_rng(1).permutation(len(corners))[:MOST_CELLS]
        growth = 1 if len(corners) <= MOST_CELLS else 3 * np.sqrt(len(corners) / MOST_CELLS)
        normals, corners, colours = self.normals(corners[kept]), self.projected(corners[kept]), colours[kept]
        centres = corners.mean(axis=1, keepdims=True)
        facing = np.abs(normals[:, 2]) / np.maximum(np.linalg.norm(normals, axis=1), np.finfo(float).tiny)
        colours[:, :3] *= 0.8 + 0.2 * facing[:, None]
        order = np.argsort(centres[:, 0, 2], kind="stable")
        outlines = (centres + growth * (corners - centres))[order, :, :2]
        self.axes.add_collection(
            PolyCollection(outlines, facecolors=colours[order], edgecolors=colours[order], linewidths=0.25)
        )
        self.axes.autoscale_view()

    def add_lines(self, ends: NDArray[Any], colours: Any, width: float | None = None) -> None:
        kept = figures.spread(len(ends), 3 * MOST_CELLS)
        width = width or float(np.clip(30 / np.sqrt(len(ends) + 1), 0.2, 2.2))
        colours = colours if isinstance(colours, str) else colours[kept]
        lines = LineCollection(self.projected(ends[kept])[..., :2], colors=colours, linewidths=width, capstyle="round")
        self.axes.add_collection(lines)
        self.axes.autoscale_view()

    def add_marks(self, positions: NDArray[Any]) -> None:
        size = float(np.clip(25 / np.sqrt(len(positions) + 1), 0.6, 5))
        self.axes.plot(*self.projected(positions)[:, :2].T, "^", color="black", markersize=size, markeredgewidth=0)

    def add_compass(self) -> None:
        """The directions of x, y and z, in a corner."""
        style = {"xycoords": "axes fraction", "textcoords": "offset points", "ha": "center", "va": "center"}
        for name, direction in zip("xyz", self.basis[:2].T):
            if np.linalg.norm(direction) > 0.3:
                arrow = {"arrowstyle": "<-", "color": "#555555", "shrinkA": 0, "shrinkB": 0, "linewidth": 0.8}
                self.axes.annotate(name, (0.04, 0.08), 26 * direction, arrowprops=arrow, fontsize=8, **style)
