"""The commands, scenarios and Python that the manual prints are ones that run.

A page's blocks run in order, in one folder. A block with a file's name after its language is saved under that name.
Commands that build take many minutes, and run only with LOCKSTEP_TEST_BUILDS=1, in a clone of the last commit.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
SHOWN_ONLY = {"text", "cpp", "json"}
BUILDS = re.compile(r"\b(cmake|venv|pip|LOCKSTEP_PACKAGES|physics/)|lockstep.sh (test|.* (walk|first.yaml))")

# For what a machine of tests lacks. test_view.py draws where there is ParaView, and tests/cluster/ has real ranks.
STAND_INS = {
    "srun": 'while [[ $1 == --* ]]; do shift; done; exec "$@"',
    "mpirun": 'shift 2; exec "$@"',
    "paraview": 'exec python3 -c "import ast, sys; ast.parse(open(sys.argv[1]).read())" "${1#--script=}"',
    "pvpython": 'exec paraview "$1"',
}
SLURM = {"SLURM_JOB_ID": "7", "SLURM_CPUS_PER_TASK": "1", "SLURM_ARRAY_TASK_ID": "1"}

AT_THE_MAST = "outside the range of P.1812"  # the cells within 250 m of it

SWEEP = """\
physics: waves
time: {end: 1 s}
model: {grid: {x: [0, 10 m], spacing: 1 m}, bathymetry: {depth: 1 m}}
sweep: {seed: [1, 2]}
"""


def blocks_of(page):
    return re.findall(r"^```(\w*) ?(\S*)\n(.*?)^```", page.read_text(), re.S | re.M)


def write_script(path, body):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/usr/bin/env bash\n{body}\n")
    path.chmod(0o755)


def write_radio_inputs(folder):
    np.full((1201, 1201), 300, ">i2").tofile(folder / "N46E014.hgt")
    shutil.copy(ROOT / "tests/fuzz/seeds/antenna/panel.msi", folder)
    (folder / "sites.csv").write_text("name,lat,lon\nhill,46.1,14.6\n")


def provide_what_is_assumed(page, lockstep):
    """What a page takes the reader to have."""
    folder = lockstep.folder
    if page.name not in ("installing.md", "tutorial.md"):
        (folder / "scenarios").symlink_to(ROOT / "scenarios")
    for program in ("lockstep.sh", "build/lockstep"):
        write_script(folder / program, 'exec lockstep "$@"')
    if page.name == "clusters.md":
        (folder / "scenario.yaml").write_text(SWEEP)
    if page.name == "radio.md":
        write_radio_inputs(folder)
    if page.name in ("results.md", "run-folder.md"):
        shorter = ("--set=time.end=2 s", "--set=measure=null", "--set=expect=null")
        lockstep("run", "scenarios/waves/island_swell.yaml", *shorter)


def run_commands(text, folder, environment):
    done = subprocess.run(["bash", "-eu", "-c", text], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, text + done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture
def shell(lockstep, tmp_path_factory):
    programs = tmp_path_factory.mktemp("programs")
    (programs / "lockstep").symlink_to(Path(lockstep.path).resolve())
    for name, body in STAND_INS.items():
        write_script(programs / name, body)
    return {**os.environ, **SLURM, "PATH": f"{programs}:{os.environ['PATH']}"}


@pytest.mark.parametrize("page", [page for page in PAGES if blocks_of(page)], ids=lambda page: page.stem)
def test_a_page_runs_with_no_warning_or_miss(page, lockstep, shell, monkeypatch):
    provide_what_is_assumed(page, lockstep)
    monkeypatch.chdir(lockstep.folder)
    names = {}
    for language, file, text in blocks_of(page):
        if file:
            Path(file).write_text(text)
        elif language == "yaml":
            Path("example.yaml").write_text(text)
            warnings = lockstep("run", "example.yaml", "--force", "--quiet").splitlines()
            assert [line for line in warnings if AT_THE_MAST not in line] == []
        elif language == "python":
            exec(text, names)
        elif language == "sh":
            commands = "".join(line for line in text.splitlines(True) if not BUILDS.search(line))
            if page.name == "clusters.md":  # its lines are alternatives
                commands = commands.replace("\nsrun --mpi=pmix build", "\nrm -r runs; srun --mpi=pmix build")
            assert not re.search("^warning|MISS", run_commands(commands, lockstep.folder, shell), re.M)
        else:
            assert language in SHOWN_ONLY


def building_blocks(page):
    return [text for language, _, text in blocks_of(page) if language == "sh" and BUILDS.search(text)]


@pytest.mark.skipif("LOCKSTEP_TEST_BUILDS" not in os.environ, reason="it takes long; set LOCKSTEP_TEST_BUILDS=1")
@pytest.mark.parametrize("page", [page for page in PAGES if building_blocks(page)], ids=lambda page: page.stem)
def test_the_commands_that_build(page, tmp_path):
    checkout = tmp_path / "checkout"
    subprocess.run(["git", "clone", "--quiet", ROOT, checkout], check=True)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("LOCKSTEP")}
    for text in building_blocks(page):
        run_commands(text, checkout, {**environment, "HOME": str(tmp_path)})
        if "physics/" in text:  # the step that the page gives in words
            lists = checkout / "CMakeLists.txt"
            lists.write_text(lists.read_text().replace("(granular)", "(granular)\nlockstep_module(walk)"))
        shutil.rmtree(checkout / "build", ignore_errors=True)  # the ways of installing do not rest on each other


def test_commands_in_running_text_exist_with_their_options(lockstep):
    quoted = [
        found for page in PAGES for found in re.findall(r"`(?:\./)?lockstep(?:\.sh)? ([a-z][^`]*)`", page.read_text())
    ]
    assert len(quoted) > 20
    options = {name: lockstep("--complete", name, "--").split() for name in lockstep("--complete", "").split()}
    for command, *words in map(str.split, quoted):
        if command != "test":  # the script's own
            assert {word for word in words if word.startswith("--")} <= set(options[command]), (command, words)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
    for target in re.findall(r'(?:\]\(|src=")(?!https:)([^)"\s]+)', prose):
        file, _, anchor = target.partition("#")
        linked = page.parent / file if file else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors_of(linked), target
