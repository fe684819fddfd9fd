"""Sweeps, for a module with a grid and one without."""

import csv
import json
import shutil
import signal
import time

import pytest

JUNCTION = """\
physics: josephson
parameters: {bias: 8.6 uA}
time: {end: 2 ns}
model:
  junction: {critical_current: 10 uA, resistance: 60 ohm, capacitance: 0.3 pF, temperature: 4.2 K}
  bias: {current: = bias}
  trajectories: 64
  experiment: {type: escape}
expect:
  - {result: barrier, max: 6}
"""


def write(lockstep, sweep, base=JUNCTION):
    (lockstep.folder / "sweep.yaml").write_text(f"{base}sweep: {sweep}\n")


def table(lockstep, folder="out"):
    with (lockstep.folder / folder / "sweep.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def test_every_combination_is_run_and_equals_a_run_of_its_own(lockstep):
    write(lockstep, "{parameters.bias: [8600 nA, 8.8 uA], seed: {from: 1, to: 3, count: 3}, precision: [double]}")
    lockstep("run", "sweep.yaml", "-o", "out")
    rows = table(lockstep)
    assert [(float(row["parameters.bias [A]"]), row["seed"]) for row in rows] == [
        (pytest.approx(bias), seed) for bias in (8.6e-6, 8.8e-6) for seed in "123"
    ]
    assert {(row["status"], row["precision"], row["missed_expectations"]) for row in rows} == {
        ("finished", "double", "0")
    }
    assert float(rows[4]["rate [Hz]"]) == lockstep.summary("out/row_00004")["results"]["rate"]["value"]

    fixed = ("--set=parameters.bias=8.8 uA", "--set=seed=2", "--set=precision=double")
    assert "so it is not swept" in lockstep("run", "sweep.yaml", "-o", "one", *fixed)
    lockstep("compare", "one", "out/row_00004")


@pytest.mark.parametrize(
    ("sweep", "message"),
    [
        ("{model.junction.temperature: [1 K, 2 K, -3 K]}", "row 2 (model.junction.temperature = -3 K)"),
        ("{model.junction.temprature: [1 K, 2 K]}", 'did you mean "temperature"'),
        ("{parameters.bais: [1 uA]}", 'did you mean "bias"'),
        ("{parameters.bias: [1 uA, 2 V]}", "expected a value in uA"),
        ("{seed: []}", "expected a list of values"),
        ("{seed: {from: 1, to: 2, count: 3}}", "expected a whole number"),
        ("{seed: {from: 1, to: 1000, count: 1000}, title: {from: 1, to: 1000, count: 1000}}", "the limit is 100000"),
        ("{model.bias: [{}], model.bias.ramp: [0]}", "one would undo the other"),
    ],
)
def test_all_rows_are_checked_before_the_first_runs(lockstep, sweep, message):
    write(lockstep, sweep)
    assert message in lockstep("run", "sweep.yaml", "-o", "out", status=2)
    assert not (lockstep.folder / "out").exists()
    assert message in lockstep("check", "sweep.yaml", status=2)


def test_a_failed_row_is_recorded_and_the_rest_go_on(lockstep):
    write(lockstep, "{model.cfl: [0.5, 9, 0.4]}", (lockstep.folder / "s.yaml").read_text())
    assert "2 of 3 rows are finished, and 1 failed" in lockstep("run", "sweep.yaml", "-o", "out", status=3)
    rows = table(lockstep)
    assert [row["status"] for row in rows] == ["finished", "failed", "finished"]
    assert "diverged" in rows[1]["error"]
    assert [bool(row["crest [m]"]) for row in rows] == [True, False, True]


def test_resume_runs_only_what_is_missing(lockstep):
    (lockstep.folder / "pulse.csv").write_text("t [ns],i [nA]\n0,0\n1,50\n2,0\n")
    write(
        lockstep,
        "{seed: [1, 2, 3]}",
        JUNCTION.replace("  bias: {c", "  signals: {s: {type: table, file: pulse.csv}}\n  bias: {c"),
    )
    lockstep("run", "sweep.yaml", "-o", "whole")
    shutil.copytree(lockstep.folder / "whole", lockstep.folder / "deep/out")
    out = lockstep.folder / "deep/out"
    shutil.rmtree(out / "row_00001")
    (out / "sweep.csv").unlink()
    before = (out / "row_00000/summary.json").stat().st_mtime_ns
    lockstep("resume", "deep/out")
    assert (out / "row_00000/summary.json").stat().st_mtime_ns == before
    assert table(lockstep, "deep/out") == table(lockstep, "whole")
    lockstep("compare", "whole", "deep/out")

    shutil.rmtree(out / "row_00001")
    (lockstep.folder / "pulse.csv").write_text("t [ns],i [nA]\n0,0\n1,60\n2,0\n")
    assert "has changed" in lockstep("resume", "deep/out", status=3)


def test_a_swept_file_is_found_from_the_folder_and_must_not_change(lockstep):
    for name in ("a.txt", "b.txt"):
        (lockstep.folder / name).write_text("0 50 0")
    table_signal = "  signals: {s: {type: table, interval: 1 ns, unit: nA}}\n  bias: {c"
    write(lockstep, "{model.signals.s.file: [a.txt, b.txt]}", JUNCTION.replace("  bias: {c", table_signal))
    lockstep("run", "sweep.yaml", "-o", "out")
    shutil.rmtree(lockstep.folder / "out/row_00000")
    shutil.rmtree(lockstep.folder / "out/row_00001")
    (lockstep.folder / "b.txt").write_text("0 60 0")
    assert "b.txt has changed" in lockstep("resume", "out", status=3)
    assert [row["status"] for row in table(lockstep)] == ["finished", "failed"]


def test_a_stopped_sweep_goes_on_to_the_same_bytes(lockstep):
    write(lockstep, "{seed: {from: 1, to: 6, count: 6}}", JUNCTION.replace("trajectories: 64", "trajectories: 30000"))
    process = lockstep.start("run", "sweep.yaml", "-o", "out", "--threads=1", "--backend=cpu")
    while not (lockstep.folder / "out/row_00001/summary.json").exists():
        assert process.poll() is None
        time.sleep(0.002)
    process.send_signal(signal.SIGTERM)
    assert process.wait() == 128 + signal.SIGTERM
    assert table(lockstep)[-1]["status"] == "pending"
    lockstep("resume", "out")
    lockstep("run", "sweep.yaml", "-o", "whole", "--backend=cpu")
    lockstep("compare", "whole", "out")


def test_a_sweep_is_extended_in_all_rows(lockstep):
    write(lockstep, "{seed: [1, 2]}")
    lockstep("run", "sweep.yaml", "-o", "out")
    lockstep("resume", "out", "--set=time.end=3 ns")
    lockstep("run", "sweep.yaml", "-o", "long", "--set=time.end=3 ns")
    lockstep("compare", "long", "out")
    assert "2 of 2 rows" in (again := lockstep("resume", "out"))
    assert "row_00000" not in again


def test_force_replaces_a_sweep_or_a_run_and_keeps_the_users_files(lockstep):
    write(lockstep, "{seed: [1, 2, 3]}")
    lockstep("run", "sweep.yaml", "-o", "out")
    (lockstep.folder / "out/row_00002/notes.txt").write_text("mine")
    assert "already holds a sweep" in lockstep("run", "sweep.yaml", "-o", "out", status=2)
    assert "already holds a sweep" in lockstep("run", "s.yaml", "-o", "out", status=2)
    lockstep("run", "sweep.yaml", "-o", "out", "--force", "--set=sweep.seed=[5]")
    assert [row["seed"] for row in table(lockstep)] == ["5"]
    lockstep("run", "s.yaml", "-o", "out", "--force")
    assert [name for name in lockstep.files("out") if name.startswith(("row", "sweep"))] == ["row_00002/notes.txt"]
    lockstep("run", "sweep.yaml", "-o", "out", "--force")
    assert "results.h5" not in lockstep.files("out")


def test_users_text_stays_text_in_the_table(lockstep):
    titles = ['=HYPERLINK("x")', "a, b\nc", "-minus"]
    write(lockstep, f"{{title: {json.dumps(titles)}}}")
    lockstep("run", "sweep.yaml", "-o", "out")
    assert [row["title"] for row in table(lockstep)] == ["'" + titles[0], titles[1], "'" + titles[2]]


def test_verify_judges_each_row_with_its_own_parameters(lockstep):
    write(lockstep, "{parameters.bias: {from: 8 uA, to: 8800 nA, count: 2}}")
    printed = lockstep("verify", "sweep.yaml", status=1)
    assert printed.count("MISS  barrier") == printed.count("ok  barrier") == 1


def test_setting_the_steps_takes_a_swept_end_out_of_the_sweep(lockstep):
    with open(lockstep.folder / "s.yaml", "a") as scenario:
        scenario.write("sweep: {time.end: [1 s, 2 s], seed: [1, 2]}\n")
    assert "time.end one value, so it is not swept" in lockstep.run("out", "time.steps=3")
    assert [lockstep.summary(row)["steps"] for row in sorted((lockstep.folder / "out").glob("row_*"))] == [3, 3]
