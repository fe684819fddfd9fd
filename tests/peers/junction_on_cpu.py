"""Times two I-V curves of scenarios/josephson on one CPU core: Lockstep, pyjjasim and JoSIM.

`noisy` is point 0 of noisy_iv.yaml. All programs average over the same time, and so have the same statistical error.
`tunnel` is the sweep of tunnel_iv.yaml; pyjjasim has no gap. Each peer's default step is about the longest at which
its error matches Lockstep's. Times are user plus system: the whole process for Lockstep and JoSIM, and the solve alone
for pyjjasim. LOCKSTEP and JOSIM name the programs, if they are not on the path.

    python3 tests/peers/junction_on_cpu.py noisy lockstep pyjjasim josim
    python3 tests/peers/junction_on_cpu.py tunnel lockstep josim
"""

import argparse
import csv
import json
import math
import os
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PLANCK, CHARGE, BOLTZMANN = 6.62607015e-34, 1.602176634e-19, 1.380649e-23
FLUX_PER_RADIAN = PLANCK / (4 * math.pi * CHARGE)


@dataclass(frozen=True)
class Junction:
    critical_current: float
    resistance: float
    capacitance: float
    temperature: float


OVERDAMPED = Junction(critical_current=2e-6, resistance=10, capacitance=0, temperature=4.2)
AMBEGAOKAR_HALPERIN = {-3.2: -25.048, -2.4: -13.841, -1.6: -1.440, 1.6: 1.440, 2.4: 13.841, 3.2: 25.048}  # uA: uV
NOISY_CURRENTS = [1e-6 * current for current in AMBEGAOKAR_HALPERIN]
NOISY_SETTLE, NOISY_AVERAGE = 1e-9, 30e-9

TUNNEL = Junction(critical_current=100e-6, resistance=16, capacitance=0.07e-12, temperature=0)
GAP_VOLTAGE, GAP_WIDTH, SUBGAP_RESISTANCE = 2.8e-3, 0.1e-3, 160
RETURN_BRANCH = {9: 1401.1, 15: 2392.0, 21: 2598.1, 51: 2711.3, 99: 2801.1, 151: 2886.6, 201: 3212.7, 249: 3982.3}
TUNNEL_MICROAMPS = range(1, 250, 2)
TUNNEL_CURRENTS = [1e-6 * current for current in TUNNEL_MICROAMPS]
TUNNEL_SETTLE, TUNNEL_AVERAGE = 0.3e-9, 1e-9

# With noise both peers are of first order: the rms bias is 0.2 uV for each ps of step in pyjjasim, and 0.5 uV in JoSIM.
PYJJASIM_STEP, JOSIM_NOISY_STEP, JOSIM_TUNNEL_STEP = 100e-15, 50e-15, 20e-15


@dataclass(frozen=True)
class Run:
    """The voltages of one program, in the order of the currents; for a sweep, up and then down."""

    voltages: list[float]
    seconds: float


def cpu_seconds_of(command: Sequence[str | Path]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def lockstep_model(junction: Junction, currents: list[float], settle: float, average: float) -> dict[str, Any]:
    return {
        "junction": {
            "critical_current": f"{junction.critical_current} A",
            "resistance": f"{junction.resistance} ohm",
            "capacitance": f"{junction.capacitance} F",
            "temperature": f"{junction.temperature} K",
        },
        "experiment": {
            "type": "iv",
            "currents": [f"{current} A" for current in currents],
            "settle": f"{settle} s",
            "average": f"{average} s",
        },
    }


def run_lockstep(model: dict[str, Any], step: float | None, seed: int) -> Run:
    import h5py  # type: ignore[import-not-found, import-untyped, unused-ignore]

    scenario = {"physics": "josephson", "seed": seed, "time": {"step": f"{step} s" if step else "auto"}, "model": model}
    with tempfile.TemporaryDirectory() as folder:
        file, output = Path(folder) / "iv.yaml", Path(folder) / "run"
        file.write_text(json.dumps(scenario))
        program = os.environ.get("LOCKSTEP", "lockstep")
        seconds = cpu_seconds_of([program, "run", file, "--backend=cpu", "--threads=1", "--quiet", "-o", output])
        with h5py.File(output / "results.h5") as results:
            curves = results["curves"]
            way_down = curves["iv.return"][:].tolist()[::-1] if "iv.return" in curves else []
            return Run(curves["iv.voltage"][:].tolist() + way_down, seconds)


def noisy_lockstep(options: argparse.Namespace) -> Run:
    model = lockstep_model(OVERDAMPED, NOISY_CURRENTS, NOISY_SETTLE, NOISY_AVERAGE)
    return run_lockstep(model | {"trajectories": options.trajectories}, options.step, options.seed)


def tunnel_lockstep(options: argparse.Namespace) -> Run:
    model = lockstep_model(TUNNEL, TUNNEL_CURRENTS, TUNNEL_SETTLE, TUNNEL_AVERAGE)
    model["experiment"]["order"] = "up_down"
    model["junction"]["gap"] = {
        "voltage": f"{GAP_VOLTAGE} V",
        "width": f"{GAP_WIDTH} V",
        "subgap_resistance": f"{SUBGAP_RESISTANCE} ohm",
    }
    return run_lockstep(model, options.step, options.seed)


def noisy_pyjjasim(options: argparse.Namespace) -> Run:
    """One call takes all trajectories. Eight times as many, each an eighth as long, spread NumPy's overhead."""
    import numpy
    import pyjjasim

    vars(numpy).setdefault("asscalar", lambda array: array.item())  # pyjjasim 4.0.2 needs it; NumPy 1.23 removed it
    numpy.random.seed(options.seed)
    voltage_unit = OVERDAMPED.critical_current * OVERDAMPED.resistance
    step, split = options.step or PYJJASIM_STEP, 8
    settle, average = round(NOISY_SETTLE / 2 / step), round(NOISY_AVERAGE / split / step)
    biases = numpy.repeat(NOISY_CURRENTS, split * options.trajectories) / OVERDAMPED.critical_current
    start = time.process_time()
    problem = pyjjasim.TimeEvolutionProblem(
        pyjjasim.Circuit(pyjjasim.EmbeddedGraph([0, 1], [0, 0], [0], [1])),
        time_step=step * voltage_unit / FLUX_PER_RADIAN,
        time_step_count=settle + average + 1,
        current_sources=biases[None, :, None],
        temperature=BOLTZMANN * OVERDAMPED.temperature / (FLUX_PER_RADIAN * OVERDAMPED.critical_current),
        store_time_steps=[settle, settle + average],
        store_voltage=False,
        store_current=False,
    )
    gains = numpy.diff(problem.compute().get_theta()).reshape(len(NOISY_CURRENTS), -1).mean(axis=1)
    return Run((FLUX_PER_RADIAN * gains / (average * step)).tolist(), time.process_time() - start)


def run_josim(netlist: list[str], step: float, end: float, interval: float) -> tuple[list[list[float]], float]:
    """Rows of time and phases, one for each interval, and the CPU seconds."""
    with tempfile.TemporaryDirectory() as folder:
        file, output = Path(folder) / "iv.cir", Path(folder) / "phases.csv"
        file.write_text("\n".join([*netlist, f".tran {step} {end + 4 * step} 0 {interval}", ".end", ""]))
        seconds = cpu_seconds_of([os.environ.get("JOSIM", "josim-cli"), "-m", "1", "-o", output, file])
        _, *rows = csv.reader(output.read_text().splitlines())
    return [[float(cell) for cell in row] for row in rows], seconds


def mean_voltages(first: list[float], last: list[float]) -> list[float]:
    duration = last[0] - first[0]
    return [FLUX_PER_RADIAN * (end - start) / duration for start, end in zip(first[1:], last[1:], strict=True)]


def josim_model(junction: Junction, more: str) -> str:
    values = f"icrit={junction.critical_current}, rn={junction.resistance}, cap={junction.capacitance}"
    return f".model jj jj({values}, {more})"


def noisy_josim(options: argparse.Namespace) -> Run:
    """One netlist holds a junction for each current. The noise is white when its bandwidth is one over the step."""
    step = options.step or JOSIM_NOISY_STEP
    netlist = [josim_model(OVERDAMPED, f"rtype=0, r0={OVERDAMPED.resistance}")]
    netlist += [f".temp {OVERDAMPED.temperature}", f".neb {1 / step}"]
    for node, current in enumerate(NOISY_CURRENTS, 1):
        netlist += [f"B{node} {node} 0 jj", f"I{node} 0 {node} dc {current}", f".print phase B{node}"]
    curves, total = [], 0.0
    for trajectory in range(options.trajectories):
        seed = f".option seed={options.seed * options.trajectories + trajectory}"
        rows, seconds = run_josim([*netlist, seed], step, NOISY_SETTLE + NOISY_AVERAGE, NOISY_SETTLE)
        curves.append(mean_voltages(rows[1], rows[-1]))
        total += seconds
    return Run([statistics.fmean(voltages) for voltages in zip(*curves, strict=True)], total)


def josim_gap() -> str:
    """JoSIM's current is a straight line across the gap. `icfct` makes that line meet both resistive branches."""
    rise = (GAP_VOLTAGE + GAP_WIDTH / 2) / TUNNEL.resistance - (GAP_VOLTAGE - GAP_WIDTH / 2) / SUBGAP_RESISTANCE
    share = TUNNEL.critical_current / rise
    return f"rtype=1, vg={GAP_VOLTAGE}, delv={GAP_WIDTH}, r0={SUBGAP_RESISTANCE}, icfct={share}"


def tunnel_josim(options: argparse.Namespace) -> Run:
    step, interval, dwell = options.step or JOSIM_TUNNEL_STEP, 0.1e-9, TUNNEL_SETTLE + TUNNEL_AVERAGE
    sweep = TUNNEL_CURRENTS + TUNNEL_CURRENTS[::-1]
    stairs = " ".join(f"{k * dwell + step} {current} {(k + 1) * dwell} {current}" for k, current in enumerate(sweep))
    netlist = [josim_model(TUNNEL, josim_gap()), "B1 1 0 jj", f"I1 0 1 pwl(0 0 {stairs})", ".print phase B1"]
    rows, seconds = run_josim(netlist, step, len(sweep) * dwell, interval)
    settle, stair = round(TUNNEL_SETTLE / interval), round(dwell / interval)
    windows = zip(rows[settle::stair], rows[stair::stair], strict=True)
    return Run([mean_voltages(first, last)[0] for first, last in windows], seconds)


def describe_errors(voltages: list[float], exact_microvolts: dict[Any, float]) -> str:
    errors = [1e6 * voltage - exact for voltage, exact in zip(voltages, exact_microvolts.values(), strict=True)]
    rms = math.sqrt(statistics.fmean(error**2 for error in errors))
    return f"rms error {rms:.3f} uV ({' '.join(f'{error:+.3f}' for error in errors)})"


def describe_noisy(run: Run) -> str:
    return describe_errors(run.voltages, AMBEGAOKAR_HALPERIN)


def running_currents(branch: dict[int, float]) -> list[int]:
    return [current for current, voltage in branch.items() if voltage > 0.01 * 1e-6 * current * TUNNEL.resistance]


def describe_tunnel(run: Run) -> str:
    count = len(TUNNEL_MICROAMPS)
    up = dict(zip(TUNNEL_MICROAMPS, run.voltages[:count], strict=True))
    down = dict(zip(reversed(TUNNEL_MICROAMPS), run.voltages[count:], strict=True))
    errors = describe_errors([down[current] for current in RETURN_BRANCH], RETURN_BRANCH)
    return f"{errors}; switches at {min(running_currents(up))} uA, last runs at {min(running_currents(down))} uA"


PROGRAMS: dict[str, dict[str, Callable[[argparse.Namespace], Run]]] = {
    "noisy": {"lockstep": noisy_lockstep, "pyjjasim": noisy_pyjjasim, "josim": noisy_josim},
    "tunnel": {"lockstep": tunnel_lockstep, "josim": tunnel_josim},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("curve", choices=list(PROGRAMS))
    parser.add_argument("programs", nargs="+", choices=list(PROGRAMS["noisy"]))
    parser.add_argument("--trajectories", type=int, default=64, help="for each current of the noisy curve")
    parser.add_argument("--step", type=float, help="in seconds, in place of each program's default")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if not set(options.programs) <= set(PROGRAMS[options.curve]):
        parser.error(f"the {options.curve} curve takes only {' and '.join(PROGRAMS[options.curve])}")
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    describe = describe_noisy if options.curve == "noisy" else describe_tunnel
    for name in options.programs:
        run = PROGRAMS[options.curve][name](options)
        print(f"{name}: {describe(run)}; {run.seconds:.2f} s of CPU", flush=True)


if __name__ == "__main__":
    main()
