"""A small structure for the tests of relaxation, and a way to run it with other meshes."""

import json

SHEET = """\
physics: relaxation
model:
  meshes:
    sheet: {type: grid, size: [4 m, 2 m], divisions: [8, 4]}
  nodes:
    middle: {near: [0, 0, 0]}
  materials:
    cloth: {type: isotropic, youngs_modulus: 500 MPa, poisson_ratio: 0.3, thickness: 1 mm}
    wire: {type: line, axial_stiffness: 1 MN}
  membranes:
    cloth: {set: sheet, material: cloth}
  supports:
    rim: {set: sheet.boundary}
  loads:
    wind: {type: pressure, set: sheet, value: 1 kPa}
  stages:
    blown: {type: analysis, loads: {wind: 1}}
  solver: {tolerance: 1e-10}
"""


def sheet(lockstep, *settings, command="run", status=0):
    """Returns what it printed. Settings are of keys under `model`."""
    (lockstep.folder / "s.yaml").write_text(SHEET)
    options = ["-o", "out", "--force"] if command == "run" else []
    return lockstep(command, "s.yaml", *options, *(f"--set=model.{each}" for each in settings), status=status)


def from_file(lockstep, name, text=None, **keys):
    """The setting that takes the sheet from a file."""
    if text is not None:
        (lockstep.folder / name).write_bytes(text.encode())
    return "meshes.sheet=" + json.dumps({"file": name, "unit": "m", **keys})


def results(lockstep):
    return {name: result["value"] for name, result in lockstep.summary("out")["results"].items()}
