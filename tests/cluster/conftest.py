"""A real launcher. LOCKSTEP_MPIRUN names it."""

import os
import shutil
import subprocess
import time

import pytest

# Each rank notes its process id, and may be given a fault of its own.
RANK_SCRIPT = 'rank=${OMPI_COMM_WORLD_RANK:-$PMI_RANK}; echo $$ > pid.$rank; eval "$PRELUDE"; exec "$@"'
OPEN_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "LSAN_OPTIONS": "detect_leaks=0",  # its plug-ins leak, and have no names by the end
}


class Job:
    def __init__(self, folder, command, prelude):
        self.folder = folder
        self.log = folder / "job.log"
        with self.log.open("w") as log:
            environment = {**os.environ, **OPEN_MPI, "PRELUDE": prelude}
            self.process = subprocess.Popen(
                command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def until(self, has_happened):
        while not has_happened():
            assert self.process.poll() is None, self.log.read_text()
            time.sleep(0.002)

    def signal(self, rank, number):
        os.kill(int((self.folder / f"pid.{rank}").read_text()), number)

    def end(self, status=0):
        """Returns all that it printed. A status of None is any but 0."""
        try:
            self.process.wait(timeout=3000 if "ASAN_OPTIONS" in os.environ else 300)
        finally:
            self.process.terminate()
        printed = self.log.read_text()
        assert self.process.returncode != 0 if status is None else self.process.returncode == status, printed
        return printed


class Launcher:
    def __init__(self, lockstep, path):
        self.lockstep = lockstep
        self.path = path

    def start(self, ranks, *arguments, prelude="", options=()):
        command = [self.path, *options, "-n", str(ranks), "sh", "-c", RANK_SCRIPT, "sh", self.lockstep.path]
        return Job(self.lockstep.folder, [*command, *arguments], prelude)

    def __call__(self, ranks, *arguments, status=0, **settings):
        return self.start(ranks, *arguments, **settings).end(status)


@pytest.fixture
def mpirun(lockstep):
    path = shutil.which(os.environ.get("LOCKSTEP_MPIRUN") or "mpirun")
    if path is None or "not in this build" in lockstep("devices"):
        pytest.skip("it needs a build with MPI, and mpirun")
    return Launcher(lockstep, path)
