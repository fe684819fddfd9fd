"""What a picture of grains takes in. The report and the ParaView scene share it."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray


def ends_without_strays(centres: NDArray[Any], radius: float) -> NDArray[Any]:
    """The lowest and the highest corner of a box round all grains but a few."""
    ends = np.quantile(centres, [0.005, 0.995] if len(centres) > 100 else [0, 1], axis=0)
    return np.asarray(ends + radius * np.array([[-1], [1]]))


def is_slice(spans: NDArray[Any]) -> bool:
    """Whether a box with these sides is thin across y, and so is best seen from the front."""
    return bool(spans[1] < 0.3 * spans[::2].min())
