"""`converge` finds the order of each module's method, and the exact answer within its error estimate."""

import json
import math

import pytest

WAVES = """\
physics: waves
precision: double
time: {end: 12 s}
model:
  grid: {x: [0, = 2 * pi], spacing: = pi / 16}
  bathymetry: {depth: 5 cm}
  boundaries: {west: {type: periodic}, east: {type: periodic}}
  equations: shallow_water
  dry_depth: 1 um
  initial: {type: surface, eta: = 1e-8 * cos(x)}
  gauges: {crest: {at: [= pi, 0]}}
measure:
  answer: {value: gauges.crest.eta, at: 10 s}
"""
JUNCTION = """\
physics: josephson
precision: double
time: {end: 2}
model:
  junction: {type: normalised, damping: overdamped, temperature: 0}
  bias: {current: 1}
  initial: {phase: 0}
  trajectories: 1
  traces: 1
  experiment: {type: escape}
output: {series: {every: 1 steps}}
measure:
  answer: {value: traces.0.phase, at: 2}
"""
NEURON = """\
physics: neurons
precision: double
time: {end: 4 ms, step: 0.25 ms}
model:
  populations:
    cell: {size: 1, neuron: {type: custom, state: {v: 1 V}, equations: {v: = -1000 * v^2}}}
  probes: {cell: {population: cell, variables: [v]}}
  analysis: {from: 0}
measure:
  answer: {final: probes.cell.v}
"""
CABLE_OF_MUSCLE = """\
physics: heart
time: {end: 30 ms}
model:
  geometry: {type: box, size: [10 mm, 1 mm, 1 mm], spacing: 1 mm, tissue: muscle}
  tissues: {muscle: {speed: 0.5 m/s, apd: 200 ms}}
  stimuli: {end: {site: {where: = x < 0.002}}}
measure:
  answer: = tissues.muscle.mean_activation
"""
RIDGE = """\
physics: radio
model:
  terrain:
    {x: [-5 m, 3005 m], y: [-15 m, 15 m], resolution: 10 m, profile_step: 187.5 m,
     height: "= max(0, 100 - abs(x - 1000) / 2)"}
  links:
    hop:
      {from: [0, 0], to: [3 km, 0], frequency: 900 MHz, tx_height: 10 m, rx_height: 10 m,
       propagation: {type: free_space, diffraction: knife_edge, earth_factor: 1.0e+9}}
measure:
  answer: = links.hop.diffraction_loss
"""
# 110 m of rope at 20 N/m, over the span at which it pulls with 1 kN.
CATENARY = f"""\
physics: relaxation
model:
  nodes: {{left: {{at: [0, 0, 0]}}, right: {{at: [{110e3 / 5e6 + 100 * math.asinh(1.1)} m, 0, 0]}}}}
  materials: {{rope: {{type: line, axial_stiffness: 5 MN, mass_per_length: 2 kg/m}}}}
  cables: {{rope: {{between: [[left, right]], segments: 8, material: rope, unstressed_length: 110 m}}}}
  supports: {{left: {{set: left}}, right: {{set: right}}}}
  loads: {{dead: {{type: self_weight, gravity: [0, 0, -10 m/s^2]}}}}
  stages: {{hang: {{type: analysis, loads: {{dead: 1}}}}}}
  solver: {{tolerance: 1e-9}}
measure:
  answer: = supports.right.reaction.x
"""
BALL = """\
physics: granular
precision: double
time: {end: 0.4 ms, step: 20 us}
model:
  gravity: [0, 0, 0]
  materials: {bead: {youngs_modulus: 5 MPa, poisson_ratio: 0.3, density: 2500 kg/m^3}, steel: {type: rigid}}
  contacts: {elastic: {between: all, restitution: 1, friction: 0}}
  walls: {floor: {type: plane, point: [0, 0, 0], normal: [0, 0, 1], material: steel}}
  grains: {ball: {type: single, material: bead, diameter: 10 mm, at: [0, 0, 5 mm], velocity: [0, 0, -1 m/s]}}
measure:
  answer: = grains.ball.position.z
"""
BUNCH = """\
physics: beams
time: {steps: 100}
model:
  ring: {energy: 3 GeV, circumference: 12 m, harmonic_number: 4, momentum_compaction: 3e-4, tune: [4.2317, 1.28],
         beta: [16 m, 2 m]}
  rf: {main: {type: ideal, voltage: 1.4 MV}}
  aperture: {type: rectangle, half_size: [0.4 mm, 1 m]}
  beam: {current: 1 mA, particles_per_bunch: 400, emittance: [2.5 nm, 8 pm], energy_spread: 7e-4}
"""


def knife_edge():
    """ITU-R P.526's formula, for a ridge 90 m above the line."""
    nu = 90 * math.sqrt(2 * 900e6 / 299792458 * (1 / 1000 + 1 / 2000))
    return 6.9 + 20 * math.log10(math.hypot(nu - 0.1, 1) + nu - 0.1)


def hertz(time=0.4e-3, steps=20_000):
    """The height of the ball, by far smaller steps."""
    stiffness = 4 / 3 * 5e6 / 0.91 * math.sqrt(0.005) / (2500 * 4 / 3 * math.pi * 0.005**3)
    overlap, speed, step = 0, 1, time / steps
    for _ in range(steps):
        overlap += speed * step
        speed -= stiffness * overlap**1.5 * step
    return 0.005 - overlap


EXACT = {
    "waves": (WAVES, -1e-8 * math.cos(math.sqrt(9.81 * 0.05) * 10), 2),
    "josephson": (JUNCTION, 2 * math.atan(2 / (2 + 2)), 2),
    "neurons": (NEURON, 1 / (1 + 4), 4),
    "heart": (CABLE_OF_MUSCLE, 0.008**2 / (2 * 0.5 * 0.01), 1),
    "radio": (RIDGE, knife_edge(), 1),
    "relaxation": (CATENARY, 1000, 2),
    "granular": (BALL, hertz(), 2),
}


def converge(lockstep, scenario, *settings, status=0):
    """Returns what it printed, and its studies."""
    (lockstep.folder / "s.yaml").write_text(scenario)
    printed = lockstep("converge", "s.yaml", "--json=out.json", *(f"--set={each}" for each in settings), status=status)
    return printed, json.loads((lockstep.folder / "out.json").read_text())["studies"]


@pytest.mark.parametrize("physics", EXACT)
def test_the_order_and_the_exact_answer_are_found(lockstep, physics):
    scenario, exact, order = EXACT[physics]
    printed, [study] = converge(lockstep, scenario)
    found = study["results"]["answer"]
    assert found["trend"] == "converging", printed
    assert found["order"] == pytest.approx(order, abs=0.35), printed
    assert abs(found["extrapolated"] - exact) < found["error"] < abs(found["values"][0] - exact), printed
    assert abs(found["extrapolated"] - exact) < abs(found["values"][2] - exact), printed
    assert f"{found['order']:.2f}" in printed
    assert lockstep.files(".") == ["out.json", "s.yaml"]


def test_a_beam_gets_more_slices_and_particles_and_its_scatter_is_not_an_order(lockstep):
    printed, [study] = converge(lockstep, BUNCH)
    assert study["resolution"]["model.slices.count"]["values"] == [128, 256, 512]
    assert study["resolution"]["particles"]["values"] == [400, 1600, 6400]
    found = study["results"]["survival"]
    assert found["trend"] == "within_scatter" and found["order"] is None
    assert abs(found["extrapolated"] - (1 - math.exp(-2))) < found["error"] < 0.05
    assert "no change beyond its scatter" in printed
    assert "each bunch is a point" in converge(lockstep, BUNCH, "model.beam.particles_per_bunch=1", status=2)[0]


def test_a_result_with_no_limit_is_said_not_to_converge(lockstep):
    printed, [study] = converge(lockstep, CABLE_OF_MUSCLE, "measure.answer== voxels")
    assert study["results"]["answer"]["extrapolated"] is None
    assert "NOT CONVERGING: its changes do not shrink" in printed
    assert "voxels" not in study["results"]


@pytest.mark.parametrize("step", ["0.25 ms", "auto"])
def test_a_number_of_steps_is_the_same_time_at_each_resolution(lockstep, step):
    _, [study] = converge(lockstep, NEURON, "time.steps=20", f"time.step={step}")
    end = 2 if step == "auto" else 5
    assert study["results"]["answer"]["values"] == pytest.approx(3 * [1 / (1 + end)], rel=1e-4)


def test_the_substeps_of_a_neuron_get_shorter_with_the_step(lockstep):
    squid = """{type: hodgkin_huxley, kinetics: squid, c_m: 100 pF, g_l: 30 nS, e_l: -54 mV, g_na: 12 uS, e_na: 50 mV,
                g_k: 3.6 uS, e_k: -77 mV, v_spike: 0 mV, i_e: 1 nA}"""
    _, [study] = converge(lockstep, NEURON, f"model.populations.cell.neuron={squid}", "time.step=0.1 ms")
    assert study["results"]["answer"]["trend"] == "converging"


def test_the_voxels_of_a_file_are_cut(lockstep):
    header = "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 10 1 1\nspace dimension: 3\nspace origin: (0.5,0.5,0.5)\n"
    header += "space directions: (1,0,0) (0,1,0) (0,0,1)\nencoding: raw\n\n"
    (lockstep.folder / "a.nrrd").write_text(header + "\1" * 10)
    from_file = "model.geometry={type: volume, file: a.nrrd, unit: mm, labels: {1: muscle}}"
    _, [study] = converge(lockstep, CABLE_OF_MUSCLE, from_file)
    assert study["resolution"]["voxels"]["values"] == [10, 80, 640]
    assert study["results"]["answer"]["extrapolated"] == pytest.approx(EXACT["heart"][1], rel=0.01)


def test_a_heart_keeps_its_borders_and_its_patches_of_fibrosis(lockstep):
    patches = "model.geometry.shapes={scar: {where: = x > 0.003, fraction: 0.4, tissue: none}}"
    _, [study] = converge(lockstep, CABLE_OF_MUSCLE, patches, "model.geometry.size=[20.3 mm, 3 mm, 0.6 mm]")
    volume = study["results"]["tissues.muscle.volume"]
    assert volume["trend"] == "unchanged" and 20e-9 < volume["extrapolated"] < 55e-9


def test_the_samples_of_a_measure_get_closer_with_the_step(lockstep):
    settings = ["output.series.every=0.08 ms", "measure.answer={value: grains.ball.position.z, at: 0.37333333 ms}"]
    _, [study] = converge(lockstep, BALL, *settings)
    found = study["results"]["answer"]
    assert abs(found["extrapolated"] - hertz(0.37333333e-3)) < found["error"]


def test_a_profile_step_that_is_left_out_is_halved_too(lockstep):
    _, [study] = converge(lockstep, RIDGE, "model.terrain.profile_step=null")
    assert study["resolution"]["model.terrain.profile_step"]["values"] == [10, 5, 2.5]


def test_a_net_keeps_its_cables_and_its_forces(lockstep):
    net = """\
physics: relaxation
model:
  meshes: {net: {type: grid, size: [4 m, 4 m], divisions: [2, 2], z: = x * y / 4}}
  materials: {wire: {type: line, axial_stiffness: 1 MN}}
  cables: {all: {set: [net.lines_u, net.lines_v], material: wire, force_density: = 1000 + 0 * x}}
  supports: {rim: {set: net.boundary}}
  stages: {found: {type: form_finding}}
"""
    printed, [study] = converge(lockstep, net)
    assert "the mesh net stays as it is" in printed
    assert study["results"]["cables.all.max_force"]["values"] == pytest.approx(3 * [2000])


def test_a_solid_gets_more_elements(lockstep):
    block = "{type: block, material: bead, x: [1 m, 1.1 m], y: [0, 0.1 m], z: [0.1 m, 0.2 m], divisions: [1, 1, 1]}"
    _, [study] = converge(lockstep, BALL, f"model.solids={{a: {block}}}", "measure.answer== solids.a.elements")
    assert study["results"]["answer"]["values"] == [1, 8, 64]


def test_each_row_of_a_sweep_is_studied(lockstep):
    _, studies = converge(lockstep, NEURON, "sweep={time.end: [1 ms, 3 ms]}")
    assert [study["row"] for study in studies] == ["time.end = 1 ms", "time.end = 3 ms"]
    assert [study["results"]["answer"]["extrapolated"] for study in studies] == pytest.approx([1 / 2, 1 / 4])


def test_the_finest_run_is_checked_before_the_first(lockstep):
    printed, studies = converge(lockstep, BUNCH, "model.slices.count=2000", status=2)
    assert "cannot be run at 4 times the resolution" in printed and "at most 4096" in printed
    assert "Ran" not in printed and studies == []
