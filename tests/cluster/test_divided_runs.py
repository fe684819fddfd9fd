"""One run on several ranks has the bytes of a run on one, also when it is broken off."""

import json
import shutil
import signal
import sys

import pytest

NETWORK = """\
physics: neurons
time: {end: 150 ms}
model:
  neuron_types:
    cell:
      {type: lif, c_m: 200 pF, tau_m: 20 ms, e_l: -45 mV, v_th: -50 mV, v_reset: -60 mV, t_ref: 0.2 ms,
       receptors: {syn: {type: current_exp, tau: 5 ms}}}
  populations:
    a:
      {size: 150, neuron: cell, initial: {v: {uniform: [-60 mV, -50 mV]}},
       positions: {grid: [15, 10], spacing: 0.1 mm}}
    few: {size: 5, neuron: cell}
    noise: {size: 70, neuron: {type: poisson_source, rate: 900 Hz}}
  projections:
    listed: {from: a, to: a, rule: {type: list, file: synapses.csv}}
    near:
      {from: a, to: a, rule: {type: bernoulli, p: = exp(-distance / 0.0002)},
       weight: = 1e-9 * distance, delay: = 0.001 + distance}
    all:
      {from: few, to: [a, few], rule: {type: all_to_all, autapses: false}, weight: &w {uniform: [0, 4 pA]}, delay: 1 ms}
    self: {from: a, to: a, rule: {type: one_to_one}, weight: *w, delay: &d {uniform: [0.8 ms, 3 ms]}}
    tossed: {from: a, to: a, rule: {type: bernoulli, p: 0.1, autapses: false}, weight: -3 pA, delay: *d}
    out: {from: a, to: [a, few], rule: {type: fixed_outdegree, k: 4, multapses: false}, weight: *w, delay: *d}
    total: {from: a, to: a, rule: {type: fixed_total_number, n: 900}, weight: *w, delay: *d}
    tiring:
      {from: noise, to: a, rule: {type: fixed_indegree, k: 9}, weight: *w, delay: *d,
       short_term: {u: 0.3, tau_rec: 9 ms}}
    learning:
      {from: noise, to: [a, few, noise], rule: {type: fixed_indegree, k: 7}, weight: *w, delay: *d,
       stdp: {tau_plus: 20 ms, tau_minus: 20 ms, a_plus: 0.02 pA, a_minus: 0.02 pA, w_max: 5 pA}}
  probes:
    first: {population: a, index: 0, variables: [v]}
    last: {population: a, index: 149, variables: [v, syn]}
output: {fields: {every: 75 ms}}
"""

SMALL_BEAM = ["time.steps=200", "model.beam.particles_per_bunch=300"]
FILTER = "model.feedback.vertical={type: fir, plane: y, taps: [0.001, -0.001], delay: 1}"
CASES = {
    "traces and density": (
        "josephson",
        ["model.traces=4", "output.fields={names: [density]}", "model.trajectories=500"],
    ),
    "one trajectory": ("josephson", ["model.traces=1", "model.trajectories=1"]),
    "forward flux": ("scenarios/josephson/laboratory_ramp.yaml", ["model.trajectories=512"]),
    "I-V curve": ("scenarios/josephson/noisy_iv.yaml", ["model.trajectories=7"]),
    "map": ("radio", []),
    "one tile": ("radio", ["model.area={x: [0, 10 km], y: [0, 10 km], resolution: 2 km}"]),
    "bunches": ("beams", [*SMALL_BEAM, FILTER]),
    "fewer bunches than ranks": ("beams", [*SMALL_BEAM, "model.beam.fill.spacing=88"]),
    "beam loading": ("scenarios/beams/passive_cavity_gap.yaml", ["time.steps=100"]),
    "every rule of wiring": ("network.yaml", []),
}

# Each takes a second or two, so that it can be broken off.
LONG = {
    "josephson": ["model.trajectories=20000"],
    "radio": ["model.area={x: [0, 16 km], y: [0, 12 km], resolution: 12.5 m}"],
    "beams": ["model.beam.particles_per_bunch=4000"],
    "neurons": ["time.end=12 s"],
}

# In one write, since the ranks share their output and an unbuffered print writes its parts one by one.
PRINT_PEAK_MEMORY = """\
import resource, subprocess, sys
subprocess.run(sys.argv[1:], close_fds=False)
sys.stdout.write(f'peak {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss}\\n')
"""


def run_of(lockstep, scenario, settings):
    if not scenario.endswith(".yaml"):
        lockstep("new", scenario, scenario := f"{scenario}.yaml")
    return ["run", scenario, *(f"--set={setting}" for setting in settings)]


def check_same_bytes(lockstep, first, second):
    lockstep("compare", first, second, "--within=0")
    assert lockstep.files(first) == lockstep.files(second)
    for name in lockstep.files(first):
        if not name.endswith((".h5", ".json", ".yaml")):
            assert (lockstep.folder / first / name).read_bytes() == (lockstep.folder / second / name).read_bytes()


def has_checkpoint_past(lockstep, steps=0):
    summary = lockstep.folder / "out/summary.json"
    return lambda: summary.exists() and json.loads(summary.read_text())["steps"] > steps


@pytest.fixture
def network(lockstep):
    (lockstep.folder / "network.yaml").write_text(NETWORK)
    rows = (f"{row * 7 % 150},{row * 31 % 149},{row % 5},{1 + row % 3}\n" for row in range(400))
    (lockstep.folder / "synapses.csv").write_text("source,target,weight [pA],delay [ms]\n" + "".join(rows))


@pytest.mark.usefixtures("network")
@pytest.mark.parametrize("case", CASES)
def test_a_run_has_the_same_bytes_on_one_two_and_three_ranks(lockstep, mpirun, root, case):
    scenario, settings = CASES[case]
    run = run_of(lockstep, str(root / scenario) if "/" in scenario else scenario, settings)
    mpirun(1, *run, "-o", "1")
    for ranks in (2, 3):
        printed = mpirun(ranks, *run, "-o", str(ranks), f"--threads={4 - ranks}")
        assert printed.count("Back end") == printed.count("Finished") == 1
        assert lockstep.summary(str(ranks))["timing"]["ranks"] == ranks
        check_same_bytes(lockstep, "1", str(ranks))


@pytest.mark.parametrize("physics", LONG)
def test_a_run_with_a_killed_rank_resumes_on_other_numbers_of_ranks(lockstep, mpirun, physics):
    run = [*run_of(lockstep, physics, [*LONG[physics], "output.checkpoint.every=1 ms"]), "--backend=cpu", "--threads=1"]
    job = mpirun.start(3, *run, "-o", "out")
    job.until(has_checkpoint_past(lockstep))
    job.signal(2, signal.SIGKILL)
    job.end(status=None)
    assert lockstep.summary("out")["status"] == "running"

    job = mpirun.start(2, "resume", "out", "--threads=1")
    job.until(has_checkpoint_past(lockstep, lockstep.summary("out")["steps"]))
    job.signal(1, signal.SIGUSR1)
    assert job.end(status=128 + signal.SIGUSR1).count("Stopped") == 1
    assert lockstep.summary("out")["status"] == "stopped"

    lockstep("resume", "out", "--set=output.checkpoint.every=1 h")
    lockstep(*run, "-o", "whole", "--set=output.checkpoint.every=1 h")
    check_same_bytes(lockstep, "whole", "out")


@pytest.mark.usefixtures("network")
@pytest.mark.parametrize(
    ("scenario", "settings", "ends"),
    [
        ("network.yaml", ["output.series.every=1 ms"], ("time.end=40.3 ms", "time.end=150 ms")),
        ("josephson", ["time.step=0.2 ps", "output.series.every=0.1 ns"], ("time.end=25 ns", "time.end=60 ns")),
        ("beams", [*SMALL_BEAM, FILTER, "output.fields.every=50 steps"], ("time.steps=77", "time.steps=200")),
    ],
)
def test_a_run_of_one_rank_is_extended_on_three(lockstep, mpirun, scenario, settings, ends):
    run = run_of(lockstep, scenario, settings)
    lockstep(*run, "-o", "out", f"--set={ends[0]}")
    mpirun(3, "resume", "out", f"--set={ends[1]}")
    lockstep(*run, "-o", "whole", f"--set={ends[1]}")
    check_same_bytes(lockstep, "whole", "out")


def test_a_neuron_that_diverges_on_a_later_rank_gives_the_message_of_one_rank(lockstep, mpirun):
    source = "model.populations.bad={size: 99, neuron: {type: poisson_source, rate: = 2e4 * (i == 97) * (t > 0.01)}}"
    run = run_of(lockstep, "neurons", [source])
    (message,) = (line for line in lockstep(*run, "-o", "1", status=3).splitlines() if line.startswith("error"))
    assert "neuron 97" in message
    assert mpirun(3, *run, "-o", "3", status=3).count(message) == 1
    assert lockstep.summary("3")["status"] == "failed"


def test_a_failure_to_write_ends_all_ranks_and_the_run_resumes(lockstep, mpirun):
    run = run_of(lockstep, "beams", ["output.checkpoint.every=1 ms"])
    job = mpirun.start(3, *run, "-o", "out")
    job.until(has_checkpoint_past(lockstep))
    while True:
        try:
            (obstacle := lockstep.folder / "out/checkpoint.h5.part").mkdir()
            break
        except FileExistsError:
            assert job.process.poll() is None
    assert job.end(status=3).count("error: ") == 1
    shutil.rmtree(obstacle, ignore_errors=True)
    mpirun(2, "resume", "out", "--set=output.checkpoint.every=1 h")
    lockstep(*run, "-o", "whole", "--set=output.checkpoint.every=1 h")
    check_same_bytes(lockstep, "whole", "out")


@pytest.mark.parametrize(
    ("physics", "settings"),
    [
        ("beams", ["time.steps=1", "model.beam.fill.spacing=4", "model.beam.particles_per_bunch=200000"]),
        ("neurons", ["time.end=1 ms", "model.projections.excitation.rule={type: fixed_outdegree, k: 80000}"]),
    ],
)
def test_memory_per_rank_falls_with_the_ranks(lockstep, mpirun, own_memory, physics, settings):
    run = [*run_of(lockstep, physics, [*settings, "output.fields=none"]), "--backend=cpu", "--threads=1"]
    prelude = f'set -- "{sys.executable}" -c "{PRINT_PEAK_MEMORY}" "$@"'
    peaks = {}
    for ranks in (1, 3):
        lines = mpirun(ranks, *run, "-o", str(ranks), "-q", prelude=prelude).splitlines()
        peaks[ranks] = [int(line.split()[1]) for line in lines if line.startswith("peak")]
    lockstep("compare", "1", "3", "--within=0")
    assert max(peaks[3]) < 0.7 * peaks[1][0]
