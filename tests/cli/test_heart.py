"""A heart from the files that its users bring, and what they get to see."""

import gzip
import json
import locale
import struct

import numpy as np
import pytest
import vtk
from vtk.util import numpy_support

import lockstep as package

SCENARIO = """\
physics: heart
time: {steps: 1}
model:
  geometry: {type: volume, file: FILE, unit: mm, labels: {1: muscle, 2: scar}}
  tissues: {muscle: {speed: 0.5 m/s, apd: 200 ms}, scar: {}}
  stimuli: {all: {site: {}}}
"""
LABELS = np.random.default_rng(1).integers(0, 3, (3, 4, 5))  # by z, y and x
FIRST, SPACING = np.array([-3.25, 10.25, 0.25]), 0.5  # the first centre, in mm

# The same body with its first axis along -y, its second along z and its third along x.
TURNED = np.ascontiguousarray(LABELS[:, ::-1].transpose(2, 0, 1))
TURNED_STEPS = SPACING * np.array([[0, -1, 0], [0, 0, 1], [1, 0, 0]])
TURNED_FIRST = FIRST + [0, 3 * SPACING, 0]


@pytest.fixture(autouse=True)
def keep_locale():
    """VTK's writers leave the process in the C locale."""
    before = locale.setlocale(locale.LC_ALL)
    yield
    locale.setlocale(locale.LC_ALL, before)


def add_array(data, name, values, on_points=False):
    array = numpy_support.numpy_to_vtk(np.ascontiguousarray(values), deep=True)
    array.SetName(name)
    (data.GetPointData() if on_points else data.GetCellData()).AddArray(array)


def save(data, file, binary=True):
    writer = vtk.vtkDataSetWriter() if file.suffix == ".vtk" else vtk.vtkXMLDataSetWriter()
    if file.suffix == ".vtk" and binary:
        writer.SetFileTypeToBinary()
    writer.SetInputData(data)
    writer.SetFileName(str(file))
    writer.Write()


def image_on_cells():
    image = vtk.vtkImageData()
    image.SetDimensions(6, 5, 4)
    image.SetOrigin(FIRST - SPACING / 2)
    image.SetSpacing([SPACING] * 3)
    add_array(image, "labels", LABELS.ravel().astype(np.float32))
    return image


def turned_image():
    image = vtk.vtkImageData()
    image.SetExtent(2, 5, 0, 2, 0, 4)
    image.SetOrigin(TURNED_FIRST - 2 * TURNED_STEPS[0])
    image.SetSpacing([SPACING] * 3)
    image.SetDirectionMatrix((TURNED_STEPS.T / SPACING).ravel())
    add_array(image, "labels", TURNED.ravel().astype(np.int16), on_points=True)
    return image


def rectilinear_grid():
    grid = vtk.vtkRectilinearGrid()
    grid.SetDimensions(5, 4, 3)
    for put, first, count in zip((grid.SetXCoordinates, grid.SetYCoordinates, grid.SetZCoordinates), FIRST, (5, 4, 3)):
        put(numpy_support.numpy_to_vtk(first + SPACING * np.arange(count), deep=True))
    add_array(grid, "labels", LABELS.ravel().astype(np.int32), on_points=True)
    return grid


def mesh(kind):
    maker = {"voxels": vtk.vtkAppendFilter, "tetrahedra": vtk.vtkDataSetTriangleFilter}[kind]()
    maker.SetInputData(image_on_cells())
    maker.Update()
    return maker.GetOutput()


def nifti(form, order="<", steps=TURNED_STEPS):
    header = bytearray(352)

    def put(place, kinds, *values):
        struct.pack_into(order + kinds, header, place, *values)

    put(0, "i", 348)
    put(40, "8h", 3, *TURNED.shape[::-1], 1, 1, 1, 1)
    put(70, "2h", 4, 16)
    put(76, "4f", -1, *[SPACING] * 3)
    put(108, "3f", 352, 0.5, 0)
    put(123, "B", 2)
    if form == "sform":
        put(254, "h", 1)
        put(280, "12f", *np.column_stack([*steps, TURNED_FIRST]).ravel())
    else:  # a third of a turn, which with the flip of the last axis gives the same
        put(252, "h", 1)
        put(256, "6f", 0.5, -0.5, -0.5, *TURNED_FIRST)
    put(344, "4s", b"n+1")
    return bytes(header) + (2 * TURNED).astype(order + "i2").tobytes()


def nrrd(encoding):
    def vector(values):
        return "(" + ", ".join(map(str, values)) + ")"

    header = (
        f"NRRD0004\n# a remark\ntype: unsigned short\ndimension: 3\nspace: left-posterior-superior\nsizes: 4 3 5\n"
        f"space directions: {' '.join(map(vector, TURNED_STEPS))}\nendian: big\nencoding: {encoding}\n"
        f"space origin: {vector(TURNED_FIRST)}\nSegment0_Name:=heart: left\n\n"
    )
    data = TURNED.astype(">u2").tobytes()
    return header.encode() + (gzip.compress(data) if encoding == "gzip" else data)


FILES = {
    "cells.vti": lambda file: save(image_on_cells(), file),
    "turned.vti": lambda file: save(turned_image(), file),
    "cells.vtk": lambda file: save(image_on_cells(), file, binary=False),
    "rectilinear.vtk": lambda file: save(rectilinear_grid(), file),
    "mesh of voxels.vtk": lambda file: save(mesh("voxels"), file),
    "mesh.vtu": lambda file: save(mesh("tetrahedra"), file),
    "sform.nii": lambda file: file.write_bytes(nifti("sform", ">")),
    "qform.NII.GZ": lambda file: file.write_bytes(gzip.compress(nifti("qform"))),
    "raw.nrrd": lambda file: file.write_bytes(nrrd("raw")),
    "gzip.nrrd": lambda file: file.write_bytes(nrrd("gzip")),
}


def bring(lockstep, name):
    text = SCENARIO.replace("FILE", name)
    (lockstep.folder / "s.yaml").write_text(text.replace("volume", "mesh, spacing: 0.5 mm") if "mesh" in name else text)
    FILES[name](lockstep.folder / name)
    return lockstep.folder / name


@pytest.mark.parametrize("name", FILES)
def test_each_format_puts_the_body_in_its_place_and_a_file_cut_short_is_refused(lockstep, name):
    file = bring(lockstep, name)
    lockstep.run("out")
    tissue = package.open(lockstep.folder / "out").fields["tissue"][:]
    assert np.array_equal(np.nan_to_num(tissue), LABELS)
    assert [1e3 * axis[0] for axis in tissue.axes[::-1]] == pytest.approx(FIRST)
    file.write_bytes(file.read_bytes()[: -60 if name != "mesh.vtu" else -600])
    assert name in lockstep("check", "s.yaml", status=2)


@pytest.mark.parametrize(
    ("change", "status", "message"),
    [
        ("model.geometry.labels={1: muscle}", 2, "has the label 2 at"),
        ("model.geometry.unit=null", 2, "does not give the unit"),
        ("model.geometry.unit=m", 0, "2.5 m across, so m may be the wrong unit"),
        ("model.geometry.array=label", 2, 'name one of "labels" (1 for each cell)'),
        ("model.fibres={type: array}", 2, "no array of vectors"),
    ],
)
def test_a_doubtful_file_is_named(lockstep, change, status, message):
    bring(lockstep, "cells.vti")
    assert message in lockstep("check", "s.yaml", f"--set={change}", status=status)


@pytest.mark.parametrize(
    ("steps", "message"), [(np.diag([1, 1, 2]), "not cubes"), ([[0.6, 0.8, 0], [-0.8, 0.6, 0], [0, 0, 1]], "oblique")]
)
def test_a_volume_that_is_not_on_the_axes_must_be_resampled(lockstep, steps, message):
    bring(lockstep, "sform.nii").write_bytes(nifti("sform", steps=steps))
    printed = lockstep("check", "s.yaml", status=2)
    assert message in printed
    assert "resample it" in printed


def test_raw_appended_data_that_is_cut_short_is_refused(lockstep):
    file = bring(lockstep, "cells.vti")
    writer = vtk.vtkXMLImageDataWriter()
    writer.SetCompressorTypeToNone()
    writer.EncodeAppendedDataOff()
    writer.SetInputData(image_on_cells())
    writer.SetFileName(str(file))
    writer.Write()
    lockstep("check", "s.yaml")
    file.write_bytes(file.read_bytes()[:-60])
    assert "cut short" in lockstep("check", "s.yaml", status=2)


def test_fibres_in_another_frame_than_the_geometry_are_refused(lockstep):
    bring(lockstep, "sform.nii")
    header = "NRRD0004\ntype: int8\ndimension: 4\nspace: LPS\nsizes: 3 1 1 1\nencoding: raw\n"
    (lockstep.folder / "f.nrrd").write_text(header + "space directions: none (1,0,0) (0,1,0) (0,0,1)\n\nabc")
    printed = lockstep("check", "s.yaml", "--set=model.fibres={type: array, file: f.nrrd}", status=2)
    assert "is in the frame LPS, but the geometry is in RAS" in printed


def test_fibres_from_another_file_reach_the_cells_of_paraview(lockstep):
    bring(lockstep, "raw.nrrd")
    fibres = np.random.default_rng(2).normal(size=(LABELS.size, 3))
    image = image_on_cells()
    add_array(image, "f", fibres)
    save(image, lockstep.folder / "fibres.vti")
    assert "not of unit length" in lockstep.run("out", "model.fibres={type: array, file: fibres.vti}")
    reader = vtk.vtkXMLImageDataReader()
    reader.SetFileName(str(max((lockstep.folder / "out/fields").iterdir())))
    reader.Update()
    assert reader.GetOutput().GetBounds() == pytest.approx(1e-3 * np.array(image.GetBounds()))
    written = numpy_support.vtk_to_numpy(reader.GetOutput().GetCellData().GetArray("fibre"))
    expected = np.where(LABELS.reshape(-1, 1) == 1, fibres / np.linalg.norm(fibres, axis=1, keepdims=True), np.nan)
    assert np.allclose(written, expected, atol=1e-6, equal_nan=True)


def test_a_run_says_where_its_points_landed_and_its_report_has_the_leads_and_maps(lockstep):
    lockstep("new", "heart", "s.yaml", "--force")
    assert "at (-59, -1, 19) mm in atrium, 1 mm away" in lockstep("run", "s.yaml", "-o", "out", "--report")
    report = (lockstep.folder / "out/report.html").read_text()
    for caption in (
        "At 25 mm/s and 10 mm/mV",
        "The first activation at y",
        "with isochrones",
        "Restitution:",
        "1 mm away",
    ):
        assert caption in report


def test_a_sweep_keeps_an_entry_of_the_built_in_heart_removed(lockstep, root):
    scenario = root / "scenarios/heart/bundle_branch_block.yaml"
    small = ["model.geometry.spacing=3 mm", "output.fields=none", "expect=null", "measure=null"]
    node = "model.conduction.paths.av_node"

    def beats(folder, *changes, scenario=scenario):
        lockstep("run", str(scenario), "-o", folder, *(f"--set={change}" for change in changes))
        rows = sorted((lockstep.folder / folder).glob("row_*/summary.json"))
        return [json.loads(row.read_text())["results"]["beats.ventricles"]["value"] > 0 for row in rows]

    assert beats("swept", *small, f"sweep={{{node}: [{{}}, null]}}") == [True, False]
    assert beats("set", *small, f"{node}=null", "sweep={seed: [1, 2]}") == [False, False]
    assert beats("again", scenario=lockstep.folder / "set/scenario.yaml") == [False, False]


def test_a_sweeps_report_shows_which_runs_gave_reentry(lockstep, root):
    changes = ["sweep={parameters.coupling: [200 ms, 260 ms, 400 ms]}", "output.fields=none", "expect=null"]
    scenario = root / "scenarios/heart/scar_channel.yaml"
    lockstep("run", str(scenario), "-o", "out", "--report", *(f"--set={change}" for change in changes))
    assert "Re-entry, in 1 of 3 runs." in (lockstep.folder / "out/report.html").read_text()
