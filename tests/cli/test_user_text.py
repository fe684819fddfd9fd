"""A user's text is refused with a message, or comes back unchanged from each file that holds it."""

import csv
import json
import os
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
import yaml
from test_solids import gmsh_2
from test_sonata import write_circuit
from vtkmodules.vtkIOXML import vtkXMLGenericDataObjectReader

import lockstep as reader
from lockstep.report import write_report

AWKWARD = "=\"'<a&b>]]> $^$ %s{0}\\, #: [\u00e9\u6ce2"
OUT = "a/b/out"

# Each NAME takes the name under test. The first line is a result or series that must then be there.
MODELS = {
    "beams": """rf.NAME.voltage
        time: {steps: 4}
        model:
          ring: {energy: 3 GeV, circumference: 528 m, harmonic_number: 176, momentum_compaction: 3.0e-4,
                 energy_loss: 364 keV, tune: [42.2, 16.8], beta: [9 m, 4 m]}
          rf: {NAME: {type: ideal, voltage: 1.4 MV}}
          feedback: {NAME: {type: damper, plane: x, damping_time: 4 ms}}
          beam: {current: 1 mA, fill: {type: uniform, spacing: 88}, particles_per_bunch: 1,
                 emittance: [330 pm, 8 pm], energy_spread: 7.7e-4}
    """,
    "granular": """solids.NAME.supports.NAME.force.z
        time: {steps: 4}
        model:
          materials: {NAME: {youngs_modulus: 5 MPa, poisson_ratio: 0.3, density: 2500 kg/m^3}}
          contacts: {NAME: {between: all, restitution: 0.5, friction: 0.5}}
          grains: {NAME-: {type: single, at: [0, 0, 3 mm], diameter: 6 mm, material: NAME}}
          walls: {NAME+: {type: plane, point: [0, 0, 0], normal: [0, 0, 1], material: NAME}}
          solids:
            NAME: {type: block, x: [1 cm, 2 cm], y: [0, 1 cm], z: [1 cm, 2 cm], divisions: [1, 1, 1], material: NAME,
                   supports: {NAME: {set: z_min, fix: [z]}}}
          stages: {NAME: {}}
    """,
    "heart": """probes.NAME.voltage
        time: {end: 10 ms}
        model:
          geometry: {type: box, size: [4 mm, 2 mm, 2 mm], spacing: 1 mm, tissue: NAME}
          tissues: {NAME: {speed: 0.5 m/s, apd: 200 ms}}
          stimuli: {NAME: {site: {type: all}, start: 0}}
          probes: {NAME: {at: [1 mm, 1 mm, 1 mm]}}
          ecg: {electrodes: {NAME: [0, 0, 5 cm]}}
    """,
    "josephson": """points.0.rate
        time: {end: 20}
        model:
          junction: {type: normalised, damping: 1, temperature: 0.5}
          bias: {current: 0.9}
          signals: {NAME: {type: sine, amplitude: 0.1, frequency: 0.1}}
          trajectories: 32
          experiment: {type: escape}
          scan: {signals.NAME.amplitude: [0.1, 0.2], bias.current: [0.8, 0.9]}
    """,
    "neurons": """probes.NAME.NAME
        time: {end: 5 ms, step: 0.1 ms}
        model:
          neuron_types:
            NAME: {type: lif, c_m: 200 pF, tau_m: 20 ms, e_l: -40 mV, v_th: -50 mV, v_reset: -60 mV, t_ref: 1 ms,
                   receptors: {NAME: {type: current_exp, tau: 5 ms}}}
          populations: {NAME: {size: 2, neuron: NAME}}
          projections:
            NAME: {from: NAME, to: NAME, receptor: NAME, rule: {type: bernoulli, p: 1}, weight: 1 pA, delay: 1 ms,
                   stdp: {tau_plus: 20 ms, tau_minus: 20 ms, a_plus: 1 pA, a_minus: 1 pA, w_max: 9 pA}}
          probes: {NAME: {population: NAME, index: 0, variables: [NAME]}}
    """,
    "radio": """drive_tests.NAME.count
        model:
          terrain: {x: [0, 400 m], y: [0, 400 m], resolution: 100 m, height: 0}
          propagation: {type: free_space}
          transmitters: {NAME: {at: [50 m, 50 m], height: 30 m, frequency: 800 MHz, power: 20 W}}
          receiver: {height: 1.5 m}
          coverage: {NAME: {field: power, above: -70 dBm}}
          points: {NAME: {at: [300 m, 300 m]}}
          links: {NAME: {from: [50 m, 50 m], to: [350 m, 50 m], frequency: 1 GHz, tx_height: 9 m, rx_height: 9 m}}
          drive_tests: {NAME: {file: drive.csv, transmitter: NAME}}
    """,
    "relaxation": """NAME.cables.NAME.max_force
        model:
          meshes: {NAME: {type: grid, size: [2 m, 2 m], divisions: [2, 2]}}
          materials: {NAME: {type: line, axial_stiffness: 1 MN}}
          cables: {NAME: {set: NAME.edges, material: NAME, tension: 1 kN}}
          supports: {NAME: {set: NAME.boundary}}
          loads: {NAME: {type: point, set: NAME, force: [0, 0, -1 N]}}
          stages: {NAME: {type: analysis, loads: {NAME: 1}}}
    """,
    "waves": """gauges.NAME.eta
        time: {steps: 4}
        model:
          grid: {x: [0, 8 m], y: [0, 8 m], spacing: 1 m}
          bathymetry: {elevation: -1 m}
          initial: {type: surface, eta: = 0.01 * x}
          gauges: {NAME: {at: [4 m, 4 m]}}
          transects: {NAME: {from: [0, 4 m], to: [8 m, 4 m], at: 0}}
    """,
}
IN_FILES = {
    "beams": {"results.h5": "series/rf.NAME.phase"},
    "granular": {"summary.json": "stages.NAME.step"},
    "heart": {"results.h5": "tables/stimuli.NAME/time"},
    "josephson": {"fields/chart.vtr": "signals.NAME.amplitude [1]", "results.h5": "axes/chart/signals.NAME.amplitude"},
    "neurons": {"spikes.h5": "spikes/NAME/node_ids", "results.h5": "synapses/NAME/weight"},
    "radio": {"transmitters.csv": "'NAME", "exports.txt": "drive_tests/NAME.csv", "drive_tests/NAME.csv": "250"},
    "relaxation": {"NAME_lines.csv": "'NAME", "NAME_reactions.csv": "'NAME", "fields/frame_000000.vtu": "NAME"},
    "waves": {"checkpoint.h5": "waves/transects/NAME"},
}


def write(lockstep, physics, name="a", encoding="utf-8", **keys):
    """Writes s.yaml, and returns the name of the output that the model must give."""
    output, _, text = MODELS[physics].partition("\n")
    text = json.dumps({"physics": physics, **yaml.safe_load(text), **keys}, ensure_ascii=False)
    text = text.replace("NAME", json.dumps(name, ensure_ascii=False)[1:-1])
    (lockstep.folder / "s.yaml").write_bytes(text.encode(encoding))
    (lockstep.folder / "drive.csv").write_text("x [m],y [m],power [dBm]\n250,250,-40\n350,250,-45\n")
    return output.replace("NAME", name)


def run(lockstep, *options, status=0):
    return lockstep("run", "s.yaml", "-o", OUT, "--threads=1", *options, status=status, errors="replace")


def rows_of(file):
    with file.open(encoding="utf-8", newline="") as text:
        return list(csv.reader(text))


def texts_in(value):
    """All keys and words of a YAML or JSON document."""
    if isinstance(value, (dict, list)):
        return set().union(*map(texts_in, [*value, *value.values()] if isinstance(value, dict) else value))
    return {value}


def vtk_texts(file):
    """The names of its arrays, and the texts in its field data."""
    head = file.read_bytes().partition(b"<AppendedData")[0] + b"</VTKFile>"
    texts = {element.get("Name") for element in ElementTree.fromstring(head).iter("DataArray")}
    vtk = vtkXMLGenericDataObjectReader()
    vtk.SetFileName(str(file))
    vtk.Update()
    notes = vtk.GetOutput().GetFieldData()
    arrays = map(notes.GetAbstractArray, range(notes.GetNumberOfArrays()))
    return texts | {each.GetValue(place) for each in arrays for place in range(each.GetNumberOfValues())}


def parsed(folder):
    """The texts in each file of a run, as a parser of its format finds them."""
    found = {}
    for file in folder.rglob("*.*"):
        texts = found[str(file.relative_to(folder))] = set()
        if file.suffix in (".json", ".yaml"):
            texts |= texts_in((json.loads if file.suffix == ".json" else yaml.safe_load)(file.read_text("utf-8")))
        elif file.suffix == ".h5":
            with h5py.File(file) as stored:
                stored.visit(texts.add)
        elif file.suffix == ".csv":
            rows = rows_of(file)
            assert len({len(row) for row in rows}) == 1
            texts |= texts_in(rows)
        elif file.suffix == ".pvd":
            assert all((file.parent / each.get("file")).is_file() for each in ElementTree.parse(file).iter("DataSet"))
        elif file.suffix.startswith(".vt"):
            texts |= vtk_texts(file)
        elif file.suffix in (".obj", ".py", ".txt"):
            texts.update(file.read_text("utf-8").split("\n"))
    return found


def go_on(lockstep):
    """A resume holds the stored scenario to the one that ran."""
    return lockstep("resume", OUT, "--threads=1", "--set=title=on", errors="replace")


@pytest.mark.parametrize("physics", MODELS)
def test_a_name_comes_back_from_each_file(lockstep, physics):
    title = f"../{AWKWARD}\n\t'''"
    output = write(lockstep, physics, AWKWARD, title=title)
    run(lockstep)
    found, opened = parsed(lockstep.folder / OUT), reader.open(lockstep.folder / OUT)
    for file, text in IN_FILES.get(physics, {}).items():
        assert text.replace("NAME", AWKWARD) in found[file.replace("NAME", AWKWARD)]
    assert {AWKWARD, title} <= found["scenario.yaml"]
    assert opened.title == title
    assert opened[output] is not None
    assert not any("<a&b>" in line for line in found["view.py"])
    go_on(lockstep)
    assert [file for file in lockstep.files(".") if not file.startswith(OUT)] == ["drive.csv", "s.yaml"]


@pytest.mark.parametrize("physics", ["neurons", "radio", "relaxation"])
def test_a_report_shows_a_name_as_text(lockstep, physics):
    write(lockstep, physics, "_<a&b>$^$\\$", output={} if physics == "radio" else {"fields": {"names": []}})
    run(lockstep)
    page = write_report(lockstep.folder / OUT).read_text("utf-8")
    assert "_&lt;a&amp;b&gt;$^$\\$" in page
    assert "<a&b>" not in page


@pytest.mark.parametrize(
    ("physics", "name"), [("heart", "time"), ("neurons", "spikes"), ("radio", "x"), ("relaxation", "fields")]
)
def test_a_name_may_be_one_that_the_program_uses(lockstep, physics, name):
    output = write(lockstep, physics, name)
    run(lockstep)
    assert reader.open(lockstep.folder / OUT)[output] is not None


@pytest.mark.parametrize(
    ("physics", "name"), [*((physics, "../../x") for physics in MODELS), ("radio", ".."), ("relaxation", "a\nb")]
)
def test_a_name_that_could_be_a_path_or_two_lines_is_refused(lockstep, physics, name):
    write(lockstep, physics, name)
    assert "cannot be a name" in run(lockstep, status=2)
    assert sorted(os.listdir(lockstep.folder)) == ["drive.csv", "s.yaml"]


def test_a_refusal_is_not_cut_off_by_a_null(lockstep):
    write(lockstep, "waves", "a\0b")
    assert "cannot be a name" in run(lockstep, status=2)


def test_names_in_formulas_are_plain_words(lockstep):
    name = "a); asm(b"
    cell = {"type": "custom", "constants": {name: 1}, "state": {"v": 0, name: 0}, "equations": {"v": "= 1"}}
    write(lockstep, "neurons", parameters={name: 1}, model={"populations": {"a": {"size": 1, "neuron": cell}}})
    assert run(lockstep, status=2).count("a formula could not use this name") == 3


@pytest.mark.parametrize(("name", "stored"), [("<<", "<<"), ("a\uffff", "a\ufffd")], ids=["merge", "noncharacter"])
def test_the_stored_scenario_goes_on_with_a_name_that_yaml_treats_apart(lockstep, name, stored):
    write(lockstep, "radio", name)
    run(lockstep)
    go_on(lockstep)
    assert stored in yaml.safe_load((lockstep.folder / OUT / "scenario.yaml").read_text("utf-8"))["model"]["links"]


def test_the_name_of_a_scenario_cannot_lead_out_of_the_folder_of_runs(lockstep):
    write(lockstep, "waves")
    (lockstep.folder / "s.yaml").rename(lockstep.folder / "...yaml")
    lockstep("run", "...yaml", "--threads=1")
    assert sorted(os.listdir(lockstep.folder)) == ["...yaml", "drive.csv", "runs"]


def test_a_scenario_in_windows_1252_gives_files_in_utf_8(lockstep):
    output = write(lockstep, "radio", "S\u00fcd", encoding="cp1252", title="K\u00fcste")
    run(lockstep)
    assert lockstep.summary(OUT)["title"] == "K\u00fcste"
    assert output in parsed(lockstep.folder / OUT)["summary.json"]
    go_on(lockstep)


def test_a_run_goes_on_with_inputs_in_a_folder_whose_name_is_not_utf_8(lockstep):
    lockstep.folder /= os.fsdecode(b"S\xfcd")
    lockstep.folder.mkdir()
    write(lockstep, "radio")
    run(lockstep)
    go_on(lockstep)


@pytest.mark.parametrize(
    ("name", "cell"),
    [(AWKWARD.encode(), "'" + AWKWARD), (b"S\xfcd", "S\u00fcd"), (b"a\x81", "a\x81")],
    ids=["awkward", "cp1252", "undefined"],
)
def test_a_name_from_a_table_comes_back(lockstep, name, cell):
    write(lockstep, "radio")
    heading = b"name,x [m],y [m],height [m],frequency [MHz],power [W]\n"
    (lockstep.folder / "t.csv").write_bytes(heading + b'"%s",150,150,30,800,20\n' % name.replace(b'"', b'""'))
    run(lockstep, "--set=model.transmitter_table.file=t.csv")
    assert cell in parsed(lockstep.folder / OUT)["transmitters.csv"]


@pytest.mark.parametrize(
    ("name", "stored"),
    [(f"..{AWKWARD}".encode(), f"..{AWKWARD}"), (b"S\xfcd", "S\u00fcd"), (b"a\nb", None)],
    ids=["awkward", "cp1252", "newline"],
)
def test_a_population_of_a_circuit_keeps_its_name_or_is_refused(lockstep, name, stored):
    write_circuit(lockstep.folder / "c", "iaf_psc_exp")
    with h5py.File(lockstep.folder / "c/nodes.h5", "r+") as file:
        file.move(b"nodes/cells", b"nodes/" + name)
    with h5py.File(lockstep.folder / "c/edges.h5", "r+") as file:
        file["edges/drive/target_node_id"].attrs["node_population"] = np.bytes_(name)
    write(lockstep, "neurons", model={"sonata": {"circuit": "c/circuit.json"}})
    if stored is None:
        assert "a name cannot hold a line break" in run(lockstep, status=2)
    else:
        run(lockstep)
        assert f"spikes/{stored}/node_ids" in parsed(lockstep.folder / OUT)["spikes.h5"]


def test_a_group_of_a_mesh_cannot_add_to_an_hdf5_path(lockstep):
    (lockstep.folder / "bar.msh").write_bytes(gmsh_2().replace("x_max", f"../{AWKWARD}").encode())
    write(lockstep, "granular")
    run(lockstep, "--set=model.solids.a={type: mesh, file: bar.msh, unit: mm, material: a}")
    assert f"series/solids.a.sets.___{AWKWARD}.displacement.x" in parsed(lockstep.folder / OUT)["results.h5"]


@pytest.mark.parametrize(
    ("name", "shown"), [(f"../{AWKWARD}\n", None), ("a\x1b\uffff", "a \ufffd")], ids=["awkward", "not_xml"]
)
def test_junit_holds_the_name_of_any_measure(lockstep, name, shown):
    write(lockstep, "waves", measure={name: "= 1"}, expect=[{"result": name, "min": 0}])
    lockstep("verify", "s.yaml", "--threads=1", "--junit", "j.xml")
    assert ElementTree.parse(lockstep.folder / "j.xml").find(".//testcase").get("name") == (shown or name)


def sweep_with_measures_named_like_columns(lockstep):
    """Its second row fails."""
    measures = dict.fromkeys(["error", "folder", "status", "model.cfl", f"{AWKWARD}\n"], "= 7")
    write(lockstep, "waves", time={"end": "20 s"}, measure=measures, sweep={"model.cfl": [0.5, 9]})
    run(lockstep, "--set=output.fields.names=[]", status=3)
    return reader.open(lockstep.folder / OUT)


def test_the_table_of_a_sweep_has_no_heading_twice(lockstep):
    headings, first, _ = rows_of(sweep_with_measures_named_like_columns(lockstep).folder / "sweep.csv")
    assert len(set(headings)) == len(headings)
    cells = dict(zip(headings, first))
    assert [cells[name] for name in ("error", "results.error", f"'{AWKWARD}\n")] == ["", "7", "7"]


def test_a_measure_hides_neither_a_key_nor_the_outcome_of_a_row(lockstep):
    sweep = sweep_with_measures_named_like_columns(lockstep)
    for table in (sweep.to_pandas(), sweep.to_xarray()):
        assert list(table["status"].values) == ["finished", "failed"]
        assert list(table["model.cfl"].values) == [0.5, 9]
        assert table["results.status"].values[0] == 7
    assert "row_00001 failed" in write_report(sweep.folder).read_text("utf-8")
