"""view.py. The tests that draw need pvpython on the path, and a display or xvfb-run."""

import builtins
import os
import shutil
import subprocess
import symtable

import numpy as np
import pytest
from PIL import Image

CASES = {
    "waves/lake_at_rest": ["time.steps=2"],
    "waves/synolakis_runup": ["time.steps=2"],
    "josephson/shapiro_map": ["model.scan.signals.microwave.amplitude=[0, 50 uA, 100 uA]"],
    "josephson/fast_ramp": ["model.trajectories=200"],
    "neurons/cortical_spiral": ["time.end=10 ms"],
    "beams/passive_cavity_gap": ["time.steps=20", "model.analysis.from=0"],
    "heart/bundle_branch_block": ["model.geometry.spacing=2 mm", "time.end=300 ms", "measure=null"],
    "radio/mountain_valley": ["model.terrain.resolution=400 m"],
    "relaxation/sail": ["parameters.cells=8"],
    "granular/rotating_drum": ["time.end=40 ms", "measure=null"],
    "granular/cantilever": ["time.end=20 ms", "measure=null"],
    "granular/sphere_on_bar": ["time.end=0.1 ms"],
}


def script_of(lockstep, root, case):
    changes = [f"--set={setting}" for setting in (*CASES[case], "expect=null")]
    lockstep("run", str(root / f"scenarios/{case}.yaml"), "-o", "out", *changes)
    return (lockstep.folder / "out").rename(lockstep.folder / "moved here") / "view.py"


def used_globals(scope):
    own = {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global() and symbol.is_referenced()}
    return own.union(*map(used_globals, scope.get_children()))


@pytest.mark.parametrize("case", ["waves/lake_at_rest", "josephson/shapiro_map"])
def test_the_script_stands_alone(lockstep, root, case):
    text = script_of(lockstep, root, case).read_text()
    top = symtable.symtable(text, "view.py", "exec")
    defined = {symbol.get_name() for symbol in top.get_symbols() if symbol.is_assigned() or symbol.is_imported()}
    assert used_globals(top) - defined - set(dir(builtins)) == set()
    assert "scene" in defined
    assert "lockstep" not in text
    assert str(lockstep.folder) not in text


def test_a_script_that_the_user_changed_outlasts_a_resume(lockstep):
    lockstep.run("out")
    (lockstep.folder / "out/view.py").write_text("mine")
    lockstep("resume", "out", "--set=time.end=5 s")
    assert (lockstep.folder / "out/view.py").read_text() == "mine"


@pytest.mark.skipif(not shutil.which("pvpython"), reason="it needs pvpython")
@pytest.mark.parametrize("case", CASES)
def test_paraview_draws_a_folder_that_was_moved(lockstep, root, case):
    display = [] if "DISPLAY" in os.environ else ["xvfb-run", "-a", "-s", "-screen 0 1600x1000x24 -noreset"]
    command = [*display, "pvpython", script_of(lockstep, root, case), "--screenshot=shot.png", "--movie=film.ogv"]
    subprocess.run(command, cwd=lockstep.folder, check=True)
    middle = np.asarray(Image.open(lockstep.folder / "shot.png").convert("RGB"), int)[100:900, 300:1300]
    assert (np.ptp(middle, axis=2) > 30).sum() > 500  # pixels that have a colour; one scene has just two grains
    assert (lockstep.folder / "film.ogv").stat().st_size > 1000
