#!/usr/bin/python3
"""Measures how the time and the memory of reading and set-up grow, from a usual size to ten times that.

    LOCKSTEP=build/lockstep tests/benchmarks/growth.py [PATTERN ...]

It prints a Markdown table. The ratios are of what a case takes beyond the same case at a size of next to nothing.
Where the usual size takes too little to be measured, there is a lower bound if that is above 10, and else a dash.
"""

import argparse
import fnmatch
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from growth_cases import CASES

PROGRAM = Path(os.environ.get("LOCKSTEP", Path(__file__).parents[2] / "build" / "lockstep")).resolve()
LEAST_SECONDS, LEAST_MEGABYTES = 0.02, 10  # a smaller difference is lost in the noise of starting
MOST_SECONDS, MOST_BYTES = 20, 4 << 30

# A child's peak starts at that of its parent, so the program is started by a process that holds next to nothing.
STARTER = f"""
import os, resource, sys
resource.setrlimit(resource.RLIMIT_CPU, ({MOST_SECONDS}, {MOST_SECONDS}))
resource.setrlimit(resource.RLIMIT_AS, ({MOST_BYTES}, {MOST_BYTES}))
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=[(os.POSIX_SPAWN_DUP2, 2, 1)])
_, status, usage = os.wait4(child, 0)
print(os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Failure(Exception):
    pass


def run_once(case, folder):
    action = ["run", "s.yaml", "-o", "out"] if case.runs else ["check", "s.yaml"]
    command = [sys.executable, "-S", "-c", STARTER, PROGRAM, *action, "--backend", "cpu", "--threads", "1"]
    shutil.rmtree(folder / "out", ignore_errors=True)
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    status, seconds, kibibytes = map(float, done.stdout.split())
    if status != case.status:
        raise Failure(f"status {status:.0f} after {seconds:.1f} s. {done.stderr[-600:]}")
    return Cost(seconds, kibibytes * 1024 / 1e6)


def cost_of(case, size, root):
    """The least of up to three runs, if they are short."""
    folder = root / f"{case.name}-{size}"
    folder.mkdir(parents=True, exist_ok=True)
    for name, contents in case.files(size).items():
        (folder / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
    costs = [run_once(case, folder)]
    while len(costs) < 3 and sum(cost.seconds for cost in costs) < 0.3:
        costs.append(run_once(case, folder))
    return Cost(*map(min, zip(*costs)))


def ratio(empty, usual, large, least):
    if usual - empty >= least:
        return f"{(large - empty) / (usual - empty):.1f}"
    return f"over {(large - empty) / least:.0f}" if large - empty > 10 * least else "-"


def row_of(case, root):
    empty, usual, large = (cost_of(case, size, root) for size in (case.least, case.usual, 10 * case.usual))
    return [
        f"{usual.seconds:.2f}",
        f"{large.seconds:.2f}",
        f"{usual.megabytes:.0f}",
        f"{large.megabytes:.0f}",
        ratio(empty.seconds, usual.seconds, large.seconds, LEAST_SECONDS),
        ratio(empty.megabytes, usual.megabytes, large.megabytes, LEAST_MEGABYTES),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("patterns", nargs="*", default=["*"], help="names of cases, with * for any text")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the inputs there")
    options = parser.parse_args()
    chosen = [case for case in CASES if any(fnmatch.fnmatch(case.name, pattern) for pattern in options.patterns)]
    if not chosen:
        parser.error("the cases are " + ", ".join(case.name for case in CASES))
    print("| case | usual size | CPU s | at 10x | peak MB | at 10x | time ratio | memory ratio |")
    print("| --- | --- |" + " ---: |" * 6)
    status = 0
    for case in chosen:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                cells = row_of(case, options.keep or Path(scratch))
            except Failure as failure:
                print(f"{case.name}: {failure}", file=sys.stderr)
                cells, status = ["failed"] + [""] * 5, 1
        print("| " + " | ".join([case.name, f"{case.usual:,} {case.items}", *cells]) + " |", flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main())
