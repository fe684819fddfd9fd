"""Times three paced beats in a slab with oblique fibres, on one core: Lockstep and Finitewave.

Finitewave solves the monodomain equation with Mitchell and Schaeffer's cells. Its plane-wave speeds along and across
the fibre, and its APD, are measured in a sheet with the slab's grid, step and fibres, and given to Lockstep. Times are
CPU seconds: for Finitewave its steps alone, without numba's compilation; for Lockstep the whole process. LOCKSTEP names
the program, if it is not on the path.

    python3 tests/peers/slab_on_cpu.py

The two solve different equations, so the differences of the first activation maps are not errors of either. A convex
front is slower in the monodomain equation and not in Lockstep. To show that part, one beat also starts from a whole
face. Lockstep has the first beat's speeds and APD for every beat, so later beats are only counted. It need not resolve
the upstroke, so it also runs on every third point.

Finitewave 0.9.3 is given single precision, a coarse grid and nearly its longest stable step. With half the spacing and
a sixth of the step, its speeds are 2 % more along the fibre and 4 % less across. Its warning about the step assumes the
fibre's diffusion in all three directions, and is silenced.
"""

import argparse
import json
import os
import resource
import subprocess
import tempfile
import time
import warnings
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

os.environ["OMP_NUM_THREADS"] = os.environ["NUMBA_NUM_THREADS"] = "1"  # read when NumPy and numba load

import h5py
import numpy as np

# In mm and ms. Finitewave's voltage runs from 0 to 1.
SLAB, SPACING, STEP = (21.0, 21.0, 4.5), 0.25, 0.075
DIFFUSION = 0.3  # along the fibre; across it Finitewave takes a ninth
ANGLE = np.radians(30.0)
ALONG, ACROSS = np.array([np.cos(ANGLE), np.sin(ANGLE), 0.0]), np.array([-np.sin(ANGLE), np.cos(ANGLE), 0.0])
RADIUS, DEPTH = 3.0, 1.5  # of the stimuli at the corner and at the face
BEATS, CYCLE = 3, 500.0
CROSSING = 120.0  # a front has left the slab by then
UPSTROKE, REPOLARISED = 0.5, 0.1
INSIDE = (slice(1, -1),) * 3  # Finitewave keeps an empty layer round its tissue


@dataclass(frozen=True)
class Tissue:
    speed: float
    cross_speed: float
    apd: float


@dataclass(frozen=True)
class Run:
    name: str
    activation: Any  # the first, indexed by x, y and z
    beats: int  # in the far corner
    cpu_s: float


def centres(size: tuple[float, ...]) -> Any:
    return SPACING * (np.moveaxis(np.indices([round(edge / SPACING) for edge in size]), 0, -1) + 0.5)


def end_time(beats: int) -> float:
    return (beats - 1) * CYCLE + CROSSING


def monodomain(site: Any, beats: int, end: float, probe: list[int], precision: str) -> tuple[Any, Any, float]:
    """The first activation times, the probe's voltage at each step, and the CPU time."""
    import finitewave as fw  # type: ignore

    site = np.pad(site, 1)
    model = fw.MitchellSchaeffer()
    model.dt, model.dr, model.D_model, model.npfloat, model.prog_bar = STEP, SPACING, DIFFUSION, precision, False
    model.cardiac_tissue = fw.CardiacTissue(site.shape)
    model.cardiac_tissue.fibers = np.tile(ALONG, (*site.shape, 1))
    model.stim_sequence, model.tracker_sequence = fw.StimSequence(), fw.TrackerSequence()
    for beat in range(beats):
        model.stim_sequence.add_stim(fw.StimVoltageMatrix(beat * CYCLE, 1.0, site))
    activation, voltage = fw.ActivationTimeTracker(), fw.ActionPotentialTracker()
    activation.threshold, activation.end_time, voltage.cell_ind = UPSTROKE, CROSSING, np.add(probe, 1)
    for tracker in (activation, voltage):
        model.tracker_sequence.add_tracker(tracker)
    warnings.filterwarnings("ignore", "The selected time step may violate the CFL")
    model.t_max = STEP
    model.run()  # each new model compiles in its first step
    model.t_max, started = end, time.process_time()
    model.run(initialize=False)
    took, times = time.process_time() - started, activation.output[INSIDE]
    return np.where(times < 0, np.nan, times), voltage.output, took


def plane_wave(direction: Any, precision: str) -> tuple[float, float]:
    """Its speed and APD in the middle of a sheet, which the edges do not disturb."""
    size = (*SLAB[:2], SPACING)
    offsets = centres(size) - np.divide(size, 2)
    ahead, middle = offsets @ direction, np.linalg.norm(offsets, axis=-1) < 2.0
    times, voltage, _ = monodomain(ahead < -8.0, 1, CYCLE, [count // 2 for count in ahead.shape], precision)
    apd = STEP * (np.flatnonzero(voltage > REPOLARISED)[-1] - np.argmax(voltage > UPSTROKE))
    return float(1 / np.polyfit(ahead[middle], times[middle], 1)[0]), float(apd)


def measure_tissue(precision: str) -> Tissue:
    (speed, apd), (cross_speed, _) = plane_wave(ALONG, precision), plane_wave(ACROSS, precision)
    return Tissue(speed, cross_speed, apd)


def run_finitewave(start: str, beats: int, precision: str) -> Run:
    points = centres(SLAB)
    site = np.linalg.norm(points, axis=-1) < RADIUS if start == "corner" else points[..., 0] < DEPTH
    times, voltage, took = monodomain(site, beats, end_time(beats), [count - 1 for count in site.shape], precision)
    upstrokes = np.count_nonzero((voltage[:-1] <= UPSTROKE) & (voltage[1:] > UPSTROKE))
    return Run(f"finitewave {version('finitewave')}", times, int(upstrokes), took)


def in_mm(*lengths: float) -> list[str]:
    return [f"{length} mm" for length in lengths]


def scenario(start: str, beats: int, tissue: Tissue, spacing: float) -> dict[str, Any]:
    sites = {
        "corner": {"type": "sphere", "centre": [0, 0, 0], "radius": f"{RADIUS} mm"},
        "face": {"type": "box", "min": [0, 0, 0], "max": in_mm(DEPTH, *SLAB[1:])},
    }
    muscle = {"speed": f"{tissue.speed} m/s", "cross_speed": f"{tissue.cross_speed} m/s", "apd": f"{tissue.apd} ms"}
    return {
        "physics": "heart",
        "time": {"end": f"{end_time(beats)} ms", "step": "auto"},
        "model": {
            "geometry": {"type": "box", "size": in_mm(*SLAB), "spacing": f"{spacing} mm", "tissue": "muscle"},
            "tissues": {"muscle": muscle},
            "fibres": {"type": "formula", "direction": ALONG.tolist()},
            "stimuli": {"pacing": {"site": sites[start], "count": beats, "cycle_length": f"{CYCLE} ms"}},
            "probes": {"far": {"at": in_mm(*SLAB)}},
        },
        "output": {"fields": {"every": "1000 s", "names": []}},
    }


def run_lockstep(start: str, beats: int, tissue: Tissue, spacing: float) -> Run:
    with tempfile.TemporaryDirectory() as parent:
        file, folder = Path(parent) / "slab.yaml", Path(parent) / "run"
        file.write_text(json.dumps(scenario(start, beats, tissue, spacing)))
        command = [os.environ.get("LOCKSTEP", "lockstep"), "run", str(file), "-o", str(folder), "--backend", "cpu"]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([*command, "--threads", "1", "--quiet"], check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        summary = json.loads((folder / "summary.json").read_text())
        with h5py.File(folder / "results.h5") as results:
            times = 1e3 * results["fields/activation_time"][:].T
    took = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Run(f"lockstep {summary['version']}", times, round(summary["results"]["probes.far.count"]["value"]), took)


def describe(run: Run, spacing: float) -> str:
    latest = f"latest {run.activation.max():6.2f} ms"
    return f"  {run.name:17} h {spacing:.2f} mm  cpu {run.cpu_s:6.2f} s  beats {run.beats}  {latest}"


def compare(start: str, beats: int, tissue: Tissue, precision: str) -> None:
    print(f"from the {start}; differences are Lockstep's first activation less Finitewave's", flush=True)
    peer = run_finitewave(start, beats, precision)
    print(describe(peer, SPACING), flush=True)
    for stride in (1, 3):  # odd, so that the centres coincide
        run = run_lockstep(start, beats, tissue, stride * SPACING)
        gap = run.activation - peer.activation[(slice(stride // 2, None, stride),) * 3]
        gaps = f"mean {gap.mean():5.2f}  rms {np.sqrt(np.mean(gap**2)):.2f}  max {np.abs(gap).max():.2f} ms"
        print(f"{describe(run, stride * SPACING)}  {gaps}  {peer.cpu_s / run.cpu_s:.0f} times as fast", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--precision", choices=["float32", "float64"], default="float32", help="Finitewave's")
    precision = parser.parse_args().precision
    tissue = measure_tissue(precision)
    print(f"plane waves  {tissue.speed:.4f} m/s along, {tissue.cross_speed:.4f} m/s across, APD {tissue.apd:.1f} ms")
    compare("corner", BEATS, tissue, precision)
    compare("face", 1, tissue, precision)


if __name__ == "__main__":
    main()
