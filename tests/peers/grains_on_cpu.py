"""Runs packed_bed and silo in Lockstep, LIGGGHTS and LAMMPS, on one core, from the same grains.

    python3 tests/peers/grains_on_cpu.py packed_bed silo

It needs Debian's liggghts and lammps. LOCKSTEP names the program, if it is not on the path.
Times are those of stepping. Each peer runs with several skins, and its fastest counts.

The laws are made as alike as the programs allow. Each peer gets the restitution for which its own formula gives
Lockstep's dashpot, and a normal force that cannot pull. LIGGGHTS has rolling friction of type epsd2, which has no
dashpot. LAMMPS has a rolling spring of constant stiffness, which is set to that of a contact at the foot of the bed. It
reads no STL, so its silo is a cylinder and a flat ring with the areas of the mesh's polygons.
"""

import argparse
import json
import math
import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np

SCENARIOS = Path(__file__).resolve().parents[2] / "scenarios" / "granular"

# Those of both scenarios, in SI.
MODULUS, POISSON, DENSITY, RESTITUTION, FRICTION, STEP = 5e6, 0.3, 2500.0, 0.5, 0.5, 40e-6
SAMPLE_STEPS = 250


@dataclass(frozen=True)
class Case:
    name: str
    box: tuple[float, ...]
    boundary: str
    rolling: float
    stages: tuple[int, int]
    has_silo: bool


CASES = {
    "packed_bed": Case("packed_bed", (0, 0.06, 0, 0.06, -0.001, 0.13), "p p f", 0.1, (5000, 5000), False),
    "silo": Case("silo", (-0.04, 0.04, -0.04, 0.04, -0.015, 0.17), "f f f", 0.0, (6250, 27500), True),
}


def root_of(function: Callable[[float], float]) -> float:
    """Between 0 and 1, of a function that falls."""
    low, high = 0.0, 1.0
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if function(middle) > 0 else (low, middle)
    return low


DAMPING = root_of(lambda z: -math.log(RESTITUTION) - 2 * z * math.acos(z) / math.sqrt(1 - z * z))


def liggghts_model(case: Case) -> tuple[str, str]:
    """The commands of the start, and those that open the silo."""
    law = f"model hertz tangential history {'rolling_friction epsd2' if case.rolling else ''}"
    restitution = math.exp(-math.pi * DAMPING / math.sqrt(1 - DAMPING**2))
    silo = f"""
fix cad all mesh/surface file {SCENARIOS / "data" / "silo.stl"} type 1 scale 0.001
fix silo all wall/gran {law} mesh n_meshes 1 meshes cad limitForce on"""
    start = f"""
soft_particles yes
fix m1 all property/global youngsModulus peratomtype {MODULUS}
fix m2 all property/global poissonsRatio peratomtype {POISSON}
fix m3 all property/global coefficientRestitution peratomtypepair 1 {restitution}
fix m4 all property/global coefficientFriction peratomtypepair 1 {FRICTION}
fix m5 all property/global coefficientRollingFriction peratomtypepair 1 {case.rolling}
pair_style gran {law} limitForce on
pair_coeff * *
fix floor all wall/gran {law} primitive type 1 zplane 0 limitForce on{silo if case.has_silo else ""}"""
    return start, "unfix floor"


def lammps_model(case: Case) -> tuple[str, str]:
    tsuji = (4.8218, -18.022, 27.467, -22.348, 11.087, -4.2783, 1.2728)
    restitution = root_of(lambda e: float(np.polyval(tsuji, e)) - math.sqrt(5) * DAMPING)
    shear_ratio = 2 * (1 - POISSON) / (2 - POISSON)
    law = f"hertz/material {MODULUS} {restitution} {POISSON} tangential mindlin_rescale/force NULL "
    law += f"{math.sqrt(shear_ratio)} {FRICTION} damping tsuji limit_damping"
    law += f" rolling sds 1000 0.15 {case.rolling}" if case.rolling else ""
    as_circle = math.sqrt(16 * math.sin(math.pi / 16) / math.pi)
    silo = f"""
fix side all wall/gran granular {law} zcylinder {0.035 * as_circle}
region ring cone z 0 0 {0.016 * as_circle} 0.04 -1e-6 0 side in open 1 open 2"""
    opening = f"unfix floor\nfix ring all wall/gran/region granular {law} region ring"
    gate = f"\nfix floor all wall/gran granular {law} zplane 0 NULL"
    return f"pair_style granular\npair_coeff * * {law}{silo if case.has_silo else ''}{gate}", opening


def script(case: Case, program: str, skin: float) -> str:
    model, opening = (liggghts_model if program == "liggghts" else lammps_model)(case)
    ghosts = "communicate single vel yes" if program == "liggghts" else "comm_modify vel yes"
    return f"""
units si
atom_style sphere
atom_modify map array
boundary {case.boundary}
newton off
{ghosts}
read_data grains.data
neighbor {skin} bin
neigh_modify delay 0 every 1 check yes
{model}
timestep {STEP}
fix weight all gravity 9.81 vector 0 0 -1
fix move all nve/sphere
variable level equal xcm(all,z)
variable left equal mass(all)
thermo_style custom step v_level v_left
thermo_modify lost ignore norm no
thermo {SAMPLE_STEPS}
run {case.stages[0]}
{opening if case.has_silo else ""}
run {case.stages[1]}
"""


def write_grains(case: Case, results: Path, file: Path) -> None:
    with h5py.File(results) as run:
        centres, radii = run["fields/position"][0], run["fields/radius"][0]
    box = "".join(f"{case.box[2 * k]} {case.box[2 * k + 1]} {axis}lo {axis}hi\n" for k, axis in enumerate("xyz"))
    rows = "".join(f"{k + 1} 1 {2 * r} {DENSITY} {x} {y} {z}\n" for k, (r, (x, y, z)) in enumerate(zip(radii, centres)))
    file.write_text(f"grains\n\n{len(radii)} atoms\n1 atom types\n\n{box}\nAtoms\n\n{rows}")


def answers(case: Case, times: Any, levels: Any, masses: Any) -> str:
    if not case.has_silo:
        return f"centre of mass {1e3 * levels[-1]:.2f} mm"
    rate = -np.polyfit(times[times >= 0.45], masses[times >= 0.45], 1)[0]
    return f"level {1e3 * np.interp(0.24, times, levels):.2f} mm, rate {rate:.4f} kg/s"


def run_peer(case: Case, program: str, skin: float, folder: Path) -> tuple[float, str]:
    (folder / "in").write_text(script(case, program, skin))
    done = subprocess.run([program, "-in", "in"], cwd=folder, capture_output=True, text=True, check=False)
    loops = [float(seconds) for seconds in re.findall(r"Loop time of (\S+)", done.stdout)]
    if len(loops) != 2:
        raise SystemExit(done.stdout[-2000:] + done.stderr)
    rows = np.array(re.findall(r"^ *(\d+) +([\d.e-]+) +([\d.e-]+) *$", done.stdout, re.MULTILINE), dtype=float)
    return sum(loops), answers(case, STEP * rows[:, 0], rows[:, 1], rows[:, 2])


def run_lockstep(case: Case, precision: str, folder: Path) -> tuple[float, str]:
    command = [os.environ.get("LOCKSTEP", "lockstep"), "run", str(SCENARIOS / f"{case.name}.yaml"), "-o", str(folder)]
    options = ["--backend", "cpu", "--threads", "1", "--quiet", "--force", "--set", f"precision={precision}"]
    subprocess.run([*command, *options], check=True)
    with h5py.File(folder / "results.h5") as run:
        level = next(run["series"][name] for name in run["series"] if re.fullmatch(r"grains.*position.z", name))
        found = answers(case, run["axes/series/time"][:], level[:], run["series/mass"][:])
    return json.loads((folder / "summary.json").read_text())["timing"]["stepping_s"], found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="+", choices=list(CASES))
    parser.add_argument("--skins", type=float, nargs="+", default=[0.5e-3, 1e-3], help="of the peers, in m")
    arguments = parser.parse_args()
    for case in map(CASES.__getitem__, arguments.cases):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            runs = {f"Lockstep, {kind}": run_lockstep(case, kind, folder / "run") for kind in ("single", "double")}
            write_grains(case, folder / "run" / "results.h5", folder / "grains.data")
            for title, program in (("LIGGGHTS", "liggghts"), ("LAMMPS", "lmp")):
                runs[title] = min(run_peer(case, program, skin, folder) for skin in arguments.skins)
        for title, (seconds, found) in runs.items():
            print(f"{case.name:10} {title:16} {seconds:6.1f} s  {found}", flush=True)


if __name__ == "__main__":
    main()
