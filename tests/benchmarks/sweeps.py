"""Times a sweep of each module's starter over its seed, side by side and one row after the other.

    python3 tests/benchmarks/sweeps.py cpu|cuda [MODULE ...] [--rows 256] [--in-turn 9] [--set output.fields=none]

One after the other is on one core or one stream, and must give the same bytes. With `--in-turn`, only so many rows are
run that way, and their time, less that of a sweep of one row, is scaled up. That is too rough on a GPU, whose start
takes as long as several rows. Files go to the working folder.
"""

import argparse
import filecmp
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from program import MODULES, print_row, printed, sets, starter, timed_run


def have_same_bytes(first: Path, second: Path) -> bool:
    """A summary and a checkpoint hold timings. The layout of a compressed array may differ, so values are compared."""
    files = [file.relative_to(first) for file in first.glob("row_*/**/*") if file.is_file()]
    results = [file for file in files if file.suffix not in (".json", ".h5")]
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda row: printed("compare", row, second / row.name, "--within=0"), first.glob("row_*")))
    return bool(results) and all(filecmp.cmp(first / file, second / file, shallow=False) for file in results)


def measure(module: str, rows: int, few: int, options: list[str], folder: Path) -> None:
    def sweep(name: str, count: int, *more: str) -> float:
        seeds = sets(f"sweep.seed={list(range(1, count + 1))}")
        return timed_run(starter(module, folder), folder / name, *options, *seeds, *more)

    one_by_one = ("--jobs=1", "--threads=1")
    one = sweep("few", 1, *one_by_one)
    in_turn = one + (sweep("few", few, *one_by_one) - one) * (rows - 1) / (few - 1)
    together = sweep("all", rows)
    is_same = have_same_bytes(folder / "few", folder / "all")
    print_row(module, in_turn, together, in_turn / together, "same" if is_same else "DIFFERENT")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("backend", choices=["cpu", "cuda"])
    parser.add_argument("modules", nargs="*", default=MODULES)
    parser.add_argument("--rows", type=int, default=256)
    parser.add_argument("--in-turn", type=int)
    parser.add_argument("--set", action="append", default=[])
    arguments = parser.parse_args()
    options = [f"--backend={arguments.backend}", *sets(*arguments.set)]
    print_row("module", "in turn, s", "side by side, s", "gain", "bytes")
    for module in arguments.modules:
        with tempfile.TemporaryDirectory(dir=".") as folder:
            measure(module, arguments.rows, arguments.in_turn or arguments.rows, options, Path(folder))


if __name__ == "__main__":
    main()
