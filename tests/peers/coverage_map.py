"""Times one map of basic transmission loss over an SRTM tile, on one core: Lockstep, SPLAT! and pycraf.

A 30 m mast stands on the highest ground near the tile's middle and sends at 806 MHz, vertically polarized. The map has
the median loss to a receiver 10 m above each 3 arcsec cell within 30 km, without clutter. Times are the least CPU
seconds of three runs: for Lockstep and SPLAT! the whole process, which reads the terrain and writes the map; for pycraf
its two calls alone. Lockstep's stepping is the wall time that its summary gives. LOCKSTEP names the program, if it is
not on the path. With `--backend cuda` its process is timed by the wall; `--only lockstep` needs no Python package.
Starting the GPU takes far longer than one such map, so `--masts` shows what each further mast costs.

    python3 tests/peers/coverage_map.py N44W072.hgt

The three use different models, so the differences of the maps are not errors of any. To show that the maps lie on the
same cells, each is also correlated with Lockstep's mirrored, and moved by a cell. Lockstep follows ITU-R P.1812 and
takes a profile of its own for each cell, with bilinear heights 93 m apart. Both peers share a ray between many cells.

SPLAT! 1.4.2 follows ITWOM 3.0, or Longley-Rice with -olditm. Its rays run to the tile's edge, with the height of the
nearest cell about once a cell. The first ray to meet a cell gives it its loss, from a profile that stops one point
short. It counts west as positive, and lengths in feet and miles unless told otherwise. The timed runs write only its
picture, in bands of 10 dB. The numbers take longer, so they come from one more run. Converting the tile is not timed.

pycraf 2.1.0 follows ITU-R P.452-16, which is meant for interference. It has the diffraction method of P.1812, but adds
absorption by gases and reads the refractivity from ITU's maps. Each cell takes the nearest point of a fan of rays on
the ellipsoid, with bilinear heights 30 m apart; these profiles can be kept for another frequency or mast. It would fill
a rectangle, so the paths outside the circle are emptied, which it skips. The thinned run goes beyond its options to
give it about as few points as Lockstep: it takes the nearest cell's height, and then every third point of each ray.
"""

import argparse
import contextlib
import io
import json
import math
import os
import re
import resource
import struct
import subprocess
import tempfile
import time
import warnings
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # read when NumPy and pycraf load

FREQUENCY_MHZ, MAST_M, RECEIVER_M, RADIUS_KM = 806, 30, 10, 30
PER_DEGREE = 1200  # cells; a tile has one more on a side
CELL_KM = 6371 * math.radians(1 / PER_DEGREE)  # from north to south
SEARCH = 60  # cells from the tile's middle, for the highest ground


@dataclass(frozen=True)
class Site:
    """The mast's place, and the cells on each side of it that hold the circle."""

    tile: Path
    lat: float
    lon: float
    rows: int
    columns: int

    @property
    def shape(self) -> tuple[int, int]:
        return 2 * self.rows + 1, 2 * self.columns + 1


@dataclass(frozen=True)
class Run:
    name: str
    seconds: float
    remark: str
    loss: Any  # in dB, from south to north and west to east; NaN where there is none


def choose_site(tile: Path) -> Site:
    name, side = re.fullmatch(r"([NS])(\d\d)([EW])(\d\d\d)\.hgt", tile.name), PER_DEGREE + 1
    if not name or not tile.is_file() or tile.stat().st_size != 2 * side**2:
        raise SystemExit(f"{tile} is not an SRTM tile of 3 arcsec with a name like N44W072.hgt")
    south, west = int(name[2]) * (1 if name[1] == "N" else -1), int(name[4]) * (1 if name[3] == "E" else -1)
    heights = struct.unpack(f">{side**2}h", tile.read_bytes())
    near = range(PER_DEGREE // 2 - SEARCH, PER_DEGREE // 2 + SEARCH + 1)
    row, column = divmod(max((i * side + j for i in near for j in near), key=heights.__getitem__), side)
    lat, lon = south + 1 - row / PER_DEGREE, west + column / PER_DEGREE
    rows, columns = math.ceil(RADIUS_KM / CELL_KM), math.ceil(RADIUS_KM / CELL_KM / math.cos(math.radians(lat)))
    if columns >= min(column, PER_DEGREE - column):
        raise SystemExit(f"a circle of {RADIUS_KM} km leaves {tile.name}; take a tile nearer the equator")
    return Site(tile.resolve(), lat, lon, rows, columns)


def cpu_clock() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(command: list[str], folder: Path, by_wall: bool = False) -> float:
    clock = time.perf_counter if by_wall else cpu_clock
    started = clock()
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    return clock() - started


def edges(middle: float, cells: int) -> list[float]:
    return [middle + side * (cells + 0.5) / PER_DEGREE for side in (-1, 1)]


def scenario(site: Site, masts: int) -> dict[str, Any]:
    mast = {
        "at": {"lat": site.lat, "lon": site.lon},
        "frequency": f"{FREQUENCY_MHZ} MHz",
        "eirp": "1 kW",
        "polarization": "vertical",
        "radius": f"{RADIUS_KM} km",
    }
    return {
        "physics": "radio",
        "model": {
            "terrain": {"file": str(site.tile)},
            "propagation": {"type": "p1812", "time_percentage": "50 %"},
            "transmitter_defaults": mast,
            "transmitters": {f"mast{index}": {"height": f"{MAST_M + index / masts} m"} for index in range(masts)},
            "receiver": {"height": f"{RECEIVER_M} m"},
            "area": {"lat": edges(site.lat, site.rows), "lon": edges(site.lon, site.columns), "resolution": "3 arcsec"},
        },
        "output": {"fields": {"names": ["loss"]}},
    }


def lockstep_loss(folder: Path) -> Any:
    import h5py

    with h5py.File(folder / "results.h5") as results:
        return results["fields/loss"][:]


def run_lockstep(site: Site, backend: str, masts: int, repeats: int, with_map: bool) -> Run:
    program, seconds, stepping = os.environ.get("LOCKSTEP", "lockstep"), [], []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as parent:
            file, folder = Path(parent) / "map.yaml", Path(parent) / "run"
            file.write_text(json.dumps(scenario(site, masts)))
            command = [program, "run", str(file), "-o", str(folder), "--backend", backend, "--quiet"]
            command += ["--threads", "1" if backend == "cpu" else str(len(os.sched_getaffinity(0)))]
            seconds.append(timed(command, Path.cwd(), by_wall=backend == "cuda"))
            summary = json.loads((folder / "summary.json").read_text())
            stepping.append(summary["timing"]["stepping_s"])
            loss = lockstep_loss(folder) if with_map else None
    paths, samples = (summary["results"][f"map.{count}"]["value"] for count in ("paths", "samples"))
    remark = f"stepping {min(stepping):.4f} s  {paths:.0f} paths  {samples / 1e6:.1f} M samples  {summary['device']}"
    return Run(f"lockstep {summary['version']}", min(seconds), remark, loss)


def splat_loss(site: Site, file: Path) -> Any:
    import numpy as np

    lines = file.read_text().replace("*", "").splitlines()[2:]  # a star marks an obstructed path
    lat, west, _, _, values = np.loadtxt(lines, delimiter=",").T
    rows = np.rint((lat - site.lat) * PER_DEGREE).astype(int) + site.rows
    columns = np.rint(((180 - west - site.lon) % 360 - 180) * PER_DEGREE).astype(int) + site.columns
    loss = np.full(site.shape, np.nan)
    loss[rows, columns] = values
    return loss


def run_splat(site: Site, model: str, repeats: int) -> Run:
    usage = subprocess.run(["splat"], capture_output=True, text=True).stdout
    release = re.findall(r"SPLAT! v(\S+)", usage)[0]
    # Average ground, the refractivity of a 4/3 Earth, a temperate continent, vertical, half of places and of the time.
    parameters = [15, 0.005, 301, FREQUENCY_MHZ, 5, 1, 0.5, 0.5]
    command = ["splat", "-t", "mast", "-metric", "-L", str(RECEIVER_M), "-R", str(RADIUS_KM), "-N", "-ngs", "-o", "map"]
    command += ["-olditm"] if model == "ITM" else []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / site.tile.name).symlink_to(site.tile)
        timed(["srtm2sdf", "-d", os.devnull, site.tile.name], folder)
        (folder / "mast.qth").write_text(f"mast\n{site.lat:.7f}\n{-site.lon % 360:.7f}\n{MAST_M} m\n")
        (folder / "mast.lrp").write_text("".join(f"{value}\n" for value in parameters))
        seconds = min(timed(command, folder) for _ in range(repeats))
        remark = f"with numbers {timed([*command, '-ano', 'loss.txt'], folder):.2f} s"
        return Run(f"splat {release} {model}", seconds, remark, splat_loss(site, folder / "loss.txt"))


def pycraf_map(site: Site, stride: int) -> tuple[float, float, Any]:
    """The CPU times of the profiles and of the losses, and the map."""
    import numpy as np
    from astropy import units  # type: ignore
    from pycraf import pathprof  # type: ignore

    cell, started = units.deg / PER_DEGREE, time.process_time()
    place, size = (site.lon * units.deg, site.lat * units.deg), (2 * site.columns * cell, 2 * site.rows * cell)
    rays = pathprof.height_map_data(*place, *size, map_resolution=3 * units.arcsec, do_cos_delta=False)
    between = time.process_time()
    ends = np.where(rays["dist_map"] <= RADIUS_KM, np.rint(rays["dist_end_idx_map"] / stride), 0)
    rays["dist_end_idx_map"], rays["hprof_step"] = ends.astype(np.int32), stride * rays["hprof_step"]
    for key in ("dist_prof", "height_profs", "zheight_prof"):
        rays[key] = rays[key][..., ::stride]
    air, heights = (288 * units.K, 1013 * units.hPa), (MAST_M * units.m, RECEIVER_M * units.m)
    maps = pathprof.atten_map_fast(FREQUENCY_MHZ * units.MHz, *air, *heights, 50 * units.percent, rays, polarization=1)
    ended, loss = time.process_time(), maps["L_b"].value
    return between - started, ended - between, np.where(loss > 0, loss, np.nan)


def run_pycraf(site: Site, thinned: bool, repeats: int) -> Run:
    warnings.filterwarnings("ignore", "The TestRunner")
    from pycraf import pathprof

    warnings.filterwarnings("ignore", r"\s*No hgt-file found")  # rays leave the tile, but only outside the circle
    interpolation, stride = ("nearest", 3) if thinned else ("linear", 1)
    with pathprof.SrtmConf.set(srtm_dir=str(site.tile.parent), download="never", interp=interpolation):
        with contextlib.redirect_stdout(io.StringIO()):
            runs = [pycraf_map(site, stride) for _ in range(repeats)]
    profiles, losses, loss = min(runs, key=lambda run: run[0] + run[1])
    name = f"pycraf {version('pycraf')}{' thinned' if thinned else ''}"
    return Run(name, profiles + losses, f"profiles {profiles:.2f} s  losses {losses:.2f} s", loss)


def correlation(first: Any, second: Any) -> float:
    import numpy as np

    common = np.isfinite(first + second)
    return float(np.corrcoef(first[common], second[common])[0, 1])


def describe(run: Run, clock: str = "cpu") -> str:
    return f"{run.name:21} {clock} {run.seconds:6.2f} s  {run.remark}"


def compare(ours: Run, peer: Run) -> None:
    import numpy as np

    gap = ours.loss - peer.loss
    gap = gap[np.isfinite(gap)]
    low, median, high = np.percentile(gap, [5, 50, 95])
    mirrored = max(correlation(np.flip(ours.loss, axes), peer.loss) for axes in (0, 1, (0, 1)))
    moved = max(correlation(np.roll(ours.loss, step, axis), peer.loss) for step in (-1, 1) for axis in (0, 1))
    print(f"{describe(peer)}  Lockstep is {peer.seconds / ours.seconds:.1f} times as fast")
    spread = f"std {gap.std():.2f}  5 to 95 % {low:.2f} to {high:.2f} dB"
    print(f"  Lockstep's loss less this, on {gap.size} cells: median {median:.2f}  {spread}")
    others = f"at most {mirrored:.4f} mirrored and {moved:.4f} moved"
    print(f"  correlation {correlation(ours.loss, peer.loss):.4f}; {others}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tile", type=Path, help="an SRTM tile of 3 arcsec, without voids")
    parser.add_argument("--backend", choices=["cpu", "cuda"], default="cpu", help="Lockstep's")
    parser.add_argument("--only", choices=["lockstep", "splat", "pycraf"], help="Lockstep alone, or with one peer")
    parser.add_argument("--repeats", type=int, choices=range(1, 10), default=3, metavar="N", help="runs of each")
    parser.add_argument("--scenario", action="store_true", help="print Lockstep's scenario and run nothing")
    parser.add_argument("--masts", type=int, default=1, help="of slightly different heights, for Lockstep alone")
    options = parser.parse_args()
    if options.masts != 1 and options.only != "lockstep":
        parser.error("--masts goes with --only lockstep")
    site = choose_site(options.tile)
    if options.scenario:
        print(json.dumps(scenario(site, options.masts), indent=2))
        return
    print(f"mast at {site.lat:.6f}, {site.lon:.6f}; {site.shape[1]} x {site.shape[0]} cells", flush=True)
    ours = run_lockstep(site, options.backend, options.masts, options.repeats, with_map=options.only != "lockstep")
    print(describe(ours, "wall" if options.backend == "cuda" else "cpu"), flush=True)
    if options.only in (None, "splat"):
        for model in ("ITWOM", "ITM"):
            compare(ours, run_splat(site, model, options.repeats))
    if options.only in (None, "pycraf"):
        for thinned in (False, True):
            compare(ours, run_pycraf(site, thinned, options.repeats))


if __name__ == "__main__":
    main()
