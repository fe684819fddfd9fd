"""What is past a limit, or claims a size that it does not have, is refused with its file and cause in little memory."""

import gzip
import io
import json
import os
import re
import struct
import subprocess
import sys

import h5py
import pytest
from conftest import Program

MORE_MEGABYTES = 100  # than a tiny check takes

# A child's peak starts at that of its parent, so the program is started by a process that holds next to nothing.
# That also ends a program which takes far too much, since the address sanitizer cannot run under RLIMIT_AS.
STARTER = """
import os, resource, sys, time
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
os.environ["ASAN_OPTIONS"] = os.environ.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=8"
child = os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ, file_actions=[(os.POSIX_SPAWN_DUP2, 2, 1)])
while (ended := os.wait4(child, os.WNOHANG))[0] == 0:
    with open(f"/proc/{child}/statm") as pages:
        if int(pages.read().split()[1]) * resource.getpagesize() > int(sys.argv[1]) << 20:
            os.kill(child, 9)
    time.sleep(0.005)
print(os.waitstatus_to_exitcode(ended[1]), ended[2].ru_maxrss // 1024)
"""


def check(lockstep, files, ceiling):
    """Returns the status, the peak of memory in MB, and what was printed. A function may stand for any contents."""
    for name, given in files.items():
        contents = given() if callable(given) else given
        (lockstep.folder / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
    command = [str(ceiling), lockstep.path, "check", "s.yaml", "--backend", "cpu", "--threads", "1"]
    done = subprocess.run([sys.executable, "-S", "-c", STARTER, *command], cwd=lockstep.folder, capture_output=True)
    return *map(int, done.stdout.split()), done.stderr.decode().replace(str(lockstep.folder), "")


@pytest.fixture(scope="module")
def tiny_peak(tmp_path_factory):
    status, peak, said = check(Program(tmp_path_factory.mktemp("tiny")), {}, 4000)
    assert status == 0, said
    return peak


@pytest.fixture
def refused(lockstep, tiny_peak):
    def require(files, name, cause, status=2):
        found, peak, said = check(lockstep, files, tiny_peak + 2 * MORE_MEGABYTES)
        if "which this build lacks" in said:
            pytest.skip("needs GDAL")
        assert peak - tiny_peak < MORE_MEGABYTES, said
        message = said.split("\n")[0]  # the lines under it quote the scenario
        assert found == status and name in message and re.search(cause, message), said
        assert len(said) < 50_000

    return require


def cases(names, table):
    return pytest.mark.parametrize(names, table.values(), ids=table.keys())


def scenario(physics, top="time: {steps: 1}", **usual):
    """A function from further keys, which replace the usual ones, to the scenario's text."""

    def text(more="", **keys):
        model = "".join(f"  {key}: {value}\n" for key, value in (usual | keys).items() if value)
        return f"physics: {physics}\n{top}\nmodel:\n{model}{more}\n"

    return text


def many(count, entry):
    """A map. Each @ in the entry becomes its number."""
    return "{" + ", ".join(f"n{index}: {entry.replace('@', str(index))}" for index in range(count)) + "}"


def doubling(first, later, levels=40):
    """Each level holds the one before it twice."""
    lines = (f"n{level}: &n{level} " + later.replace("@", f"*n{level - 1}") for level in range(1, levels))
    return "\n".join([f"n0: &n0 {first}", *lines])


BEAD = "{youngs_modulus: 5 MPa, poisson_ratio: 0.3, density: 2500 kg/m^3}"
GRAIN = "{type: single, material: bead, diameter: 4 mm, at: [@ m, 0, 0]}"
CELL = (
    "{type: lif, c_m: 250 pF, tau_m: 10 ms, e_l: -65 mV, v_th: -50 mV, v_reset: -65 mV, receptors: {a: {type: delta}}}"
)
MUSCLE = "{speed: 1 m/s, apd: 200 ms}"
BEAM = "{current: 1 mA, emittance: [1 pm, 1 pm], energy_spread: 7e-4, fill: {type: uniform}, particles_per_bunch: %s}"
RING = "{energy: 3 GeV, circumference: 3 km, momentum_compaction: 1e-6, tune: [4.2, 1.3], beta: [9 m, 2 m], %s}"

waves = scenario("waves", grid="{x: [0, 8 m], y: [0, 8 m], spacing: 1 m}", bathymetry="{depth: 1 m}")
josephson = scenario(
    "josephson",
    "",
    junction="{critical_current: 10 uA, resistance: 60 ohm, capacitance: 1 pF, temperature: 4 K}",
    bias="{current: 9 uA}",
    experiment="{type: escape}",
)
neurons = scenario("neurons", neuron_types=f"{{cell: {CELL}}}", populations="{a: {size: 2, neuron: cell}}")
beams = scenario("beams", ring=RING % "harmonic_number: 1000", rf="{a: {type: ideal, voltage: 1 MV}}", beam=BEAM % 1)
heart = scenario(
    "heart", geometry="{type: box, size: [1 mm, 1 mm, 1 mm], spacing: 1 mm, tissue: n0}", tissues=many(1, MUSCLE)
)
radio = scenario(
    "radio",
    "",
    propagation="{type: free_space, diffraction: knife_edge}",
    transmitters="{mast: {at: [50 m, 50 m], height: 30 m, frequency: 800 MHz, eirp: 50 dBm}}",
)
relaxation = scenario(
    "relaxation",
    "",
    meshes="{a: {type: disc, radius: 1 m, rings: 2}}",
    materials="{foil: {type: isotropic, youngs_modulus: 1 GPa, poisson_ratio: 0.3, thickness: 1 mm}}",
    membranes="{a: {set: a, material: foil}}",
    supports="{rim: {set: a.boundary}}",
    stages="{rest: {type: analysis}}",
)
granular = scenario(
    "granular",
    materials=f"{{bead: {BEAD}}}",
    contacts="{every: {between: all, restitution: 0.5, friction: 0.5}}",
    grains=many(1, GRAIN),
)


def depth(formula):
    return waves(bathymetry=f"{{depth: = {formula}}}")


def span(count):
    return f"{{from: 1, to: {count}, count: {count}}}"


def box(side, tissue="n0"):
    return heart(geometry=f"{{type: box, size: [{side}, {side}, {side}], spacing: 1 mm, tissue: {tissue}}}")


def ground(side):
    return radio(terrain=f"{{x: [0, {side}], y: [0, {side}], resolution: 1 m, height: 0}}")


def fill(amount, side="1 km"):
    region = f"{{type: box, x: [0, {side}], y: [0, {side}], z: [0, {side}]}}"
    return granular(grains=f"{{a: {{type: fill, material: bead, diameter: 1 mm, region: {region}, {amount}}}}}")


def custom(**keys):
    given = {"state": "{v: 0 V}", "equations": "{v: = -v}"} | keys
    return neurons(neuron_types=f"{{cell: {{type: custom, {', '.join(f'{k}: {v}' for k, v in given.items())}}}}}")


def joined(size, rule="{type: all_to_all}", delay="1 ms"):
    return neurons(
        populations=f"{{a: {{size: {size}, neuron: cell}}}}",
        projections=f"{{a: {{from: a, to: a, rule: {rule}, weight: 1 mV, delay: {delay}}}}}",
    )


IV = "{type: iv, currents: {from: 0 A, to: 1 uA, count: 100000}}"
SINE = "{type: sine, amplitude: 1 nA, frequency: 1 GHz, phase: {uniform: [0, 1 rad]}}"
BLOCK = "{type: block, x: [0, 1 m], y: [0, 1 m], z: [0, 1 m], material: bead, divisions: [1e6, 1e6, 1e6]}"
LINK = "{hop: {from: [0, 0], to: [9 km, 0], frequency: 1 GHz, tx_height: 9 m}}"
SCENARIOS = {
    "bytes": (lambda: waves("#" * 64_000_000), "at most .* MB"),
    "values": (lambda: waves("title: [" + "0," * 1_000_000 + "]"), "more than .* values"),
    "nested lists": (lambda: waves("title: " + "[" * 1_000_000), "nested"),
    "aliases": (waves(doubling("[0, 0]", "[@, @]")), "more than .* values"),
    "aliases of text": (waves(doubling("x" * 100_000, "[@, @]")), "more than|at most"),
    "merged aliases": (waves(doubling("{a: 0}", "{a: {<<: @}, b: {<<: @}}")), "more than .* values"),
    "nested aliases": (waves(doubling("[0]", "[" * 50 + "@" + "]" * 50, 100)), "nested"),
    "formula": (depth("1+" * 50_000 + "1"), "at most 100000 characters"),
    "nested formula": (depth("(" * 201 + "1" + ")" * 201), "nested too deeply"),
    "name": (waves(gauges=f"{{{'x' * 101}: {{at: [1 m, 1 m]}}}}"), "cannot be a name"),
    "unit": (waves(water_level="1 " + "(" * 10_000 + "m" + ")" * 10_000), "unit"),
    "range": (waves(f"sweep: {{seed: {span(10**12)}}}"), "count: .*(at most|between)"),
    "sweep": (waves(f"sweep: {{seed: {span(400)}, model.alpha: {span(400)}}}"), "160000 combinations"),
    "sweep of long ranges": (waves(f"sweep: {{seed: {span(10**6)}, model.alpha: {span(10**6)}}}"), "limit is|at most"),
    "scan": (josephson(scan=f"{{trajectories: {span(300)}, experiment.bins: {span(300)}}}"), "limit is 65536"),
    "scan of long lists": (
        josephson(bias=None, experiment=IV, scan=f"{{trajectories: {span(60_000)}}}"),
        "limit|at most",
    ),
    "trajectories": (josephson(trajectories="1e12"), "at most 2147483647"),
    "traces": (josephson(traces=1025), "at most 1024"),
    "noise": (josephson(noise=many(7, "{type: coloured, std: 1 nA, correlation_time: 1 ns}")), "limit is 6"),
    "random phases": (josephson(signals=many(9, SINE)), "at most 8 signals"),
    "neurons": (neurons(populations=many(2, "{size: 2e9, neuron: cell}")), "at most 2000000000 neurons"),
    "neuron steps": (neurons().replace("steps: 1", "steps: 1e10"), "1 to .* steps"),
    "neuron variables": (custom(state=many(33, "0 V").replace("n0", "v")), "at most 32 variables"),
    "neuron names": (custom(constants=many(400, "@")), "at most .* names"),
    "delay": (joined(2, delay="1e6 s"), "delay: must be at most"),
    "buckets": (beams(ring=RING % "harmonic_number: 1e9"), "at most 1000000"),
    "particles": (beams(beam=BEAM % "1e12"), "at most 2000000000"),
    "voxels": (box("10 m"), "may have 2000000000"),
    "four chambers": (heart(geometry="{type: four_chamber, spacing: 1 um}"), "may have 2000000000"),
    "tissues": (heart(tissues=many(256, MUSCLE)), "255"),
    "pulses": (heart(stimuli="{a: {site: {}, cycle_length: 1 s, count: 1e9}}"), "at most 100000"),
    "terrain across": (ground("2000 km"), "the most is 1000000"),
    "map cells": (radio(area="{x: [0, 900 km], y: [0, 900 km], resolution: 1 m}"), "cells"),
    "profile steps": (radio(terrain="{profile_step: 1 um}", links=LINK, transmitters=None), "steps"),
    "nodes": (relaxation(meshes="{a: {type: disc, radius: 1 m, rings: 1e8}}"), r"the most is 1e\+08"),
    "increments": (relaxation(stages="{a: {type: analysis, increments: 1e9}}"), "at most 100000"),
    "grains": (fill("solid_fraction: 0.4"), "limit is 1000000000"),
    "groups": (
        granular(grains=many(10_001, "*one").replace("*one", "&one " + GRAIN.replace("@", "0"), 1)),
        "limit is 10000 groups",
    ),
    "materials": (granular(materials=many(256, BEAD).replace("{", f"{{bead: {BEAD}, ", 1)), "limit is 256 materials"),
    "elements": (granular(solids=f"{{a: {BLOCK}}}"), "elements, and the limit is"),
}


@cases("text, cause", SCENARIOS)
def test_a_scenario_past_a_limit(refused, text, cause):
    refused({"s.yaml": text}, "s.yaml", cause)


# Each needs many terabytes.
TOO_LARGE = {
    "waves": waves(grid="{x: [0, 1000 km], y: [0, 1000 km], spacing: 1 m}"),
    "josephson": josephson(trajectories="2e9", scan=f"{{experiment.bins: {span(1000)}}}"),
    "neurons": joined("1e7"),
    "neurons by chance": joined("1e8", "{type: bernoulli, p: 0.1}"),
    "delays": joined("1e6", "{type: one_to_one}", "1000 s"),
    "beams": beams(beam=BEAM % "2e9"),
}


@cases("text", TOO_LARGE)
def test_a_model_that_no_memory_holds(refused, text):
    refused({"s.yaml": text}, "", "needs .* of memory", status=3)


def geotiff(side, pixel=1):
    """Its one strip is left out, as in a sparse file."""
    places = struct.pack("<9d", pixel, pixel, 0, 0, 0, 0, 0, side * pixel, 0)
    tags = {256: side, 257: side, 258: 8, 259: 1, 262: 1, 273: 0, 278: 2**32 - 1, 279: 0}
    entries = [(tag, 4, 1, value) for tag, value in tags.items()] + [(33550, 12, 3, 8), (33922, 12, 6, 32)]
    entries.append((42113, 2, 2, ord("0")))  # 0 stands for no data
    directory = struct.pack("<H", len(entries)) + b"".join(struct.pack("<HHII", *entry) for entry in entries)
    return b"II*\0" + struct.pack("<I", 8 + len(places)) + places + directory + bytes(4)


def nrrd(side, encoding="raw", data=b"\1" * 8):
    header = (
        f"NRRD0004\ntype: uchar\ndimension: 3\nsizes: {side} {side} {side}\nspacings: 1 1 1\nencoding: {encoding}\n\n"
    )
    return header.encode() + data


def nifti(side, offset=352):
    return struct.pack("<i36x8h14x2h2x9f232x16s", 348, 3, *[side] * 3, *[1] * 4, 2, 8, *[1] * 8, offset, b"n+1")


def packed_zeros(megabytes):
    return gzip.compress(bytes(10**6)) * megabytes


def legacy(body, form="ASCII"):
    return f"# vtk DataFile Version 3.0\n\n{form}\nDATASET {body}\n1 1 1\n"


def legacy_image(side, form="ASCII"):
    lattice = f"DIMENSIONS {side} {side} {side}\nSPACING 1 1 1\nORIGIN 0 0 0"
    return legacy(f"STRUCTURED_POINTS\n{lattice}\nPOINT_DATA {side**3}\nSCALARS a int\nLOOKUP_TABLE default", form)


def xml(kind, whole, piece, inside):
    return f'<VTKFile type="{kind}"><{kind} {whole}><Piece {piece}>{inside}</Piece></{kind}></VTKFile>\n'


def xml_array(name, components=1, values="0 1 2"):
    return (
        f'<DataArray type="Int64" Name="{name}" NumberOfComponents="{components}" format="ascii">{values}</DataArray>'
    )


def xml_image(side):
    extent = f'Extent="0 {side} 0 {side} 0 {side}"'
    return xml("ImageData", "Whole" + extent, extent, f"<CellData>{xml_array('a')}</CellData>")


def xml_surface(points, faces):
    corners = xml_array("a", 3, "0 0 0 1 0 0 0 1 0")
    inside = f"<Points>{corners}</Points><Polys>{xml_array('connectivity')}{xml_array('offsets', 1, '3')}</Polys>"
    return xml("PolyData", "", f'NumberOfPoints="{points}" NumberOfPolys="{faces}"', inside)


def gmsh(version, section):
    return f"$MeshFormat\n{version} 0 8\n$EndMeshFormat\n${section}\n$End{section.split()[0]}\n"


def hdf5(datasets):
    """A tuple is the shape of a dataset of which nothing is stored."""
    contents = io.BytesIO()
    with h5py.File(contents, "w") as file:
        for name, given in datasets.items():
            shape, data = (given, None) if isinstance(given, tuple) else (None, given)
            dataset = file.create_dataset(name, shape, "i8", data, chunks=True)
            dataset.attrs["node_population"] = "b"
    return contents.getvalue()


def spikes(count):
    return hdf5({"spikes/a/node_ids": (count,), "spikes/a/timestamps": (count,)})


def frame(count):
    return hdf5({"fields/radius": (1, count), "fields/position": (1, count, 3)})


def edges(count):
    names = ("edge_type_id", "source_node_id", "target_node_id", "0/syn_weight")
    return hdf5({"nodes/b/node_type_id": [0]} | {f"edges/a/{name}": (count,) for name in names})


# @ stands for the file's name.
BED = waves(bathymetry="{depth: {file: @, unit: m, extend: true}}")
TERRAIN = radio(terrain="{file: @, crs: local}")
CLUTTER = ground("100 m") + "  clutter: {file: @, classes: {open: {code: 1}}}"
VOLUME = heart(geometry="{type: volume, file: @, unit: mm, labels: {1: n0}}")
SHEET = relaxation(meshes="{a: {file: @, unit: m}}")
WALL = granular(walls="{a: {type: mesh, file: @, unit: m, material: bead}}")
SOLID = granular(solids="{a: {type: mesh, file: @, unit: m, material: bead}}")
GRAINS = granular(grains="{a: {type: file, file: @, unit: m, material: bead}}")
SPIKES = neurons(populations="{a: {size: 2, neuron: {type: spike_source, file: @}}}")
PATH = radio(links="{hop: {profile: {file: @}, frequency: 1 GHz, tx_height: 9 m}}", transmitters=None)
ANTENNA = radio(antennas="{a: {type: msi, file: @}}", points="{a: {at: [0, 0]}}")
CIRCUIT = neurons(sonata="{circuit: circuit.json}")

ESRI = "ncols 2000000000\nnrows 2000000000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 1\n"
DUMP = "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n1000000000000\nITEM: ATOMS x y z radius\n0 0 0 1\n"
TRIANGLE = "POLYDATA\nPOINTS 3 double\n0 0 0 1 0 0 0 1 0\n"
CONCAVE = "".join(f"v {x} {x % 2 + 1} 0\n" for x in range(2001)) + "v 0 0 0\nf " + " ".join(map(str, range(1, 2003)))
LATTICE = "STRUCTURED_POINTS\nDIMENSIONS 20000 20000 1\nORIGIN 0 0 0\nSPACING"
SHORT, VTK, CLAIM = "shorter than its header says", "damaged|claims", "claims|stored|limit"
FILES = {
    "esri": (BED, "a.asc", ESRI, "promises"),
    "srtm": (TERRAIN, "N00E000.hgt", bytes(8), "cut short"),
    "geotiff bed": (BED, "a.tif", geotiff(2_000_000, 4e-6), "pixel"),
    "geotiff terrain": (TERRAIN, "a.tif", geotiff(2_000_000), "cells across"),
    "geotiff clutter": (CLUTTER, "a.tif", geotiff(20_000_000, 5e-6), "pixel|the code 0"),
    "nrrd past the limit": (VOLUME, "a.nrrd", nrrd(10**6), "claims"),
    "nrrd": (VOLUME, "a.nrrd", nrrd(1000), SHORT),
    "nrrd packed": (VOLUME, "a.nrrd", nrrd(1000, "gzip", gzip.compress(bytes(8))), SHORT),
    "nrrd packed tightly": (VOLUME, "a.nrrd", nrrd(1000, "gzip", packed_zeros(100)), SHORT),
    "nrrd with more": (VOLUME, "a.nrrd", nrrd(2, "gzip", packed_zeros(200)), "more data"),
    "nrrd axes": (VOLUME, "a.nrrd", nrrd(2).replace(b": 3", b": 1e12"), "expected 1000000000000 values"),
    "nifti past the limit": (VOLUME, "a.nii", nifti(32767), "claims"),
    "nifti": (VOLUME, "a.nii", nifti(1000), SHORT),
    "nifti offset": (VOLUME, "a.nii", nifti(2, 1e12), "vox_offset"),
    "nifti packed": (VOLUME, "a.nii.gz", gzip.compress(nifti(1000)), SHORT),
    "nifti packed tightly": (VOLUME, "a.nii.gz", gzip.compress(nifti(1000)) + packed_zeros(100), SHORT),
    "stl": (WALL, "a.stl", struct.pack("<80xI50x", 2**32 - 1), "names 4294967295 triangles"),
    "gmsh 2 nodes": (SHEET, "a.msh", gmsh(2.2, "Nodes\n999999999\n1 0 0 0"), "ends before"),
    "gmsh 2 elements": (SOLID, "a.msh", gmsh(2.2, "Elements\n999999999999"), "cannot be a count"),
    "gmsh 4 nodes": (SOLID, "a.msh", gmsh(4.1, "Nodes\n1 999999999 1 999999999\n3 1 0 999999999\n1"), "ends before"),
    "gmsh 4 groups": (SHEET, "a.msh", gmsh(4.1, "Entities\n1 0 0 0\n1 0 0 0 999999999"), "expected .* values"),
    "abaqus range": (SOLID, "a.inp", "*NSET, NSET=a, GENERATE\n1, 1000000000000\n", "far more members"),
    "abaqus doubling": (SOLID, "a.inp", "*NSET, NSET=a\n1\n" + "a\n" * 60, "far more members"),
    "obj vertex": (SHEET, "a.obj", "v 0 0 0\nf 1 2 1000000000000\n", "no vertex"),
    "vtk image": (VOLUME, "a.vtk", legacy_image(500), VTK),
    "vtk binary image": (VOLUME, "a.vtk", legacy_image(500, "BINARY"), VTK),
    "vtk points": (SHEET, "a.vtk", legacy("POLYDATA\nPOINTS 100000000 double"), VTK),
    "vtk points past memory": (SHEET, "a.vtk", legacy("POLYDATA\nPOINTS 1000000000000 double"), VTK),
    "vtk faces": (SHEET, "a.vtk", legacy(TRIANGLE + "POLYGONS 100000000 400000000"), VTK),
    "vtk bare lattice": (
        SHEET,
        "a.vtk",
        legacy(LATTICE),
        "claims|image",
    ),
    "vti": (VOLUME, "a.vti", xml_image(500), VTK),
    "vti a little short": (VOLUME, "a.vti", xml_image(2), VTK),
    "vti past memory": (VOLUME, "a.vti", xml_image(100_000), VTK),
    "vtp points": (SHEET, "a.vtp", xml_surface(10**8, 1), VTK),
    "vtp faces": (SHEET, "a.vtp", xml_surface(3, 10**8), VTK),
    "vtp past memory": (SHEET, "a.vtp", xml_surface(10**12, 1), VTK),
    "dump": (GRAINS, "a.dump", DUMP, "NUMBER OF ATOMS is 1000000000000"),
    "path": (PATH, "a.csv", "{Begin of Profile}\nNumber of Points:,1e12\n0,1\n1,1\n{End of Profile}\n", "should have"),
    "antenna": (ANTENNA, "a.msi", "GAIN 1 dBi\nHORIZONTAL 1000000\n0 0\n", "should have 1000000 rows"),
    "antenna past the limit": (ANTENNA, "a.msi", "GAIN 1 dBi\nHORIZONTAL 1e12\n0 0\n", "number of its rows"),
    "hdf5 spikes": (SPIKES, "a.h5", spikes(10**8), CLAIM),
    "hdf5 spikes past memory": (SPIKES, "a.h5", spikes(10**13), CLAIM),
    "hdf5 grains": (GRAINS, "a.h5", frame(10**8), CLAIM),
}


@cases("text, name, contents, cause", FILES)
def test_a_file_that_claims_a_huge_size(refused, text, name, contents, cause):
    if name.endswith((".vti", ".vtp")) and "ASAN_OPTIONS" in os.environ and re.search(r"\d{3}", contents):
        pytest.skip("VTK reserves the claimed size and leaves it untouched, which the sanitizer does not")
    refused({"s.yaml": text.replace("@", name), name: contents}, name, cause)


def test_a_polygon_with_too_many_corners(refused):
    refused({"s.yaml": SHEET.replace("@", "a.obj"), "a.obj": CONCAVE}, "s.yaml", "more than 2000 corners")


def config(file="a.h5", kinds=("node",), **more):
    networks = {f"{kind}s": [{f"{kind}s_file": file, f"{kind}_types_file": f"{kind}.csv"}] for kind in kinds}
    return json.dumps({"networks": networks, **more})


def manifest(first):
    """Each variable holds the one before it ten times."""
    return config("$n15", manifest={"$n0": first} | {f"$n{level + 1}": f"$n{level}" * 10 for level in range(15)})


TYPES = {
    "node.csv": "node_type_id model_type model_template\n0 point_neuron nest:iaf_psc_delta\n",
    "edge.csv": "edge_type_id\n0\n",
}
CIRCUITS = {
    "nodes": (config(), hdf5({"nodes/b/node_type_id": (10**8,)}), "a.h5", CLAIM),
    "edges": (config(kinds=("node", "edge")), edges(10**8), "a.h5", CLAIM),
    "manifest": (manifest("x"), b"", "circuit.json", "never end"),
    "empty manifest": (manifest(""), b"", "circuit.json", "never end"),
    "nesting": ('{"networks": ' + "[" * 200_000 + "]" * 200_000 + ', "a": 0}', b"", "circuit.json", "nested"),
}


@cases("text, contents, name, cause", CIRCUITS)
def test_a_circuit_that_claims_a_huge_size(refused, text, contents, name, cause):
    refused({"s.yaml": CIRCUIT, "circuit.json": text, "a.h5": contents} | TYPES, name, cause)
