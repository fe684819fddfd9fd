"""Times two vertical instabilities of one storage ring on one core: Lockstep, mbtrack2 and Xsuite with Xwakes.

`mode_coupling` is the single bunch of scenarios/beams/mode_coupling.yaml. `wall` is eight even bunches of that ring in
a copper pipe, started in the mode that grows fastest. Times are CPU seconds: for a peer its tracking calls alone, for
Lockstep the whole process. LOCKSTEP names the program, if it is not on the path.

    python3 tests/peers/beams_on_cpu.py mode_coupling lockstep mbtrack2 mbtrack2-table xsuite
    python3 tests/peers/beams_on_cpu.py wall lockstep mbtrack2 xsuite xsuite-averaged

The transverse wake of `Resonator` in mbtrack2 0.10.1 decays with sqrt(Q^2 - 1/4) in place of Q, which matters at Q = 1.
`mbtrack2-table` is given the wake with Q as a table. Within one slice, Xwakes 0.2.13 takes the wall's wake at a
hundredth of the slice, which is seven times its mean there. `xsuite-averaged` takes the mean.

The peers forget the wall's wake after `--memory` turns and Lockstep keeps it, so `wall` also prints the growth rate of
rigid bunches with and without that cut. Tracked bunches are not rigid: their own wake makes the centroid beat.
"""

import argparse
import json
import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

os.environ["OMP_NUM_THREADS"] = "1"  # read when NumPy loads

import numpy as np

SCENARIO = Path(__file__).parents[2] / "scenarios" / "beams" / "mode_coupling.yaml"
LIGHT, Z0, CHARGE = 299792458.0, 376.730313, 1.602176634e-19

# The values of the scenario, in SI units and eV. Pairs are (x, y).
ENERGY, CIRCUMFERENCE, BUCKETS, COMPACTION, ENERGY_LOSS, VOLTAGE = 3e9, 518.4, 864, 1.63e-4, 870e3, 3e6
TUNE, BETA, EMITTANCE, OFFSET = (49.21, 14.265), (7.0, 11.0), (250e-12, 2.5e-12), (100e-6, 10e-6)
ENERGY_SPREAD, BUNCH_LENGTH, GRID_WIDTH = 8.5e-4, 8.2337e-12, 100e-12
FREQUENCY, QUALITY = 15e9, 1.0
SHUNT = {"x": 200e3 * 3.0 / BETA[0], "y": 200e3 * 6.0 / BETA[1]}  # moved from the resonator's beta to the ring's
FIT_FROM = 400  # turns
PERIOD = CIRCUMFERENCE / LIGHT

RADIUS, CONDUCTIVITY = 10e-3, 5.8e7  # of the pipe
TABLE_STEP = 0.1e-12  # of mbtrack2's wakes


@dataclass(frozen=True)
class Case:
    bunches: int
    particles: int  # in each bunch
    slices: int
    turns: int
    current: float
    mode: int

    @property
    def has_wall(self) -> bool:
        return self.bunches > 1

    @property
    def bunch_charge(self) -> float:
        return self.current * PERIOD / self.bunches

    @property
    def mode_pattern(self) -> Any:
        return np.exp(-2j * np.pi * (self.mode + TUNE[1]) * np.arange(self.bunches) / self.bunches)


CASES = {"mode_coupling": Case(1, 50000, 192, 1000, 3e-3, 0), "wall": Case(8, 2000, 64, 3000, 16e-3, 1)}


@dataclass(frozen=True)
class Run:
    version: str
    growth_rate: float
    tune: float
    cpu_s: float


def lockstep_settings(case: Case) -> list[str]:
    if not case.has_wall:
        return []
    pipe = f"length: {CIRCUMFERENCE} m, radius: {RADIUS} m, conductivity: {CONDUCTIVITY} S/m"
    return [
        f"model.wakes={{wall: {{type: resistive_wall, {pipe}, yokoya: {{longitudinal: 0, dipole_x: 0}}}}}}",
        f"model.beam.fill={{type: uniform, spacing: {BUCKETS // case.bunches}}}",
        f"model.beam.particles_per_bunch={case.particles}",
        f"model.beam.offset.y.mode={case.mode}",
        f"model.slices.count={case.slices}",
        f"time.steps={case.turns}",
        f"parameters.current={case.current} A",
    ]


def run_lockstep(case: Case, seed: int, memory: int) -> Run:
    with tempfile.TemporaryDirectory() as parent:
        folder = Path(parent) / "run"
        command = [os.environ.get("LOCKSTEP", "lockstep"), "run", str(SCENARIO), "-o", str(folder), "--backend", "cpu"]
        for setting in (f"seed={seed}", "output.fields=none", "expect=null", *lockstep_settings(case)):
            command += ["--set", setting]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([*command, "--threads", "1", "--quiet"], check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        summary = json.loads((folder / "summary.json").read_text())
    rate, tune = (summary["results"][f"modes.y.{name}"]["value"] for name in ("growth_rate", "tune"))
    return Run(summary["version"], rate, tune, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def initial_beam(case: Case, seed: int) -> dict[str, Any]:
    """Gaussian bunches with exact means and sizes, one row each. Both peers start from these particles."""
    normal = np.random.default_rng(seed).standard_normal((6, case.bunches, case.particles))
    x, xp, y, yp, tau, delta = (normal - normal.mean(axis=2, keepdims=True)) / normal.std(axis=2, keepdims=True)
    size = np.sqrt(np.multiply(EMITTANCE, BETA))
    offset = OFFSET[1] * case.mode_pattern[:, None]
    return {
        "x": size[0] * x + OFFSET[0],
        "xp": size[0] * xp / BETA[0],
        "y": size[1] * y + offset.real,
        "yp": (size[1] * yp + offset.imag) / BETA[1],
        "tau": BUNCH_LENGTH * tau,
        "delta": ENERGY_SPREAD * delta,
    }


def track_and_fit(case: Case, name: str, one_turn: Callable[[], None], centroids: Callable[[], Any]) -> Run:
    """Fits the mode as Lockstep does. The first turn compiles, so it counts as an average one."""
    seconds, amplitudes = [], []
    for _ in range(case.turns):
        started = time.process_time()
        one_turn()
        seconds.append(time.process_time() - started)
        amplitudes.append(np.vdot(case.mode_pattern, centroids()))
    turns = np.arange(FIT_FROM, case.turns + 1)
    slow = np.array(amplitudes)[turns - 1] * np.exp(2j * np.pi * TUNE[1] * turns)
    growth, drift = (np.polyfit(turns, part, 1)[0] for part in (np.log(np.abs(slow)), np.unwrap(np.angle(slow))))
    return Run(name, growth / PERIOD, TUNE[1] - drift / (2 * np.pi), case.turns * float(np.mean(seconds[1:])))


def resonator_wake(times: Any, shunt: float) -> Any:
    omega = 2 * np.pi * FREQUENCY
    decay, after = omega / (2 * QUALITY), np.maximum(times, 0.0)
    ringing = np.sqrt(omega**2 - decay**2)
    return 2 * decay * shunt * omega / ringing * np.exp(-decay * after) * np.sin(ringing * after)


def mbtrack2_wakes(mb: Any, case: Case, tabulated: bool) -> list[Any]:
    reach = round(GRID_WIDTH / TABLE_STEP)
    times, frequencies = TABLE_STEP * np.arange(-reach, reach + 1), np.linspace(1e9, 1e11, 100)
    if case.has_wall:
        return [mb.CircularResistiveWall(times, frequencies, CIRCUMFERENCE, 1 / CONDUCTIVITY, RADIUS).Wydip]
    if tabulated:
        return [mb.WakeFunction(times, resonator_wake(times, shunt), f"{plane}dip") for plane, shunt in SHUNT.items()]
    return [
        getattr(mb.Resonator(times, frequencies, shunt, FREQUENCY, QUALITY, plane), f"W{plane}dip")
        for plane, shunt in SHUNT.items()
    ]


def mbtrack2_ring(mb: Any, case: Case) -> Any:
    """A ring with no empty bucket, which mbtrack2 would visit every turn. The cavity's harmonic makes up for it."""
    optics = mb.Optics(local_beta=np.array(BETA), local_alpha=np.zeros(2), local_dispersion=np.zeros(4))
    lattice = {"L": CIRCUMFERENCE, "E0": ENERGY, "ac": COMPACTION, "U0": ENERGY_LOSS}
    return mb.Synchrotron(case.bunches, optics, mb.Electron(), tune=np.array(TUNE), chro=np.zeros(2), **lattice)


def run_mbtrack2(case: Case, seed: int, memory: int, tabulated: bool = False) -> Run:
    import mbtrack2 as mb

    ring, start = mbtrack2_ring(mb, case), initial_beam(case, seed)
    bunches = [mb.Bunch(ring, case.particles, case.current / case.bunches, False) for _ in range(case.bunches)]
    for name, rows in start.items():
        for bunch, row in zip(bunches, rows):
            bunch[name] = row.copy()
    beam = mb.Beam(ring, bunches)
    bins = round(case.slices * np.ptp(start["tau"], axis=1).mean() / GRID_WIDTH)  # they span only the particles
    elements = [
        mb.WakePotential(ring, mb.WakeField(mbtrack2_wakes(mb, case, tabulated)), bins),
        mb.RFCavity(ring, BUCKETS // case.bunches, VOLTAGE, np.arccos(ENERGY_LOSS / VOLTAGE)),
        mb.LongitudinalMap(ring),
        mb.TransverseMap(ring),
    ]
    if case.has_wall:
        pipe = (CIRCUMFERENCE, 1 / CONDUCTIVITY, RADIUS)
        elements.insert(0, mb.LongRangeResistiveWall(ring, beam, *pipe, ["Wydip"], memory, average_beta=BETA))

    def one_turn() -> None:
        for element in elements:
            element.track(beam)

    def centroids() -> Any:
        return [bunch["y"].mean() + 1j * BETA[1] * bunch["yp"].mean() for bunch in bunches]

    return track_and_fit(case, version("mbtrack2"), one_turn, centroids)


def xsuite_wake(xw: Any, case: Case, memory: int, averaged: bool) -> Any:
    grid = {"zeta_range": (-LIGHT * GRID_WIDTH / 2, LIGHT * GRID_WIDTH / 2), "num_slices": case.slices}
    if case.has_wall:
        wake = xw.WakeThickResistiveWall("dipolar_y", radius=RADIUS, length=CIRCUMFERENCE, resistivity=1 / CONDUCTIVITY)
        if averaged:  # the mean of 1/sqrt(t) over a slice centred on its source is the value at half a slice
            wake.components[0].zero_rel_tol = 0.5
        fill = {"filling_pattern": np.ones(case.bunches, int), "bunch_spacing_zeta": CIRCUMFERENCE / case.bunches}
        wake.configure_for_tracking(**grid, **fill, num_turns=memory, circumference=CIRCUMFERENCE)
    else:
        shunts = {f"dipolar_{plane}": shunt for plane, shunt in SHUNT.items()}
        wake = xw.WakeResonator(shunts, r=1.0, q=QUALITY, f_r=FREQUENCY)
        wake.configure_for_tracking(**grid)
    return wake


def xsuite_ring(xt: Any) -> Any:
    return xt.LineSegmentMap(
        length=CIRCUMFERENCE,
        qx=TUNE[0],
        qy=TUNE[1],
        betx=BETA[0],
        bety=BETA[1],
        longitudinal_mode="nonlinear",
        momentum_compaction_factor=COMPACTION,
        voltage_rf=VOLTAGE,
        frequency_rf=BUCKETS / PERIOD,
        phase_rf=np.pi - np.arcsin(ENERGY_LOSS / VOLTAGE),
        energy_increment=-ENERGY_LOSS,
    )


def run_xsuite(case: Case, seed: int, memory: int, averaged: bool = False) -> Run:
    import xtrack as xt
    import xwakes as xw

    start = initial_beam(case, seed)
    start["zeta"] = -LIGHT * start.pop("tau") - CIRCUMFERENCE * np.arange(case.bunches)[:, None] / case.bunches
    start["px"], start["py"] = start.pop("xp"), start.pop("yp")
    coordinates = {name: rows.ravel() for name, rows in start.items()}
    weight = case.bunch_charge / CHARGE / case.particles
    particles = xt.Particles(mass0=xt.ELECTRON_MASS_EV, energy0=ENERGY, weight=weight, **coordinates)
    line = xt.Line(elements=[xsuite_wake(xw, case, memory, averaged), xsuite_ring(xt)])
    line.build_tracker()

    def centroids() -> Any:
        assert np.all(particles.state > 0), "a loss reorders the particles"
        return (particles.y + 1j * BETA[1] * particles.py).reshape(case.bunches, -1).mean(axis=1)

    versions = f"{version('xsuite')}, Xwakes {version('xwakes')}"
    return track_and_fit(case, versions, partial(line.track, particles), centroids)


def rigid_growth_rate(case: Case, memory: int) -> float:
    """To first order in the current. Of the oldest turn in the memory, earlier bunches feel fewer sources."""
    lags = np.arange(1, memory * case.bunches) / case.bunches  # in turns
    wake = CIRCUMFERENCE / (np.pi * RADIUS**3) * np.sqrt(Z0 * LIGHT / (np.pi * CONDUCTIVITY * PERIOD * lags))
    driving = np.sum(np.minimum(memory - lags, 1.0) * wake * np.sin(2 * np.pi * (case.mode + TUNE[1]) * lags))
    return float(-BETA[1] * case.bunch_charge * driving / (2 * ENERGY * PERIOD))


PROGRAMS: dict[str, Callable[[Case, int, int], Run]] = {
    "lockstep": run_lockstep,
    "mbtrack2": run_mbtrack2,
    "mbtrack2-table": partial(run_mbtrack2, tabulated=True),
    "xsuite": run_xsuite,
    "xsuite-averaged": partial(run_xsuite, averaged=True),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("case", choices=CASES)
    parser.add_argument("programs", nargs="+", choices=PROGRAMS)
    parser.add_argument("--memory", type=int, default=20, help="turns of the wall's wake that the peers keep")
    parser.add_argument("--seeds", type=int, default=1, help="how many")
    options = parser.parse_args()
    case = CASES[options.case]
    if case.has_wall:
        whole, cut = rigid_growth_rate(case, 100000), rigid_growth_rate(case, options.memory)
        print(f"rigid bunches  {whole:.2f} 1/s, or {cut:.2f} 1/s with {options.memory} turns of wake", flush=True)
    for program in options.programs:
        for seed in range(1, options.seeds + 1):
            run = PROGRAMS[program](case, seed, options.memory)
            found = f"growth {run.growth_rate:.2f} 1/s  tune {run.tune:.6f}"
            print(f"{program:15} seed {seed}  cpu {run.cpu_s:.2f} s  {found}  ({run.version})", flush=True)


if __name__ == "__main__":
    main()
