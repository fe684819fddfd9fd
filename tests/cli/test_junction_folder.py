"""What a run of junctions stores: tables, charts, integer fields, and series with times of their own."""

import h5py
import numpy as np
import pytest
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLRectilinearGridReader

WATCHED = ("--set=model.trajectories=96", "--set=model.bias.current=8.4 uA", "--set=expect=null")


@pytest.fixture
def ramp(root):
    return str(root / "scenarios/josephson/fast_ramp.yaml")


def test_events_traces_and_density_have_units_and_axes(lockstep, ramp):
    lockstep("run", ramp, "-o", "out", *WATCHED)
    with h5py.File(lockstep.folder / "out/results.h5") as run:
        events, trace, density = run["tables/events"], run["series/traces.1.phase"], run["fields/density"]
        assert events["bias"].attrs["units"] == "A"
        assert list(events["trajectory"]) == list(range(96))
        assert events["bias"][:].mean() == pytest.approx(lockstep.summary("out")["results"]["switching.mean"]["value"])
        assert trace.dims[0][0][-1] == events["time"][1]
        assert trace[-2] < 2 * np.pi <= trace[-1]
        assert density.dtype == np.int32
        assert [(axis.label, axis[0].attrs["units"]) for axis in density.dims] == [
            ("time", "s"),
            ("voltage", "V"),
            ("phase", "rad"),
        ]
        assert density[1].sum() == (events["time"][:] > density.dims[0][0][1]).sum()
    assert "steps_per_second" in lockstep.summary("out")["timing"]


@pytest.mark.parametrize("stop", ["{type: phase}", "{type: voltage, level: 50 uV, window: 70 ps}"])
def test_an_extended_run_equals_a_longer_one(lockstep, ramp, stop):
    settings = (*WATCHED, f"--set=model.experiment.stop={stop}", "--set=model.scan={junction.capacitance: [0.3 pF, 0]}")
    lockstep("run", ramp, "-o", "long", "--set=time.end=9 ns", *settings)
    lockstep("run", ramp, "-o", "out", "--set=time.end=4.111 ns", *settings)
    assert "must be later" in lockstep("resume", "out", "--set=time.end=3 ns", status=2)
    lockstep("resume", "out", "--set=time.end=9 ns")
    lockstep("compare", "long", "out")


def test_a_scan_of_curves_is_a_chart_in_hdf5_and_for_paraview(lockstep, root):
    scan = "--set=model.scan.signals.microwave.amplitude=[200 uA, 0]"
    lockstep("run", str(root / "scenarios/josephson/shapiro_map.yaml"), "-o", "out", scan, "--set=expect=null")
    with h5py.File(lockstep.folder / "out/results.h5") as run:
        field = run["fields/iv.voltage"]
        assert [axis.label for axis in field.dims] == ["signals.microwave.amplitude", "current"]
        assert np.array_equal(field[1], run["curves/points.1.iv.voltage"])
        stored = field[:]
    assert "fields/chart.vtr" in (lockstep.folder / "out/fields.pvd").read_text()
    reader = vtkXMLRectilinearGridReader()
    reader.SetFileName(str(lockstep.folder / "out/fields/chart.vtr"))
    reader.Update()
    assert list(vtk_to_numpy(reader.GetOutput().GetYCoordinates())) == [0, 200e-6]
    assert np.array_equal(vtk_to_numpy(reader.GetOutput().GetPointData().GetArray("iv.voltage")), stored[::-1].ravel())
