"""How ranks start, and what they refuse."""

import json
import os

import pytest


@pytest.fixture
def junction(lockstep):
    lockstep("new", "josephson", "junction.yaml")
    return ("run", "junction.yaml", "--set=model.trajectories=64", "--backend=cpu")


@pytest.mark.parametrize("physics", ["waves", "heart", "relaxation", "granular"])
def test_a_module_that_needs_one_rank_says_so_once_and_writes_nothing(lockstep, mpirun, physics):
    lockstep("new", physics, "one.yaml")
    printed = mpirun(2, "run", "one.yaml", "-o", "out", status=2)
    assert printed.count(f"one run of {physics} cannot be divided among 2 ranks") == 1
    assert not (lockstep.folder / "out").exists()


def test_a_bad_scenario_or_a_used_folder_is_told_once(lockstep, mpirun, junction):
    assert mpirun(3, *junction, "--set=model.trajectorys=3", status=2).count("did you mean") == 1
    assert mpirun(3, *junction, "--no-such-flag", status=2).count("--no-such-flag") == 1
    lockstep(*junction)
    assert mpirun(3, *junction, status=2).count("already holds a run") == 1
    mpirun(3, *junction, "--force")
    assert mpirun(3, "resume", "runs/junction").count("The run is finished") == 1


@pytest.mark.parametrize("sweep", ["{}", "{model.traces: [0, 1]}"])
@pytest.mark.usefixtures("junction")
def test_a_fault_of_one_later_rank_ends_all_with_its_message(lockstep, mpirun, sweep):
    lockstep("new", "josephson", "other.yaml")
    with (lockstep.folder / "other.yaml").open("a") as other:
        other.write("seed: 2\n")
    prelude = "if [ $rank = 2 ]; then exec 7<other.yaml; else exec 7<junction.yaml; fi"
    printed = mpirun(3, "run", "/dev/fd/7", "-o", "out", f"--set=sweep={sweep}", prelude=prelude, status=2)
    assert printed.count("on rank 2: the scenario or one of its input files differs") == 1
    assert not (lockstep.folder / "out").exists()


def test_ranks_share_the_cores(lockstep, mpirun, junction):
    lockstep(*junction, "-o", "alone")
    cores = lockstep.summary("alone")["timing"]["threads"]
    for ranks in (1, 2):
        mpirun(ranks, *junction, "-o", str(ranks))
        assert lockstep.summary(str(ranks))["timing"]["threads"] == max(1, cores // ranks)


def test_ranks_with_different_commands_work_by_themselves(lockstep, mpirun):
    mpirun(2, "run", "s.yaml", "-o", prelude='set -- "$@" out$rank')
    lockstep("compare", "out0", "out1")
    assert lockstep.summary("out1")["timing"]["ranks"] == 1


def test_ranks_with_different_commands_may_not_share_a_folder(lockstep, mpirun):
    printed = mpirun(2, "run", "s.yaml", prelude='set -- "$@" --threads=$((rank + 1))', status=2)
    assert printed.count("would write to the same folder") == 1
    assert not (lockstep.folder / "runs").exists()


def test_a_bad_flag_on_a_later_rank_is_told(lockstep, mpirun):
    sweep = ("run", "s.yaml", "--set=sweep={model.cfl: [0.5, 0.4]}")
    assert "found 3/2" in mpirun(2, *sweep, prelude='set -- "$@" --shard=$((2 * rank + 1))/2', status=2)


def test_without_a_launcher_mpi_is_not_started(lockstep, junction):
    batch_script = {"SLURM_NTASKS": "8", "SLURM_PROCID": "0"}
    lockstep(*junction, env={**os.environ, **batch_script, "OMPI_MCA_pml": "none_such"})


def test_tasks_that_cannot_reach_each_other_do_not_each_run(lockstep, junction):
    task = {**os.environ, "SLURM_STEP_NUM_TASKS": "2"}
    assert "--mpi=pmix" in lockstep(*junction, env={**task, "SLURM_PROCID": "0"}, status=2)
    assert lockstep(*junction, env={**task, "SLURM_PROCID": "1"}) == ""
    assert not (lockstep.folder / "runs").exists()
    lockstep(*junction, env={**task, "SLURM_PROCID": "1", "LOCKSTEP_MPI": "off"})
    assert lockstep.summary("runs/junction")["status"] == "finished"


def test_bench_sets_the_ranks_against_one(lockstep, mpirun):
    assert mpirun(2, "bench", "sweep", "--json=figures.json").count("efficiency") == 1
    (figures,) = json.loads((lockstep.folder / "figures.json").read_text())["scaling"]
    assert (figures["ranks"], figures["passed"]) == (2, True)
    assert figures["efficiency"] == pytest.approx(figures["all_ranks"] / figures["one_rank"] / 2)
    assert not list(lockstep.folder.glob("lockstep-bench*"))
