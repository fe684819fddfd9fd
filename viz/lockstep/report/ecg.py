"""The 12 leads on ECG paper. All lengths are in its millimetres."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from lockstep.arrays import Array
from lockstep.report import figures
from lockstep.report.figures import Picture
from lockstep.report.lines import kept_points

ROWS = (("I", "aVR", "V1", "V4"), ("II", "aVL", "V2", "V5"), ("III", "aVF", "V3", "V6"))
PER_SECOND, PER_VOLT = 25.0, 10e3
COLUMN_SECONDS = 2.5
MARGIN = 10.0  # for the calibration pulse


def paper(width: float, height: float) -> Any:
    _, axes = figures.new_figure(True, 6.0 * height / width)
    axes.set(xlim=(0, width), ylim=(-height, 0), aspect="equal", facecolor="#fffafa", xticks=[], yticks=[])
    axes.spines[:].set_visible(False)
    for apart, colour, thickness in ((1, "#f9dede", 0.25), (5, "#eeb0b0", 0.45)):
        axes.vlines(np.arange(0, width + 0.5, apart), -height, 0, colour, linewidth=thickness, zorder=1)
        axes.hlines(-np.arange(0, height + 0.5, apart), 0, width, colour, linewidth=thickness, zorder=1)
    return axes


def trace(axes: Any, name: str, lead: Array, window: tuple[float, float], corner: tuple[float, float]) -> None:
    times = np.asarray(lead.axes[0])
    is_shown = (times >= window[0]) & (times <= window[1])
    times, volts = times[is_shown], np.asarray(lead)[is_shown]
    kept = kept_points(volts)
    axes.plot(
        corner[0] + (times[kept] - window[0]) * PER_SECOND, corner[1] + volts[kept] * PER_VOLT, "k", linewidth=0.7
    )
    axes.text(corner[0] + 0.5, corner[1] + 10, name, fontsize=8, color="#0050a0")


def twelve_leads(leads: Mapping[str, Array]) -> Picture:
    """The last 10 s pass through the columns in turn. Of a shorter run, all columns show the same time."""
    end = float(leads["II"].axes[0][-1])
    is_in_turn = end >= 4 * COLUMN_SECONDS
    seconds = min(end, COLUMN_SECONDS)
    start = end - seconds * (4 if is_in_turn else 1)
    column_width = seconds * PER_SECOND if is_in_turn else max(5 * np.ceil(seconds * PER_SECOND / 5) + 5, 35)
    has_strip = end > COLUMN_SECONDS
    peak = max(float(np.abs(leads[name]).max()) for row in ROWS for name in row if name in leads)
    row_height = float(np.clip(10 * np.ceil(peak * PER_VOLT / 6), 30, 60))
    axes = paper(MARGIN + 4 * column_width, row_height * (len(ROWS) + has_strip))
    for row, names in enumerate((*ROWS, ("II",)) if has_strip else ROWS):
        baseline = -row_height * (row + 0.5)
        axes.plot([0, 2, 2, 7, 7, 9], baseline + 1e-3 * PER_VOLT * np.array([0, 0, 1, 1, 0, 0]), "k", linewidth=0.7)
        for column, name in enumerate(names):
            first = start + column * seconds * is_in_turn
            window = (first, first + seconds) if row < len(ROWS) else (max(end - 4 * COLUMN_SECONDS, 0), end)
            if name in leads:
                trace(axes, name, leads[name], window, (MARGIN + column * column_width, baseline))
    shown = f"from {start:.3g} s to {end:.3g} s" + ("" if is_in_turn else " in each column")
    scale = "At 25 mm/s and 10 mm/mV, a large square is 0.2 s by 0.5 mV."
    return figures.drawing(axes.figure, f"The ECG, {shown}{', and lead II as a strip' * has_strip}. {scale}")
