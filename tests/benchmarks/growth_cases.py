"""The cases of growth.py. Each makes, for a size, the scenario s.yaml and the files that it reads."""

import json
from functools import partial
from typing import Callable, NamedTuple

import growth_files as files


class Case(NamedTuple):
    name: str
    usual: int
    items: str
    files: Callable[[int], dict]
    least: int = 4
    runs: bool = False  # for one step, in place of a check
    status: int = 0


def scenario(physics, model, **top):
    """In YAML's flow style, with a line for each key of the model."""
    lines = [f"{key}: {json.dumps(value)}" for key, value in {"physics": physics, **top}.items()]
    lines += ["model:", *(f"  {key}: {json.dumps(value)}" for key, value in model.items() if value is not None)]
    return {"s.yaml": "\n".join(lines).replace('"', "") + "\n"}


def named(count, make):
    return {f"n{index}": make(index) for index in range(count)}


def metres(*values):
    return [f"{value:.9g} m" for value in values]


def square(cells, spacing=1):
    extent = metres(0, max(8, round(cells**0.5)) * spacing)
    return {"x": extent, "y": extent}


STEP = {"time": {"steps": 1}, "output": {"fields": "none"}}


def waves(top=None, cells=64, **model):
    usual = {"grid": square(cells) | {"spacing": "1 m"}, "bathymetry": {"depth": "1 m"}}
    return scenario("waves", usual | model, **STEP, **top or {})


def josephson(**model):
    usual = {
        "junction": {"critical_current": "10 uA", "resistance": "60 ohm", "capacitance": "1 pF", "temperature": "4 K"},
        "bias": {"current": "9 uA"},
        "trajectories": 1,
        "experiment": {"type": "escape"},
    }
    return scenario("josephson", usual | model, time={"end": "1 ps"})


CELL = {"type": "lif", "c_m": "250 pF", "tau_m": "10 ms", "e_l": "-65 mV", "v_th": "-50 mV", "v_reset": "-65 mV"}


def neurons(size=100, cells=None, **model):
    usual = {
        "neuron_types": {"cell": CELL | {"receptors": {"jump": {"type": "delta"}}}},
        "populations": {"a": {"size": size, "neuron": "cell"} | (cells or {})},
    }
    return scenario("neurons", usual | model, **STEP | {"time": {"steps": 1, "step": "0.1 ms"}})


def projection(rule, population="a"):
    return {"from": population, "to": population, "rule": rule, "weight": "1 mV"}


def beams(buckets=4, particles=10, fill=None, **model):
    ring = {"energy": "3 GeV", "circumference": f"{3 * buckets} m", "harmonic_number": buckets, "tune": [4.2, 1.3]}
    beam = {"current": "1 mA", "particles_per_bunch": particles, "emittance": ["330 pm", "8 pm"], "energy_spread": 7e-4}
    usual = {
        "ring": ring | {"momentum_compaction": 1e-3 / buckets**2, "beta": metres(9, 2)},
        "rf": {"main": {"type": "ideal", "voltage": "1.4 MV"}},
        "beam": beam | {"fill": fill or {"type": "uniform"}},
    }
    return scenario("beams", usual | model, **STEP)


def heart(voxels=1000, **model):
    size = [f"{round(voxels ** (1 / 3))} mm"] * 3
    usual = {
        "geometry": {"type": "box", "size": size, "spacing": "1 mm", "tissue": "muscle"},
        "tissues": {"muscle": {"speed": "0.5 m/s", "apd": "200 ms"}},
        "stimuli": {"first": {"site": {"type": "point", "at": [0, 0, 0]}}},
    }
    return scenario("heart", usual | model, **STEP)


def radio(**model):
    usual = {
        "terrain": square(64, 100) | {"resolution": "100 m", "height": 0},
        "propagation": {"type": "free_space"},
        "transmitter_defaults": {"height": "30 m", "frequency": "800 MHz", "eirp": "50 dBm"},
        "transmitters": {"mast": {"at": metres(50, 50)}},
    }
    return scenario("radio", usual | model)


def relaxation(mesh, **model):
    usual = {
        "meshes": {"sheet": mesh},
        "materials": {
            "cloth": {"type": "isotropic", "youngs_modulus": "500 MPa", "poisson_ratio": 0.3, "thickness": "1 mm"},
            "wire": {"type": "line", "axial_stiffness": "1 MN"},
        },
        "membranes": {"cloth": {"set": "sheet", "material": "cloth", "prestress": "1 kN/m"}},
        "supports": {"rim": {"set": "sheet.boundary"}},
        "stages": {"rest": {"type": "analysis"}},
    }
    return scenario("relaxation", usual | model)


def sheet(nodes):
    return {"type": "grid", "size": metres(10, 10), "divisions": [round(nodes**0.5)] * 2}


def grain(index):
    return {"type": "single", "material": "bead", "diameter": "4 mm", "at": metres(*files.spread(index, 0.01), 1)}


def granular(**model):
    usual = {
        "materials": {"bead": {"youngs_modulus": "5 MPa", "poisson_ratio": 0.3, "density": "2500 kg/m^3"}},
        "contacts": {"every": {"between": "all", "restitution": 0.5, "friction": 0.5}},
        "grains": {"one": grain(0)},
    }
    return scenario("granular", usual | model, **STEP)


def reader(name, usual, items, file, write, use, **options):
    return Case(f"read-{name}", usual, items, lambda size: {file: write(size)} | use(file), **options)


def as_bed(file, **keys):
    return waves(bathymetry={"depth": {"file": file, "unit": "m", "extend": "true", **keys}})


def as_funwave(file):
    return as_bed(file, format="funwave", origin=[0, 0], spacing="1 m")


def as_terrain(file):
    return radio(terrain={"file": file})


def as_signal(file, **keys):
    return josephson(signals={"pulse": {"type": "table", "file": file, **keys}})


def as_wake(kind, form, **keys):
    return lambda file: beams(wakes={"pipe": {"type": f"{kind}_table", "file": file, "format": form, **keys}})


def as_volume(file):
    return heart(geometry={"type": "volume", "file": file, "unit": "mm", "labels": {1: "muscle"}})


def as_heart_mesh(file):
    return heart(geometry={"type": "mesh", "file": file, "unit": "mm", "spacing": "1 mm", "tissue": "muscle"})


def as_sheet(file):
    return relaxation({"file": file, "unit": "m"})


def as_body(key):
    return lambda file: granular(**{key: {"part": {"type": "mesh", "file": file, "unit": "mm", "material": "bead"}}})


def as_grains(file):
    return granular(grains={"bed": {"type": "file", "file": file, "material": "bead", "unit": "m"}})


def as_link(file):
    return radio(links={"hop": {"profile": {"file": file}, "frequency": "600 MHz", "tx_height": "25 m"}})


def as_antenna(file):
    return radio(antennas={"panel": {"type": "msi", "file": file}})


def as_sites(file):
    return radio(transmitter_table=file)


def as_drive_test(file):
    return radio(drive_tests={"van": {"file": file, "transmitter": "mast"}})


def as_spikes(file):
    return neurons(cells={"neuron": {"type": "spike_source", "file": file}})


def as_synapses(file):
    return neurons(projections={"all": projection({"type": "list", "file": file})})


def table(header, row):
    return partial(files.rows, header, row)


def srtm(tiles):
    names = [f"N00E{tile:03}.hgt" for tile in range(tiles)]
    mast = {"mast": {"at": {"lat": 0.5, "lon": 0.5}}}
    return dict.fromkeys(names, bytes(2 * 1201**2)) | radio(terrain={"file": names}, transmitters=mast)


def esri_tiles(count):
    tiles = {f"{tile}.asc": files.esri(100, *files.spread(tile, 10, across=20)) for tile in range(count)}
    mast = {"mast": {"at": metres(5, 5)}}
    return tiles | radio(terrain={"file": list(tiles), "voids": "0 m"}, transmitters=mast)


def circuit(nodes, edges, types=1, node_sets=1):
    keys = {"circuit": "circuit.json", "simulation": "simulation.json"}
    return files.sonata(nodes, edges, types, node_sets) | neurons(sonata=keys, populations=None, neuron_types=None)


def net(count):
    nodes = files.rows("id,x [m],y [m],z [m],fixed", lambda i: f"{i},{i},0,0,{int(i % 3 == 0)}", count)
    return {"nodes.csv": nodes, "edges.csv": files.rows("start,end", lambda i: f"{i},{i + 1}", count - 1)} | relaxation(
        {"type": "tables", "nodes": "nodes.csv", "edges": "edges.csv"},
        membranes=None,
        cables={"all": {"set": "sheet", "material": "wire"}},
        supports={"ends": {"set": "sheet.fixed"}},
    )


PROFILE = table("x [m],depth [m]", "{},1.5".format)
SIGNAL = table("t [ps],current [uA]", "{},0.25".format)
SAMPLES = table("current [uA]", lambda i: i % 7 / 8)
SITES = table("name,x [m],y [m]", lambda i: "s{},{},{}".format(i, *files.spread(i, 2)))
DRIVE = table("x [m],y [m],power [dBm]", lambda i: f"{100 + i % 600},{100 + i % 577},-60.5")
PATH = table("distance [m],height [m],zone", "{},10.5,inland".format)
GRAINS = table("x,y,z,radius", lambda i: "{},{},0,0.25".format(*files.spread(i, 1)))
SPIKES = table("id,time [ms]", lambda i: f"{i % 100},{1 + i // 100}")
SYNAPSES = table("source,target,weight [mV]", lambda i: f"{i % 100},{i % 97},0.5")
WAKE = table("time [ps],longitudinal [V/pC]", "{},0.5".format)
BARE_WAKE = table("", "{}e-3 0.5".format)
IMPEDANCE = table("frequency [MHz],longitudinal_re [ohm],longitudinal_im [ohm]", "{},1.5,0.5".format)
BARE_IMPEDANCE = table("f re im", "{}e6 1.5 0.5".format)
HEADTAIL = as_wake("wake", "headtail", columns=["time", "longitudinal"])
IW2D = as_wake("impedance", "iw2d", component="longitudinal")

READERS = [
    reader("esri", 250_000, "cells", "a.asc", files.esri, as_bed),
    reader("esri-terrain", 250_000, "cells", "a.asc", files.esri, as_terrain, least=4096),
    reader("funwave", 250_000, "cells", "a.txt", files.grid_values, as_funwave),
    reader("geotiff", 1_000_000, "cells", "a.tif", files.geotiff, as_terrain, least=4096),
    Case("read-srtm", 2, "tiles", srtm, least=1),
    Case("read-tiles", 100, "tiles", esri_tiles),
    reader("profile", 20_000, "rows", "a.csv", PROFILE, as_bed),
    reader("signal", 20_000, "rows", "a.csv", SIGNAL, as_signal),
    reader("samples", 20_000, "rows", "a.csv", SAMPLES, partial(as_signal, interval="1 ps")),
    reader("sites", 2000, "rows", "a.csv", SITES, as_sites),
    reader("drive-test", 10_000, "rows", "a.csv", DRIVE, as_drive_test),
    reader("path", 10_000, "points", "a.csv", PATH, as_link),
    reader("itu-path", 10_000, "points", "a.csv", files.itu_path, as_link),
    reader("antenna", 3600, "angles", "a.msi", files.msi, as_antenna),
    reader("nrrd", 500_000, "voxels", "a.nrrd", files.nrrd, as_volume),
    reader("nifti", 500_000, "voxels", "a.nii.gz", files.nifti, as_volume),
    reader("vtk-image", 500_000, "voxels", "a.vtk", files.vtk_image, as_volume),
    reader("vtk-xml-image", 500_000, "voxels", "a.vti", files.vtk_xml_image, as_volume),
    reader("vtk-solid", 10_000, "cells", "a.vtk", files.vtk_solid, as_heart_mesh),
    reader("vtk-surface", 40_000, "faces", "a.vtk", files.vtk_surface, as_sheet),
    reader("obj", 40_000, "faces", "a.obj", files.obj, as_sheet),
    reader("obj-groups", 2000, "groups", "a.obj", partial(files.obj, grouped=True), as_sheet),
    reader("gmsh-surface", 40_000, "faces", "a.msh", files.gmsh_surface, as_sheet),
    reader("gmsh-solid", 4000, "elements", "a.msh", files.gmsh_solid, as_body("solids")),
    reader("abaqus", 4000, "elements", "a.inp", files.abaqus, as_body("solids")),
    reader("abaqus-sets", 500, "sets", "a.inp", partial(files.abaqus, grouped=True), as_body("solids")),
    reader("stl", 20_000, "triangles", "a.stl", files.stl, as_body("walls")),
    reader("stl-text", 10_000, "triangles", "a.stl", files.stl_text, as_body("walls")),
    Case("read-net", 10_000, "nodes", net),
    reader("grains", 10_000, "grains", "a.csv", GRAINS, as_grains),
    reader("dump", 20_000, "grains", "a.dump", files.dump, as_grains),
    reader("grains-hdf5", 50_000, "grains", "a.h5", files.frame_of_grains, as_grains),
    reader("spikes", 20_000, "spikes", "a.csv", SPIKES, as_spikes),
    reader("spikes-hdf5", 200_000, "spikes", "a.h5", files.spikes, as_spikes),
    reader("synapses", 20_000, "rows", "a.csv", SYNAPSES, as_synapses),
    Case("read-sonata", 200_000, "edges", lambda size: circuit(max(1, size // 100), size)),
    Case("read-sonata-types", 300, "types", lambda size: circuit(size, size, types=size)),
    Case("read-sonata-node-sets", 3000, "sets", lambda size: circuit(4, 4, node_sets=size)),
    reader("wake", 20_000, "rows", "a.csv", WAKE, as_wake("wake", "csv")),
    reader("wake-headtail", 20_000, "rows", "a.dat", BARE_WAKE, HEADTAIL),
    reader("impedance", 5000, "rows", "a.csv", IMPEDANCE, as_wake("impedance", "csv")),
    reader("impedance-iw2d", 5000, "rows", "a.dat", BARE_IMPEDANCE, IW2D),
]


def gauges(count):
    return named(count, lambda i: {"at": metres(*files.spread(i, 0.01))})


def measures(count):
    return waves({"measure": named(count, lambda i: {"max": f"gauges.n{i}.eta"})}, gauges=gauges(count))


def misspelt(count):
    return waves({"measure": named(count, lambda i: {"max": f"gauge.n{i}.eta"})}, gauges=gauges(count))


def formulas(count):
    return waves({"measure": named(count, lambda i: f"= 1 + n{i - 1}" if i else "= 1")})


def merged(count):
    """One map with so many keys is merged into another."""
    return waves(gauges={"<<": gauges(count)})


def sweep(count):
    return waves({"sweep": {"seed": list(range(count))}})


def scan(count):
    return josephson(scan={"bias.current": {"from": "8 uA", "to": "9 uA", "count": count}})


def places(count):
    return named(count, lambda i: {"at": metres(*files.spread(i, 2))})


def cable_nodes(count):
    cables = named(count - 1, lambda i: {"between": [[f"n{i}", f"n{i + 1}"]], "material": "wire"})
    nodes = named(count, lambda i: {"at": metres(i, 0, 1)})
    return relaxation(None, meshes=None, membranes=None, nodes=nodes, cables=cables, supports={"end": {"set": "n0"}})


def near_nodes(count):
    return relaxation(sheet(10 * count), nodes=named(count, lambda i: {"near": metres(*files.spread(i, 0.01), 0)}))


def populations(count):
    return neurons(
        populations=named(count, lambda i: {"size": 10, "neuron": "cell"}),
        projections=named(count, lambda i: projection({"type": "one_to_one"}, f"n{i}")),
    )


def projections(count):
    return neurons(projections=named(count, lambda i: projection({"type": "one_to_one"})))


def voxel_places(count):
    return named(count, lambda i: {"at": [f"{i // 10**axis % 10 + 0.5} mm" for axis in range(3)]})


def paths(count):
    joins = named(count - 1, lambda i: {"from": f"n{i}", "to": f"n{i + 1}", "delay": "5 ms"})
    return heart(conduction={"nodes": voxel_places(count), "paths": joins})


NAMES = [
    Case("many-gauges", 2000, "gauges", lambda size: waves(gauges=gauges(size))),
    Case("many-gauges-run", 100, "gauges", lambda size: waves(gauges=gauges(size)), runs=True),
    Case("many-parameters", 2000, "parameters", lambda size: waves({"parameters": named(size, "= {}".format)})),
    Case("many-measures", 500, "measures", measures),
    Case("many-formulas", 500, "measures", formulas),
    Case("many-errors", 50, "wrong names", misspelt, status=2),
    Case("many-merged-keys", 2000, "keys", merged),
    Case("many-sweep-rows", 200, "rows", sweep),
    Case("many-scan-points", 1000, "points", scan),
    Case("many-transmitters", 1000, "transmitters", lambda size: radio(transmitters=places(size))),
    Case("many-points", 1000, "points", lambda size: radio(points=places(size))),
    Case("many-nodes", 1000, "nodes and cables", cable_nodes),
    Case("many-near-nodes", 500, "nodes, in a mesh of ten for each", near_nodes),
    Case("many-populations", 100, "populations", populations, runs=True),
    Case("many-projections", 100, "projections", projections, runs=True),
    Case("many-paths", 500, "paths", paths),
    Case("many-probes", 500, "probes", lambda size: heart(probes=voxel_places(size))),
    Case("many-groups", 500, "grains", lambda size: granular(grains=named(size, grain))),
]


def sea(cells):
    spectrum = {"type": "jonswap", "x": "20 m", "significant_height": "0.1 m", "peak_period": "4 s", "spread": "20 deg"}
    return waves(cells=cells, wavemakers={"sea": spectrum})


def network(size):
    return neurons(size, projections={"all": projection({"type": "fixed_indegree", "k": 100})})


def cortex(size):
    side = round(size**0.5)
    rule = {"type": "bernoulli", "p": 0.5, "max_distance": "5 um"}
    positions = {"positions": {"grid": [side, side], "spacing": "1 um"}}
    return neurons(side**2, positions, projections={"near": projection(rule)})


def bunches(count):
    wall = {"type": "resistive_wall", "length": "12 m", "radius": "11 mm", "conductivity": "5.8e7 S/m"}
    return beams(count, wakes={"pipe": wall})


def four_chambers(voxels):
    geometry = {"type": "four_chamber", "spacing": f"{(2e5 / voxels) ** (1 / 3):.4f} mm"}
    return heart(geometry=geometry, tissues=None, stimuli=None)


def coverage(cells):
    return radio(terrain=square(cells, 100) | {"resolution": "100 m", "height": "= 9 * sin((x + y) / 700)"})


def bed(count):
    side = metres(0, 0.002 * count ** (1 / 3) * 1.2)
    region = {"type": "box", "x": side, "y": side, "z": side}
    fill = {"type": "fill", "material": "bead", "diameter": "2 mm", "region": region, "count": count}
    return granular(grains={"bed": fill})


def block(elements):
    side = metres(0, 0.1)
    body = {"type": "block", "x": side, "y": side, "z": side, "material": "bead"}
    return granular(solids={"bar": body | {"divisions": [round(elements ** (1 / 3))] * 3}})


MODULES = [
    Case("waves", 250_000, "cells", sea, least=1600, runs=True),
    Case("josephson", 100_000, "trajectories", lambda size: josephson(trajectories=size), runs=True),
    Case("neurons", 10_000, "neurons", network, runs=True),
    Case("neurons-in-space", 10_000, "neurons", cortex, runs=True),
    Case("beams", 400_000, "particles", lambda size: beams(particles=size // 4), least=40, runs=True),
    Case("beams-bunches", 400, "bunches", bunches, runs=True),
    Case("heart", 200_000, "voxels", heart, runs=True),
    Case("heart-four-chamber", 200_000, "voxels", four_chambers, least=25_000, runs=True),
    Case("radio", 250_000, "cells", coverage, least=64, runs=True),
    Case("relaxation", 20_000, "nodes", lambda size: relaxation(sheet(size)), runs=True),
    Case("granular", 10_000, "grains", bed, least=100, runs=True),
    Case("granular-solid", 8000, "elements", block, runs=True),
]
CASES = READERS + NAMES + MODULES
