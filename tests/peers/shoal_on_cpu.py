"""Times 40 s of waves over Berkhoff's shoal on one core: Lockstep and FUNWAVE-TVD, on the same grids.

FUNWAVE names FUNWAVE-TVD's program, built for single precision, and LOCKSTEP names Lockstep's if it is not on the path.
The folder holds the measured heights, berkhoff_section1.csv to berkhoff_section8.csv.

    FUNWAVE=... python3 tests/peers/shoal_on_cpu.py FOLDER --spacing 0.1 0.05

Times are CPU seconds, start and all. Both have a Courant number of 0.5, no friction, and take the wave height from
the variance of the last 4 s. FUNWAVE has the wavemaker of its own benchmark, and WENO, which of its five schemes damps
these waves the least. It solves other equations, so the error of each is its rms difference from the measurements.
"""

import argparse
import os
import resource
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import h5py
import numpy as np

SCENARIO = Path(__file__).resolve().parents[2] / "scenarios/waves/berkhoff_shoal.yaml"
WEST, EAST, SOUTH, NORTH = -14.0, 15.0, -10.0, 10.0
PADDLE, END, WINDOW = -10.5, 40.0, 4.0
# The start of each section, and its direction.
SECTIONS = [((x, -5), (0, 1)) for x in (1, 3, 5, 7, 9)] + [((0, y), (1, 0)) for y in (-2, 0, 2)]


def centres(spacing: float) -> tuple[Any, Any]:
    x = np.arange(WEST + spacing / 2, EAST, spacing)
    return x, np.arange(SOUTH + spacing / 2, NORTH, spacing)


def depths(spacing: float) -> Any:
    x, y = np.meshgrid(*centres(spacing))
    cos, sin = np.cos(np.radians(20)), np.sin(np.radians(20))
    up, along = cos * x - sin * y, sin * x + cos * y
    shoal = 0.5 * np.sqrt(np.maximum(0, 1 - (up / 3.75) ** 2 - (along / 5) ** 2)) - 0.3
    return np.clip(0.45 - 0.02 * (5.84 + up), 0.07, 0.45) - np.maximum(0, shoal)


def cpu_seconds(command: list[str], folder: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def run_lockstep(spacing: float, folder: Path) -> tuple[float, Any]:
    command = [os.environ.get("LOCKSTEP", "lockstep"), "run", str(SCENARIO), "-o", "run", "-q", "--backend=cpu"]
    command += ["--threads=1", "--set=expect=null", "--set=output.fields.every=40 s"]
    command += [f"--set=model.grid.spacing={spacing} m"]
    seconds = cpu_seconds(command, folder)
    with h5py.File(folder / "run/results.h5") as results:
        return seconds, results["fields/significant_height"][:] / np.sqrt(2)


def funwave_input(spacing: float) -> str:
    x, y = centres(spacing)
    grid = {"PX": 1, "PY": 1, "Mglob": len(x), "Nglob": len(y), "DX": spacing, "DY": spacing}
    files = {"DEPTH_TYPE": "DATA", "DEPTH_FILE": "depth.txt", "RESULT_FOLDER": "out/", "WaveHeight": "T"}
    times = {"TOTAL_TIME": END + 0.1, "PLOT_INTV": 100.0, "SCREEN_INTV": 100.0, "CFL": 0.5}
    means = {"STEADY_TIME": END - WINDOW, "T_INTV_mean": WINDOW}
    paddle = {"WAVEMAKER": "WK_REG", "Xc_WK": PADDLE - x[0], "Yc_WK": 0.0, "Ywidth_WK": 1e4, "DEP_WK": 0.45}
    wave = {"Tperiod": 1.0, "AMP_WK": 0.0232, "Theta_WK": 0.0, "Delta_WK": 0.5, "Time_ramp": 1.0}
    sponges = {"DIRECT_SPONGE": "T", "Sponge_west_width": 2.5, "Sponge_east_width": 2.5, "R_sponge": 0.9}
    method = {"HIGH_ORDER": "WENO", "MinDepth": 0.001, "Cd": 0.0, "VISCOSITY_BREAKING": "F"}
    keys = grid | files | times | means | paddle | wave | sponges | method
    return "".join(f"{key} = {value}\n" for key, value in keys.items())


def run_funwave(spacing: float, folder: Path) -> tuple[float, Any]:
    np.savetxt(folder / "depth.txt", depths(spacing), fmt="%.6f")
    (folder / "input.txt").write_text(funwave_input(spacing))
    seconds = cpu_seconds([os.environ["FUNWAVE"], "input.txt"], folder)
    return seconds, np.loadtxt(max(folder.glob("out/Hsig_*"))) / np.sqrt(2)


def rms_error(heights: Any, spacing: float, data: Path) -> float:
    x, y = centres(spacing)
    errors = []
    for number, (start, direction) in enumerate(SECTIONS, 1):
        for distance, measured in np.loadtxt(data / f"berkhoff_section{number}.csv", delimiter=",", skiprows=1):
            at = np.add(start, np.multiply(distance, direction))
            errors.append(np.interp(at[1], y, [np.interp(at[0], x, row) for row in heights]) - measured)
    return float(np.sqrt(np.mean(np.square(errors))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--spacing", type=float, nargs="+", default=[0.1, 0.05], help="in m")
    arguments = parser.parse_args()
    for spacing in arguments.spacing:
        for name, run in (("Lockstep", run_lockstep), ("FUNWAVE-TVD", run_funwave)):
            with tempfile.TemporaryDirectory() as folder:
                seconds, heights = run(spacing, Path(folder))
            error = 1e3 * rms_error(heights, spacing, arguments.data)
            print(f"{100 * spacing:4g} cm  {name:12} {seconds:7.1f} s  rms error {error:.1f} mm", flush=True)


if __name__ == "__main__":
    main()
