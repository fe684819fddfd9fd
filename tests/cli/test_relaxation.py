"""What relaxation refuses, warns of and writes."""

import csv
import signal
import time

import h5py
import numpy as np
import pytest
from structures import from_file, results, sheet

SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
CHAMBER = "chambers.air={set: sheet}"
STRAY = "nodes.stray={at: [9 m, 9 m, 0]}"
EDGE = "cables.edge={set: sheet.south, material: wire}"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["membranes.again={set: sheet, material: cloth}"], 'is in the membrane "cloth" too'),
        (["membranes.cloth.warp=[0.01, 0, 1]"], "within 1 deg of its normal"),
        (["membranes.cloth.prestress={warp: 2 kN/m, weft: 1 kN/m}"], "so it needs warp"),
        (["membranes.cloth.material=wire"], "must be isotropic or orthotropic"),
        (["membranes.cloth.set=sheet.boundry"], 'did you mean "sheet.boundary"'),
        (["sets.none={of: sheet, where: = x > 9}"], "the set is empty"),
        (["nodes.sheet={near: [0, 0, 0]}"], "there is already a set"),
        (["cables.c={set: sheet, material: wire}"], "a face does not bring its edges"),
        (["cables.c={between: [[middle, middle]], material: wire}"], "at [0, 0, 0] m has zero length"),
        ([EDGE, "cables.edge.tension== 1000 * x"], "which a cable cannot carry"),
        ([EDGE, "cables.edge.tension=1 kN", "cables.edge.unstressed_length=4 m"], "give only one of"),
        ([EDGE, "loads.wind={type: shorten, cable: edge, by: 5 m}"], "has only 4 m"),
        (["materials.wire.area=1 mm^2"], "give either axial_stiffness"),
        (
            [STRAY, "loads.wind={type: point, set: stray, force: [0, 0, 1 N]}"],
            "no element uses the node 45 at [9, 9, 0] m",
        ),
        ([STRAY, "supports.mast={set: stray}"], "it holds nothing"),
        (["loads.wind={type: move, set: middle, by: [0, 0, 1 m]}"], "only what is held can be moved"),
        (["loads.wind.value== log(x)"], "the formula comes to"),
        ([CHAMBER, "supports.rim.set=sheet.south"], "which is not fixed"),
        ([CHAMBER, "meshes.sheet.z== x * y"], "not in one plane"),
        ([CHAMBER, "meshes.sheet.z== (x^2 - 4) * (1 - y^2)"], "inside out"),
        ([CHAMBER, "chambers.other={set: sheet}"], "cannot share a wall"),
        ([CHAMBER, "stages.blown.chambers.air={type: sealed}"], "sealed with no air"),
        (["stages.blown.type=form_finding"], "form finding needs it above 0"),
        (
            ["stages.blown.type=form_finding", "loads.wind={type: move, set: sheet.south, by: [0, 0, 1 m]}"],
            "takes no move",
        ),
        (["stages.blown.from=blown"], "there is no earlier stage"),
        (["stages.blown.loads.wnd=1"], 'did you mean "wind"'),
        (["stages.reaction={type: analysis}"], "cannot be called"),
        (["meshes.sheet.divisions=[1e5, 1e5]"], "the most is 1e+08"),
    ],
)
def test_check_refuses(lockstep, settings, message):
    assert message in sheet(lockstep, *settings, command="check", status=2)


@pytest.mark.parametrize(
    ("faces", "message"),
    [
        ("f 1 2 3\nf 1 4 3\n", "meet at [0.5, 0.5, 0] m have opposed normals"),
        ("v 0.5 0.5 0\n" + "".join(f"f {a} {a % 4 + 1} 5\nf 5 {a % 4 + 1} {a}\n" for a in range(1, 5)), "come twice"),
        ("v 2 0 0\nf 1 2 5\n", "at [1, 0, 0] m has zero area"),
    ],
)
def test_check_refuses_faces(lockstep, faces, message):
    assert message in sheet(lockstep, from_file(lockstep, "a.obj", SQUARE + faces), command="check", status=2)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["supports=null"], "has no support"),
        (["stages.blown.loads=null"], "no stage names it"),
        (["loads.wind={type: self_weight}"], "nothing has weight"),
        (["supports.rim.fix=z", "loads.wind={type: move, set: sheet.south, by: [1 m, 0, 0]}"], "along a free one"),
        (["meshes.sheet.layers=2", "meshes.sheet.z=1 m"], "to raise a mesh, use origin"),
        (["solver.tolerance=0.1"], "far from their equilibrium"),
    ],
)
def test_check_warns(lockstep, settings, message):
    assert message in sheet(lockstep, *settings, command="check")


def test_there_is_no_time_and_no_single_precision(lockstep):
    assert "[-2, -1, 0] m to [2, 1, 0] m" in sheet(lockstep, command="check")
    assert "small difference of positions" in lockstep.run("out", "precision=single", status=2)
    assert "has no time" in lockstep.run("out", "time.end=1 s", status=2)
    assert "count of steps" in lockstep.run("out", "output.fields.every=1 s", status=2)


def rows_of(file):
    with file.open(newline="") as text:
        return list(csv.DictReader(text))


def test_each_stage_prints_its_balance_and_writes_its_files(lockstep):
    stages = (
        "stages={shape: {type: form_finding, updates: 2}, blown: {type: analysis, loads: {wind: 1}, increments: 2}}"
    )
    printed = sheet(
        lockstep, stages, "membranes.cloth.prestress=1 kN/m", "cables.ridge={set: sheet.lines_u, material: wire}"
    )
    assert "update 2 of 2: prestress_error" in printed
    assert "load [0, 0, 8000] N, reaction [0, 0, -8000] N" in printed
    reactions, lines = (rows_of(lockstep.folder / f"out/blown_{name}.csv") for name in ("reactions", "lines"))
    assert len(reactions) == 24
    assert sum(float(row["reaction_z [N]"]) for row in reactions) == pytest.approx(-8000)
    assert max(float(row["force [N]"]) for row in lines) == results(lockstep)["cables.ridge.max_force"]
    with h5py.File(lockstep.folder / "out/results.h5") as run:
        assert run["axes/fields/time"][:].tolist() == [1, 1.5, 2]
        assert run["fields/group"][:].tolist() == [0] * 24 + [1] * 64
        position, stress = run["fields/position"][-1], run["fields/stress"][-1]

    vtk = pytest.importorskip("vtk")
    reader = vtk.vtkXMLUnstructuredGridReader()
    reader.SetFileName(str(lockstep.folder / "out/fields/frame_000002.vtu")), reader.Update()
    grid = reader.GetOutput()
    assert (grid.GetCellType(23), grid.GetCellType(24)) == (vtk.VTK_LINE, vtk.VTK_TRIANGLE)
    assert grid.GetPoint(22) == tuple(position[22])
    assert grid.GetCellData().GetArray("stress").GetTuple3(40) == tuple(stress[40])
    assert (
        grid.GetPointData().GetArray("displacement").GetTuple3(22)[2]
        == results(lockstep)["nodes.middle.displacement.z"]
    )


def test_a_stage_that_fails_gives_no_result_but_its_last_shape(lockstep):
    stages = "stages={calm: {type: analysis}, blown: {type: analysis, loads: {wind: 1}}}"
    assert "stage blown, at a residual of" in sheet(lockstep, stages, "solver.max_iterations=30", status=3)
    assert results(lockstep) == {}
    shapes = [name for name in lockstep.files("out") if name.endswith((".obj", ".csv"))]
    assert shapes == ["blown.failed.obj", "calm.obj", "calm_lines.csv", "calm_reactions.csv"]
    sheet(lockstep)
    assert "blown.failed.obj" not in lockstep.files("out")


def chain(lockstep, *settings, status=0):
    """A cable of 10 m between two supports, in the place of the sheet."""
    nodes = "nodes={a: {at: [0, 0, 0]}, b: {at: [5 m, 0, 0]}, c: {at: [5.1 m, 0, 0]}, d: {at: [10 m, 0, 0]}}"
    cables = "cables={c: {between: [[a, b], [c, d]], material: wire}}"
    link = "struts={link: {between: [[b, c]], material: wire}}"
    bare = ["meshes=null", "membranes=null", "supports={ends: {set: [a, d]}}"]
    return sheet(lockstep, *bare, nodes, cables, link, *settings, status=status)


def test_a_stop_at_rounding_that_leaves_strain_fails_though_there_is_no_load(lockstep):
    rigid = ["materials.rigid={type: line, axial_stiffness: 1e16 N}", "struts.link.material=rigid"]
    pull = "loads.wind={type: move, set: d, by: [10 mm, 0, 0]}"
    assert "rounding hides" in chain(lockstep, *rigid, pull, status=3)


def test_a_form_whose_weight_has_changed_warns(lockstep):
    heavy = ["materials.wire.mass_per_length=5 kg/m", "loads.wind={type: self_weight}", "cables.c.force_density=30 N/m"]
    assert "make more updates" in chain(lockstep, *heavy, "stages.blown.type=form_finding")


def test_a_strut_that_is_pushed_through_itself_warns(lockstep):
    push = ["supports.ends.set=[a, c, d]", "supports.b={set: b, fix: yz}"]
    assert "through itself" in chain(lockstep, *push, "loads.wind={type: point, set: b, force: [3 MN, 0, 0]}")


def test_a_catenoid_that_is_too_tall_fails(lockstep, root):
    case = str(root / "scenarios/relaxation/catenoid.yaml")
    assert "has collapsed: triangle" in lockstep("run", case, "--set=parameters.height=14 m", status=3)


def test_frames_and_samples_may_be_spaced_by_iterations(lockstep):
    sheet(lockstep, command="check")
    lockstep.run("out", "output.fields.every=50 steps", "output.series.every=100 steps")
    iterations = results(lockstep)["iterations"]
    with h5py.File(lockstep.folder / "out/results.h5") as run:
        times, sampled = run["axes/fields/time"][:], run["axes/series/iteration"][:]
        assert run["series/residual"][-1] == results(lockstep)["residual"]
    assert len(times) == iterations // 50 + 1
    assert (np.diff(times) > 0).all()
    assert (sampled[:-1] // 100).tolist() == list(range(len(sampled) - 1))


def test_a_run_that_is_stopped_in_a_branch_goes_on_to_the_same_bytes(lockstep):
    stages = (
        "model.stages={full: {type: analysis, chambers: {air: {type: pressure, pressure: 1 kPa}}},"
        " a: {type: analysis, chambers: {air: {type: sealed}}, loads: {wind: -1}, increments: 4},"
        " b: {type: analysis, from: full, loads: {wind: 1}}}"
    )
    settings = [stages, "model.meshes.sheet.divisions=[64, 32]", "model." + CHAMBER, "model.solver.tolerance=1e-5"]
    sheet(lockstep, command="check")
    lockstep.run("whole", *settings)
    process = lockstep.start("run", "s.yaml", "-o", "out", *(f"--set={setting}" for setting in settings))
    while not (lockstep.folder / "out/full.obj").exists():
        assert process.poll() is None
        time.sleep(0.002)
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130
    lockstep("resume", "out", "--threads=1")
    lockstep("compare", "whole", "out", "--within=0")
    assert lockstep.files("out") == lockstep.files("whole")


def test_snow_on_both_layers_of_a_cushion_is_warned_of(lockstep):
    cushion = ("meshes.sheet.layers=2", "meshes.sheet.z== 0.05 * (4 - x^2) * (1 - y^2)", "nodes=null")
    snow = "loads.wind={{type: snow, set: {}, value: 1 kPa}}"
    assert "snow loads both" in sheet(lockstep, *cushion, snow.format("sheet"), command="check")
    assert "warning" not in sheet(lockstep, *cushion, snow.format("sheet.upper"), command="check")


def test_a_mesh_that_slides_off_a_cones_ring_is_warned_of(lockstep):
    cone = (
        "meshes.sheet={type: tube, radii: [6 m, 1 m], height: 2.5 m, divisions: [24, 8]}",
        "membranes.cloth={set: sheet, material: cloth, warp: [= x, = y, 0], prestress: {warp: 3 kN/m, weft: 2 kN/m}}",
        "nodes=null",
        "solver.tolerance=1e-6",
    )
    stages = "stages={{shape: {{type: form_finding, updates: {}}}}}"
    assert "has slid" not in sheet(lockstep, *cone, stages.format(1))
    assert "the mesh has slid along the form" in sheet(lockstep, *cone, stages.format(30))
