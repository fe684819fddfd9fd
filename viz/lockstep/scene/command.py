"""The command line of view.py."""

from __future__ import annotations

import argparse
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from paraview import simple

from lockstep.scene.canvas import SIZE, is_in_window
from lockstep.scene.stage import Stage


def save_movie(view: Any, file: Path, rate: int) -> None:
    if file.suffix in (".avi", ".ogv", ".png"):
        simple.SaveAnimation(
            str(file), view, ImageResolution=SIZE, **({} if file.suffix == ".png" else {"FrameRate": rate})
        )
        return
    with tempfile.TemporaryDirectory() as folder:
        save_movie(view, Path(folder) / "frame.png", rate)
        colours = [] if file.suffix == ".gif" else ["-pix_fmt", "yuv420p"]
        frames = ["-framerate", str(rate), "-i", f"{folder}/frame.%04d.png"]
        subprocess.run(["ffmpeg", "-y", "-loglevel", "error", *frames, *colours, str(file)], check=True)


def own_folder() -> Path:
    """The window of ParaView may run a script without telling it its name. Then the command line has it."""
    named = [globals().get("__file__", ""), *sys.argv]
    command_line = Path("/proc/self/cmdline")
    if command_line.exists():
        words = command_line.read_text(errors="surrogateescape").split("\0")
        named += [word.removeprefix("--script=") for word in words]
    for folder in [*(Path(name).resolve().parent for name in named if name.endswith(".py")), Path.cwd()]:
        if (folder / "summary.json").exists() and (folder / "fields.pvd").exists():
            return folder
    raise SystemExit("view.py must lie in a run folder, beside summary.json and fields.pvd")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="pvpython view.py", description="Shows this run, or saves a picture or a film of it."
    )
    parser.add_argument("--screenshot", type=Path, metavar="FILE", help="a .png, .jpg or .tif")
    parser.add_argument(
        "--time", type=float, metavar="SECONDS", help="of the screenshot; for a structure, the number of a stage"
    )
    parser.add_argument(
        "--movie", type=Path, metavar="FILE", help="an .avi or .ogv; with ffmpeg also .mp4, .webm or .gif"
    )
    parser.add_argument("--rate", type=int, default=12, help="frames a second")
    options = parser.parse_args([] if is_in_window() else sys.argv[1:])
    if options.movie and options.movie.suffix not in (".avi", ".ogv", ".png") and not shutil.which("ffmpeg"):
        parser.error(f"{options.movie.suffix} needs ffmpeg; install that, or write an .avi or .ogv")
    for file in (options.screenshot, options.movie):
        if file and not file.absolute().parent.is_dir():
            parser.error(f"{file.parent}: there is no such folder")
    return options


def main(scene: Callable[[Stage], None]) -> None:
    options = parse_options()
    simple._DisableFirstRenderCameraReset()
    stage = Stage(own_folder())
    scene(stage)
    stage.go_to(stage.opening_time if options.time is None else options.time)
    if options.screenshot and not simple.SaveScreenshot(
        str(options.screenshot.absolute()), stage.view, ImageResolution=SIZE
    ):
        raise SystemExit(f"cannot write {options.screenshot}")
    if options.movie:
        save_movie(stage.view, options.movie.absolute(), options.rate)
    if not (options.screenshot or options.movie or is_in_window()):
        simple.Interact(stage.view)
