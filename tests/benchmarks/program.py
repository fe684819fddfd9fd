"""Runs the program, and times it from command to exit. LOCKSTEP names it, if it is not on the path."""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path
from typing import Any

PROGRAM = os.environ.get("LOCKSTEP", "lockstep")
SCENARIOS = Path(__file__).resolve().parents[2] / "scenarios"
MODULES = ["waves", "josephson", "neurons", "beams", "heart", "radio", "relaxation", "granular"]


def printed(*arguments: str | Path) -> str:
    done = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(done.stderr)
    return done.stdout


def seconds(*arguments: str | Path) -> float:
    started = time.perf_counter()
    printed(*arguments)
    return time.perf_counter() - started


def timed_run(scenario: Path, out: Path, *options: str) -> float:
    shutil.rmtree(out, ignore_errors=True)
    return seconds("run", scenario, "-o", out, "--quiet", *options)


def summary_of(folder: Path) -> Any:
    return json.loads((folder / "summary.json").read_text())


def starter(module: str, folder: Path) -> Path:
    file = folder / f"{module}.yaml"
    seconds("new", module, file, "--force")
    return file


def sets(*assignments: str) -> list[str]:
    return [f"--set={assignment}" for assignment in assignments]


def print_row(*cells: object) -> None:
    print(
        "| " + " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )
