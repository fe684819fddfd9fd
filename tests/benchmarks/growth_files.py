"""The contents of an input file of each format, with about so many items."""

import gzip
import io
import itertools
import json
import struct

import h5py
import numpy as np


def rows(header, row, count):
    return "\n".join([header, *(str(row(index)) for index in range(count))]) + "\n"


def listed(items, start="", between=" "):
    """A line for each item. `start` may hold {} for its number, from 1."""
    return "".join(start.format(number) + between.join(map(str, item)) + "\n" for number, item in enumerate(items, 1))


def spread(index, spacing, across=300):
    return index % across * spacing, index // across * spacing


def grid_values(cells):
    side = round(cells**0.5)
    return ("1.25 " * side + "\n") * side


def esri(cells, x=0, y=0):
    side = round(cells**0.5)
    return f"ncols {side}\nnrows {side}\nxllcorner {x}\nyllcorner {y}\ncellsize 1\n" + grid_values(cells)


def geotiff(cells):
    """Of 32-bit reals, in one strip."""
    side = round(cells**0.5)
    places = struct.pack("<9d", 1, 1, 0, 0, 0, 0, 0, side, 0)
    tags = {256: side, 257: side, 258: 32, 259: 1, 262: 1, 273: 8 + len(places), 278: side, 279: 4 * side**2, 339: 3}
    entries = [(tag, 4, 1, value) for tag, value in tags.items()] + [(33550, 12, 3, 8), (33922, 12, 6, 32)]
    directory = struct.pack("<H", len(entries)) + b"".join(struct.pack("<HHII", *entry) for entry in entries)
    body = places + bytes(4 * side**2)
    return b"II*\0" + struct.pack("<I", 8 + len(body)) + body + directory + bytes(4)


def itu_path(points):
    return rows("{Begin of Profile}", "{}e-3,10.5,2,0,4".format, points) + "{End of Profile}\n"


def msi(angles):
    cuts = (rows(f"{cut} {angles}", lambda i: f"{360 * i / angles} 1.5", angles) for cut in ("HORIZONTAL", "VERTICAL"))
    return "GAIN 10 dBi\n" + "".join(cuts)


def cube_side(cells):
    return round(cells ** (1 / 3))


def nrrd(voxels):
    side = cube_side(voxels)
    header = f"NRRD0004\ntype: uchar\ndimension: 3\nsizes: {side} {side} {side}\nspacings: 1 1 1\nencoding: raw\n\n"
    return header.encode() + b"\1" * side**3


def nifti(voxels):
    side = cube_side(voxels)
    header = struct.pack("<i36x8h14x2h2x9f232x8s", 348, 3, *[side] * 3, *[1] * 4, 2, 8, *[1] * 8, 352, b"n+1")
    return gzip.compress(header + b"\1" * side**3)


VTK = "# vtk DataFile Version 3.0\n\nASCII\nDATASET "


def vtk_image(voxels):
    side = cube_side(voxels)
    lattice = f"STRUCTURED_POINTS\nDIMENSIONS {side} {side} {side}\nSPACING 1 1 1\nORIGIN 0 0 0\n"
    return f"{VTK}{lattice}POINT_DATA {side**3}\nSCALARS label int\nLOOKUP_TABLE default\n" + "1\n" * side**3


def vtk_xml_image(voxels):
    side = cube_side(voxels)
    extent = f"0 {side} " * 3
    return (
        f'<VTKFile type="ImageData"><ImageData WholeExtent="{extent}" Origin="0 0 0" Spacing="1 1 1">'
        f'<Piece Extent="{extent}"><CellData><DataArray type="Int32" Name="label" format="ascii">{"1 " * side**3}'
        "</DataArray></CellData></Piece></ImageData></VTKFile>\n"
    )


def triangles(count, first=0):
    """The points and the faces of a square. The points are numbered from `first`."""
    side = round((count / 2) ** 0.5) + 1
    starts = [first + x + side * y for y in range(side - 1) for x in range(side - 1)]
    faces = [face for at in starts for face in ((at, at + 1, at + side + 1), (at, at + side + 1, at + side))]
    return [(x, y, 0) for y in range(side) for x in range(side)], faces


def hexahedra(count, first=0):
    side = cube_side(count) + 1
    base = (0, 1, side + 1, side)
    corners = [*base, *(corner + side**2 for corner in base)]
    starts = (first + x + side * (y + side * z) for z, y, x in itertools.product(range(side - 1), repeat=3))
    points = [(x, y, z) for z, y, x in itertools.product(range(side), repeat=3)]
    return points, [[at + corner for corner in corners] for at in starts]


def vtk_solid(count):
    points, cells = hexahedra(count)
    types = f"CELL_TYPES {len(cells)}\n" + "12\n" * len(cells)
    joins = f"CELLS {len(cells)} {9 * len(cells)}\n{listed(cells, '8 ')}"
    return f"{VTK}UNSTRUCTURED_GRID\nPOINTS {len(points)} double\n{listed(points)}{joins}{types}"


def vtk_surface(count):
    points, faces = triangles(count)
    joins = f"POLYGONS {len(faces)} {4 * len(faces)}\n{listed(faces, '3 ')}"
    return f"{VTK}POLYDATA\nPOINTS {len(points)} double\n{listed(points)}{joins}"


def obj(count, grouped=False):
    points, faces = triangles(count, 1)
    return listed(points, "v ") + listed(faces, "g panel{}\nf " if grouped else "f ")


def gmsh(version, nodes, elements):
    return f"$MeshFormat\n{version} 0 8\n$EndMeshFormat\n$Nodes\n{nodes}$EndNodes\n$Elements\n{elements}$EndElements\n"


def gmsh_surface(count):
    points, faces = triangles(count, 1)
    nodes = "1 {0} 1 {0}\n2 1 0 {0}\n".format(len(points)) + listed([()] * len(points), "{}") + listed(points)
    return gmsh(4.1, nodes, "1 {0} 1 {0}\n2 1 2 {0}\n".format(len(faces)) + listed(faces, "{} "))


def gmsh_solid(count):
    points, cells = hexahedra(count, 1)
    return gmsh(2.2, f"{len(points)}\n{listed(points, '{} ')}", f"{len(cells)}\n{listed(cells, '{} 5 0 ')}")


def abaqus(count, grouped=False):
    points, cells = hexahedra(count, 1)
    sets = listed([()] * len(cells), "*ELSET, ELSET=grain{0}\n{0}") if grouped else ""
    return f"*NODE\n{listed(points, '{}, ', ', ')}*ELEMENT, TYPE=C3D8\n{listed(cells, '{}, ', ', ')}{sets}"


def stl(count):
    points, faces = triangles(count)
    facets = (struct.pack("<12x9f2x", *points[a], *points[b], *points[c]) for a, b, c in faces)
    return struct.pack("<80xI", len(faces)) + b"".join(facets)


def stl_text(count):
    points, faces = triangles(count)
    loops = (listed([points[corner] for corner in face], "vertex ") for face in faces)
    facets = "".join(f"facet normal 0 0 1\nouter loop\n{loop}endloop\nendfacet\n" for loop in loops)
    return f"solid a\n{facets}endsolid a\n"


def dump(count):
    header = f"ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{count}\nITEM: ATOMS id x y z radius"
    return rows(header, lambda i: "{} {} {} 0 0.25".format(count - i, *spread(i, 1)), count)


def hdf5(datasets, attributes=()):
    contents = io.BytesIO()
    with h5py.File(contents, "w") as file:
        file.update(datasets)
        for dataset, name, value in attributes:
            file[dataset].attrs[name] = value
    return contents.getvalue()


def frame_of_grains(count):
    places = np.stack([*spread(np.arange(count), 1.0), np.zeros(count)], axis=1)
    return hdf5({"fields/position": places[None], "fields/radius": np.full((1, count), 0.25)})


def spikes(count):
    index = np.arange(count)
    return hdf5({"spikes/a/node_ids": index % 100, "spikes/a/timestamps": 1.0 + index // 100})


def sonata(nodes, edges, types, node_sets):
    """All the files of a circuit, by name."""
    index = np.arange(edges)
    ends = {"edges/a/source_node_id": index % nodes, "edges/a/target_node_id": index * nodes // edges}
    networks = {
        f"{kind}s": [{f"{kind}s_file": f"{kind}s.h5", f"{kind}_types_file": f"{kind}_types.csv"}]
        for kind in ("node", "edge")
    }
    drive = {"input_type": "spikes", "input_file": "spikes.csv", "node_set": "set0"}
    header = "node_type_id model_type model_template dynamics_params"
    return {
        "circuit.json": json.dumps({"networks": networks, "node_sets_file": "sets.json"}),
        "simulation.json": json.dumps({"inputs": {"drive": drive}}),
        "sets.json": json.dumps({f"set{number}": {"population": "in"} for number in range(node_sets)}),
        "spikes.csv": "timestamps population node_ids\n1.5 in 0\n",
        "nodes.h5": hdf5({"nodes/a/node_type_id": np.arange(nodes) % types, "nodes/in/node_type_id": [types]}),
        "edges.h5": hdf5(
            ends | {"edges/a/edge_type_id": index % types}, [(end, "node_population", "a") for end in ends]
        ),
        "node_types.csv": rows(header, "{0} point_neuron nest:iaf_psc_delta {0}.json".format, types)
        + f"{types} virtual NULL NULL\n",
        "edge_types.csv": rows("edge_type_id delay syn_weight", "{} 1.5 0.5".format, types),
    } | {f"{number}.json": json.dumps({"tau_m": 10 + number / types}) for number in range(types)}
