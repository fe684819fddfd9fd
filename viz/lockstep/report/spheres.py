"""Films of spheres among walls."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.path import Path
from matplotlib.transforms import AffineDeltaTransform
from numpy.typing import NDArray

from lockstep.report import figures
from lockstep.report.meshes import MOST_CELLS, View

MOST_SPHERES = 12_000


def foremost(seen: NDArray[Any], radii: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Which to draw, and how large. Of too many, the nearest in each square of a grid stands for all behind it."""
    order = np.argsort(-seen[:, 2], kind="stable")
    if len(order) > MOST_SPHERES:
        side = max(np.sqrt(np.prod(np.ptp(seen[:, :2], axis=0)) / MOST_SPHERES), float(radii.min()))
        squares = ((seen[order, :2] - seen[:, :2].min(axis=0)) / side).astype(np.int64)
        order = order[np.sort(np.unique(squares[:, 0] << 32 | squares[:, 1], return_index=True)[1])]
        radii = np.maximum(radii, side)
    return order[::-1], radii[order[::-1]]


class Discs(PathCollection):  # type: ignore[misc, unused-ignore]
    """Of radii in the units of the axes."""

    def __init__(self, axes: Any) -> None:
        scaling = AffineDeltaTransform(axes.transData)
        super().__init__([], offset_transform=axes.transData, transform=scaling, linewidths=0)
        self.matrices = np.empty((0, 3, 3))

    def get_transforms(self) -> NDArray[Any]:
        return self.matrices

    def show(self, centres: NDArray[Any], radii: NDArray[Any], colours: NDArray[Any]) -> None:
        self.matrices = radii[:, None, None] * np.diag([1.0, 1, 0]) + np.diag([0.0, 0, 1])
        self.set(paths=[Path.unit_circle()] if len(radii) else [], offsets=centres, facecolor=colours)


class SphereView(View):
    """Its spheres and walls can be replaced for each frame."""

    def __init__(self, corners: NDArray[Any], elevation: float, azimuth: float) -> None:
        super().__init__(corners, elevation, azimuth)
        self.walls = PolyCollection([], facecolors="#8c96a01c", edgecolors="#6b747d55", linewidths=0.3)
        self.discs = Discs(self.axes)
        self.axes.add_collection(self.walls, autolim=False)
        self.axes.add_collection(self.discs, autolim=False)
        self.axes.spines[:].set_visible(False)  # a film would draw them
        self.axes.update_datalim(self.projected(corners)[:, :2])
        self.axes.margins(0.02)
        self.axes.autoscale_view()

    def show(self, centres: NDArray[Any], radii: NDArray[Any], colours: NDArray[Any], walls: NDArray[Any]) -> None:
        """Each sphere is three discs, from its dark rim to its highlight."""
        seen = self.projected(centres)
        kept, radii = foremost(seen, radii)
        layers = np.array([[0, 1, 0.6, 0], [0.08, 0.82, 1, 0], [0.27, 0.3, 0.72, 0.28]])  # shift, size, gain, white
        places = seen[kept, None, :2] + radii[:, None, None] * layers[:, :1] * [-1, 1]
        shades = colours[kept, None, :3] * layers[:, 2:3] + layers[:, 3:]
        self.discs.show(places.reshape(-1, 2), np.outer(radii, layers[:, 1]).ravel(), shades.reshape(-1, 3))
        self.walls.set_verts(self.projected(walls[figures.spread(len(walls), MOST_CELLS // 4)])[..., :2])
