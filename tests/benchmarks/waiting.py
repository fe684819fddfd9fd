"""Times what a user waits for, from the command to its exit. It needs a GPU. Files go to the working folder.

    python3 tests/benchmarks/waiting.py starters|headlines|tenths [MODULE ...]
    python3 tests/benchmarks/waiting.py choices SCENARIO ...

starters: `check`, a run of a few steps, and the whole starter on each back end; the least of three times.
headlines: each headline case with its default output, and the time outside its steps.
tenths: the same cases at a tenth of the size.
choices: each scenario on both back ends, and the one that `auto` takes.
"""

import argparse
import re
import tempfile
from pathlib import Path

from program import MODULES, SCENARIOS, print_row, printed, seconds, sets, starter, summary_of, timed_run

# The case, what it needs to be one run, and what makes it a tenth of the size.
HEADLINES = {
    "waves": ("barred_beach", [], ["parameters.spacing=1.6 m"]),
    "josephson": ("direct_ramp", [], ["model.trajectories=52429"]),
    "neurons": ("microcircuit", [], ["parameters.scale=0.1"]),
    "beams": ("gap_484", ["sweep=null"], ["parameters.particles=10000"]),
    "heart": ("benchmark", [], ["model.geometry.spacing=0.5386 mm"]),
    "radio": ("country_network", [], ["model.area={x: [0, 100 km], y: [0, 100 km], resolution: 80 m}"]),
    "relaxation": ("large_disc", [], ["parameters.rings=190"]),
    "granular": ("bed_benchmark", [], ["parameters.side=0.9487 m"]),
}
SHORTENED = {"josephson": ["model.trajectories=64"], "radio": [], "relaxation": []}


def time_starter(module: str, folder: Path) -> None:
    file, out = starter(module, folder), folder / "out"
    check = min(seconds("check", file) for _ in range(3))
    few_steps = sets(*SHORTENED.get(module, ["time.steps=10"]))
    options = [few_steps, ["--backend=cpu"], ["--backend=cuda"], []]
    times = [min(timed_run(file, out, *each) for _ in range(3)) for each in options]
    print_row(module, check, *times, summary_of(out)["backend"])


def time_headline(module: str, folder: Path, is_tenth: bool) -> None:
    case, as_one_run, to_tenth = HEADLINES[module]
    options = sets(*as_one_run) + ([*sets(*to_tenth), "--backend=cuda"] if is_tenth else [])
    whole = timed_run(SCENARIOS / module / f"{case}.yaml", folder / "out", *options)
    timing = summary_of(folder / "out")["timing"]
    rest = whole - timing["stepping_s"]
    written = sum(file.stat().st_size for file in folder.rglob("*")) / 1e6
    parts = [timing[part] for part in ("setup_s", "stepping_s", "output_s")]
    print_row(case, whole, *parts, rest, f"{100 * rest / whole:.0f} %", f"{written:.0f}")


def time_choice(scenario: Path, folder: Path) -> None:
    times = {name: timed_run(scenario, folder / "out", f"--backend={name}") for name in ("cpu", "cuda")}
    chosen = re.findall(r"back end +(\w+)", printed("check", scenario))[0]
    print_row(scenario.stem, *times.values(), chosen, times[chosen] / min(times.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["starters", "headlines", "tenths", "choices"])
    parser.add_argument("modules", nargs="*", default=MODULES)
    arguments = parser.parse_args()
    if arguments.what == "starters":
        print_row("module", "check", "a few steps", "cpu", "cuda", "auto", "auto takes")
    elif arguments.what == "choices":
        print_row("scenario", "cpu", "cuda", "auto takes", "over the better")
    else:
        print_row("case", "whole", "set-up", "steps", "output", "all but the steps", "share", "MB")
    for module in arguments.modules:
        with tempfile.TemporaryDirectory(dir=".") as folder:
            if arguments.what == "starters":
                time_starter(module, Path(folder))
            elif arguments.what == "choices":
                time_choice(Path(module), Path(folder))
            else:
                time_headline(module, Path(folder), arguments.what == "tenths")


if __name__ == "__main__":
    main()
