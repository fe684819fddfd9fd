"""What a run leaves, as h5py and VTK read it."""

import resource
import shutil
import xml.etree.ElementTree as xml

import h5py
import numpy as np
import pytest


def test_a_run_says_its_back_end_results_and_files(lockstep):
    printed = lockstep("run", "s.yaml")
    for part in ("Back end: ", "because", "crest", " mm", "runs/s/fields.pvd"):
        assert part in printed
    frames = [f"fields/frame_{number:06}.vti" for number in range(5)]
    assert lockstep.files("runs/s") == [
        "checkpoint.h5",
        "fields.pvd",
        *frames,
        "results.h5",
        "scenario.yaml",
        "summary.json",
        "view.py",
    ]
    summary = lockstep.summary("runs/s")
    assert (summary["format"], summary["status"], summary["physics"]) == (1, "finished", "waves")
    assert summary["results"]["crest"]["unit"] == "m"
    assert [(entry["name"], entry["passed"]) for entry in summary["expect"]] == [("volume_change", True)]
    assert {"setup_s", "stepping_s", "output_s", "cell_steps_per_second"} <= set(summary["timing"])
    assert lockstep("run", "s.yaml", "-o", "silent", "--quiet") == ""


def test_results_have_units_and_axes(lockstep):
    lockstep.run("out")
    with h5py.File(lockstep.folder / "out/results.h5") as results:
        eta = results["fields/eta"]
        time, y, x = (dimension[0] for dimension in eta.dims)
        assert [dimension.label for dimension in eta.dims] == ["time", "y", "x"]
        assert [array.attrs["units"] for array in (eta, time, x, results["fields/velocity"])] == ["m", "s", "m", "m/s"]
        assert (x[0], y[0], results["fields/velocity"].shape) == (500000.125, 4000000.375, (5, 36, 48, 2))
        hump = 0.1 * np.exp(-((x[:] - 500003) ** 2) - (y[:][:, None] - 4000005) ** 2)
        assert eta[0] == pytest.approx(np.maximum(hump, results["fields/bed"][:]), abs=1e-7)

        gauge = results["series/gauges.middle.eta"]
        assert gauge.dims[0][0][[0, -1]].tolist() == [0, time[-1]]
        assert gauge[:].max() == lockstep.summary("out")["results"]["crest"]["value"]
        assert results["curves/transects.across.eta"].dims[0][0][-1] == 12


def test_vtk_reads_the_same_fields_at_the_same_places(lockstep):
    io = pytest.importorskip("vtkmodules.vtkIOXML")
    lockstep.run("out")
    last = xml.parse(lockstep.folder / "out/fields.pvd").findall(".//DataSet")[-1]
    path = lockstep.folder / "out" / last.get("file")
    reader = io.vtkXMLImageDataReader()
    reader.SetFileName(str(path))
    reader.Update()
    image = reader.GetOutput()
    assert b"compressor=" in path.read_bytes()[:300]
    assert (image.GetOrigin(), image.GetDimensions()) == ((500000.125, 4000000.375, 0), (48, 36, 1))
    with h5py.File(lockstep.folder / "out/results.h5") as results:
        assert float(last.get("timestep")) == results["axes/fields/time"][-1]
        velocity = np.array(memoryview(image.GetPointData().GetArray("velocity")))
        assert np.array_equal(velocity[:, :2], results["fields/velocity"][-1].reshape(-1, 2))
        highest = np.array(memoryview(image.GetPointData().GetArray("max_eta")))
        assert np.array_equal(highest, results["fields/max_eta"][:].ravel(), equal_nan=True)


def test_the_stored_scenario_runs_again_from_anywhere_and_only_on_the_same_data(lockstep):
    profile = lockstep.folder / "bed é.csv"
    profile.write_text("x [km],depth [m]\n499,1\n501,2\n")
    lockstep.run("out", "model.bathymetry={depth: {file: bed é.csv}}")
    shutil.move(lockstep.folder / "out", lockstep.folder / "moved")
    assert "dry_depth: 0.1 mm" in (lockstep.folder / "moved/scenario.yaml").read_text()
    lockstep("run", "moved/scenario.yaml", "-o", "again")
    lockstep("compare", "moved", "again", "--within", "0")
    profile.write_text("x [km],depth [m]\n499,1\n501,3\n")
    assert "has changed" in lockstep("resume", "moved", "--set", "time.end=5 s", status=2)


def test_a_run_is_replaced_only_with_force_which_spares_the_users_files(lockstep):
    lockstep.run("out")
    for name in ("notes.txt", "fields/mine.vti"):
        (lockstep.folder / "out" / name).write_text("mine")
    assert "--force" in lockstep.run("out", status=2)
    lockstep("run", "s.yaml", "-o", "out", "--force", "--set", "model.cfl=0", status=2)
    assert lockstep.summary("out")["status"] == "finished"
    lockstep("run", "s.yaml", "-o", "out", "--force", "--set", "output.fields=none")
    assert lockstep.files("out") == [
        "checkpoint.h5",
        "fields/mine.vti",
        "notes.txt",
        "results.h5",
        "scenario.yaml",
        "summary.json",
    ]

    shutil.copy(lockstep.folder / "s.yaml", lockstep.folder / "scenario.yaml")
    assert "not that of a run" in lockstep("run", "scenario.yaml", "-o", ".", "--force", status=2)


def test_a_run_that_diverges_keeps_what_it_wrote_and_the_bad_frame(lockstep):
    assert "diverged" in lockstep.run("out", "time.step=0.5 s", "time.end=100 s", status=3)
    summary = lockstep.summary("out")
    assert summary["status"] == "failed"
    with h5py.File(lockstep.folder / "out/results.h5") as results:
        assert results["axes/fields/time"][[0, -1]].tolist() == [0, summary["time"]]
    lockstep.run("bare", "time.step=0.5 s", "time.end=100 s", "output.fields=none", status=3)
    with h5py.File(lockstep.folder / "bare/results.h5") as results:
        assert results["fields/eta"].shape == (1, 36, 48)


def test_a_run_too_large_is_refused_with_its_size_before_it_starts(lockstep):
    assert " TB of memory" in lockstep.run("out", "model.grid.spacing=0.1 mm", status=3)
    assert "B of disk" in lockstep.run("out", "time.end=1e12 s", status=3)


def test_a_limit_on_the_address_space_counts_as_all_the_memory(lockstep, own_memory):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))

    assert " GB of memory" in lockstep(
        "check", "s.yaml", "--backend=cpu", "--set=model.grid.spacing=2 mm", status=3, preexec_fn=limit_memory
    )
    assert not (lockstep.folder / "out").exists()


@pytest.mark.parametrize("limit", [5_000, 60_000, 120_000])
def test_a_file_that_cannot_be_written_fails_the_run_which_resumes_later(lockstep, limit):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    assert "cannot write" in lockstep.run("out", status=3, preexec_fn=limit_file_size)
    lockstep("resume", "out")
    lockstep.run("whole")
    lockstep("compare", "out", "whole")
