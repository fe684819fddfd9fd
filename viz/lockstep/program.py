"""Runs the program."""

from __future__ import annotations

import importlib.metadata
import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from lockstep import folders
from lockstep.arrays import Result
from lockstep.errors import LockstepError
from lockstep.run_folder import Run
from lockstep.sweep_folder import Sweep

RUN_FAILED = 3


def own_programs() -> Iterator[Path]:
    """Where the program of this package is: in a checkout, under an installed prefix, or where pip put it."""
    package = Path(__file__).resolve().parent
    yield package.parent.parent / "build" / "lockstep"
    if package.match("share/lockstep/python/lockstep"):
        yield package.parents[3] / "bin" / "lockstep"
    for installed in importlib.metadata.distributions(name="lockstep", path=[str(package.parent)]):
        yield from (Path(file.locate()) for file in installed.files or () if file.match("bin/lockstep"))


def find_program() -> str:
    """The one that LOCKSTEP names, or this package's own, or the one on the path."""
    own = next((str(path) for path in own_programs() if path.is_file()), "lockstep")
    program = shutil.which(os.environ.get("LOCKSTEP") or own)
    if program is None:
        raise LockstepError("the program lockstep was not found; put it on the PATH, or name it in LOCKSTEP")
    return program


def plain_data(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return str(Path(value).absolute())
    return value.tolist() if hasattr(value, "tolist") else list(value)


def as_yaml(key: str, value: Any) -> str:
    """JSON is YAML. A text stays a text, unless it is a list or a map as the command line would take it."""
    if isinstance(value, Result) and value.unit not in ("", "1"):
        value = f"{float(value)!r} {value.unit}"
    if isinstance(value, str) and value.startswith(("[", "{")) and key != "title":
        return value
    return json.dumps(value, ensure_ascii=False, default=plain_data)


def new_folder(scenario: Path) -> Path:
    """It is made at once, so that runs that start together do not take the same."""
    for number in itertools.count(1):
        folder = Path("runs") / (scenario.stem if number == 1 else f"{scenario.stem}-{number}")
        try:
            folder.mkdir(parents=True)
            break
        except FileExistsError:
            continue
    return folder


def execute(command: list[str], quiet: bool) -> tuple[int, str]:
    """Returns the exit status, and what went to standard error."""
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, encoding="utf-8", errors="replace"
    ) as process:
        lines = []
        try:
            for line in process.stderr or ():
                lines.append(line)
                print(line if not quiet else "", end="", file=sys.stderr)
        except KeyboardInterrupt:
            process.send_signal(signal.SIGINT)
            process.communicate()  # it writes its checkpoint
            raise
    return process.returncode, "".join(lines)


def run(
    scenario: str | os.PathLike[str],
    set: Mapping[str, Any] | None = None,
    *,
    output: str | os.PathLike[str] | None = None,
    force: bool = False,
    backend: str = "auto",
    threads: int | None = None,
    report: bool = False,
    quiet: bool = True,
) -> Run | Sweep:
    """Runs a scenario file, and opens its folder.

    `set` maps the paths of keys to values, such as {"time.end": "20 s", "seed": 3}; None removes a key. Without
    `output` the folder is runs/NAME, or runs/NAME-2 and so on. The program's warnings become Python's. It raises a
    LockstepError with the program's message, unless only some rows of a sweep failed.
    """
    command = [find_program(), "run", f"--backend={backend}"]
    command += [f"--set={key}={as_yaml(key, value)}" for key, value in (set or {}).items()]
    flags = {"--force": force, "--report": report, "--quiet": quiet, f"--threads={threads}": threads is not None}
    folder = new_folder(Path(scenario)) if output is None else Path(output).expanduser()
    command += [
        *(flag for flag, is_set in flags.items() if is_set),
        f"--output={folder}",
        "--",
        str(Path(scenario).expanduser()),
    ]

    status, messages = execute(command, quiet)
    some_rows_failed = status == RUN_FAILED and "error: row_" in messages
    if status != 0 and not some_rows_failed:
        if output is None and not any(folder.iterdir()):
            folder.rmdir()
        raise LockstepError(messages.strip() or f"the program ended with status {status}", status)
    for line in messages.splitlines() if quiet else ():
        warnings.warn(line.removeprefix("warning: "), stacklevel=2)
    return folders.open(folder)
