"""Stops, kills and extensions all end with the bytes of an unbroken run."""

import json
import signal
import time

import pytest

LONG = ("time.end=300 s", "output.fields.every=10 s")


def started(lockstep, frames, *settings):
    """A long run that has written so many frames."""
    process = lockstep.start("run", "s.yaml", "-o", "out", *(f"--set={each}" for each in LONG + settings))
    while not (lockstep.folder / f"out/fields/frame_{frames - 1:06}.vti").exists():
        assert process.poll() is None
        time.sleep(0.002)
    return process


def check_equals_unbroken(lockstep, *settings):
    lockstep.run("whole", *settings)
    lockstep("compare", "out", "whole", "--within", "0")
    assert lockstep.files("out") == lockstep.files("whole")
    for name in lockstep.files("whole"):
        if name.startswith("fields"):
            assert (lockstep.folder / "out" / name).read_bytes() == (lockstep.folder / "whole" / name).read_bytes()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1])
def test_a_signal_writes_a_checkpoint_and_stops(lockstep, number):
    process = started(lockstep, 2)
    process.send_signal(number)
    assert process.wait() == 128 + number
    assert lockstep.summary("out")["status"] == "stopped"
    assert "results.h5" in lockstep.files("out")
    lockstep("resume", "out")
    check_equals_unbroken(lockstep, *LONG)


@pytest.mark.parametrize("every", ["1 ms", "1 h"])
def test_a_killed_run_resumes_with_or_without_a_checkpoint(lockstep, every):
    process = started(lockstep, 4, f"output.checkpoint.every={every}")
    process.send_signal(signal.SIGSTOP)
    assert "another run" in lockstep("resume", "out", status=2)
    process.kill()
    process.wait()
    if any(lockstep.folder.glob("out/pieces/*.h5")):
        assert "fields/eta" in lockstep("compare", "out", "out")
    else:
        assert every == "1 h" and "has stored no arrays yet" in lockstep("compare", "out", "out", status=2)
    lockstep("resume", "out")
    check_equals_unbroken(lockstep, *LONG)


@pytest.mark.parametrize("first_end", ["0.6 s", "2 s"])
def test_a_finished_run_is_extended(lockstep, first_end):
    lockstep.run("out", f"time.end={first_end}")
    assert "is finished" in lockstep("resume", "out")
    lockstep("resume", "out", "--set", "time.end=4 s")
    check_equals_unbroken(lockstep)


def test_what_cannot_be_resumed_is_refused_and_left_as_it_is(lockstep):
    lockstep.run("out")
    folder = lockstep.folder / "out"
    assert "may change only" in lockstep("resume", "out", "--set", "model.cfl=0.4", status=2)
    assert "must be later" in lockstep("resume", "out", "--set", "time.end=1 s", status=2)
    assert "not a run folder" in lockstep("resume", ".", status=2)

    def refusal_with(name, contents):
        original = (folder / name).read_bytes()
        (folder / name).write_bytes(contents(original))
        printed = lockstep("resume", "out", "--set", "time.end=5 s", status=2)
        (folder / name).write_bytes(original)
        return printed

    assert "another scenario" in refusal_with("scenario.yaml", lambda text: text.replace(b"cfl: 0.5", b"cfl: 0.4"))
    assert "damaged" in refusal_with("checkpoint.h5", lambda data: data[:50_000])
    assert "damaged" in refusal_with("results.h5", lambda data: data[:50_000])
    assert "format 2" in refusal_with(
        "summary.json", lambda text: json.dumps({**json.loads(text), "format": 2}).encode()
    )
    check_equals_unbroken(lockstep)


def test_a_run_that_starts_again_keeps_nothing_of_its_first_try(lockstep):
    lockstep.run("out", "time.step=0.5 s", "time.end=100 s", status=3)
    lockstep.run("mended", "output.fields.names=[eta]")
    (lockstep.folder / "mended/scenario.yaml").replace(lockstep.folder / "out/scenario.yaml")
    lockstep("resume", "out")
    check_equals_unbroken(lockstep, "output.fields.names=[eta]")


def test_a_damaged_piece_is_found_before_any_step(lockstep):
    process = started(lockstep, 4, "output.checkpoint.every=1 ms")
    process.kill()
    process.wait()
    (lockstep.folder / "out/pieces/piece_000001.h5").write_bytes(b"")
    before = lockstep.summary("out")
    assert "piece_000001.h5" in lockstep("resume", "out", status=2)
    assert lockstep.summary("out") == before


def test_a_moved_input_is_named_anew(lockstep):
    (lockstep.folder / "bed.csv").write_text("x [km],depth [m]\n499,1\n501,2\n")
    lockstep.run("out", "model.bathymetry={depth: {file: bed.csv}}")
    (lockstep.folder / "bed.csv").rename(lockstep.folder / "moved.csv")
    lockstep("resume", "out", "--set", "time.end=5 s", "--set", "model.bathymetry.depth.file=../moved.csv")
    assert lockstep.summary("out")["time"] >= 5
