"""Times cable nets to the same residual, on one core: Lockstep, compas_dr and jax_fdm.

A square net with a saddle-shaped fixed rim, random force densities and a load on each free node is found from a flat
start. Then one found net, prestressed and elastic, takes snow under which no cable goes slack: compas_dr's cables would
push. jax_fdm has no elasticity. LOCKSTEP names the program, if it is not on the path.

    python3 tests/peers/cable_net_on_cpu.py --cells 20 50 100 300

The residual is Lockstep's, computed here from each program's final positions: the sum of |r| over the free nodes, over
the largest of the sum of |loads|, the sum of |reactions| and the greatest force. The gap is the greatest distance of a
node from the direct solution, or under snow from Lockstep's. Times are CPU seconds, the least of up to five runs.

Lockstep has its default settings. Its stepping time is from its summary, and is by the clock. Its whole process also
reads the tables and writes the results. The peers' times have no imports and no files.

compas_dr 0.3.1 (dr_numpy) relaxes with viscous damping. Its Runge-Kutta steps, time step and damping are searched for
on a small net. The damping is then scaled with the lowest frequency, and searched for again if a run is short. A trial
finds the first iteration that meets the residual, and the timed run makes just so many. Search and checks are not
charged. It indexes with a list of the free nodes, which is slow, so it also runs with a slice put in that list's place.

jax_fdm 0.14.1 makes one sparse direct solve in double precision, so its residual is that of rounding. Its first call,
made once in a new process, builds the structure and compiles. A repeated call assembles and factorises again.
"""

import argparse
import json
import multiprocessing
import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, Optional

# Read when NumPy and JAX load.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = "1"
os.environ.update(JAX_PLATFORMS="cpu", JAX_ENABLE_X64="1")
os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false"

import numpy as np

# In m and N. Loads are per area and stiffness is per width, so every net is a mesh of the same roof.
SPAN, RISE = 20.0, 2.0
DENSITIES = (8e3, 24e3)
DEAD, SNOW = 200.0, 300.0
STIFFNESS = 2e6
TOLERANCE = 1e-6
REPEATS, REPEAT_S = 5, 10.0  # no run is repeated once so much time is spent

# For compas_dr. The time step cancels with 2 or 4 Runge-Kutta steps. With 1 it scales the mass.
SCHEMES = ((2, 1.0), (4, 1.0), (1, 3.0), (1, 2.0), (1, 1.5))
SEARCH_CELLS, SEARCH_S = 12, 6.0  # the small net; the longest run whose damping is searched for again
LONGEST_S = 120.0


@dataclass(frozen=True)
class Net:
    cells: int
    start: Any  # the free nodes come first
    edges: Any
    densities: Any  # on the start
    load: float  # downward, on each free node
    elastic: bool = False

    @property
    def free(self) -> int:
        return (self.cells - 1) ** 2

    @property
    def fixed(self) -> Any:
        return np.arange(len(self.start)) >= self.free

    @property
    def loads(self) -> Any:
        return np.outer(~self.fixed, [0.0, 0.0, -self.load])

    @property
    def axial_stiffness(self) -> float:
        return STIFFNESS * SPAN / self.cells


@dataclass(frozen=True)
class Run:
    name: str
    positions: Any
    cpu_s: float
    iterations: Optional[int] = None


@dataclass(frozen=True)
class Settings:
    rk_steps: int
    dt: float
    damping: float
    iterations: int


class Stop(Exception):
    """Ends a trial of compas_dr from its callback."""


def flat_net(cells: int) -> Net:
    index = np.arange((cells + 1) ** 2).reshape(cells + 1, -1)
    pairs = ((index[:-1, 1:-1], index[1:, 1:-1]), (index[1:-1, :-1], index[1:-1, 1:]))
    edges = np.concatenate([np.stack(pair, axis=-1).reshape(-1, 2) for pair in pairs])
    inside = index[1:-1, 1:-1].ravel()
    order = np.concatenate([inside, np.setdiff1d(edges, inside)])  # no cable reaches a corner
    place = np.zeros(index.size, dtype=int)
    place[order] = np.arange(len(order))
    u, v = 2 * np.array(np.divmod(order, cells + 1)) / cells - 1
    height = np.where(np.arange(len(order)) < len(inside), 0.0, RISE * (u**2 - v**2))
    densities = np.random.default_rng(1).uniform(*DENSITIES, len(edges))
    start = np.column_stack([SPAN / 2 * u, SPAN / 2 * v, height])
    return Net(cells, start, place[edges], densities, DEAD * (SPAN / cells) ** 2)


def snowy_net(cells: int) -> Net:
    net = flat_net(cells)
    found = run_jax_fdm(net)[0].positions
    return replace(net, start=found, load=(DEAD + SNOW) * (SPAN / cells) ** 2, elastic=True)


def spans(net: Net, positions: Any) -> Any:
    return positions[net.edges[:, 1]] - positions[net.edges[:, 0]]


def norms(vectors: Any) -> Any:
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors))


def unstressed_lengths(net: Net) -> Any:
    lengths = norms(spans(net, net.start))
    return lengths / (1 + net.densities * lengths / net.axial_stiffness)


def forces(net: Net, lengths: Any) -> Any:
    return net.axial_stiffness * (lengths / unstressed_lengths(net) - 1) if net.elastic else net.densities * lengths


def residual(net: Net, positions: Any) -> float:
    vectors, total = spans(net, positions), net.loads
    lengths = norms(vectors)
    tensions = forces(net, lengths)
    for axis, pull in enumerate(vectors.T * tensions / lengths):
        total[:, axis] += np.bincount(net.edges[:, 0], pull, len(total))
        total[:, axis] -= np.bincount(net.edges[:, 1], pull, len(total))
    sizes = norms(total)
    return float(sizes[: net.free].sum() / max(net.free * net.load, sizes[net.free :].sum(), tensions.max()))


def timed(solve: Callable[[], Any]) -> tuple[Any, float]:
    started = time.process_time()
    return solve(), time.process_time() - started


def fastest(solve: Callable[[], Any]) -> tuple[Any, float]:
    times: list[float] = []
    while len(times) < REPEATS and sum(times) < REPEAT_S:
        positions, took = timed(solve)
        times.append(took)
    return positions, min(times)


def call_jax_fdm(net: Net) -> list[Run]:
    import jax
    from jax_fdm import equilibrium as fdm  # type: ignore

    started = time.process_time()
    structure = fdm.EquilibriumStructureSparse(np.arange(len(net.start)), net.edges, net.fixed.astype(int))
    state = fdm.EquilibriumParametersState(net.densities, net.start[net.fixed], fdm.LoadState(net.loads, 0.0, 0.0))
    model = fdm.EquilibriumModelSparse(tmax=1)  # the loads do not depend on the shape
    solve = jax.jit(lambda *arguments: model(*arguments).xyz)
    positions = np.asarray(solve(state, structure))
    first, name = time.process_time() - started, f"jax_fdm {version('jax_fdm')}"
    again, repeated = fastest(lambda: np.asarray(solve(state, structure)))
    return [Run(f"{name}, first call", positions, first), Run(f"{name}, repeated", again, repeated)]


def run_jax_fdm(net: Net) -> list[Run]:
    with multiprocessing.get_context("spawn").Pool(1) as pool:  # so that nothing is compiled yet
        return pool.apply(call_jax_fdm, (net,))


def relax(net: Net, settings: Settings, sliced: bool, callback: Optional[Callable[..., None]] = None) -> Any:
    from compas_dr.numdata import InputData  # type: ignore
    from compas_dr.solvers import dr_numpy  # type: ignore

    ones = np.ones(len(net.edges))
    cables = {"qpre": net.densities}
    if net.elastic:  # its area is 3.14159 radius^2
        modulus = net.axial_stiffness / 3.14159
        cables = {"qpre": 0 * ones, "linit": unstressed_lengths(net), "E": modulus * ones, "radius": ones}
    data = InputData(net.start.copy(), net.edges, np.flatnonzero(net.fixed).tolist(), net.loads, **cables)
    if sliced:
        data._free = slice(net.free)
    scheme = {"rk_steps": settings.rk_steps, "dt": settings.dt, "c": settings.damping}
    with np.errstate(all="ignore"):  # it divides by the lengths that are not prescribed
        return dr_numpy(data, kmax=settings.iterations, tol1=0.0, tol2=0.0, callback=callback, **scheme).xyz


def trial(net: Net, settings: Settings) -> Optional[Settings]:
    """The settings with the fewest iterations that meet the residual, if those given are enough."""
    history = []

    def check(_: int, positions: Any, *__: Any) -> None:
        history.append(residual(net, positions))
        if not TOLERANCE < history[-1] < 100 * history[0]:  # met, or unstable
            raise Stop

    try:
        relax(net, settings, True, check)
    except Stop:
        pass
    return replace(settings, iterations=len(history)) if history[-1] <= TOLERANCE else None


def best_damping(net: Net, best: Settings, ratios: tuple[float, ...]) -> Settings:
    """Changes the damping by each ratio in turn, for as long as that saves iterations."""
    for ratio in ratios:
        while better := trial(net, replace(best, damping=best.damping * ratio, iterations=best.iterations - 1)):
            best = better
    return best


def search(net: Net) -> Settings:
    """The scheme and damping that take the fewest iterations. Most of an iteration is assembly, in any scheme."""
    starts = [trial(net, Settings(*scheme, damping=1 / net.cells, iterations=2000)) for scheme in SCHEMES]
    tuned = [best_damping(net, start, (1.4, 1 / 1.4, 1.1, 1 / 1.1)) for start in starts if start]
    return min(tuned, key=lambda settings: (settings.iterations, settings.rk_steps))


def tune(net: Net, small: Settings) -> Optional[Settings]:
    """Carries the small net's settings over. None if a run would be too long."""
    scale = net.cells / SEARCH_CELLS
    guess = replace(small, damping=small.damping / scale, iterations=20)
    iteration_s = fastest(lambda: relax(net, guess, True))[1] / guess.iterations
    if iteration_s * small.iterations * scale > LONGEST_S:
        return None
    settings = trial(net, replace(guess, iterations=round(LONGEST_S / iteration_s)))
    if settings and iteration_s * settings.iterations < SEARCH_S:
        return best_damping(net, settings, (1.1, 1 / 1.1, 1.04, 1 / 1.04))
    return settings


def run_compas_dr(net: Net, small: Settings) -> list[Run]:
    name, settings = f"compas_dr {version('compas_dr')}", tune(net, small)
    if not settings:
        print(f"  {name} is left out: it would not converge in {LONGEST_S:.0f} s")
        return []
    print(f"  {name} has rk_steps {settings.rk_steps}, dt {settings.dt}, c {settings.damping:.4g}")
    runs = [Run(f"{name}, with a slice", *fastest(lambda: relax(net, settings, True)), settings.iterations)]
    iteration_s = timed(lambda: relax(net, replace(settings, iterations=20), False))[1] / 20
    if iteration_s * settings.iterations > LONGEST_S:
        print(f"  {name} as it comes is left out: it would take about {iteration_s * settings.iterations:.0f} s")
        return runs
    return [*runs, Run(f"{name}, as it comes", *fastest(lambda: relax(net, settings, False)), settings.iterations)]


def scenario(net: Net) -> dict[str, Any]:
    return {
        "physics": "relaxation",
        "model": {
            "meshes": {"net": {"type": "tables", "nodes": {"file": "nodes.csv"}, "edges": {"file": "edges.csv"}}},
            "sets": {"inside": {"of": "net", "where": f"= max(abs(x), abs(y)) < {SPAN / 2 - 1e-6}"}},
            "materials": {"strand": {"type": "line", "axial_stiffness": f"{net.axial_stiffness} N"}},
            "cables": {"net": {"set": "net", "material": "strand", "force_density": {"column": "q"}}},
            "supports": {"rim": {"set": "net.fixed"}},
            "loads": {"roof": {"type": "point", "set": "inside", "force": [0, 0, f"{-net.load} N"]}},
            "stages": {"shape": {"type": "analysis" if net.elastic else "form_finding", "loads": {"roof": 1}}},
            "solver": {"tolerance": TOLERANCE},
        },
        "output": {"fields": "none"},
    }


def write_input(net: Net, file: Path) -> None:
    file.write_text(json.dumps(scenario(net)))
    tables = {
        "nodes.csv": ("id,x [m],y [m],z [m],fixed", [np.arange(len(net.start)), net.start, net.fixed]),
        "edges.csv": ("start,end,q [N/m]", [net.edges, net.densities]),
    }
    for name, (header, columns) in tables.items():
        np.savetxt(file.with_name(name), np.column_stack(columns), "%.17g", ",", header=header, comments="")


def launch(file: Path, folder: Path) -> tuple[Any, float]:
    """Lockstep's summary and CPU time."""
    command = [os.environ.get("LOCKSTEP", "lockstep"), "run", str(file), "-o", str(folder), "--backend", "cpu"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([*command, "--threads", "1", "--quiet"], check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    took = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return json.loads((folder / "summary.json").read_text()), took


def run_lockstep(net: Net) -> list[Run]:
    with tempfile.TemporaryDirectory() as parent:
        file = Path(parent) / "net.yaml"
        write_input(net, file)
        summaries, times = zip(*[launch(file, file.with_name(f"run{count}")) for count in range(REPEATS)])
        lines = (Path(parent) / "run0" / "shape.obj").read_text().splitlines()
    positions = np.array([line.split()[1:] for line in lines if line.startswith("v ")], dtype=float)
    name, iterations = f"lockstep {summaries[0]['version']}", round(summaries[0]["results"]["iterations"]["value"])
    stepping = min(summary["timing"]["stepping_s"] for summary in summaries)
    return [
        Run(f"{name}, stepping", positions, stepping, iterations),
        Run(f"{name}, whole process", positions, min(times), iterations),
    ]


def show(net: Net, runs: list[Run], reference: Any) -> None:
    for run in runs:
        errors = f"residual {residual(net, run.positions):.2e}  gap {norms(run.positions - reference).max():.1e} m"
        iterations = f"  iterations {run.iterations}" if run.iterations else ""
        print(f"  {run.name:30} {run.cpu_s:8.4f} s  {errors}{iterations}", flush=True)


def compare_shapes(net: Net, small: Settings) -> None:
    print(f"form finding, {net.cells} cells a side: {len(net.start)} nodes, {len(net.edges)} edges", flush=True)
    direct = run_jax_fdm(net)
    show(net, direct + run_lockstep(net), direct[0].positions)
    show(net, run_compas_dr(net, small), direct[0].positions)


def compare_snow(net: Net, small: Settings) -> None:
    runs = run_lockstep(net)
    positions = runs[0].positions
    least, moved = forces(net, norms(spans(net, positions))).min(), norms(positions - net.start).max()
    if least <= 0:
        raise SystemExit("a cable is slack under the snow, so compas_dr would solve another problem")
    print(f"snow, {net.cells} cells a side: least force {least:.0f} N, greatest displacement {moved:.4f} m")
    show(net, runs, positions)
    show(net, run_compas_dr(net, small), positions)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cells", type=int, nargs="*", default=[20, 50, 100, 300], help="a side, for form finding")
    parser.add_argument("--snow-cells", type=int, nargs="*", default=[50], help="a side, for the elastic load case")
    arguments = parser.parse_args()
    for sizes, make, compare in (
        (arguments.cells, flat_net, compare_shapes),
        (arguments.snow_cells, snowy_net, compare_snow),
    ):
        if sizes:
            small = search(make(SEARCH_CELLS))
            for cells in sizes:
                compare(make(cells), small)


if __name__ == "__main__":
    main()
