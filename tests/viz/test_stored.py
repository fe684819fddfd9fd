"""Folders that earlier releases wrote still open, go on, and get a report. Never write those in tests/stored anew."""

import shutil

import pytest

import lockstep as package


@pytest.mark.parametrize(
    ("name", "series", "end"),
    [
        ("waves", "gauges.middle.eta", "2 s"),
        ("junction_sweep", "traces.0.phase", "90"),
        ("heart", "probes.right.voltage", "700 ms"),
    ],
)
def test_a_folder_of_format_1_opens_and_is_extended(lockstep, root, name, series, end):
    folder = shutil.copytree(root / "tests/stored/format_1" / name, lockstep.folder / "old")
    opened = package.open(folder)
    run = opened[0] if isinstance(opened, package.Sweep) else opened
    assert len(run.series[series]) > 1
    lockstep("report", "old")
    lockstep("run", "old/scenario.yaml", "-o", "long", f"--set=time.end={end}")
    lockstep("resume", "old", f"--set=time.end={end}")
    lockstep("compare", "old", "long", "--within=1e-10")


def test_a_radio_folder_of_format_1_opens_and_its_checkpoint_gives_the_map_again(lockstep, root):
    folder = shutil.copytree(root / "tests/stored/format_1/radio", lockstep.folder / "old")
    assert list(package.open(folder).tables["transmitters"]["name"]) == ["mast"]
    lockstep("report", "old")
    lockstep("run", "old/scenario.yaml", "-o", "new")
    lockstep("compare", "old", "new", "--within=1e-5")
    summary = folder / "summary.json"
    summary.write_text(summary.read_text().replace('"finished"', '"running"'))
    lockstep("resume", "old")
    assert list(folder.glob("maps/power.*"))
    lockstep("compare", "old", "new", "--within=1e-5")
