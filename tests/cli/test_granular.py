"""What the granular module reads, refuses, warns of and writes."""

import shutil
import signal
import struct
import subprocess
import time
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest

import lockstep as package

SCENE = """\
physics: granular
time: {end: 20 ms}
model:
  materials:
    bead: {youngs_modulus: 50 MPa, poisson_ratio: 0.3, density: 2500 kg/m^3}
    steel: {type: rigid}
  contacts:
    every: {between: all, restitution: 0.5, friction: 0.5}
  grains:
    bed:
      type: fill
      material: bead
      diameter: 4 mm
      region: {type: box, x: [0, 20 mm], y: [0, 20 mm], z: [0, 10 mm]}
      count: 30
  walls:
    floor: {type: plane, point: [0, 0, 0], normal: [0, 0, 1], material: steel}
output: {fields: {every: 10 ms}}
"""
TRIANGLES = [[(-5, -5, 0), (40, -5, 0), (40, 40, 0)], [(-5, -5, 0), (40, 40, 0), (-5, 40, 0)]]
FEED = (
    "grains.feed={type: stream, material: bead, diameter: 4 mm, rate: 50 g/s, every: 8 ms, velocity: [0, 0, -0.7 m/s],"
    " region: {type: box, x: [0, 20 mm], y: [0, 20 mm], z: [12 mm, 20 mm]}}"
)
WIDE = "x: [0, 40 mm], y: [0, 20 mm], z: [0, 10 mm]"
DUMP = "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp ff\n0 10\n0 10\n0 20\nITEM: ATOMS "


def scene(lockstep, *settings, command="run", status=0, folder="out"):
    """Returns what it printed. Settings are of keys under `model`, unless they start with a slash."""
    (lockstep.folder / "s.yaml").write_text(SCENE)
    options = ["-o", folder, "--force"] if command == "run" else []
    paths = (each[1:] if each.startswith("/") else f"model.{each}" for each in settings)
    return lockstep(command, "s.yaml", *options, *(f"--set={path}" for path in paths), status=status)


def stored(lockstep, name, folder="out"):
    with h5py.File(lockstep.folder / folder / "results.h5") as run:
        return run[name][:]


def text_stl(triangles):
    facets = (
        "facet normal 0 0 0\nouter loop\n" + "".join("vertex {} {} {}\n".format(*corner) for corner in corners)
        for corners in triangles
    )
    return "solid floor\n" + "".join(facet + "endloop\nendfacet\n" for facet in facets) + "endsolid floor\n"


def binary_stl(triangles):
    facets = (struct.pack("<12fH", 0, 0, 0, *np.ravel(corners), 0) for corners in triangles)
    return b"solid from CAD".ljust(80) + struct.pack("<I", len(triangles)) + b"".join(facets)


def mesh(lockstep, contents, more="unit: mm"):
    (lockstep.folder / "a.stl").write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return f"walls.floor={{type: mesh, file: a.stl, material: steel, {more}}}"


def from_file(lockstep, text, more=""):
    (lockstep.folder / "grains.txt").write_text(text)
    return f"grains.bed={{type: file, file: grains.txt, material: bead, {more}}}"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["contacts.every.between=[bead, bead]"], '"bead" and "steel" can meet, but no contact'),
        (["contacts.again={between: all, restitution: 1, friction: 0}"], "between the same materials"),
        (["contacts.every.restitution=0"], "0.01"),
        (["grains.bed.material=steel"], "is rigid, which only walls can be"),
        (["materials.bead.density=null"], "needs a density"),
        (["grains.bed.mass=1 g"], "give only one of count, mass, solid_fraction"),
        (["grains.bed.count=200"], "would need a solid fraction of 1.68"),
        (["grains.bed.diameter=11 mm"], "too little for a grain of 11 mm"),
        (["grains.bed.count=null", "grains.bed.mass=1 g", "grains.bed.diameter=4 um"], "the limit is"),
        (["grains.bed.diameter={normal: {mean: 4 mm, std: 2 mm}}"], "add min"),
        (["grains.bed.diameter={sieve: [[2 mm, 0.1], [4 mm, 1]]}"], "must be 0 at the least size"),
        (["domain={periodic: [x]}"], "the axis x has no bounds"),
        (["domain={z: [0, 8.5 mm], periodic: [z]}"], "must be at least 8.6 mm"),
        (["domain={x: [0, 20 mm], periodic: [x]}", f"probes.p.region={{type: box, {WIDE}}}"], "longer along x"),
        (["domain={z: [0, 5 mm]}"], "it reaches out of the domain"),
        (["walls.floor.normal=[0, 0, 0]"], "a direction cannot be zero"),
        (["walls.floor.free=[z]"], "needs a mass"),
        (["walls.floor.free=[rx]"], "needs an inertia"),
        (["walls.bed={type: plane, point: [0, 0, 0], normal: [1, 0, 0], material: steel}"], "has this name too"),
        (["stages={a: {}, b: {}}"], "each stage but the last needs a duration"),
        (["stages={a: {duration: 1 ms}}"], "the last stage lasts until the run ends"),
        (["stages={a: {remove: [flor]}}"], 'did you mean "floor"'),
        (["stages={a: {duration: 1 ms, remove: [bed]}, b: {add: [bed]}}"], "only a wall or a stream can come back"),
        (["stages={a: {set: {gravity: 0}}}"], "only keys of contacts"),
        (["stages={a: {set: {contacts.sand.friction: 0}}}"], 'there is no contact "sand"'),
    ],
)
def test_check_refuses(lockstep, settings, message):
    assert message in scene(lockstep, *settings, command="check", status=2)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["/time.step=30 us"], "over twice the stable step"),
        (["stages={a: {duration: 1 s}, b: {}}"], "it is not run"),
        (["walls.floor.force=[0, 0, 1 N]"], "does nothing, since that is not free"),
        (["walls.floor.point=[0, 0, 5 mm]", "grains.bed.count=8"], "behind it, where it does not act"),
        (["walls.floor.normal=[0, 0, -1]"], "all grains start behind it"),
        (["grains.one={type: single, material: bead, diameter: 4 mm, at: [1 m, 0, 1.9 mm]}"], "overlaps by 5 %"),
        (["grains.bed.velocity=[0, 0, -20 m/s]"], "above 10 % the law of contact does not hold"),
    ],
)
def test_a_run_warns(lockstep, settings, message):
    assert message in scene(lockstep, *settings)


def test_check_prints_the_count_the_extent_of_a_mesh_and_what_limits_the_step(lockstep):
    turned = "unit: mm, rotate: {axis: [0, 0, 2], angle: 90 deg}, translate: [1 m, 0, 0]"
    printed = scene(lockstep, mesh(lockstep, text_stl(TRIANGLES), turned), command="check")
    assert "30 grains" in printed
    assert "2 triangles, from [0.96, -0.005, 0] m to [1.005, 0.04, 0] m" in printed
    assert "the Rayleigh time of bed at 4 mm across" in printed
    assert "check its unit" in scene(lockstep, mesh(lockstep, text_stl(TRIANGLES), "unit: m"), command="check")


def test_each_way_to_write_an_stl_gives_the_same_run(lockstep):
    scene(lockstep, mesh(lockstep, text_stl(TRIANGLES)), folder="plain")
    assert stored(lockstep, "series/walls.floor.force.z", "plain").min() < 0
    shouted = (text_stl(TRIANGLES[:1]) + text_stl(TRIANGLES[1:])).upper().replace("\n", "\r\n")
    loose = text_stl(TRIANGLES).replace("normal 0 0 0", "normal nan 0 -1").replace("endsolid", "end solid")
    for contents in (binary_stl(TRIANGLES), shouted, loose, text_stl(TRIANGLES).replace("\n", " ")):
        scene(lockstep, mesh(lockstep, contents))
        lockstep("compare", "plain", "out", "--within", "0")
    flat = [(0, 0, 0), (1, 1, 1), (2, 2, 2)]
    assert "no area are dropped: 1" in scene(lockstep, mesh(lockstep, text_stl([*TRIANGLES, flat])))
    lockstep("compare", "plain", "out", "--within", "0")


@pytest.mark.parametrize(
    ("contents", "more", "message"),
    [
        (text_stl(TRIANGLES), "", "add its unit"),
        (text_stl(TRIANGLES)[:-15], "unit: mm", "cut short"),
        (binary_stl(TRIANGLES)[:-15], "unit: mm", "names 2 triangles, which take 184 bytes"),
        (text_stl(TRIANGLES).replace("40 -5 0", "40,5 -5 0"), "unit: mm", "a.stl:5: expected a number"),
        (text_stl([TRIANGLES[0][:2]]), "unit: mm", "a.stl:7: this facet has 2 vertices"),
        (text_stl([]), "unit: mm", "no triangle with an area"),
    ],
)
def test_a_bad_stl_is_refused(lockstep, contents, more, message):
    assert message in scene(lockstep, mesh(lockstep, contents, more), status=2)


@pytest.mark.parametrize(
    ("text", "more"),
    [
        ("x [mm],y [mm],z [mm],diameter [mm],vx [cm/s],wz [rad/s]\n10,20,40,4,50,7\n50,20,100,6,0,0\n", ""),
        ("x (cm),y (cm),z (cm),radius (mm),vx (m/s),wz (rad/s)\n1,2,4,2,0.5,7\n5,2,10,3,0,0\n", ""),
        ("name;radius;x;y;z;vx (m/s);wz (rad/s)\na;0,2;1;2;4;0,5;7\nb;0,3;5;2;10;0;0\n", "unit: cm"),
        (
            f"{DUMP}id x y z radius\n1 0 0 0 1\n2 0 0 9 1\n"
            f"{DUMP}id type xs ys zs diameter vx omegaz\n2 1 0.5 0.2 0.5 0.6 0 0\n1 1 0.1 0.2 0.2 0.4 50 7\n",
            "unit: cm",
        ),
    ],
)
def test_grains_are_read_from_tables_and_dumps(lockstep, text, more):
    scene(lockstep, from_file(lockstep, text, more))
    assert stored(lockstep, "fields/position")[0] == pytest.approx(np.array([[0.01, 0.02, 0.04], [0.05, 0.02, 0.1]]))
    assert stored(lockstep, "fields/radius")[0] == pytest.approx([0.002, 0.003])
    assert stored(lockstep, "fields/velocity")[0, 0, 0] == 0.5
    assert stored(lockstep, "fields/spin")[0, 0, 2] == 7


@pytest.mark.parametrize(
    ("text", "more", "message"),
    [
        ("x,y,z,radius\n0,0,1,1\n", "", "has no unit"),
        ("x,y,z\n0,0,1\n", "unit: m", "needs a column diameter or radius"),
        ("x,y,z,radius,diameter\n0,0,1,1,1\n", "unit: m", "grains.txt:2: the diameter is not twice the radius"),
        (f"{DUMP}x y z radius\n0 0 1 1\n0 0 4 1\n", "", "add unit"),
        (f"{DUMP}x y z radius\n0 0 1 1\n", "unit: m", "has 1 atoms, but its NUMBER OF ATOMS is 2"),
        (f"ITEM: UNITS\ncgs\n{DUMP}x y z radius\n", "unit: m", "grains.txt:2: its units are cgs"),
        (f"{DUMP}id type x y z\n", "unit: m", "grains.txt:9: it needs the columns"),
    ],
)
def test_a_bad_file_of_grains_is_refused(lockstep, text, more, message):
    assert message in scene(lockstep, from_file(lockstep, text, more), status=2)


def test_the_types_of_a_dump_are_selected_or_warned_of(lockstep):
    text = f"{DUMP}type x y z radius\n1 0 0 1 0.2\n2 0 0 4 0.3\n"
    assert "several types" in scene(lockstep, from_file(lockstep, text, "unit: cm"))
    assert "warning" not in scene(lockstep, from_file(lockstep, text, "unit: cm, select: 2"))
    assert stored(lockstep, "fields/radius")[0].tolist() == [0.003]


def test_a_column_of_motion_that_is_not_read_is_warned_of(lockstep):
    table = from_file(lockstep, "x,y,z,radius,u [m/s]\n0,0,9,2,1\n", "unit: mm")
    assert "the column u is not read" in scene(lockstep, table, command="check")


def block(low, high):
    """A closed solid across the bed, between two values of x."""
    corners = [(x, y, z) for x in (low, high) for y in (-9, 29) for z in (-9, 19)]
    sides = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    return text_stl([[corners[side[k]] for k in half] for side in sides for half in ((0, 1, 2), (0, 2, 3))])


@pytest.mark.parametrize("thickness", [1, 3, 3.9])
def test_a_fill_keeps_out_of_a_blade(lockstep, thickness):
    assert "warning" not in scene(lockstep, mesh(lockstep, block(8, 8 + thickness)), "/time.end=1 ms")
    assert (
        np.abs(stored(lockstep, "fields/position")[0, :, 0] - 8e-3 - thickness / 2e3) >= 2e-3 + thickness / 2e3
    ).all()


def test_grains_that_are_shut_inside_a_solid_are_counted(lockstep):
    printed = scene(lockstep, mesh(lockstep, block(10, 30)), "/time.end=1 ms")
    assert f"{(stored(lockstep, 'fields/position')[0, :, 0] > 0.01).sum()} of its 30 grains are shut inside" in printed


def test_a_long_mesh_that_does_not_span_the_period_still_repeats(lockstep):
    shifted = mesh(lockstep, text_stl(TRIANGLES), "unit: mm, translate: [-30 mm, 0, 0]")
    assert "runs into its own images" in scene(
        lockstep, shifted, "domain={x: [0, 40 mm], periodic: [x]}", "/time.end=60 ms"
    )
    assert stored(lockstep, "fields/position")[-1, :, 2].min() > 0


def test_the_mean_of_a_force_is_its_impulse_over_the_window(lockstep):
    measures = "/measure={force: {mean: walls.floor.force.z, from: 10 ms}, early: {value: momentum.z, at: 10 ms}}"
    scene(lockstep, measures, "/time={end: 40 ms, step: 5 us}", "/output.series.every=10 ms", "/precision=double")
    results = {name: each["value"] for name, each in lockstep.summary("out")["results"].items()}
    gained = (results["momentum.z"] - results["early"]) / 0.03
    assert -results["force"] == pytest.approx(9.81 * results["mass"] + gained, rel=1e-9)


def test_grains_of_a_file_that_overlap_are_warned_of(lockstep):
    pair = from_file(lockstep, "x,y,z,radius\n0,0,9,2\n3.9,0,9,2\n", "unit: mm")
    assert "overlap at the start, by up to 5 % of a radius" in scene(lockstep, pair, command="check")


@pytest.mark.skipif(not shutil.which("liggghts"), reason="it needs LIGGGHTS")
def test_a_dump_that_liggghts_wrote_is_read(lockstep):
    script = (
        "atom_style sphere\natom_modify map array sort 0 0\ncommunicate single vel yes\nunits si\n"
        "region all block 0 1 0 1 0 1 units box\ncreate_box 1 all\n"
        "create_atoms 1 single 0.1 0.2 0.3 units box\nset atom 1 diameter 0.004\n"
        "dump 1 all custom 1 grains.txt id type x y z vx vy vz radius\nrun 0\n"
    )
    setting = from_file(lockstep, "", "unit: m")
    subprocess.run(["liggghts"], input=script.encode(), cwd=lockstep.folder, check=True, capture_output=True)
    scene(lockstep, setting)
    assert stored(lockstep, "fields/position")[0].tolist() == [[0.1, 0.2, 0.3]]


def test_frames_follow_a_count_that_changes_and_the_last_starts_another_run(lockstep):
    stages = "stages={wait: {duration: 5 ms}, pour: {duration: 10 ms, add: [bed, feed]}, clear: {remove: [bed]}}"
    scene(lockstep, FEED, stages, "/output.fields.names=[velocity, spin, contacts]")
    ids, counts = stored(lockstep, "fields/id"), stored(lockstep, "series/count")
    assert (ids >= 0).sum(axis=1).tolist() == [0, 35, counts[-1]]
    assert (np.isnan(stored(lockstep, "fields/radius")) == (ids < 0)).all()
    assert ids[-1, 0] == 30
    results = {name: each["value"] for name, each in lockstep.summary("out")["results"].items()}
    assert results["grains.bed.count"] == 30
    assert results["removed_mass"] == pytest.approx(results["grains.bed.mass"], rel=1e-12)
    listed = ElementTree.parse(lockstep.folder / "out/fields.pvd").findall(".//DataSet")
    assert [entry.get("name") for entry in listed] == ["grains", "walls", "contacts"] * 3
    assert {entry.get("file") for entry in listed} == {name for name in lockstep.files("out") if name.endswith(".vtp")}

    scene(lockstep, "grains.bed={type: file, file: out/results.h5, material: bead}", folder="next")
    for name in ("position", "radius", "velocity", "spin"):
        last = stored(lockstep, f"fields/{name}")[-1][ids[-1] >= 0]
        assert (stored(lockstep, f"fields/{name}", "next")[0] == last).all()
    scene(lockstep, "walls=null")
    assert not any("walls" in name or "contacts" in name for name in lockstep.files("out"))


def test_the_python_package_pads_the_pieces_of_a_killed_run_which_then_goes_on_to_the_same_bytes(lockstep):
    shaken = mesh(lockstep, text_stl(TRIANGLES), "unit: mm, spin: [0, 0, = 20 * t], velocity: [0, 0, = 0.1 * t]")
    stages = (
        "stages={a: {duration: 0.1 s}, b: {set: {contacts.every.cohesion: {type: sjkr, energy_density: 1e5 J/m^3}}}}"
    )
    domain = "domain={z: [-20 mm, 1 m], outside: remove}"
    settings = [f"model.{each}" for each in (shaken, FEED, stages, domain, "grains.feed.velocity=[0, 0, -1 m/s]")]
    settings += ["time.end=0.6 s", "output.checkpoint.every=0.02 s", "model.grains.feed.rate=20 g/s"]
    (lockstep.folder / "s.yaml").write_text(SCENE)
    lockstep.run("whole", *settings)
    job = lockstep.start("run", "s.yaml", "-o", "out", *(f"--set={each}" for each in settings))
    while job.poll() is None and not (lockstep.folder / "out/fields/frame_000020.vtp").exists():
        time.sleep(0.002)
    job.send_signal(signal.SIGKILL)
    job.wait()
    early, whole = (package.open(lockstep.folder / name).fields["id"] for name in ("out", "whole"))
    assert np.array_equal(early[:10], whole[:10, : early.shape[1]])
    lockstep("resume", "out")
    lockstep("compare", "whole", "out", "--within", "0")


def test_many_grains_of_which_none_touches_another_have_a_checkpoint(lockstep):
    (lockstep.folder / "s.yaml").write_text(SCENE)
    region = "{type: box, x: [0, 1 m], y: [0, 1 m], z: [1 m, 2 m]}"
    bed = f"{{type: fill, material: bead, diameter: 4 mm, count: 70000, region: {region}}}"
    settings = [f"model.grains.bed={bed}", "output.fields=none"]
    lockstep.run("whole", *settings, "time={steps: 4}")
    lockstep.run("out", *settings, "time={steps: 2}")
    lockstep("resume", "out", "--set", "time.steps=4")
    with h5py.File(lockstep.folder / "out/checkpoint.h5") as file:
        assert (file["grains/id"].size, file["contacts/partner"].size) == (70000, 0)
    assert package.open(lockstep.folder / "out").results == package.open(lockstep.folder / "whole").results


def test_a_run_that_is_extended_keeps_its_step(lockstep):
    scene(lockstep)
    step = lockstep.summary("out")["results"]["stages.run.step"]["value"]
    lockstep("resume", "out", "--set=time.end=33 ms")
    assert lockstep.summary("out")["results"]["stages.run.step"]["value"] == step
    assert lockstep.summary("out")["time"] == pytest.approx(0.033 + step / 2, abs=step / 2)
