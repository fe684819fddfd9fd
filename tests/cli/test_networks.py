"""Networks as a user runs them: spikes.h5, equal spikes however they are run, and plasticity against a plain coding."""

import json
import signal
import subprocess
import time

import h5py
import numpy as np
import pytest

import lockstep as package

QUICK = ["brunel2000", "cell_models", "chaos_precision", "cortical_spiral", "lif_exact", "plasticity"]


def spikes_in(folder):
    with h5py.File(folder / "spikes.h5") as file:
        return {name: (own["timestamps"][:], own["node_ids"][:]) for name, own in file["spikes"].items()}


@pytest.fixture
def starter(lockstep):
    lockstep("new", "neurons", "net.yaml")
    return "net.yaml"


@pytest.mark.parametrize("case", QUICK)
def test_a_case_is_the_same_on_three_threads_and_across_a_restart(lockstep, root, case):
    start = (
        "run",
        str(root / f"scenarios/neurons/{case}.yaml"),
        "--set=sweep={precision: [single, double]}",
        "--set=output.fields={every: 0.1 s}",
    )
    lockstep(*start, "-o", "whole", "--threads=1", "--set=time.end=0.3 s")
    lockstep(*start, "-o", "parts", "--threads=3", "--set=time.end=11 ms")
    lockstep("resume", "parts", "--threads=3", "--set=time.end=0.3 s")
    assert lockstep.summary("whole/row_00000")["results"]["spike_count"]["value"] > 0
    lockstep("compare", "whole", "parts", "--within=0")


def test_spikes_are_in_the_sonata_format_and_give_the_statistics(lockstep, starter):
    lockstep("run", starter, "-o", "out", "--set=model.record_spikes=[inh]")
    with h5py.File(lockstep.folder / "out/spikes.h5") as file:
        assert list(file["spikes"]) == ["inh"]
        group = file["spikes/inh"]
        assert h5py.check_enum_dtype(group.attrs.get_id("sorting").dtype) == {"none": 0, "by_id": 1, "by_time": 2}
        assert (group.attrs["sorting"], group["timestamps"].attrs["units"]) == (2, "ms")
        times, ids = group["timestamps"][:], group["node_ids"][:]
    assert (times.dtype, ids.dtype) == (np.float64, np.uint64)
    assert list(np.lexsort((ids, times))) == list(range(len(ids)))

    run, steps, ids = package.open(lockstep.folder / "out"), np.rint(10 * times).astype(int), ids.astype(int)
    trains = [steps[(ids == neuron) & (steps > 2000)] for neuron in range(200)]
    binned = np.array([np.bincount((train - 2001) // 20, minlength=400) for train in trains if len(train)])
    expected = {
        "spike_checksum": (steps * (ids + 1)).sum() % 2**32,
        "rate_std": np.std([len(train) / 0.8 for train in trains]),
        "mean_isi": np.concatenate([np.diff(train) for train in trains]).mean() * 1e-4,
        "cv_isi": np.mean([np.diff(train).std() / np.diff(train).mean() for train in trains if len(train) > 2]),
        "correlation": np.corrcoef(binned)[np.triu_indices(len(binned), 1)].mean(),
    }
    assert {name: run.results[f"populations.inh.{name}"] for name in expected} == pytest.approx(expected, rel=1e-10)
    assert np.asarray(run.series["rate.inh"]) == pytest.approx(np.bincount((steps + 9) // 10, minlength=1001) / 0.2)
    assert run.fields["rate"][-1][800:].sum() == pytest.approx((steps > 9800).sum() / 0.02)
    assert list(run.spikes["inh"]["node_ids"][:]) == list(ids)
    assert run.positions.shape == (1000, 3)
    assert run.synapses["recurrent"]["weight"].mean() == pytest.approx(run.results["projections.recurrent.weight_mean"])
    assert run.summary["timing"]["real_time_factor"] == pytest.approx(run.summary["timing"]["stepping_s"])


def test_a_killed_run_shows_its_spikes_so_far_and_resumes_to_the_same_file(lockstep, starter):
    start = ("run", starter, "--threads=1", "--set=time.end=6 s", "--set=output.checkpoint.every=0.05 s")
    lockstep(*start, "-o", "whole")
    process = subprocess.Popen([lockstep.path, *start, "-o", "killed", "--quiet"], cwd=lockstep.folder)
    while not (lockstep.folder / "killed/checkpoint.h5").exists() and process.poll() is None:
        time.sleep(0.005)
    process.send_signal(signal.SIGKILL)
    assert process.wait() == -signal.SIGKILL
    so_far = package.open(lockstep.folder / "killed").spikes["exc"]["timestamps"][:]
    assert len(so_far) > 0
    assert list(so_far) == list(spikes_in(lockstep.folder / "whole")["exc"][0][: len(so_far)])
    lockstep("resume", "killed")
    lockstep("compare", "whole", "killed", "--within=0")
    with h5py.File(lockstep.folder / "killed/spikes.h5", "r+") as file:
        file["spikes/exc/node_ids"][0] += 1
    assert "spikes/exc/node_ids" in lockstep("compare", "whole", "killed", "--within=0", status=1)


def test_the_report_has_a_raster_rates_histograms_and_a_film(lockstep, starter):
    lockstep("run", starter, "-o", "out", "--set=output.fields.every=0.5 s", "--report")
    page = (lockstep.folder / "out/report.html").read_text()
    for caption in ("Spikes, with a row", "The rate of each population", "The rates of the neurons", "How irregularly"):
        assert caption in page
    assert "t = 0.5 s" in page or "t = 500 ms" in page


def eager_synapse(pre, post, delay, weight, steps):
    """One synapse, a step at a time, as the manual has it. Returns its weight, and all that it sent."""
    x = y = z = sent = 0.0
    last = None
    for step in range(1, steps + 1):
        x, y, z = x * np.exp(-1 / 15), y * np.exp(-1 / 25), z * np.exp(-1 / 60)
        arriving, firing = post.count(step - delay), pre.count(step)
        for _ in range(arriving):
            weight = min(10, weight + (0.02 + 0.003 * z) * (1 - weight / 10) ** 0.4 * x)
        for _ in range(firing):
            weight = max(0, weight - 0.3 * (weight / 10) ** 0.7 * y)
            if last is None:
                use, resources = 0.3, 1
            else:
                resources = 1 + (resources - resources * use - 1) * np.exp((last - step) / 40)
                use = 0.3 + use * 0.7 * np.exp((last - step) / 10)
            last, sent = step, sent + weight * use * resources * (step + delay <= steps)
        x, y, z = x + firing, y + arriving, z + arriving
    return weight, sent


@pytest.mark.parametrize("target", ["source", "neuron"])
def test_lazy_plasticity_equals_a_step_by_step_coding(lockstep, target):
    """Sources fire twice in some steps, a target fires hundreds of times between two of theirs, and delays are long."""
    random, steps = np.random.default_rng(4), 1500
    pre = [sorted(random.integers(1, steps, count).tolist()) for count in (3, 60, 900)]
    post = sorted(random.integers(1, steps, 700).tolist()) if target == "source" else list(range(1, steps + 1, 3))
    synapses = [(source, delay, weight) for source in range(3) for delay, weight in ((4, 2.0), (90, 7.0))]
    lines = "".join(f"{source},0,{weight},{delay}\n" for source, delay, weight in synapses)
    (lockstep.folder / "list.csv").write_text("source,target,weight [V],delay [ms]\n" + lines)

    def played(trains):
        return {"type": "spike_source", "times": [[f"{step} ms" for step in train] for train in trains]}

    adder = {"type": "custom", "state": {"v": 0}, "equations": {}, "receptors": {"r": {"type": "delta"}}}
    adder["spike"] = "= mod(round(1000 * t), 3) == 1"
    stdp = {"tau_plus": "15 ms", "tau_minus": "25 ms", "tau_triplet": "60 ms", "mu_plus": 0.4, "mu_minus": 0.7}
    stdp.update(a_plus="0.02 V", a_triplet="0.003 V", a_minus="0.3 V", w_max="10 V")
    projection = {"from": "pre", "to": "post", "rule": {"type": "list", "file": "list.csv"}, "stdp": stdp}
    projection["short_term"] = {"u": 0.3, "tau_rec": "40 ms", "tau_fac": "10 ms"}
    populations = {"pre": {"size": 3, "neuron": played(pre)}}
    populations["post"] = {"size": 1, "neuron": played([post]) if target == "source" else adder}
    scenario = {"physics": "neurons", "precision": "double", "time": {"steps": steps, "step": "1 ms"}}
    scenario.update(model={"populations": populations, "projections": {"q": projection}})
    (lockstep.folder / "net.yaml").write_text(json.dumps(scenario))
    lockstep("run", "net.yaml", "-o", "out", "--set=output.fields.every=10 s")

    run = package.open(lockstep.folder / "out")
    weights, sent = zip(*(eager_synapse(pre[source], post, delay, start, steps) for source, delay, start in synapses))
    assert list(run.synapses["q"]["weight"]) == pytest.approx(weights, rel=1e-10)
    assert target == "source" or run.fields["v"][-1][3] == pytest.approx(sum(sent), rel=1e-10)


def test_the_statistics_of_weights_far_below_their_limit_are_those_of_the_table(lockstep, starter):
    lockstep(
        "run", starter, "-o", "out", "--set=precision=double", "--set=model.projections.recurrent.stdp.w_max=1e6 S"
    )
    with h5py.File(lockstep.folder / "out/results.h5") as file:
        weights = file["synapses/recurrent/weight"][:]
    results = lockstep.summary("out")["results"]
    assert results["projections.recurrent.weight_mean"]["value"] == pytest.approx(weights.mean(), rel=1e-12, abs=0)
    assert results["projections.recurrent.weight_std"]["value"] == pytest.approx(weights.std(), rel=1e-12, abs=0)
