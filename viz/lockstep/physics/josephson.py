"""Junctions: the chart of a scan, the density as a film, and the curve that the experiment is about."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lockstep.report.curves import curve_picture, families
from lockstep.report.figures import Picture
from lockstep.report.maps import field_picture
from lockstep.run_folder import Run

if TYPE_CHECKING:
    from lockstep.scene.stage import Stage

CHARTS = {
    "iv.resistance": "The differential resistance, which is zero on a step",
    "scan.rate": "The rate of escape",
    "scan.switching.mean": "The mean switching current",
    "scan.retrapping.mean": "The mean retrapping current",
    "scan.efficiency": "The efficiency of the detector",
}
CURVES = {
    "scan.rate": "The rate of escape",
    "switching.pdf": "The distribution of switching currents",
    "retrapping.pdf": "The distribution of retrapping currents",
    "iv.voltage": "The I-V curve",
    "survival": "The share of junctions that have not switched",
    "flux.probability": "The chance to reach each level, in kB T",
}
COMPANIONS = {"iv.voltage": "iv.return", "survival": "dark_survival"}


def pictures(run: Run) -> Iterator[Picture]:
    for name, caption in CHARTS.items():
        if name in run.fields and min(run.fields[name].shape) > 2:
            yield field_picture(run.fields[name], caption, share=0.95 if name == "iv.resistance" else 1)
    known = families(run.curves)
    for name in [name for name in CURVES if name in known][:1]:
        companion = known.get(COMPANIONS.get(name, ""), []) if len(known[name]) == 1 else []
        yield curve_picture(run, name, known[name] + companion, CURVES[name], is_wide=True)
    if "density" in run.fields and len(run.fields["density"]) > 0:
        yield field_picture(
            run.fields["density"], "The trajectories that are still alive, in each cell", share=0.995, opening=0.3
        )


def scene(stage: Stage) -> None:
    headlines = (
        "iv.resistance",
        "scan.rate",
        "scan.switching.mean",
        "scan.retrapping.mean",
        "scan.efficiency",
        "density",
    )
    name = next((name for name in headlines if name in stage.fields), None)
    if name == "density":
        stage.crop_to(name)
    stage.show_plainly(name, share={"iv.resistance": 0.95, "density": 0.995}.get(name or "", 1))
    if stage.times:  # at the end hardly any are left
        stage.opening_time = 0.3 * stage.times[-1]
