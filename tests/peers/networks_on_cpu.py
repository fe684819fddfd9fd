"""Times brunel2000 and brette2007 of scenarios/neurons on the CPU: Lockstep, Brian2 (C++ standalone) and NEST.

Each program records all spikes. `build` is the making of the network, without Brian2's compilation, and `step` the
simulation alone. LOCKSTEP names the program, if it is not on the path.

    python3 tests/peers/networks_on_cpu.py brunel2000 lockstep brian2 nest --threads 2
    python3 tests/peers/networks_on_cpu.py cobahh brian2 --step 0.01 --seeds 8

`cobahh` is the third network of brette2007 alone. Its rate in Brian2 depends on the step.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

SCENARIOS = Path(__file__).parents[2] / "scenarios" / "neurons"
NETWORKS = {"brunel2000": ["brunel", "free"], "brette2007": ["cuba", "coba", "cobahh"], "cobahh": ["cobahh"]}
POPULATIONS = {"brunel": "exc", "free": "free", "cuba": "cuba_e", "coba": "coba_e", "cobahh": "cobahh_e"}
SIZES = {"brunel": 10000, "free": 4000, "cuba": 3200, "coba": 3200, "cobahh": 3200}  # of those populations
TRANSIENT_MS = 200.0


@dataclass(frozen=True)
class Task:
    case: str
    threads: int
    seed: int
    step_ms: float

    @property
    def end_ms(self) -> float:
        return 1200.0 if self.case == "brunel2000" else 1000.0


@dataclass(frozen=True)
class Run:
    build_s: float
    step_s: float
    statistics: dict[str, tuple[float, float]]  # the rate and the CV of each network


def rate_and_cv(network: str, task: Task, ids: Any, times_ms: Any) -> tuple[float, float]:
    kept = (times_ms > TRANSIENT_MS) & (ids < SIZES[network])
    order = np.lexsort((times_ms[kept], ids[kept]))
    trains = np.split(times_ms[kept][order], np.flatnonzero(np.diff(ids[kept][order])) + 1)
    cv = np.mean([np.diff(train).std() / np.diff(train).mean() for train in trains if len(train) > 2])
    return 1e3 * kept.sum() / SIZES[network] / (task.end_ms - TRANSIENT_MS), float(cv)


def run_lockstep(task: Task, folder: Path) -> Run:
    scenario = SCENARIOS / ("brunel2000.yaml" if task.case == "brunel2000" else "brette2007.yaml")
    command = [os.environ.get("LOCKSTEP", "lockstep"), "run", str(scenario), "-o", str(folder), "--backend", "cpu"]
    for setting in (f"seed={task.seed}", f"time.step={task.step_ms} ms", "output.fields=none", "expect=null"):
        command += ["--set", setting]
    subprocess.run([*command, "--threads", str(task.threads), "--quiet"], check=True)
    summary = json.loads((folder / "summary.json").read_text())

    def result(network: str, name: str) -> float:
        return float(summary["results"][f"populations.{POPULATIONS[network]}.{name}"]["value"])

    statistics = {network: (result(network, "rate"), result(network, "cv_isi")) for network in NETWORKS[task.case]}
    return Run(summary["timing"]["setup_s"], summary["timing"]["stepping_s"], statistics)


TRAUB = """
dv/dt = (10*nS*(-60*mV - v) - ge*v + gi*(-80*mV - v) + 20*uS*m*m*m*h*(50*mV - v) + 6*uS*n*n*n*n*(-90*mV - v)) / (200*pF) : volt
u = v/mV + 63 : 1
dm/dt = (1.28/exprel((13 - u)/4)*(1 - m) - 1.4/exprel((u - 40)/5)*m) / ms : 1
dh/dt = (0.128*exp((17 - u)/18)*(1 - h) - 4/(1 + exp((40 - u)/5))*h) / ms : 1
dn/dt = (0.16/exprel((15 - u)/5)*(1 - n) - 0.5*exp((10 - u)/40)*n) / ms : 1
"""  # noqa: E501


def brian2_brunel(b2: Any, network: str) -> list[Any]:
    lif = {"threshold": "v >= 20*mV", "reset": "v = 10*mV", "refractory": 2 * b2.ms}
    if network == "free":
        equation = "dv/dt = (16*mV - v)/(20*ms) + 5*mV*xi/sqrt(20*ms) : volt (unless refractory)"
        free = b2.NeuronGroup(4000, equation, method="euler", **lif)
        free.v = "10*mV + rand()*10*mV"
        return [free]
    cells = b2.NeuronGroup(12500, "dv/dt = -v/(20*ms) : volt (unless refractory)", method="exact", **lif)
    parts = [cells, b2.PoissonInput(cells, "v", 1000, 20 * b2.Hz, 0.1 * b2.mV)]
    for sources, indegree, weight in ((cells[:10000], 1000, 0.1), (cells[10000:], 250, -0.5)):
        synapses = b2.Synapses(sources, cells, on_pre=f"v += {weight}*mV", delay=1.5 * b2.ms)
        synapses.connect(i=f"k for k in sample(N_pre, size={indegree})")
        parts.append(synapses)
    return parts


def brian2_brette(b2: Any, network: str) -> list[Any]:
    unit, weights = ("amp", ("16.2*pA", "-90*pA")) if network == "cuba" else ("siemens", ("6*nS", "67*nS"))
    receptors = f"\ndge/dt = -ge/(5*ms) : {unit}\ndgi/dt = -gi/(10*ms) : {unit}"
    if network == "cobahh":
        spike = {"threshold": "v >= -20*mV", "refractory": "v >= -20*mV"}
        cells = b2.NeuronGroup(4000, TRAUB + receptors, method="exponential_euler", **spike)
        cells.v, cells.h = "-65*mV + 5*mV*randn()", 1
        cells.ge, cells.gi = "abs(40 + 15*randn())*nS", "abs(200 + 120*randn())*nS"
    else:
        current = "110*pA + ge + gi" if network == "cuba" else "200*pA - ge*v + gi*(-80*mV - v)"
        equation = f"dv/dt = (10*nS*(-60*mV - v) + {current})/(200*pF) : volt (unless refractory)"
        method = "exact" if network == "cuba" else "exponential_euler"
        spike = {"threshold": "v >= -50*mV", "reset": "v = -60*mV", "refractory": 5 * b2.ms}
        cells = b2.NeuronGroup(4000, equation + receptors, method=method, **spike)
        cells.v = "-60*mV + rand()*10*mV"
    parts = [cells]
    for sources, effect in ((cells[:3200], f"ge += {weights[0]}"), (cells[3200:], f"gi += {weights[1]}")):
        parts.append(b2.Synapses(sources, cells, on_pre=effect, delay=0.1 * b2.ms))
        parts[-1].connect(p=0.02)
    return parts


def run_brian2(task: Task, folder: Path) -> Run:
    import brian2 as b2

    b2.set_device("cpp_standalone", build_on_run=False)
    b2.device.reinit()
    b2.device.activate(build_on_run=False)
    b2.prefs.devices.cpp_standalone.openmp_threads = task.threads if task.threads > 1 else 0
    b2.defaultclock.dt = task.step_ms * b2.ms
    b2.seed(task.seed)
    make = brian2_brunel if task.case == "brunel2000" else brian2_brette
    parts = {network: make(b2, network) for network in NETWORKS[task.case]}
    monitors = {network: b2.SpikeMonitor(own[0]) for network, own in parts.items()}
    b2.Network(*parts.values(), *monitors.values()).run(task.end_ms * b2.ms, namespace={})
    b2.device.build(directory=str(folder), run=False)
    started = time.perf_counter()
    b2.device.run(str(folder), with_output=False)
    whole, stepping = time.perf_counter() - started, b2.device._last_run_time
    statistics = {name: rate_and_cv(name, task, seen.i[:], seen.t[:] / b2.ms) for name, seen in monitors.items()}
    return Run(whole - stepping, stepping, statistics)


def nest_brunel(nest: Any, network: str) -> Any:
    lif = {"C_m": 250.0, "tau_m": 20.0, "E_L": 0.0, "V_th": 20.0, "V_reset": 10.0, "t_ref": 2.0, "V_m": 0.0}
    if network == "free":
        free = nest.Create("iaf_psc_delta", 4000, {**lif, "V_m": nest.random.uniform(10.0, 20.0)})
        nest.Connect(nest.Create("noise_generator", params={"mean": 200.0, "std": 883.883, "dt": 0.1}), free)
        return free
    cells = nest.Create("iaf_psc_delta", 12500, lif)
    drive = nest.Create("poisson_generator", params={"rate": 20000.0})
    nest.Connect(drive, cells, syn_spec={"weight": 0.1, "delay": 1.5})
    for sources, indegree, weight in ((cells[:10000], 1000, 0.1), (cells[10000:], 250, -0.5)):
        nest.Connect(sources, cells, {"rule": "fixed_indegree", "indegree": indegree}, {"weight": weight, "delay": 1.5})
    return cells


def nest_brette(nest: Any, network: str) -> Any:
    common = {"C_m": 200.0, "E_L": -60.0, "tau_syn_ex": 5.0, "tau_syn_in": 10.0}
    lif = {**common, "V_th": -50.0, "V_reset": -60.0, "t_ref": 5.0, "V_m": nest.random.uniform(-60.0, -50.0)}
    conducting = {"g_L": 10.0, "E_ex": 0.0, "E_in": -80.0}
    if network == "cuba":
        cells = nest.Create("iaf_psc_exp", 4000, {**lif, "tau_m": 20.0, "E_L": -49.0})
    elif network == "coba":
        cells = nest.Create("iaf_cond_exp", 4000, {**lif, **conducting, "I_e": 200.0})
    else:  # its defaults are those of the benchmark; the conductances cannot be set, so a kick starts it
        cells = nest.Create("hh_cond_exp_traub", 4000, {**common, **conducting, "V_m": nest.random.normal(-65.0, 5.0)})
        kick = nest.Create("spike_generator", params={"spike_times": [0.1]})
        for sign, mean, std in ((1, 40.0, 15.0), (-1, 200.0, 120.0)):
            weight = sign * nest.math.redraw(nest.random.normal(mean, std), min=0.0, max=1e4)
            nest.Connect(kick, cells, syn_spec={"weight": weight, "delay": 0.1})
    weights = (16.2, -90.0) if network == "cuba" else (6.0, -67.0)
    for sources, weight in zip((cells[:3200], cells[3200:]), weights):
        nest.Connect(sources, cells, {"rule": "pairwise_bernoulli", "p": 0.02}, {"weight": weight, "delay": 0.1})
    return cells


def run_nest(task: Task, folder: Path) -> Run:
    os.environ["PYNEST_QUIET"] = "1"
    import nest

    nest.ResetKernel()
    nest.verbosity = nest.VerbosityLevel.ERROR
    nest.set(resolution=task.step_ms, local_num_threads=task.threads, rng_seed=task.seed)
    started = time.perf_counter()
    make = nest_brunel if task.case == "brunel2000" else nest_brette
    cells = {network: make(nest, network) for network in NETWORKS[task.case]}
    recorders = {network: nest.Create("spike_recorder") for network in cells}
    for network, own in cells.items():
        nest.Connect(own, recorders[network])
    nest.Prepare()
    built = time.perf_counter()
    nest.Run(task.end_ms)
    stepping = time.perf_counter() - built
    nest.Cleanup()
    statistics = {}
    for network, recorder in recorders.items():
        ids = np.array(recorder.events["senders"]) - cells[network][0].global_id
        statistics[network] = rate_and_cv(network, task, ids, np.array(recorder.events["times"]))
    return Run(built - started, stepping, statistics)


PROGRAMS: dict[str, Callable[[Task, Path], Run]] = {"lockstep": run_lockstep, "brian2": run_brian2, "nest": run_nest}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("case", choices=NETWORKS)
    parser.add_argument("programs", nargs="+", choices=PROGRAMS)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--step", type=float, default=0.1, help="in ms")
    parser.add_argument("--seeds", type=int, default=1, help="how many")
    options = parser.parse_args()
    for program in options.programs:
        for seed in range(1, options.seeds + 1):
            with tempfile.TemporaryDirectory() as folder:
                run = PROGRAMS[program](Task(options.case, options.threads, seed, options.step), Path(folder) / "run")
            found = "  ".join(f"{name} {rate:.2f} Hz, cv {cv:.3f}" for name, (rate, cv) in run.statistics.items())
            print(f"{program:9} seed {seed}  build {run.build_s:.2f} s  step {run.step_s:.2f} s  {found}", flush=True)


if __name__ == "__main__":
    main()
