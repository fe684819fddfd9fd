"""Opens a folder as what it is."""

from __future__ import annotations

import os
from pathlib import Path

from lockstep.errors import LockstepError
from lockstep.run_folder import Run
from lockstep.sweep_folder import Sweep


def open(folder: str | os.PathLike[str]) -> Run | Sweep:
    """The run or the sweep in a folder. One that is still going, or was killed, opens up to its last whole output."""
    path = Path(folder).expanduser().absolute()
    if (path / "sweep.json").exists():
        return Sweep(path)
    if (path / "summary.json").exists():
        return Run(path)
    cause = "this is not a run folder, since it has no summary.json" if path.exists() else "there is no such folder"
    raise LockstepError(f"{folder}: {cause}")
