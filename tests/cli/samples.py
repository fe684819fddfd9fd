"""A small file of each text format and for each key that takes a table, with a scenario whose results depend on it."""

import json
from typing import NamedTuple

import h5py


class Sample(NamedTuple):
    scenario: str
    name: str
    text: str
    change: tuple  # a part of the text, and another that gives other results


def shown(*results):
    """Expectations, which are there only to have `verify` print these results."""
    return "expect:\n" + "".join(f"  - {{result: {result}, min: 0}}\n" for result in results)


def waves(bed="{depth: 1 m}", more="", curve=""):
    return f"""\
physics: waves
time: {{end: 1 s}}
model:
  grid: {{x: [0, 8 m], spacing: 25 cm}}
  bathymetry: {bed}
  initial: {{type: surface, eta: = 0.1 * exp(-(x - 3)^2)}}
  gauges: {{middle: {{at: [5 m, 0]}}}}
  {more}
{shown("gauges.middle.mean_eta", "max_speed")}{curve}
"""


def josephson(signal):
    return f"""\
physics: josephson
time: {{end: 1 ns}}
model:
  junction: {{critical_current: 1 uA, resistance: 100 ohm, capacitance: 0.1 pF, temperature: 0 K}}
  bias: {{current: 0.5 uA}}
  signals: {{pulse: {{type: table, file: a.csv, {signal}}}}}
  trajectories: 1
  experiment: {{type: escape}}
{shown("passage_time.mean")}"""


def beams(more="", fill="{type: buckets, buckets: [0, 1, 2]}"):
    return f"""\
physics: beams
time: {{steps: 20}}
model:
  ring: {{energy: 3 GeV, circumference: 12 m, harmonic_number: 4, momentum_compaction: 3e-4, energy_loss: 300 keV,
         tune: [4.23, 1.28], beta: [9 m, 2 m]}}
  rf: {{main: {{type: ideal, voltage: 1.4 MV}}}}
  beam: {{current: 400 mA, fill: {fill}, particles_per_bunch: 100, emittance: [330 pm, 8 pm], energy_spread: 7e-4}}
  {more}
output: {{series: {{every: 1 steps}}}}
{shown("mean_tau", "modes.z.growth_rate")}"""


def wake(keys):
    return f"wakes: {{pipe: {{{keys}}}}}"


def heart(apd="20 ms", factor="1", delay="5 ms"):
    return f"""\
physics: heart
time: {{end: 150 ms}}
model:
  geometry: {{type: box, size: [5 mm, 0.5 mm, 0.5 mm], spacing: 0.5 mm, tissue: muscle}}
  tissues: {{muscle: {{speed: 0.1 m/s, apd: {apd}, speed_factor: {factor}}}}}
  stimuli: {{left: {{site: {{where: = x < 0.0005}}, count: 2, cycle_length: 80 ms}}}}
  conduction:
    nodes: {{a: {{at: [0.25 mm, 0, 0]}}, b: {{at: [4.75 mm, 0, 0]}}}}
    paths: {{short: {{from: a, to: b, delay: {delay}, retrograde: false}}}}
  probes: {{far: {{at: [4.25 mm, 0.25 mm, 0.25 mm]}}}}
{shown("probes.far.last_apd", "probes.far.last_di", "qrs_duration")}"""


def neurons(source="times: [[1 ms], [2 ms]]", cells="", rule="{type: one_to_one}, weight: 2 mV"):
    return f"""\
physics: neurons
time: {{end: 8 ms, step: 0.1 ms}}
model:
  neuron_types:
    cell: {{type: lif, c_m: 250 pF, tau_m: 10 ms, e_l: -65 mV, v_th: -50 mV, v_reset: -65 mV,
           receptors: {{jump: {{type: delta}}}}}}
  populations:
    in: {{size: 2, neuron: {{type: spike_source, {source}}}}}
    cells: {{size: 2, neuron: cell, {cells}}}
  projections: {{drive: {{from: in, to: cells, rule: {rule}}}}}
  probes: {{a: {{population: cells, index: 0, variables: [v]}}, b: {{population: cells, index: 1, variables: [v]}}}}
measure: {{a: {{final: probes.a.v}}, b: {{final: probes.b.v}}, rise: = a + 2 * b + 3 * 0.065}}
{shown("rise")}"""


def radio(more, *results):
    return f"""\
physics: radio
model:
  propagation: {{type: free_space, diffraction: knife_edge}}
  transmitter_defaults: {{height: 30 m, frequency: 800 MHz, eirp: 50 dBm}}
  transmitters: {{mast: {{at: [50 m, 50 m]{", antenna: a" if "antennas" in more else ""}}}}}
  points: {{home: {{at: [250 m, 150 m]}}}}
  {more}
{shown("points.home.power", *results)}"""


def granular(grains="{type: single, material: bead, diameter: 4 mm, at: [5 mm, 5 mm, 2.4 mm]}", more="", result="mass"):
    return f"""\
physics: granular
time: {{end: 0.2 ms}}
model:
  materials:
    bead: {{youngs_modulus: 5 MPa, poisson_ratio: 0.3, density: 2500 kg/m^3}}
    steel: {{type: rigid}}
  contacts: {{every: {{between: all, restitution: 0.5, friction: 0.5}}}}
  grains: {{bed: {grains}}}
  {more}
{shown("grains.bed.position.x", "kinetic_energy", result)}"""


def membrane(name):
    return f"""\
physics: relaxation
model:
  meshes: {{sheet: {{file: {name}, unit: m}}}}
  materials: {{cloth: {{type: isotropic, youngs_modulus: 500 MPa, poisson_ratio: 0.3, thickness: 1 mm}}}}
  membranes: {{cloth: {{set: sheet, material: cloth}}}}
  supports: {{rim: {{set: sheet.boundary}}}}
  loads: {{wind: {{type: pressure, set: sheet, value: 1 kPa}}}}
  stages: {{blown: {{type: analysis, loads: {{wind: 1}}}}}}
{shown("max_displacement", "membranes.cloth.area")}"""


def solid(name):
    return granular(
        more=f"solids: {{bar: {{type: mesh, file: {name}, unit: mm, material: bead}}}}", result="solids.bar.mass"
    )


def numbered(lines, between=" "):
    return "".join(f"{number}{between}{line}\n" for number, line in enumerate(lines.splitlines(), 1))


NET = """\
physics: relaxation
model:
  meshes: {net: {type: tables, nodes: nodes.csv, edges: edges.csv}}
  materials: {wire: {type: line, axial_stiffness: 1 MN}}
  cables: {all: {set: net, material: wire, force_density: {column: q}}}
  supports: {ends: {set: net.fixed}}
  stages: {found: {type: form_finding}}
""" + shown("cables.all.max_force", "cables.all.length")
VOLUME = """\
physics: heart
time: {end: 20 ms}
model:
  geometry: {type: volume, file: a.vti, unit: mm, labels: {1: muscle}}
  tissues: {muscle: {speed: 0.1 m/s, apd: 200 ms}}
  stimuli: {left: {site: {where: = x < -0.001}}}
  probes: {right: {at: [-0.75 mm, 0.25 mm, 0.25 mm]}}
""" + shown("probes.right.last_activation_time")
CIRCUIT = """\
physics: neurons
time: {end: 8 ms, step: 0.1 ms}
model:
  sonata: {circuit: circuit.json, simulation: simulation.json}
  probes: {a: {population: cells, variables: [v]}}
measure: {a: {final: probes.a.v}}
""" + shown("a")
TYPED = """\
title: Süd
physics: josephson
parameters: {cold: 4.25 K, turn: 30 deg}
time: {end: 0.001 us}
model:
  junction:
    critical_current: 1.5 uA
    resistance: 100 ohm
    capacitance: 0.1 pF
    temperature: = cold
  bias:
    current: -0.5 uA
  signals:
    first: {type: sine, amplitude: 2 uA, frequency: 5 GHz, phase: = turn}
    second: {type: sine, amplitude: 2 uA, frequency: 7 GHz, phase: = turn}
  trajectories: 1
  experiment: {type: escape}
measure: {both: = cold + turn}
""" + shown("passage_time.mean", "both")
WAKE = "0,2.5\n0.125,-1.5\n0.5,0.25\n"
IMPEDANCE = "0,0,0\n2.5e9,150.5,-20.5\n4e10,10.5,-2.5\n"
POINTS = "-1.5 -1 0\n1 -1 0\n1 1 0\n-1 1 0\n0 0 0.25\n"
FACES = "1 2 5\n2 3 5\n3 4 5\n4 1 5\n"
FACES_FROM_0 = "0 1 4\n1 2 4\n2 3 4\n3 0 4\n"
CORNERS = "-1.5 0 10\n9 0 10\n0 9 10\n0 0 19.25\n"
GMSH = "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n{}\n{}$EndNodes\n$Elements\n{}\n{}$EndElements\n"
GRID = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner -0.5\ncellsize {}\nNODATA_value -9999\n{}"
GROUND = "terrain: {x: [0, 300 m], y: [0, 199.5 m], resolution: 100 m, height: 0}\n  "
CLASSES = "classes: {open: {code: 1}, wood: {code: 2, loss: 9 dB}}"
LINK = "links: {hop: {profile: {file: a.csv}, frequency: 600 MHz, tx_height: 25 m, rx_height: 9 m}}"
GRAINS = "{type: file, file: a.txt, material: bead, unit: mm}"


def starting(start, lines):
    return "".join(f"{start} {line}\n" for line in lines.splitlines())


# All have commas, a header, and numbers with points.
TABLES = {
    "bed profile": Sample(
        waves("{elevation: {file: a.csv}}"), "a.csv", "x [m],z [m]\n0,-1.5\n4.5,-0.75\n8,-1\n", ("-0.75", "-0.5")
    ),
    "wave record": Sample(
        waves(more="wavemakers: {paddle: {type: series, x: 4 m, eta: a.csv}}"),
        "a.csv",
        "t [s],eta [m]\n0,0\n1.5,0.05\n3,-0.05\n4.5,0\n",
        ("1.5,0.05", "1.5,0.04"),
    ),
    "expected curve": Sample(
        waves(curve="  - {curve: gauges.middle.eta, data: a.csv, rms_within: 1 m}"),
        "a.csv",
        "t [s],eta [m]\n0,0.01\n0.5,-0.02\n1,0.03\n",
        ("0.01", "0.02"),
    ),
    "signal": Sample(
        josephson("column: current"), "a.csv", "t [ns],current [uA]\n0,-0.25\n0.5,2.5\n1,1.5\n", ("2.5", "3.5")
    ),
    "fill": Sample(
        beams(fill="{type: table, file: a.csv}"), "a.csv", "bucket,weight\n0,1.5\n1,0.25\n3,1\n", ("1.5", "2.5")
    ),
    "wake": Sample(
        beams(wake("type: wake_table, file: a.csv, format: csv")),
        "a.csv",
        "time [ns],longitudinal [V/pC]\n" + WAKE,
        ("2.5", "3.5"),
    ),
    "impedance": Sample(
        beams(wake("type: impedance_table, file: a.csv, format: csv")),
        "a.csv",
        "frequency [Hz],longitudinal_re [ohm],longitudinal_im [ohm]\n" + IMPEDANCE,
        ("150.5", "250.5"),
    ),
    "apd": Sample(heart(apd="{file: a.csv}"), "a.csv", "di [ms],apd [ms]\n0,10.5\n200,30.5\n", ("10.5", "15.5")),
    "speed factor": Sample(
        heart(factor="{file: a.csv}"), "a.csv", "di [ms],speed_factor\n0,0.5\n200,1\n", ("0.5", "0.75")
    ),
    "path delay": Sample(heart(delay="{file: a.csv}"), "a.csv", "di [ms],delay [ms]\n0,9.5\n200,5\n", ("9.5", "7.5")),
    "spikes": Sample(neurons("file: a.csv"), "a.csv", "id,time [ms]\n0,1.5\n1,2.5\n0,4\n", ("1.5", "0.5")),
    "neuron values": Sample(
        neurons(cells="set: {i_e: {file: a.csv, column: i_e}}"),
        "a.csv",
        "id,i_e [pA]\n0,-20.5\n1,100.25\n",
        ("20.5", "30.5"),
    ),
    "positions": Sample(
        neurons(cells="positions: {file: a.csv}, set: {i_e: = 1e-7 * (x + 2 * y + 4 * z)}"),
        "a.csv",
        "x [um],y [um],z [um]\n-10.5,20,30\n40,50.25,60\n",
        ("10.5", "15.5"),
    ),
    "synapses": Sample(
        neurons(rule="{type: list, file: a.csv}"),
        "a.csv",
        "source,target,weight [mV],delay [ms]\n0,1,-2.5,0.5\n1,0,1.25,1.5\n",
        ("2.5", "3.5"),
    ),
    "sites": Sample(
        radio(GROUND + "transmitter_table: a.csv", "map.mean_power"),
        "a.csv",
        "name,x [m],y [m],height [m],tilt [deg]\nTour,240.5,120,12.5,-2\nb,110,20.25,20,4\n",
        ("240.5", "230.5"),
    ),
    "drive test": Sample(
        radio(GROUND + "drive_tests: {van: {file: a.csv, transmitter: mast}}", "drive_tests.van.mean_error"),
        "a.csv",
        "x [m],y [m],power [dBm]\n240.5,120,-60.5\n110,20.25,-50\n200,100,-55\n",
        ("60.5", "70.5"),
    ),
    "path profile": Sample(
        radio(LINK, "links.hop.loss"),
        "a.csv",
        "distance [km],height [m],zone\n0,10,coastal\n1.5,-0.5,sea\n2.5,90.5,inland\n4,20,inland\n",
        ("90.5", "80.5"),
    ),
    "grains": Sample(
        granular(GRAINS),
        "a.txt",
        "x [mm],y [mm],z [mm],diameter [mm],vx [m/s]\n-1.5,0,0,4.5,0.25\n9,0,0,4,-0.5\n",
        ("0.25", "0.75"),
    ),
    "nodes": Sample(
        NET, "nodes.csv", "id,x [m],y [m],z [m],fixed\n1,-1.5,0,0,1\n2,0,0,0,0\n3,2,0,0.25,1\n", ("1.5", "2.5")
    ),
    "edges": Sample(NET, "edges.csv", "start,end,q [kN/m]\n1,2,1.5\n2,3,2.25\n", ("1.5", "2.5")),
}

# The rest, most of which other programs define.
FORMATS = {
    "scenario": Sample(TYPED, "s.yaml", TYPED, ("30 deg", "60 deg")),
    "signal with a stated unit": TABLES["signal"]._replace(scenario=josephson("unit: uA")),
    "bare samples": Sample(josephson("interval: 0.5 ns"), "a.csv", "current [uA]\n-0.25\n2.5\n1.5\n", ("2.5", "3.5")),
    "esri bed": Sample(
        waves("{elevation: {file: a.asc, unit: m}}"),
        "a.asc",
        GRID.format(3, "-1 -1.25 -1\n-1.5 -0.75 -1\n"),
        ("0.75", "0.5"),
    ),
    "esri terrain": Sample(
        radio("terrain: {file: a.txt}", "map.mean_power"),
        "a.txt",
        GRID.format(100, "1 2.5 -3\n40.5 5 6\n"),
        ("40.5", "20.5"),
    ),
    "esri clutter": Sample(
        radio(GROUND + f"clutter: {{file: a.asc, {CLASSES}}}"),
        "a.asc",
        GRID.format(100, "1 1 2\n1 2 1\n"),
        ("1 1 2", "1 1 1"),
    ),
    "prj": Sample(
        radio("terrain: {file: ground.asc}"),
        "ground.prj",
        "Projection UTM\nZone 33\nDatum WGS84\nSpheroid WGS84\nUnits METERS\nZunits FEET\nParameters\n",
        ("FEET", "METERS"),
    ),
    "funwave": Sample(
        waves("{depth: {file: a.txt, format: funwave, unit: m, origin: [0, 0], spacing: 4 m}}"),
        "a.txt",
        "1.5 0.75 1\n1 1.25 1\n",
        ("0.75", "0.5"),
    ),
    "headtail": Sample(
        beams(wake("type: wake_table, file: a.dat, format: headtail, columns: [time, longitudinal]")),
        "a.dat",
        WAKE.replace(",", " "),
        ("2.5", "3.5"),
    ),
    "iw2d": Sample(
        beams(wake("type: impedance_table, file: a.dat, format: iw2d, component: longitudinal")),
        "a.dat",
        "Frequency [Hz] Re(Zlong) [Ohm] Im(Zlong) [Ohm]\n" + IMPEDANCE.replace(",", " "),
        ("150.5", "250.5"),
    ),
    "msi": Sample(
        radio("antennas: {a: {type: msi, file: a.msi}}"),
        "a.msi",
        "NAME Süd\nGAIN 10.5 dBi\nHORIZONTAL 3\n0 0\n90 4.5\n270 8\nVERTICAL 3\n0 0\n90 6.5\n270 30\n",
        ("4.5", "5.5"),
    ),
    "itu": Sample(
        radio(
            "links: {hop: {profile: {file: a.csv}, row: 1, propagation: {type: p1812}}}",
            "links.hop.loss",
            "links.hop.ducting_loss",
        ),
        "a.csv",
        "Süd\nTx LAT:,60.5\nTx LON:,-10\nRx LAT:,60.8\nRx LON:,-10\nAverage annual values dN (N-units/km):,38.5\n"
        "{Begin of Profile}\nNumber of Points:,5\n0,10,2,0,3\n10,0,1,0,1\n20.5,90.5,4,15,4\n27,40,2,0,4\n33,20,2,0,4\n"
        "{End of Profile}\n{Begin of Measurements}\n600,25,,3.5,1,,,,,,,,20,,1\n{End of Measurements}\n",
        ("90.5", "80.5"),
    ),
    "dump": Sample(
        granular(GRAINS),
        "a.txt",
        "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp ff\n0 10\n0 10\n0 20\n"
        "ITEM: ATOMS id x y z radius vx\n1 -1.5 0 0 2.25 250\n2 9 0 0 2 -500\n",
        ("2.25", "2.5"),
    ),
    "stl": Sample(
        granular(more="walls: {floor: {type: mesh, file: a.stl, unit: mm, material: steel}}"),
        "a.stl",
        "solid Süd\nfacet normal 0 0 1\nouter loop\nvertex -5.5 -5 0.5\nvertex 40 -5 0.5\nvertex -5 40 0.5\n"
        "endloop\nendfacet\nendsolid Süd\n",
        ("0.5", "0.45"),
    ),
    "abaqus": Sample(
        solid("a.inp"),
        "a.inp",
        f"*NODE\n{numbered(CORNERS.replace(' ', ', '), ', ')}*ELEMENT, TYPE=C3D4, ELSET=all\n1, 1, 2, 3, 4\n",
        ("19.25", "18.25"),
    ),
    "gmsh 2": Sample(solid("a.msh"), "a.msh", GMSH.format(4, numbered(CORNERS), 1, "1 4 0 1 2 3 4\n"), ("19.25", "18")),
    "gmsh 4": Sample(
        membrane("a.msh"),
        "a.msh",
        GMSH.replace("2.2", "4.1").format(
            "1 5 1 5\n2 1 0 5", "1\n2\n3\n4\n5\n" + POINTS, "1 4 1 4\n2 1 2 4", numbered(FACES)
        ),
        ("0.25", "0.5"),
    ),
    "obj": Sample(membrane("a.obj"), "a.obj", starting("v", POINTS) + starting("f", FACES), ("0.25", "0.5")),
    "vtk": Sample(
        membrane("a.vtk"),
        "a.vtk",
        f"# vtk DataFile Version 3.0\nSüd\nASCII\nDATASET POLYDATA\nPOINTS 5 double\n{POINTS}POLYGONS 4 16\n"
        + starting("3", FACES_FROM_0),
        ("0.25", "0.5"),
    ),
    "vtk xml": Sample(
        membrane("a.vtp"),
        "a.vtp",
        '<VTKFile type="PolyData">\n<PolyData>\n<Piece NumberOfPoints="5" NumberOfPolys="4">\n<Points>\n'
        f'<DataArray type="Float64" NumberOfComponents="3" format="ascii">\n{POINTS}</DataArray>\n</Points>\n<Polys>\n'
        f'<DataArray type="Int32" Name="connectivity" format="ascii">\n{FACES_FROM_0}</DataArray>\n'
        '<DataArray type="Int32" Name="offsets" format="ascii">\n3 6 9 12\n</DataArray>\n'
        "</Polys>\n</Piece>\n</PolyData>\n</VTKFile>\n",
        ("0.25", "0.5"),
    ),
    "vtk image": Sample(
        VOLUME,
        "a.vti",
        '<VTKFile type="ImageData">\n<ImageData WholeExtent="0 2 0 1 0 1" Origin="-1.5 0 0" Spacing="0.5 0.5 0.5">\n'
        '<Piece Extent="0 2 0 1 0 1">\n<CellData>\n<DataArray type="Int32" Name="labels" format="ascii">\n1 1\n'
        "</DataArray>\n</CellData>\n</Piece>\n</ImageData>\n</VTKFile>\n",
        ("0.5 0.5 0.5", "0.6 0.6 0.6"),
    ),
    "sonata circuit": Sample(
        CIRCUIT,
        "circuit.json",
        json.dumps(
            {
                "description": "Süd",
                "networks": {
                    "nodes": [{"nodes_file": "nodes.h5", "node_types_file": "node_types.csv"}],
                    "edges": [{"edges_file": "edges.h5", "edge_types_file": "edge_types.csv", "enabled": True}],
                },
            },
            indent=2,
            ensure_ascii=False,
        ),
        ("true", "false"),
    ),
    "sonata simulation": Sample(
        CIRCUIT,
        "simulation.json",
        '{\n"conditions": {"v_init": -61.5},\n"node_sets_file": "sets.json",\n'
        '"inputs": {"a": {"input_type": "spikes", "input_file": "spikes.csv", "node_set": "lgn"}}\n}\n',
        ("61.5", "62.5"),
    ),
    "sonata parameters": Sample(CIRCUIT, "cell.json", '{\n"tau_m": 12.5,\n"E_L": -68.5\n}\n', ("12.5", "15.5")),
    "sonata node types": Sample(
        CIRCUIT,
        "node_types.csv",
        "node_type_id model_type model_template dynamics_params\n1 virtual NULL NULL\n"
        "2 point_neuron nest:iaf_psc_delta cell.json\n",
        ("cell.json", "NULL"),
    ),
    "sonata edge types": Sample(CIRCUIT, "edge_types.csv", "edge_type_id delay syn_weight\n1 0.5 -2.5\n", ("2.5", "3")),
    "sonata spikes": Sample(
        CIRCUIT, "spikes.csv", "timestamps population node_ids\n1.5 in 0\n2.5 in 0\n", ("1.5", "1")
    ),
}
SAMPLES = TABLES | FORMATS


def write_circuit(folder):
    with h5py.File(folder / "nodes.h5", "w") as file:
        file["nodes/in/node_type_id"], file["nodes/cells/node_type_id"] = [1], [2]
    with h5py.File(folder / "edges.h5", "w") as file:
        edges = file.create_group("edges/drive")
        edges["source_node_id"], edges["target_node_id"], edges["edge_type_id"] = [0], [0], [1]
        edges["source_node_id"].attrs["node_population"] = "in"
        edges["target_node_id"].attrs["node_population"] = "cells"
    (folder / "sets.json").write_text('{"lgn": {"population": "in"}}')


def write(folder, sample):
    """Writes the scenario as s.yaml, and all the files that it reads."""
    folder.mkdir(parents=True)
    (folder / "s.yaml").write_bytes(sample.scenario.encode())
    for other in SAMPLES.values():
        if other.scenario == sample.scenario:
            (folder / other.name).write_bytes(other.text.encode())
    if sample.scenario == CIRCUIT:
        write_circuit(folder)
    if sample.name == "ground.prj":
        (folder / "ground.asc").write_text(FORMATS["esri terrain"].text)
