"""Times one activation map with an exact answer, on one core or on a GPU: Lockstep and fim-python.

The tissue is that of scenarios/heart/ellipsoid_front.yaml: a cube with oblique fibres, stimulated at one point. A size
is the number of spacings along its edge of 25 mm. The points of fim-python's tetrahedra are Lockstep's voxel centres.
Errors are over the points further than 5 mm from the source. LOCKSTEP names the program, if it is not on the path.

    python3 tests/peers/activation_map.py --device gpu
    python3 tests/peers/activation_map.py --device cpu --sizes 5 10 20 30 50
    python3 tests/peers/activation_map.py --sizes 10 --splits six across five --solvers list plain --floats 32 64

Each size keeps the fastest of fim-python's most accurate variants. The defaults are the best of the last command's,
but a GPU tries both solvers. The split matters most. `six` cuts each cube along the diagonal nearest to the fibre,
which suits this case unusually well; `across` takes the furthest diagonal, and `five` favours none. Lockstep keeps its
default of double precision.

Times are wall seconds with one host thread, and a solve is the best of `--repeats`. fim-python is warmed up first, and
its set-up leaves out making the mesh. Each run of Lockstep is a new process, whose output is not timed. Its errors are
so much smaller that equal errors set its coarsest grids against the peer's finest, where fixed costs are much of its
time. fim-python 1.2.2 solves on any mesh, and gives the first arrival only.
"""

import argparse
import itertools
import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

os.environ["OMP_NUM_THREADS"] = "1"  # read when NumPy loads

import h5py
import numpy as np

# In mm and ms, since fim-python's tolerances are absolute. The source is at zero.
LOW, EDGE, NEAR = -5.0, 25.0, 5.0
SPEED, CROSS_SPEED = 0.6, 0.2
FIBRE = np.array([3.0, 2.0, 1.0]) / np.sqrt(14.0)
SQUARED_SPEED = CROSS_SPEED**2 * np.eye(3) + (SPEED**2 - CROSS_SPEED**2) * np.outer(FIBRE, FIBRE)

COARSEST = round(EDGE / -LOW)  # its multiples have a point at the source
SIZES = {"cpu": [5, 10, 20, 30], "gpu": [5, 10, 25, 50]}
SOLVERS = {"cpu": ["list"], "gpu": ["list", "plain"]}
SAME_ERROR = 1.02  # variants within this factor count as equally accurate
REACH = 2.0  # no time is extrapolated by more than this factor in the error


@dataclass(frozen=True)
class Variant:
    split: str
    solver: str
    bits: int


@dataclass(frozen=True)
class Run:
    name: str
    size: int
    rms_ms: float
    max_ms: float
    solve_s: float
    setup_s: float


def lattice(count: int) -> Any:
    """Rows of (x, y, z), with x running fastest as in Lockstep's fields."""
    return np.indices((count,) * 3).reshape(3, -1)[::-1].T


def points_of(size: int) -> Any:
    return np.ascontiguousarray(LOW + EDGE * lattice(size + 1) / size)


def errors(size: int, times: Any) -> tuple[float, float]:
    points = points_of(size)
    exact = np.sqrt(np.sum(points @ np.linalg.inv(SQUARED_SPEED) * points, axis=1))
    error = (times - exact)[np.linalg.norm(points, axis=1) > NEAR + 1e-9]
    return float(np.sqrt(np.mean(error**2))), float(np.abs(error).max())


def scenario(size: int) -> dict[str, Any]:
    spacing = EDGE / size
    box = {"origin": [f"{LOW - spacing / 2} mm"] * 3, "size": [f"{EDGE + spacing} mm"] * 3, "spacing": f"{spacing} mm"}
    return {
        "physics": "heart",
        "time": {"end": "200 ms", "step": "auto"},
        "model": {
            "geometry": {"type": "box", "tissue": "muscle", **box},
            "tissues": {"muscle": {"speed": f"{SPEED} m/s", "cross_speed": f"{CROSS_SPEED} m/s", "apd": "280 ms"}},
            "fibres": {"type": "formula", "direction": FIBRE.tolist()},
            "stimuli": {"source": {"site": {"type": "point", "at": [0, 0, 0]}}},
        },
        "output": {"fields": {"every": "1000 s", "names": []}, "series": {"every": "200 ms"}},
    }


def run_lockstep(size: int, device: str, repeats: int) -> Run:
    with tempfile.TemporaryDirectory() as parent:
        file, folder = Path(parent) / "cube.yaml", Path(parent) / "run"
        file.write_text(json.dumps(scenario(size)))
        command = [os.environ.get("LOCKSTEP", "lockstep"), "run", str(file), "-o", str(folder), "--force", "--quiet"]
        summaries = []
        for _ in range(repeats):
            subprocess.run([*command, "--backend", "cuda" if device == "gpu" else "cpu", "--threads", "1"], check=True)
            summaries.append(json.loads((folder / "summary.json").read_text()))
        with h5py.File(folder / "results.h5") as results:
            times = 1e3 * results["fields/activation_time"][:].ravel()
    solve, setup = (min(summary["timing"][key] for summary in summaries) for key in ("stepping_s", "setup_s"))
    return Run(f"lockstep {summaries[0]['version']}", size, *errors(size, times), solve, setup)


def tetrahedra(size: int, split: str) -> Any:
    cubes, axes = lattice(size)[:, None, None, :], np.eye(3, dtype=int)
    if split == "five":  # the odd corners with their neighbours, and the even ones; mirrored so that faces match
        even = lattice(2)[lattice(2).sum(axis=1) % 2 == 0]
        corners = np.array([even, *([odd, *(odd ^ axes)] for odd in 1 - even)]) ^ (cubes % 2)
    else:  # the six walks along edges from one end of a diagonal to the other
        corners = np.array([np.cumsum([[0, 0, 0], *steps], axis=0) for steps in itertools.permutations(axes)])
        if split == "across":
            corners ^= axes[0]
    return ((cubes + corners) @ (size + 1) ** np.arange(3)).reshape(-1, 4).astype(np.int32)


def wait_for(device: str) -> float:
    """The time at which the device has done its work."""
    if device == "gpu":
        import cupy

        cupy.cuda.Device().synchronize()
    return time.perf_counter()


def run_fim(size: int, device: str, repeats: int, variant: Variant) -> Run:
    import fimpy  # type: ignore

    points, cells = points_of(size), tetrahedra(size, variant.split)
    tensors, precision = np.tile(SQUARED_SPEED, (len(cells), 1, 1)), getattr(np, f"float{variant.bits}")
    source, start = np.linalg.norm(points, axis=1).argmin(keepdims=True), np.zeros(1, precision)
    clock = [wait_for(device)]
    solver = fimpy.create_fim_solver(points, cells, tensors, precision, device, variant.solver == "list")
    clock.append(wait_for(device))
    for _ in range(repeats):
        times = solver.comp_fim(source, start, max_iterations=50 * size)  # far more than it needs, but never endless
        clock.append(wait_for(device))
    setup, *solves = np.diff(clock)
    name = f"fim {variant.split} {variant.solver} float{variant.bits}"
    return Run(name, size, *errors(size, times.get() if device == "gpu" else times), min(solves), setup)


def show(run: Run) -> Run:
    grid = f"size {run.size:3}  h {EDGE / run.size:5.3f} mm"
    found = f"rms {run.rms_ms:6.3f} ms  max {run.max_ms:6.3f} ms"
    print(f"{run.name:24} {grid}  {found}  solve {run.solve_s:8.5f} s  set-up {run.setup_s:6.3f} s", flush=True)
    if not run.max_ms < EDGE / CROSS_SPEED:
        raise SystemExit(f"{run.name} did not reach every point")
    return run


def best_of(runs: list[Run]) -> Run:
    least = min(run.rms_ms for run in runs)
    return min((run for run in runs if run.rms_ms <= SAME_ERROR * least), key=lambda run: run.solve_s)


def solve_time_at(rms_ms: float, runs: list[Run]) -> tuple[float, bool]:
    """On the log-log line through the two runs round this error or, if it is extrapolated, the two nearest to it."""
    error, seconds = np.log(sorted((run.rms_ms, run.solve_s) for run in runs)).T
    wanted = np.log(rms_ms)
    upper = int(np.clip(np.searchsorted(error, wanted), 1, len(runs) - 1))
    slope = (seconds[upper] - seconds[upper - 1]) / (error[upper] - error[upper - 1])
    return float(np.exp(seconds[upper] + slope * (wanted - error[upper]))), not error[0] <= wanted <= error[-1]


def show_equal_errors(ours: list[Run], theirs: list[Run]) -> None:
    """A program that is more accurate even on its coarsest grid is given that grid's time."""
    print("\nsolve times at equal rms error")
    floor = max(min(run.rms_ms for run in runs) for runs in (ours, theirs)) / REACH
    for rms_ms in sorted((run.rms_ms for run in ours + theirs if run.rms_ms >= floor), reverse=True):
        seconds, notes = [], []
        for name, runs in (("lockstep", ours), ("fim", theirs)):
            worst, least = max(run.rms_ms for run in runs), min(run.rms_ms for run in runs)
            took, extrapolated = solve_time_at(min(rms_ms, worst), runs)
            seconds.append(took)
            if extrapolated:
                notes.append(f"{name} EXTRAPOLATED from {least:.3f} ms")
            elif rms_ms > worst:
                notes.append(f"{name} at its coarsest, {worst:.3f} ms")
        both = f"lockstep {seconds[0]:9.3g} s  fim {seconds[1]:9.3g} s  ratio {seconds[1] / seconds[0]:9.3g}"
        print(f"rms {rms_ms:6.3f} ms  {both}  {'; '.join(notes) or 'interpolated'}")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--device", choices=SIZES, default="cpu")
    parser.add_argument("--sizes", nargs="+", type=int, help=f"multiples of {COARSEST}; by default {SIZES}")
    parser.add_argument("--splits", nargs="+", choices=["six", "across", "five"], default=["six"])
    parser.add_argument("--solvers", nargs="+", choices=["list", "plain"], help="with the active list, or Jacobi's")
    parser.add_argument("--floats", nargs="+", type=int, choices=[32, 64], default=[32], help="fim-python's bits")
    parser.add_argument("--repeats", type=int, default=2, help="of each solve")
    options = parser.parse_args()
    options.sizes = sorted(set(options.sizes or SIZES[options.device]))
    options.solvers = options.solvers or SOLVERS[options.device]
    if any(size <= 0 or size % COARSEST for size in options.sizes):
        parser.error(f"sizes must be positive multiples of {COARSEST}, so that the source is a point of the grid")
    if options.repeats < 1:
        parser.error("there must be at least one repeat")
    return options


def main() -> None:
    options = parse_options()
    variants = [Variant(*choice) for choice in itertools.product(options.splits, options.solvers, options.floats)]
    print(f"fim-python {version('fim-python')}, NumPy {np.__version__}, on the {options.device}", flush=True)
    ours = [show(run_lockstep(size, options.device, options.repeats)) for size in options.sizes]
    for variant in variants:
        run_fim(COARSEST, options.device, 1, variant)  # CuPy compiles its kernels
    theirs = [
        best_of([show(run_fim(size, options.device, options.repeats, variant)) for variant in variants])
        for size in options.sizes
    ]
    print("\nsolve times on equal grids")
    for mine, peer in zip(ours, theirs):
        slower, worse = peer.solve_s / mine.solve_s, peer.rms_ms / mine.rms_ms
        print(f"size {mine.size:3}  {peer.name} takes {slower:.1f} times as long, with {worse:.1f} times the error")
    if len(options.sizes) > 1:
        show_equal_errors(ours, theirs)


if __name__ == "__main__":
    main()
