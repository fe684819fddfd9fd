"""Times a sweep of each module's starter over its seed, side by side and one row after the other.

    python3 tests/benchmarks/sweeps.py cpu|cuda [MODULE ...] [--rows 256] [--set output.fields=none]

Only the first few rows are run one after the other, on one core or one stream. Their time, less that of a sweep of one
row, is scaled up to all. Those rows must have the same bytes both ways. Files go to the working folder.
"""

import argparse
import filecmp
import tempfile
from pathlib import Path

from program import MODULES, print_row, printed, sets, starter, timed_run

FEW = 9


def have_same_bytes(first: Path, second: Path) -> bool:
    """A summary and a checkpoint hold timings. The layout of a compressed array may differ, so values are compared."""
    files = [file.relative_to(first) for file in first.glob("row_*/**/*") if file.is_file()]
    results = [file for file in files if file.suffix not in (".json", ".h5")]
    for row in first.glob("row_*"):
        printed("compare", row, second / row.name, "--within=0")
    return bool(results) and all(filecmp.cmp(first / file, second / file, shallow=False) for file in results)


def measure(module: str, rows: int, options: list[str], folder: Path) -> None:
    def sweep(name: str, count: int, *more: str) -> float:
        seeds = sets(f"sweep.seed={list(range(1, count + 1))}")
        return timed_run(starter(module, folder), folder / name, *options, *seeds, *more)

    one_by_one = ("--jobs=1", "--threads=1")
    one, few = sweep("few", 1, *one_by_one), sweep("few", FEW, *one_by_one)
    in_turn = one + (few - one) * (rows - 1) / (FEW - 1)
    together = sweep("all", rows)
    is_same = have_same_bytes(folder / "few", folder / "all")
    print_row(module, in_turn, together, in_turn / together, "same" if is_same else "DIFFERENT")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("backend", choices=["cpu", "cuda"])
    parser.add_argument("modules", nargs="*", default=MODULES)
    parser.add_argument("--rows", type=int, default=256)
    parser.add_argument("--set", action="append", default=[])
    arguments = parser.parse_args()
    print_row("module", "in turn, s", "side by side, s", "gain", "bytes")
    for module in arguments.modules:
        with tempfile.TemporaryDirectory(dir=".") as folder:
            measure(module, arguments.rows, [f"--backend={arguments.backend}", *sets(*arguments.set)], Path(folder))


if __name__ == "__main__":
    main()
