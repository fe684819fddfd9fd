"""The rows of a sweep, handed to ranks or shared among the jobs of an array."""

import csv
import json
import signal

import pytest

ROWS = "--set=sweep={model.cfl: [0.5, 0.45, 0.4, 0.35, 0.3]}"
SWEEP = ("run", "s.yaml", ROWS)
SLOW_SWEEP = (*SWEEP, "--set=time.end=60 s", "--set=output.fields.every=10 s", "--backend=cpu", "--threads=1")


def statuses(lockstep):
    with (lockstep.folder / "out/sweep.csv").open(newline="") as file:
        return [row["status"] for row in csv.DictReader(file)]


def check_equals_one_process(lockstep, command=SWEEP, status=0):
    lockstep(*command, "-o", "whole", status=status)
    assert (lockstep.folder / "out/sweep.csv").read_bytes() == (lockstep.folder / "whole/sweep.csv").read_bytes()
    assert lockstep.files("out") == lockstep.files("whole")
    lockstep("compare", "out", "whole", "--within=0")


@pytest.mark.parametrize("ranks", [1, 2, 3])
def test_ranks_run_each_row_once_with_the_same_bytes(lockstep, mpirun, ranks):
    printed = mpirun(ranks, *SWEEP, "-o", "out")
    assert [printed.count(f"row_0000{row} (") for row in range(5)] == [1] * 5
    assert printed.count("5 of 5 rows are finished") == 1
    check_equals_one_process(lockstep)


def test_rows_go_to_the_rank_that_is_free_and_a_signal_there_stops_all(lockstep, mpirun):
    lengths = "--set=sweep={time.end: [100000 s, 1 s, 2 s, 3 s, 100000 s]}"
    job = mpirun.start(2, "run", "s.yaml", "-o", "out", lengths, "--set=output={fields: none, series: {every: 1 s}}")
    job.until((lockstep.folder / "out/row_00004/summary.json").exists)
    job.signal(1, signal.SIGTERM)
    assert job.end(status=128 + signal.SIGTERM).count("Stopped; 3 of 5") == 1
    assert statuses(lockstep) == ["stopped", "finished", "finished", "finished", "stopped"]


def test_a_signal_to_a_rank_with_no_row_stops_the_others(lockstep, mpirun):
    endless = ("--set=sweep={time.end: [100000 s]}", "--set=output={fields: none, series: {every: 1 s}}")
    job = mpirun.start(2, "run", "s.yaml", "-o", "out", *endless)
    job.until((lockstep.folder / "out/row_00000/pieces/piece_000001.h5").exists)
    job.signal(1, signal.SIGUSR1)
    job.end(status=128 + signal.SIGUSR1)
    assert statuses(lockstep) == ["stopped"]


@pytest.mark.parametrize(("rank", "number"), [(0, signal.SIGKILL), (2, signal.SIGKILL), (0, signal.SIGUSR1)])
def test_a_broken_sweep_resumes_on_other_ranks(lockstep, mpirun, rank, number):
    job = mpirun.start(3, *SLOW_SWEEP, "-o", "out")
    job.until((lockstep.folder / "out/row_00002/fields/frame_000001.vti").exists)
    job.signal(rank, number)
    job.end(status=None)
    assert set(statuses(lockstep)) != {"finished"}
    mpirun(2, "resume", "out", "--threads=1")
    check_equals_one_process(lockstep, SLOW_SWEEP)


def test_a_row_that_fails_on_another_rank_is_told_once_and_the_rest_go_on(lockstep, mpirun):
    command = ("run", "s.yaml", "--set=sweep={model.cfl: [0.5, 9, 0.4]}")
    assert mpirun(3, *command, "-o", "out", status=3).count("diverged") == 1
    check_equals_one_process(lockstep, command, status=3)


@pytest.mark.parametrize("numbers", [(1, 2, 3), (0, 1, 2)])
def test_shards_that_start_together_complete_the_table(lockstep, numbers):
    shards = [lockstep.start(*SWEEP, "-o", "out", f"--shard={number}/3") for number in numbers]
    assert [shard.wait() for shard in shards] == [0, 0, 0]
    check_equals_one_process(lockstep)


def test_a_shard_runs_its_own_rows_and_resume_the_rest(lockstep):
    lockstep(*SWEEP, "-o", "out", "--shard=2/3")
    assert statuses(lockstep) == ["pending", "finished", "pending", "pending", "finished"]
    assert "row_00001" not in lockstep(*SWEEP, "-o", "out", "--shard=2/3")
    lockstep("resume", "out", "--shard=3/3")
    assert statuses(lockstep) == ["pending", "finished", "finished", "pending", "finished"]
    lockstep("resume", "out")
    check_equals_one_process(lockstep)


def test_two_jobs_with_the_same_rows_leave_the_right_table(lockstep):
    for shard in [lockstep.start(*SWEEP, "-o", "out", f"--shard={number}/2") for number in (0, 1, 2)]:
        shard.wait()
    check_equals_one_process(lockstep)


def test_of_two_different_sweeps_that_start_together_one_is_refused(lockstep):
    for attempt in range(5):
        jobs = [lockstep.start(*SWEEP, "-o", str(attempt), f"--shard={k}/5", f"--set=seed={k}") for k in (1, 2)]
        assert sorted(job.wait() for job in jobs) == [0, 2]


def test_a_row_that_fails_before_it_begins_stays_failed_in_the_table_of_another_shard(lockstep):
    lockstep("new", "neurons", "net.yaml")
    delays = "--set=sweep={model.projections.excitation.delay: [= 1e-5 + distance, 1 ms]}"
    sizes = [("exc", "40, 20"), ("inh", "20, 10")]
    places = [f"--set=model.populations.{name}.positions={{grid: [{size}], spacing: 1 um}}" for name, size in sizes]
    command = ("run", "net.yaml", "--set=time.end=0.3 s", delays, *places)
    lockstep(*command, "-o", "out", "--shard=1/2", status=3)
    lockstep(*command, "-o", "out", "--shard=2/2", "--report")
    lockstep(*command, "-o", "whole", status=3)
    assert statuses(lockstep) == ["failed", "finished"]
    assert (lockstep.folder / "out/sweep.csv").read_bytes() == (lockstep.folder / "whole/sweep.csv").read_bytes()
    assert (lockstep.folder / "out/report.html").exists()


def test_the_ranks_of_a_shard_share_its_rows(lockstep, mpirun):
    mpirun(2, *SWEEP, "-o", "out", "--shard=1/2")
    assert statuses(lockstep) == ["finished", "pending", "finished", "pending", "finished"]


def test_what_a_shard_refuses(lockstep):
    for shard in ("4/3", "1", "0/0", "-1/2", "1/2/3", "a/b"):
        assert "expected K/N" in lockstep(*SWEEP, f"--shard={shard}", status=2)
    assert "is one run" in lockstep("run", "s.yaml", "--shard=1/2", status=2)
    assert "would remove" in lockstep(*SWEEP, "--shard=1/2", "--force", status=2)
    lockstep(*SWEEP, "-o", "out", "--shard=1/5")
    manifest = json.loads((lockstep.folder / "out/sweep.json").read_text())
    for change in ("seed=2", "time.end=5 s"):
        assert "another sweep" in lockstep(*SWEEP, "-o", "out", "--shard=2/5", f"--set={change}", status=2)
    assert json.loads((lockstep.folder / "out/sweep.json").read_text()) == manifest
    assert statuses(lockstep).count("finished") == 1
