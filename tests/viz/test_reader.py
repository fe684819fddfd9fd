"""The Python package against h5py, and against folders in every state."""

import json
import pickle
import shutil
import signal
import subprocess
import sys
import time

import h5py
import numpy as np
import pytest

import lockstep as package

LONG = ("--set=time.end=300 s", "--set=output.fields.every=10 s")


@pytest.fixture
def run(lockstep):
    lockstep.run("out")
    return package.open(lockstep.folder / "out")


def killed(lockstep, frame, *command):
    process = lockstep.start(*command)
    while not (lockstep.folder / f"out/fields/frame_{frame:06}.vti").exists():
        assert process.poll() is None
        time.sleep(0.002)
    process.send_signal(signal.SIGKILL)
    process.wait()
    return package.open(lockstep.folder / "out")


def check_is_start_of(part, whole):
    for kind in ("series", "fields"):
        for name, stored in getattr(part, kind).items():
            assert np.array_equal(stored, getattr(whole, kind)[name][: len(stored)])
            assert [len(axis) for axis in stored.axes] == list(stored.shape[: len(stored.axes)])


def test_arrays_are_those_of_the_file_with_their_units_and_axes(run):
    with h5py.File(run.folder / "results.h5") as file:
        for kind in ("series", "curves", "fields"):
            assert sorted(getattr(run, kind)) == sorted(file[kind])
            for name, array in getattr(run, kind).items():
                stored = file[kind][name]
                assert np.array_equal(array, stored, equal_nan=True)
                assert array.unit == stored.attrs["units"]
                assert all(np.array_equal(axis, scale[0]) for axis, scale in zip(array.axes, stored.dims))
    assert [(axis.name, axis.unit) for axis in run.fields["velocity"].axes] == [("time", "s"), ("y", "m"), ("x", "m")]
    assert (run["crest"], run["crest"].unit) == (run.series["gauges.middle.eta"].max(), "m")
    assert run.settings["model.grid.spacing"] == 0.25
    with pytest.raises(KeyError, match="did you mean 'gauges.middle.eta'"):
        run["gauge.middle.eta"]


@pytest.mark.parametrize(
    "key", [-1, np.s_[1::2, 3], np.s_[..., 2:9:3], np.s_[::-1], np.s_[[0, 2]], np.s_[2, 3, -4], np.s_[3:1]]
)
def test_a_field_is_indexed_like_an_array(run, key):
    assert np.array_equal(run.fields["eta"][key], np.asarray(run.fields["eta"])[key])


def test_a_slice_keeps_its_axes_and_arithmetic_drops_the_unit(run):
    eta = run.fields["eta"]
    strip = eta[1:3, 5][:, ::2]
    assert [list(axis) for axis in strip.axes] == [list(eta.axes[0][1:3]), list(eta.axes[2][::2])]
    assert strip.unit == pickle.loads(pickle.dumps(strip)).unit == "m"
    assert type(strip**2) is type(eta - eta[0]) is np.ndarray
    assert strip.T.axes == ()
    gauge = run.series["gauges.middle.eta"]
    assert gauge[gauge.axes[0] > 2].axes[0].min() > 2


def test_changing_what_was_read_changes_nothing_else(run):
    eta = run.fields["eta"]
    for x in (eta[0].axes[1], eta.axes[2]):
        x -= 500000
    assert eta[0].axes[1][0] == eta.copy().axes[2][0] == 500000.125
    assert pickle.loads(pickle.dumps(run))["crest"] == run["crest"]


def test_a_field_is_read_only_as_far_as_it_is_used(run, monkeypatch):
    sizes = []
    read = h5py.Dataset.__getitem__
    monkeypatch.setattr(h5py.Dataset, "__getitem__", lambda *given: sizes.append((part := read(*given)).size) or part)
    assert run.to_xarray()["eta"].isel(time=-1).values.shape == run.fields["eta"][-1].shape
    assert max(sizes) == run.fields["bed"].size


def test_a_killed_run_opens_up_to_its_last_whole_output_and_survives_its_end(lockstep):
    part = killed(lockstep, 12, "run", "s.yaml", "-o", "out", *LONG, "--set=output.checkpoint.every=1 ms")
    (part.folder / "pieces/piece_999999.h5.part").write_text("half a file")
    assert part.status == "running"
    assert len(part.fields["eta"]) >= 11
    assert len(part.series["volume"]) > 100
    eta = part.fields["eta"]
    last = eta[-1]
    lockstep("resume", "out")
    assert np.array_equal(eta[-1], last)
    check_is_start_of(part, package.open(part.folder))


def test_an_extension_that_was_killed_shows_nothing_of_the_old_end(lockstep):
    lockstep.run("out", "time.end=15 s", "output.fields.every=10 s")
    part = killed(lockstep, 6, "resume", "out", LONG[0])
    assert "max_eta" not in part.fields
    assert list(part.curves) == []
    lockstep("run", "s.yaml", "-o", "whole", *LONG)
    check_is_start_of(part, package.open(lockstep.folder / "whole"))


def test_a_folder_that_cannot_be_read_says_why(run):
    with pytest.raises(package.LockstepError, match="no summary.json"):
        package.open(run.folder / "fields")
    (run.folder / "results.h5").write_bytes(b"damaged")
    with pytest.raises(package.LockstepError, match="damaged"):
        list(run.series)
    (run.folder / "summary.json").write_text(json.dumps({**run.summary, "format": 2}))
    with pytest.raises(package.LockstepError, match="it has format 2"):
        package.open(run.folder)


def test_xarray_and_pandas_get_units_and_coordinates(run):
    data = run.to_xarray()
    assert data["eta"].dims == ("time", "y", "x")
    assert data["volume"].dims == ("time_2",)
    assert data["x"].attrs["units"] == data["crest"].attrs["units"] == "m"
    assert data["results.max_speed"] == run.results["max_speed"]
    assert np.array_equal(data["velocity"].sel(x=500003.125), run.fields["velocity"][:, :, 12])
    frame = run.series.to_pandas()
    assert list(frame.index) == list(run.series["volume"].axes[0])
    assert frame.attrs["units"]["volume"] == "m^3"
    assert run.to_pandas().loc["crest", "value"] == run["crest"]


def test_run_gives_a_new_folder_each_time_and_passes_values_as_they_are(lockstep, monkeypatch):
    monkeypatch.chdir(lockstep.folder)
    title = 'null: [not "yaml"] # \u00e9'
    with pytest.warns(UserWarning, match="past the end"):
        first = package.run(
            "s.yaml",
            set={"title": title, "time.steps": np.int64(3), "model.gauges.middle.at": ["500002 m", "= 4e6 + 2"]},
        )
    second = package.run("s.yaml", {"time.end": first.settings["model.transects.across.at"], "expect": None})
    assert (first.title, first.summary["steps"], second.expectations) == (title, 3, [])
    assert (first.folder.name, second.folder.name) == ("s", "s-2")
    with pytest.raises(package.LockstepError, match="expected a time") as refusal:
        package.run("s.yaml", {"time.end": 5})
    assert refusal.value.status == 2
    assert not (lockstep.folder / "runs/s-3").exists()


def test_a_sweep_gives_each_result_over_its_keys(lockstep, monkeypatch):
    monkeypatch.chdir(lockstep.folder)
    with pytest.warns(UserWarning, match="diverged"):
        sweep = package.run(
            "s.yaml", {"sweep": {"model.cfl": [0.5, 9, 0.4], "model.equations": ["boussinesq", "shallow_water"]}}
        )
    shutil.rmtree(sweep.folder / "row_00005")
    crest = sweep.results["crest"]
    assert [list(axis) for axis in crest.axes] == [[0.5, 9, 0.4], ["boussinesq", "shallow_water"]]
    assert crest[2, 0] == sweep[4]["crest"] == sweep.to_xarray()["crest"].sel({"model.cfl": 0.4}).values[0]
    assert np.isnan(crest).tolist() == [[False, False], [True, True], [False, True]]
    assert list(sweep.to_pandas()["status"]) == [*["finished"] * 2, *["failed"] * 2, "finished", "pending"]
    assert [series is None for series in sweep.series["volume"]] == [False] * 5 + [True]


def test_tables_and_error_bars_of_junctions(lockstep, root):
    lockstep("run", str(root / "scenarios/josephson/fast_ramp.yaml"), "-o", "out", "--set=model.trajectories=40")
    run = package.open(lockstep.folder / "out")
    events = run.tables["events"]
    assert events["bias"].unit == "A"
    assert events.to_pandas()["bias"].mean() == pytest.approx(run["switching.mean"])
    assert run["switching.mean"].error == run["switching.mean.error"]
    with pytest.raises(ValueError, match="different axes"):
        run.curves.to_pandas()
    assert run.to_xarray()["events.side"].dims == ("row",)


def test_pip_installs_the_package_with_all_that_a_report_needs(run, root, tmp_path):
    shutil.copytree(root / "viz", tmp_path / "source")
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
        "--target=site",
        "./source",
    ]
    subprocess.run(pip, cwd=tmp_path, check=True, capture_output=True)
    subprocess.run([sys.executable, "-m", "lockstep", run.folder], cwd=tmp_path / "site", check=True)
    assert (tmp_path / "site/lockstep/py.typed").exists()
    assert (run.folder / "report.html").exists()
