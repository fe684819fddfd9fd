"""Rows of a sweep that run at once."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from test_faults import SHORT
from test_sweep import table

LONG = ["run", "s.yaml", "-o", "out", "--backend=cpu", "--set=time.end=400 s", "--set=sweep.model.cfl=[0.3, 0.4, 0.5]"]


def under_way(lockstep, **options):
    """A sweep with two rows at work, and the processes of those."""
    process = subprocess.Popen([lockstep.path, *LONG, "--jobs=2", "--quiet"], cwd=lockstep.folder, **options)
    while not all((lockstep.folder / f"out/row_0000{row}/fields").exists() for row in (0, 1)):
        assert process.poll() is None
        time.sleep(0.002)
    stats = [text_of(file).rpartition(")") for file in Path("/proc").glob("[0-9]*/stat")]
    return process, [int(head.split()[0]) for head, _, rest in stats if rest.split()[1:2] == [str(process.pid)]]


def text_of(file):
    try:
        return file.read_text()
    except OSError:
        return ""


def check_resumes_to_the_same(lockstep):
    lockstep("resume", "out")
    lockstep(*LONG[:3], "whole", *LONG[4:], "--jobs=1")
    lockstep("compare", "out", "whole", "--within=0")


@pytest.mark.parametrize("physics", SHORT)
def test_rows_side_by_side_have_the_bytes_of_rows_in_turn(lockstep, physics):
    lockstep("new", physics, "starter.yaml")
    run = ["run", "starter.yaml", "--backend=cpu", "--set=sweep.seed=[1, 2, 3]"]
    run += [f"--set={setting}" for setting in SHORT[physics]]
    assert "2 rows at a time" in lockstep(*run, "-o", "out", "--jobs=2", "--threads=4")
    assert "at a time" not in lockstep(*run, "-o", "turn", "--jobs=1", "--threads=1")
    assert lockstep.summary("out/row_00002")["timing"]["threads"] == 2
    assert lockstep.files("out") == lockstep.files("turn")
    lockstep("compare", "out", "turn", "--within=0")
    for name in lockstep.files("out"):
        if not name.endswith(("summary.json", ".h5")) or (physics == "waves" and name.endswith("results.h5")):
            assert (lockstep.folder / "out" / name).read_bytes() == (lockstep.folder / "turn" / name).read_bytes()


def test_small_rows_take_a_core_each_unasked(lockstep):
    sweep = ["s.yaml", "--backend=cpu", "--threads=3", "--set=sweep.seed={from: 1, to: 6, count: 6}"]
    assert "3 rows at a time" in lockstep("check", *sweep)
    assert "3 rows at a time" in lockstep("run", *sweep, "-o", "out")
    assert {row["status"] for row in table(lockstep)} == {"finished"}


@pytest.mark.parametrize("target", ["the sweep", "a row"])
def test_a_signal_to_any_process_stops_all_rows_with_a_checkpoint(lockstep, target):
    process, children = under_way(lockstep)
    os.kill(process.pid if target == "the sweep" else children[0], signal.SIGUSR1)
    assert process.wait() == 128 + signal.SIGUSR1
    assert [row["status"] for row in table(lockstep)] == ["stopped", "stopped", "pending"]
    check_resumes_to_the_same(lockstep)


def test_a_row_that_is_killed_stops_the_sweep_with_a_message(lockstep):
    process, children = under_way(lockstep, stderr=subprocess.PIPE, text=True)
    os.kill(children[0], signal.SIGKILL)
    assert "the process of a row is gone (Killed)" in process.communicate()[1]
    assert process.returncode == 3
    check_resumes_to_the_same(lockstep)


def test_the_rows_die_with_a_sweep_that_is_killed(lockstep):
    process, children = under_way(lockstep, stdout=subprocess.PIPE)
    assert len(children) == 2
    process.kill()
    process.communicate()  # the pipe is open while any of them lives
    assert lockstep.summary("out/row_00000")["status"] == "running"
    check_resumes_to_the_same(lockstep)
