"""report.html: one file that needs no network, and stays under 10 MB."""

from __future__ import annotations

import os
import warnings
from pathlib import Path

import matplotlib
import matplotlib.style

from lockstep import folders
from lockstep.errors import LockstepError
from lockstep.report.figures import STYLE
from lockstep.report.of_run import run_page
from lockstep.report.of_sweep import sweep_page
from lockstep.run_folder import Run

CANNOT_WRITE = 3


def write_report(folder: str | os.PathLike[str]) -> Path:
    """Writes the report of a run or a sweep into its folder, and returns its path."""
    opened = folders.open(folder)
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser has more fonts than matplotlib
        page = run_page(opened) if isinstance(opened, Run) else sweep_page(opened)
    file, partial = opened.folder / "report.html", opened.folder / "report.html.part"
    try:
        partial.write_text(page.html(), encoding="utf-8", errors="replace")
        partial.replace(file)
    except OSError as error:
        if partial.is_file():
            partial.unlink()
        raise LockstepError(f"cannot write {file}: {error.strerror}", CANNOT_WRITE) from error
    return file
