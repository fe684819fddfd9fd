"""Fixtures for the tests that drive the program as a user does. LOCKSTEP names the program."""

import json
import locale
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]

SCENARIO = """\
title: A hump <spreads> & "reflects"
physics: waves
time: {end: 4 s}
model:
  grid: {x: [500000 m, 500012 m], y: [4000000.25 m, 4000009.25 m], spacing: 25 cm}
  bathymetry: {elevation: = -1 + 0.1 * (x - 500000)}
  initial: {type: surface, eta: "= 0.1 * exp(-(x - 500003)^2 - (y - 4000005)^2)"}
  gauges:
    middle: {at: [500005 m, 4000005 m]}
  transects:
    across: {from: [500000 m, 4000005 m], to: [500012 m, 4000005 m], at: 1 s}
output:
  fields: {every: 1 s}
  series: {every: 0.25 s}
measure:
  crest: {max: gauges.middle.eta}
expect:
  - {result: volume_change, value: 0, within: 1.0e-6, source: conservation <of> "mass"}
"""


@pytest.fixture(autouse=True)
def same_locale():
    """VTK's legacy writers leave the locale at C, in which Python reads text as ASCII."""
    before = locale.setlocale(locale.LC_ALL)
    yield
    locale.setlocale(locale.LC_ALL, before)


class Program:
    """Runs the program in a scratch folder that holds the scenario s.yaml."""

    def __init__(self, folder):
        self.folder = folder
        self.path = os.environ.get("LOCKSTEP", str(ROOT / "build" / "lockstep"))
        (folder / "s.yaml").write_text(SCENARIO)

    def __call__(self, *arguments, status=0, **options):
        """Returns all that it printed."""
        done = subprocess.run([self.path, *arguments], cwd=self.folder, capture_output=True, text=True, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def run(self, folder, *settings, **options):
        return self("run", "s.yaml", "-o", folder, *(f"--set={setting}" for setting in settings), **options)

    def start(self, *arguments):
        return subprocess.Popen([self.path, *arguments], cwd=self.folder, stdout=subprocess.DEVNULL)

    def summary(self, folder):
        return json.loads((self.folder / folder / "summary.json").read_text())

    def files(self, folder):
        root = self.folder / folder
        return sorted(str(path.relative_to(root)) for path in root.rglob("*") if path.is_file())


@pytest.fixture
def lockstep(tmp_path):
    return Program(tmp_path)


@pytest.fixture
def own_memory():
    """For a test of how much memory the program takes."""
    if "ASAN_OPTIONS" in os.environ:
        pytest.skip("the address sanitizer takes memory of its own")


@pytest.fixture
def root():
    return ROOT
