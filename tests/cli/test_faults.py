"""Kills, full disks and damage give one message, harm nothing, and leave a folder that resumes to the same bytes.

A preloaded library places each fault at a seeded change to the file system. Between two of those, one moment is like
another to the folder.
"""

import os
import random
import shutil
import signal
import subprocess
from pathlib import Path

import h5py
import pytest

SHORT = {
    "waves": ["time.end=4 s", "output.fields.every=1 s", "model.statistics.from=0"],
    "josephson": ["model.trajectories=64", "model.bias.ramp=2000 A/s"],
    "neurons": ["time.end=20 ms", "model.analysis.from=0", "output.fields.every=10 ms"],
    "beams": ["time.steps=40", "model.beam.particles_per_bunch=50", "output.fields.every=10 steps"],
    "heart": ["time.end=120 ms", "model.geometry.spacing=3 mm", "expect=null"],
    "radio": ["model.area={x: [0, 16 km], y: [0, 12 km], resolution: 200 m}"],
    "relaxation": ["model.meshes.roof.divisions=[12, 4]", "model.stages.shape.updates=2"],
    "granular": ["time.end=4 ms", "output.fields.every=1 ms", "model.stages.settle.duration=2 ms", "measure=null"]
    + ["expect=null", "output.series.every=0.5 ms"],
}
OFTEN = "--set=output.checkpoint.every=1 ns"


def starter(lockstep, physics):
    lockstep("new", physics, "starter.yaml")
    return ["run", "starter.yaml", OFTEN, *(f"--set={setting}" for setting in SHORT[physics])]


def with_fault(lockstep, fault, *arguments):
    library = Path(lockstep.path).parent / "tests" / "libfaults.so"
    environment = {**os.environ, "LD_PRELOAD": str(library), "LOCKSTEP_FAULT": fault}
    command = [lockstep.path, *arguments, "--quiet", "--backend=cpu"]
    return subprocess.run(command, cwd=lockstep.folder, env=environment, capture_output=True, text=True)


def changes_of(lockstep, *arguments):
    done = with_fault(lockstep, "list", *arguments)
    assert done.returncode == 0, done.stderr
    return [line for line in done.stderr.splitlines() if line.startswith("change: ")]


def break_off(lockstep, kind, number, part, *arguments, start=None):
    """The clock decides how many checkpoints a run has, so one that outlives its fault gets an earlier one."""
    while number > 0:
        shutil.rmtree(lockstep.folder / "out", ignore_errors=True)
        if start:
            shutil.copytree(lockstep.folder / start, lockstep.folder / "out")
        done = with_fault(lockstep, f"{kind} {number} {part}", *arguments)
        if done.returncode != 0:
            return done
        number = number * 3 // 4
    raise AssertionError("the fault never came")


def contents(lockstep, folder):
    return {name: (lockstep.folder / folder / name).read_bytes() for name in lockstep.files(folder)}


def check_equals_unbroken(lockstep):
    lockstep("compare", "out", "whole", "--within", "0")
    out, whole = contents(lockstep, "out"), contents(lockstep, "whole")
    assert list(out) == list(whole)
    assert [name for name in whole if not name.endswith((".h5", "summary.json")) and out[name] != whole[name]] == []


def go_on(lockstep, run):
    """A folder with no record yet holds no run, and the first command is given again."""
    has_begun = any((lockstep.folder / "out" / name).exists() for name in ("summary.json", "sweep.json"))
    lockstep(*(["resume", "out"] if has_begun else [*run, "-o", "out"]), "--backend=cpu")
    check_equals_unbroken(lockstep)


def draw(changes, part, chance):
    return chance.randint(1, sum(part in change for change in changes))


@pytest.mark.parametrize("physics", SHORT)
def test_a_run_that_is_killed_at_random_resumes_to_the_same_bytes(lockstep, physics):
    run = starter(lockstep, physics)
    changes = changes_of(lockstep, *run, "-o", "whole")
    chance = random.Random(physics)
    for part in ("checkpoint", "checkpoint", "rename", "rename", "remove", "piece", "write"):
        done = break_off(lockstep, "kill", draw(changes, part, chance), part, *run, "-o", "out")
        assert done.returncode == -signal.SIGKILL
        go_on(lockstep, run)


@pytest.mark.parametrize("sweep", [[], ["--set=sweep.seed=[1, 2]"]])
def test_a_kill_at_each_of_the_first_files_leaves_a_run_that_goes_on(lockstep, sweep):
    run = ["run", "s.yaml", "--set=time.end=0.2 s", *sweep]
    lockstep(*run, "-o", "whole", "--backend=cpu")
    for number in range(1, 5):
        break_off(lockstep, "kill", number, "rename", *run, "-o", "out")
        go_on(lockstep, run)


@pytest.mark.parametrize("number", [2, 3, 4])
def test_a_kill_while_a_run_is_replaced_never_resumes_the_old_scenario(lockstep, number):
    lockstep.run("old", "model.cfl=0.4")
    lockstep("run", "s.yaml", "-o", "whole", "--backend=cpu")
    break_off(lockstep, "kill", number, "rename", "run", "s.yaml", "-o", "out", "--force", start="old")
    go_on(lockstep, [])


@pytest.mark.parametrize("physics", ["waves", "neurons", "relaxation"])
def test_a_full_disk_gives_one_message_and_the_run_resumes(lockstep, physics):
    run = starter(lockstep, physics)
    changes = changes_of(lockstep, *run, "-o", "whole")
    chance = random.Random(physics)
    for part in ("checkpoint.h5.part", "results.h5.part", "summary.json.part", "write"):
        done = break_off(lockstep, "full", draw(changes, part, chance), part, *run, "-o", "out")
        [message] = done.stderr.splitlines()
        assert done.returncode == 3
        assert message.startswith("error: cannot write out/") and message.endswith("No space left on device")
        go_on(lockstep, run)


@pytest.mark.parametrize("kind", ["kill", "full"])
def test_a_fault_while_a_run_is_extended_loses_nothing(lockstep, kind):
    lockstep("run", "s.yaml", "-o", "short", "--set=time.end=2 s", "--backend=cpu")
    shutil.copytree(lockstep.folder / "short", lockstep.folder / "whole")
    changes = changes_of(lockstep, "resume", "whole", "--set=time.end=4 s")
    chance = random.Random(1)
    for part in ("checkpoint.h5.part", "results.h5.part", "piece_", "write"):
        extension = ["resume", "out", "--set=time.end=4 s"]
        break_off(lockstep, kind, draw(changes, part, chance), part, *extension, start="short")
        lockstep(*extension)
        check_equals_unbroken(lockstep)


def test_a_folder_that_is_read_only_is_refused_and_left_as_it_is(lockstep):
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    lockstep.run("out")
    before = contents(lockstep, "out")
    (lockstep.folder / "out").chmod(0o555)
    if subprocess.run([*as_user, "test", "!", "-w", lockstep.folder / "out"]).returncode != 0:
        pytest.skip("root cannot give up its right to write here")
    for command in ("run s.yaml -o out/inner", "run s.yaml -o out --force", "resume out --set time.end=5s"):
        words = [*as_user, lockstep.path, *command.split(), "--quiet"]
        done = subprocess.run(words, cwd=lockstep.folder, capture_output=True, text=True)
        [message] = done.stderr.splitlines()
        assert done.returncode == 3 and " out/" in message and message.endswith("Permission denied")
        assert contents(lockstep, "out") == before


def test_any_damage_to_a_checkpoint_is_found(lockstep):
    lockstep.run("out")
    file = lockstep.folder / "out/checkpoint.h5"
    sound = file.read_bytes()
    with h5py.File(file) as opened:
        assert opened.attrs["format"] == 1
    places = [0, 20, sound.index(b"GCOL") + 50, len(sound) - 1, *random.Random(1).sample(range(len(sound)), 8)]
    flipped = [sound[:place] + bytes([sound[place] ^ 1]) + sound[place + 1 :] for place in places]
    for damaged in (*flipped, b"", sound[:-1], bytes(4096) + sound[4096:]):
        file.write_bytes(damaged)
        before = contents(lockstep, "out")
        [message] = lockstep("resume", "out", "--set=time.end=5 s", "--quiet", status=2).splitlines()
        assert message.startswith("out/checkpoint.h5: the file is damaged")
        assert contents(lockstep, "out") == before


BED = "ncols 2\nnrows 2\nxllcorner 499990\nyllcorner 3999990\ncellsize 20\n1.5 1\n1 1\n"


@pytest.mark.parametrize(
    ("named", "changed", "old", "new"),
    [("bed.asc", "bed.asc", "1.5", "1.6"), ("bed.asc", "bed.prj", "33", "34"), ("bed.vrt", "bed.asc", "1.5", "1.6")],
)
def test_an_input_that_has_changed_is_named(lockstep, named, changed, old, new):
    (lockstep.folder / "bed.asc").write_text(BED)
    (lockstep.folder / "bed.prj").write_text("Projection UTM\nZone 33\nDatum WGS84\nUnits METERS\nParameters\n")
    if named.endswith(".vrt"):
        if "which this build lacks" in lockstep(
            "check", "s.yaml", "--set=model.bathymetry.depth.file=s.yaml", status=2
        ):
            pytest.skip("it needs GDAL")
        subprocess.run(["gdalbuildvrt", "-q", named, "bed.asc"], cwd=lockstep.folder, check=True)
    lockstep.run("out", f"model.bathymetry={{depth: {{file: {named}, unit: m}}}}")
    before = contents(lockstep, "out")
    file = lockstep.folder / changed
    text = file.read_text()
    file.write_text(text.replace(old, new))
    assert f"{changed} has changed" in lockstep("resume", "out", "--set=time.end=5 s", status=2)
    assert contents(lockstep, "out") == before
    file.write_text(text)
    lockstep("resume", "out", "--set=time.end=5 s")


@pytest.mark.parametrize("second", ["run s.yaml -o out", "run s.yaml -o out --force", "resume out"])
def test_a_second_run_into_a_folder_is_refused_and_the_first_goes_on(lockstep, second):
    run = ["run", "s.yaml", "--set=time.end=100 s", "--set=output.fields.every=25 s"]
    first = lockstep.start(*run, "-o", "out")
    while not (lockstep.folder / "out/scenario.yaml").exists():
        assert first.poll() is None
    first.send_signal(signal.SIGSTOP)
    try:
        assert lockstep(*second.split(), status=2) == "out: another run is using this folder\n"
    finally:
        first.send_signal(signal.SIGCONT)
    assert first.wait() == 0
    lockstep(*run, "-o", "whole")
    check_equals_unbroken(lockstep)
