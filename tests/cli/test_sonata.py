"""SONATA circuits that the tests write, each against the same network in YAML."""

import json

import h5py
import numpy as np
import pytest

MODELS = {
    "iaf_psc_delta": ("delta", "mV", 4),
    "iaf_psc_exp": ("current_exp", "pA", 900),
    "iaf_psc_alpha": ("current_alpha", "pA", 400),
    "iaf_cond_exp": ("conductance_exp", "nS", 200),
    "iaf_cond_alpha": ("conductance_alpha", "nS", 80),
}
EDGES = [(0, 0, 1.0, 2), (1, 1, 2.5, 1), (1, 2, 3.0, 1), (0, 2, -0.5, 1)]  # source, target, share of the weight, nsyns
DELAYS = [0.5, 0.5, 1, 1]
SPIKES = [(spike % 2, 1.25 + 1.5 * spike) for spike in range(30)]
IDS = [10, 20, 30]


def write_nodes(folder, model):
    """The rows are in another order than their ids, and the second group has its own threshold and model names."""
    with h5py.File(folder / "nodes.h5", "w") as file:
        file["nodes/in/node_type_id"] = np.array([7, 7], "u1")
        cells = file.create_group("nodes/cells")
        cells["node_id"], cells["node_type_id"] = np.array([30, 10, 20], "i4"), np.array([2, 1, 1], "u8")
        cells["node_group_id"], cells["node_group_index"] = np.array([0, 0, 4], "u2"), np.array([1, 0, 0], "u4")
        cells["0/model_type"] = np.array(["point_neuron", "point_process"], "S20")
        cells["4/dynamics_params/V_th"] = [-58.0]
        cells["4/model_template"], cells["4/@library/model_template"] = [1], ["other", f"nest:{model}"]
    types = ["dynamics_params model_template  node_type_id model_type", "NULL NULL 7 virtual"]
    types += [f"slow.json nest:{model} 1 point_neuron", f"NULL nest:{model} 2 NULL"]
    (folder / "nodes.csv").write_bytes("\r\n".join(types).encode())
    (folder / "slow.json").write_text('{"C_m": 300, "t_ref": 1.0, "tau_syn_in": 4}')


def write_circuit(folder, model):
    folder.mkdir()
    write_nodes(folder, model)
    sources, targets, shares, counts = np.array(EDGES).T
    with h5py.File(folder / "edges.h5", "w") as file:
        edges = file.create_group("edges/drive")
        edges["source_node_id"], edges["target_node_id"] = sources.astype("u8"), np.take(IDS, targets.astype(int))
        edges["source_node_id"].attrs["node_population"] = np.bytes_("in")
        edges["target_node_id"].attrs["node_population"] = "cells"
        edges["edge_type_id"], edges["edge_group_id"], edges["edge_group_index"] = [1, 1, 2, 2], [0] * 4, [3, 2, 1, 0]
        edges["0/syn_weight"], edges["0/nsyns"] = MODELS[model][2] * shares[::-1], counts[::-1].astype("u2")
    (folder / "edges.csv").write_text(
        "edge_type_id delay syn_weight model_template\n1 0.5 9 static_synapse\n2 NULL 9 NULL\n"
    )
    with h5py.File(folder / "input.h5", "w") as file:
        file["spikes/in/node_ids"], file["spikes/in/timestamps"] = zip(*SPIKES[::-1])
        file["spikes/other/node_ids"], file["spikes/other/timestamps"] = [0], [3.0]
    networks = {"nodes": [{"nodes_file": "$NET/nodes.h5", "node_types_file": "nodes.csv"}]}
    networks["edges"] = [{"edges_file": "${NET}/edges.h5", "edge_types_file": "$NET/edges.csv"}]
    networks["edges"].append({"edges_file": "missing.h5", "enabled": False})
    manifest = {"$NET": "$BASE/.", "$BASE": "${configdir}"}
    components = {"point_neuron_models_dir": "$BASE"}
    (folder / "circuit.json").write_text(
        json.dumps({"manifest": manifest, "components": components, "networks": networks})
    )
    inputs = {
        "a": {"input_type": "spikes", "input_file": "input.h5", "node_set": "lgn"},
        "b": {"input_type": "current"},
    }
    simulation = {"inputs": inputs, "conditions": {"v_init": -61}, "node_sets_file": "sets.json"}
    (folder / "simulation.json").write_text(json.dumps(simulation))
    (folder / "sets.json").write_text('{"lgn": {"population": "in"}}')


def same_network(folder, model):
    kind, unit, weight = MODELS[model]
    conducts = unit == "nS"
    cell = {"type": "lif", "c_m": ["300 pF", "300 pF", "250 pF"], "e_l": "-70 mV", "t_ref": ["1 ms", "1 ms", "2 ms"]}
    cell.update(v_th=["-55 mV", "-58 mV", "-55 mV"], v_reset="-60 mV" if conducts else "-70 mV")
    cell.update({"g_l": "16.6667 nS"} if conducts else {"tau_m": "10 ms"})
    cell["receptors"] = {"exc": {"type": kind}, "inh": {"type": kind}}
    projections = {}
    for name, sign, tau, e_rev in (
        ("exc", 1, "0.2 ms" if conducts else "2 ms", "0 mV"),
        ("inh", -1, ["4 ms", "4 ms", "2 ms"], "-85 mV"),
    ):
        cell["receptors"][name].update(
            {} if kind == "delta" else {"tau": tau}, **({"e_rev": e_rev} if conducts else {})
        )
        lines = [f"source,target,weight [{unit}],delay [ms]"]
        for (source, target, share, count), delay in zip(EDGES, DELAYS):
            if share * sign > 0:
                lines.append(f"{source},{target},{weight * count * (abs(share) if conducts else share)},{delay}")
        (folder / f"{name}.csv").write_text("\n".join(lines))
        projections[name] = {
            "from": "in",
            "to": "cells",
            "receptor": name,
            "rule": {"type": "list", "file": f"{name}.csv"},
        }
    source = {"type": "spike_source", "file": "circuit/input.h5", "population": "in"}
    populations = {
        "cells": {"size": 3, "neuron": cell, "initial": {"v": "-61 mV"}},
        "in": {"size": 2, "neuron": source},
    }
    return {"populations": populations, "projections": projections}


def write_scenario(lockstep, name, model):
    probes = {str(index): {"population": "cells", "index": index, "variables": ["v"]} for index in range(3)}
    scenario = {
        "physics": "neurons",
        "precision": "double",
        "time": {"end": "50 ms"},
        "model": {**model, "probes": probes},
    }
    (lockstep.folder / name).write_text(json.dumps(scenario))


@pytest.fixture
def circuit(lockstep, request):
    write_circuit(lockstep.folder / "circuit", getattr(request, "param", "iaf_psc_exp"))
    write_scenario(
        lockstep,
        "sonata.yaml",
        {"sonata": {"circuit": "circuit/circuit.json", "simulation": "circuit/simulation.json"}},
    )
    return lockstep.folder / "circuit"


@pytest.mark.parametrize("circuit", MODELS, indirect=True)
def test_a_circuit_equals_the_same_network_in_yaml(lockstep, circuit, request):
    write_scenario(lockstep, "plain.yaml", same_network(lockstep.folder, request.node.callspec.params["circuit"]))
    assert "these are ignored: inputs.b" in lockstep("run", "sonata.yaml", "-o", "a")
    lockstep("run", "plain.yaml", "-o", "b")
    with h5py.File(lockstep.folder / "a/results.h5") as a, h5py.File(lockstep.folder / "b/results.h5") as b:
        for index in range(3):
            assert a[f"series/probes.{index}.v"][:] == pytest.approx(b[f"series/probes.{index}.v"][:], rel=1e-12)
    with h5py.File(lockstep.folder / "a/spikes.h5") as a, h5py.File(lockstep.folder / "b/spikes.h5") as b:
        assert len(a["spikes/cells/node_ids"]) > 2
        assert list(a["spikes/cells/node_ids"]) == [IDS[index] for index in b["spikes/cells/node_ids"]]


@pytest.mark.parametrize(
    "file, old, new, message",
    [
        ("nodes.csv", "nest:iaf_psc_exp 2", "nest:glif_psc 2", 'the model "glif_psc" is not known'),
        ("nodes.csv", "7 virtual", "7", "nodes.csv:2: expected 4 values, found 3"),
        ("edges.csv", "static_synapse", "stdp_synapse", 'edge 0: the model "stdp_synapse" is not known'),
        ("edges.csv", "2 NULL", "3 NULL", "edges.csv: there is no edge_type_id 2"),
        ("circuit.json", "$BASE/.", "$NET", "never end"),
        ("circuit.json", "$BASE/.", "$BAZE", "the manifest has no variable $BAZE"),
        ("sets.json", '"in"', '"in", "ei": "e"', "must be one whole population"),
        ("slow.json", "300", "-300", "slow.json: C_m must be above 0"),
        ("slow.json", "300", '"300"', "slow.json: C_m must be a number"),
        ("circuit.json", "edge_types_file", "edges_types_file", '"edges_types_file" is not one of'),
        ("edges.csv", "1 0.5 9 static_synapse\n2 NULL 9 NULL\n", "", "edges.csv: there is no edge_type_id 1"),
        ("slow.json", "}", "", "slow.json: parse error"),
    ],
)
def test_a_fault_in_a_circuit_is_named(lockstep, circuit, file, old, new, message):
    (circuit / file).write_text((circuit / file).read_text().replace(old, new))
    assert message in lockstep("check", "sonata.yaml", status=2)


def test_a_stored_scenario_notices_a_change_in_any_file_of_its_circuit(lockstep, circuit):
    lockstep("run", "sonata.yaml", "-o", "out")
    lockstep("check", "out/scenario.yaml")
    (circuit / "slow.json").write_text('{"C_m": 301}')
    assert "a file of the circuit has changed" in lockstep("check", "out/scenario.yaml", status=2)
