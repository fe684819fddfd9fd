"""Meshes from generators, modellers, Gmsh, VTK and tables."""

import shutil
import subprocess

import h5py
import numpy as np
import pytest
from structures import from_file, results, sheet

PLATE = """\
Point(1) = {-2000, -1000, 0}; Point(2) = {2000, -1000, 0}; Point(3) = {2000, 1000, 0}; Point(4) = {-2000, 1000, 0};
Line(1) = {1, 2}; Line(2) = {2, 3}; Line(3) = {3, 4}; Line(4) = {4, 1};
Curve Loop(1) = {1, 2, 3, 4}; Plane Surface(1) = {1};
Transfinite Curve{1, 3} = 9; Transfinite Curve{2, 4} = 5;
Transfinite Surface{1} = {1, 2, 3, 4} AlternateLeft;
Physical Curve("the rim", 1) = {1, 2, 3, 4}; Physical Point("corner", 7) = {1};
Physical Surface("cloth", 1) = {1}; Physical Surface(5) = {1};
"""
ANSWERS = ("nodes.middle.displacement.z", "membranes.cloth.max_stress", "membranes.cloth.area", "reaction.z")
SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
HEADER = "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n3\n2 0 0 0\n4 1 0 0\n9 0 1 0\n$EndNodes\n$Elements\n"

needs_gmsh = pytest.mark.skipif(not shutil.which("gmsh"), reason="it needs gmsh")


def answers(lockstep, *settings):
    sheet(lockstep, *settings)
    return [results(lockstep)[name] for name in ANSWERS]


def stored_mesh(lockstep):
    with h5py.File(lockstep.folder / "out/results.h5") as run:
        return run["fields/position"][0] - run["fields/displacement"][0], run["axes/fields/triangles"][:]


def gmsh(lockstep, *options, script=PLATE):
    (lockstep.folder / "plate.geo").write_text(script)
    subprocess.run(["gmsh", "-2", "plate.geo", *options], cwd=lockstep.folder, check=True, capture_output=True)
    return from_file(lockstep, "plate.msh", unit="mm")


@needs_gmsh
@pytest.mark.parametrize("options", [["msh22"], ["msh41"], ["msh41", "-save_parametric", "-save_all"]])
def test_a_mesh_that_gmsh_wrote_gives_the_answer_of_the_generator(lockstep, options):
    mesh = gmsh(lockstep, "-format", *options)
    groups = ["supports.rim.set=sheet.the rim", "membranes.cloth.set=sheet.cloth", "loads.wind.set=sheet.5"]
    assert answers(lockstep, mesh, *groups) == pytest.approx(answers(lockstep), rel=1e-8)
    assert "more than one dimension" in sheet(lockstep, mesh, "supports.rim.set=sheet.1", command="check")
    assert "warning" not in sheet(lockstep, mesh, "supports.rim.set=[sheet.1.lines, sheet.corner]", command="check")


@needs_gmsh
@pytest.mark.parametrize("version", ["msh22", "msh41"])
def test_gmsh_turns_a_surface_over_for_a_minus_sign_and_its_quads_are_split(lockstep, version):
    script = PLATE.replace('"cloth", 1) = {1}', '"cloth", 1) = {-1}') + "Recombine Surface{1};\n"
    assert answers(lockstep, gmsh(lockstep, "-format", version, script=script))[-1] == pytest.approx(8000)


@needs_gmsh
@pytest.mark.parametrize(
    ("options", "cure"),
    [(["-bin"], "Mesh.Binary = 0"), (["-order", "2"], "ElementOrder = 1"), (["-format", "msh40"], "msh41")],
)
def test_what_gmsh_must_save_otherwise_names_the_option(lockstep, options, cure):
    assert cure in sheet(lockstep, gmsh(lockstep, *options), status=2)


@pytest.mark.parametrize("name", ["text.vtk", "binary.vtk", "plain.vtp", "strips.vtp", "grid.vtu"])
def test_a_mesh_that_vtk_wrote_gives_the_answer_of_the_generator(lockstep, name):
    vtk = pytest.importorskip("vtk")
    plane = vtk.vtkPlaneSource()
    plane.SetOrigin(-2, -1, 0), plane.SetPoint1(2, -1, 0), plane.SetPoint2(-2, 1, 0), plane.SetResolution(8, 4)
    plane.Update()
    data = plane.GetOutput()
    cells = vtk.vtkCellArray()
    for cell in range(data.GetNumberOfCells()):  # each quad starts at its diagonal
        corners = [data.GetCell(cell).GetPointId(corner) for corner in range(4)]
        cells.InsertNextCell(4, np.roll(corners, -((cell + cell // 8) % 2)).tolist())
    data.SetPolys(cells)
    if name == "strips.vtp":
        strips = vtk.vtkCellArray()
        for cell in range(data.GetNumberOfCells()):
            strips.InsertNextCell(4, [data.GetCell(cell).GetPointId(corner) for corner in (1, 2, 0, 3)])
        data.SetPolys(vtk.vtkCellArray()), data.SetStrips(strips), data.DeleteCells()
    if name == "grid.vtu":
        joined = vtk.vtkAppendFilter()
        joined.AddInputData(data), joined.Update()
        data = joined.GetOutput()
    writer = vtk.vtkDataSetWriter() if name.endswith(".vtk") else vtk.vtkXMLDataSetWriter()
    if name == "binary.vtk":
        writer.SetFileTypeToBinary()
    writer.SetFileName(str(lockstep.folder / name)), writer.SetInputData(data), writer.Write()
    assert answers(lockstep, from_file(lockstep, name)) == pytest.approx(answers(lockstep), rel=1e-8)


def test_a_shape_reads_back_with_its_groups(lockstep):
    sheet(lockstep, "cables.edge #1={set: sheet.south, material: wire}")
    before = results(lockstep)
    shutil.copy(lockstep.folder / "out/blown.obj", lockstep.folder)
    groups = ["cables.edge={set: sheet.edge__1, material: wire}", "membranes.cloth.set=sheet.cloth"]
    sheet(lockstep, from_file(lockstep, "blown.obj"), *groups, "stages.blown.loads.wind=0")
    assert results(lockstep)["membranes.cloth.area"] == pytest.approx(before["membranes.cloth.area"], rel=1e-14)
    assert results(lockstep)["cables.edge.length"] == 4


def test_the_generators_give_the_sets_and_normals_that_they_promise(lockstep):
    lengths = {"south": 4, "east": 2, "boundary": 12, "lines_u": 12, "lines_v": 14, "edges": 38}
    sheet(lockstep, *(f"cables.{name}={{set: sheet.{name}, material: wire}}" for name in lengths), "loads.wind.value=0")
    assert {name: results(lockstep)[f"cables.{name}.length"] for name in lengths} == lengths
    assert stored_mesh(lockstep)[1][:4].tolist() == [[0, 1, 10], [0, 10, 9], [2, 11, 10], [2, 10, 1]]

    sheet(lockstep, "meshes.sheet={type: tube, radii: [2 m, 1 m], height: 0, divisions: [4, 3]}")
    assert results(lockstep)["load.z"] == pytest.approx(1000 * (8 - 2))
    sheet(
        lockstep,
        "meshes.sheet={type: tube, radii: [1 m, 1 m], height: 2 m, divisions: [12, 4]}",
        "nodes.middle.near=[1 m, 0, 1 m]",
    )
    assert results(lockstep)["nodes.middle.displacement.x"] > 0

    sheet(
        lockstep, "meshes.sheet={type: disc, radius: 1 m, rings: 3, layers: 2, z: = 1 - x^2 - y^2, origin: [0, 0, 5 m]}"
    )
    points, triangles = stored_mesh(lockstep)
    assert (len(points), len(triangles)) == (37 + 19, 2 * 54)
    assert points[[0, 37], 2] == pytest.approx([6, 4])
    assert results(lockstep)["load.z"] == pytest.approx(0, abs=1e-9)


def test_a_set_takes_nodes_by_their_places_and_cells_by_their_centres(lockstep):
    half = ["sets.half={of: sheet, where: = x < 0.1}", "loads.wind={type: snow, set: half, value: 1 kPa}"]
    sheet(lockstep, *half)
    assert results(lockstep)["load.z"] == pytest.approx(-4000)
    sheet(
        lockstep, "sets.half={of: sheet, where: = x < 0.4}", "loads.wind={type: point, set: half, force: [0, 0, 1 N]}"
    )
    assert results(lockstep)["load.z"] == 25


def test_weld_joins_a_mesh_to_an_earlier_one(lockstep):
    second = "meshes.more={type: grid, size: [4 m, 2 m], divisions: [8, 4], origin: [4.0001 m, 0, 0]}"
    both = ["membranes.cloth.set=[sheet, more]", "supports.rim.set=[sheet.south, more.north]"]
    assert "(5 in all" in sheet(lockstep, second, *both, command="check")
    printed = sheet(lockstep, second, *both, "meshes.more.weld=1 mm", command="check")
    assert "85 nodes" in printed
    assert "warning" not in printed


@pytest.mark.parametrize(
    ("faces", "area"),
    [
        ("v 0.5 0.2 0\nf 4 1 2 3 5\n", 0.6),  # a fan from its first corner would cover the notch
        ("v 0.5 0 0\nf 1 5 2 3 4\n", 1),  # and here it would have a flat triangle
        ("f 1 2 3 3\nf 1 3 4 1\n", 1),
        ("g a\nf 1 2 3 4\ng b\nf 2 3 4 1\n", 1),
        ("f 1//1 2//1 \\\r\n 3//1 -1//1 # the last\r\n", 1),
    ],
)
def test_polygons_are_split_into_triangles_that_cover_them_once(lockstep, faces, area):
    sheet(lockstep, from_file(lockstep, "a.obj", SQUARE + faces))
    assert results(lockstep)["membranes.cloth.area"] == pytest.approx(area)
    assert results(lockstep)["load.z"] == pytest.approx(1000 * area)


def test_a_files_own_group_wins_over_a_built_in_set(lockstep):
    text = SQUARE + "o Roof panel\nf 1 2 3 4\ng edges\nl 1 2 3\ng pins\np 1 2\np 3 4\n"
    groups = [
        "membranes.cloth.set=sheet.Roof panel",
        "supports.rim.set=sheet.pins",
        "cables.c={set: sheet.edges, material: wire}",
    ]
    sheet(lockstep, from_file(lockstep, "a.obj", text), *groups)
    assert results(lockstep)["cables.c.length"] == 2


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.obj", SQUARE + "cstype bspline\n", "a.obj:5: it has NURBS"),
        ("a.obj", SQUARE + "f 1 2 5\n", "a.obj:5: there is no vertex 5"),
        ("a.obj", SQUARE + "f 0 1 2\n", "a.obj:5: there is no vertex 0"),
        ("a.obj", "v 0,5 0 0\n", "a.obj:1: expected a number"),
        ("a.obj", SQUARE + "f 1 3 2 4\n", "crosses itself"),
        ("a.stl", "solid\n", "a mesh is read from"),
        ("a.msh", HEADER + "2\n1 2 0 2 4 9\n", "cut short"),
        ("a.msh", HEADER + "1\n1 2 0 2 4 5\n", "a.msh:12: there is no node 5"),
        ("a.msh", HEADER + "1\n1 4 0 2 4 9 9\n", "solid elements"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(lockstep, name, text, message):
    assert message in sheet(lockstep, from_file(lockstep, name, text), status=2)


@needs_gmsh
def test_a_group_in_gmshs_vtk_has_its_reversed_curves_too(lockstep):
    gmsh(lockstep, "-format", "vtk", script=PLATE.replace('rim", 1) = {1, 2, 3, 4}', 'rim", 3) = {1, -2, 3, 4}'))
    mesh = from_file(lockstep, "plate.vtk", unit="mm", groups="CellEntityIds")
    assert answers(lockstep, mesh, "supports.rim.set=sheet.3") == pytest.approx(answers(lockstep), rel=1e-8)


def test_a_name_in_windows_1252_is_found(lockstep):
    (lockstep.folder / "a.obj").write_bytes((SQUARE + "g Süd\nf 1 2 3 4\n").encode("cp1252"))
    sheet(lockstep, from_file(lockstep, "a.obj"), "membranes.cloth.set=sheet.Süd")
    assert results(lockstep)["membranes.cloth.area"] == 1


def test_a_table_of_edges_with_other_headings_is_refused(lockstep):
    (lockstep.folder / "n.csv").write_text("id,x [m],y [m],z [m]\n1,0,0,0\n2,1,0,0\n")
    (lockstep.folder / "e.csv").write_text("from,to\n1,2\n")
    assert "e.csv" in sheet(lockstep, "meshes.sheet={type: tables, nodes: n.csv, edges: e.csv}", status=2)


def test_gmsh_may_lack_its_last_line(lockstep):
    sheet(lockstep, from_file(lockstep, "a.msh", HEADER + "1\n1 2 0 2 4 9"))
    assert results(lockstep)["membranes.cloth.area"] == 0.5


def test_tables_may_have_words_as_ids_and_cables_side_by_side(lockstep):
    (lockstep.folder / "n.csv").write_text(
        "ID;X (mm);Y (mm);Z (mm);Fixed\nA;0;0;0;1\nB;500,5;0;0;\n3,0;3000;0;0;TRUE\n"
    )
    (lockstep.folder / "e.csv").write_text("start,end,note,q [kN/m]\nA,B,old,1\nB,A,new,2\nB,3,,6\n")
    net = [
        "meshes.sheet={type: tables, nodes: n.csv, edges: e.csv}",
        "membranes=null",
        "loads=null",
        "supports.rim.set=sheet.fixed",
        "nodes.middle.near=[0.5 m, 0, 0]",
        "cables.net={set: sheet, material: wire, force_density: {column: Q}}",
        "stages.blown={type: form_finding}",
    ]
    sheet(lockstep, *net)
    assert results(lockstep)["nodes.middle.position.x"] == pytest.approx(2)
    (lockstep.folder / "e.csv").write_text("start,end,q [kN/m]\nA,B,1\nB,4,6\n")
    assert 'e.csv:3: the table of nodes has no id "4"' in sheet(lockstep, *net, status=2)
