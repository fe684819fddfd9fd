"""report.html."""

import base64
import json
import os
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest

from lockstep.report import figures, lines
from lockstep.report.page import Page, table
from lockstep.units import readable

HOSTILE = '</script><script>alert("$\\frac{$")</script><img src=//x>'


class Report(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.source = file.read_text()
        self.tags, self.text = [], ""
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def drawings(self):
        """The text in each drawing, by its caption."""
        images = [given for tag, given in self.tags if tag == "img" and "svg" in given["src"][:20]]
        roots = {
            given["alt"]: ElementTree.fromstring(base64.b64decode(given["src"].partition(",")[2])) for given in images
        }
        return {caption: [text for text in root.itertext() if text.strip()] for caption, root in roots.items()}

    def frames(self):
        return json.loads(re.search(r'application/json">(.*?)</script>', self.source)[1])


def test_a_report_has_all_its_parts_and_needs_no_network(lockstep):
    reference = "expect=[{curve: gauges.middle.eta, points: [[0, 0], [1 s, 1 m]], rms_within: 1 mm, source: a guess}]"
    printed = lockstep(
        "run", "s.yaml", "-o", "out", "--report", f"--set={reference}", "--set=measure.late={max: volume, to: 9 s}"
    )
    assert re.search(r"To see it\n  xdg-open out/report.html .*\n  paraview --script=out/view.py ", printed)
    report = Report(lockstep.folder / "out/report.html")
    crest = lockstep.summary("out")["results"]["crest"]["value"]
    for part in (
        f"{1000 * crest:.4g} mm",
        "missed",
        "rms within 1 mm",
        "window is cut short",
        "Lockstep 0.",
        "spacing: 25 cm",
    ):
        assert part in report.text
    assert {"computed", "reference", "time [s]"} <= set(
        report.drawings()["gauges.middle.eta against its reference: a guess"]
    )
    assert "distance [m]" in report.drawings()["transects.across.eta."]
    assert len({image for _, image in report.frames()}) == 5
    assert all(given["src"].startswith("data:") for tag, given in report.tags if "src" in given)
    assert not any("href" in given for _, given in report.tags)


def test_users_text_stays_text(lockstep):
    name = "_<b>$^$ \u6ce2"
    settings = [
        f"title={json.dumps(HOSTILE)}",
        f"expect.0.source={json.dumps(HOSTILE)}",
        f"model.gauges.{name}={{at: [500001 m, 4000001 m]}}",
    ]
    lockstep.run("out", *settings)
    assert lockstep("report", "out") == "Wrote out/report.html\n"
    report = Report(lockstep.folder / "out/report.html")
    assert report.text.count(HOSTILE) >= 3
    assert [tag for tag, _ in report.tags].count("script") == 2
    assert any(f"gauges.{name}.eta" in text for text in report.drawings()[f"gauges.{name}.eta."])
    assert "alert" not in (lockstep.folder / "out/view.py").read_text()


def test_the_report_of_a_sweep_plots_each_result_against_its_key(lockstep):
    sweep = "sweep={model.equations: [boussinesq, shallow_water], model.cfl: [0.3, 0.5, 9]}"
    lockstep("run", "s.yaml", "-o", "out", "--report", f"--set={sweep}", status=3)
    report = Report(lockstep.folder / "out/report.html")
    assert {"model.cfl", "crest [mm]", "boussinesq", "shallow_water"} <= set(report.drawings()["crest."])
    assert "row_00002 failed" in report.text
    assert "4 of 6 rows finished" in report.text


@pytest.mark.parametrize(
    ("case", "settings", "caption"),
    [
        (
            "josephson/shapiro_map",
            ["model.scan.signals.microwave.amplitude=[0, 90 uA, 20 uA]"],
            "differential resistance",
        ),
        ("josephson/noisy_iv", ["model.trajectories=2", "model.experiment.average=1 ns"], "scan.step."),
        ("josephson/photon_detector", ["model.trajectories=40"], "with its 95 % interval"),
        ("josephson/kramers_turnover", ["model.trajectories=40"], "The rate of escape, with one standard error"),
        (
            "josephson/fast_ramp",
            ["model.trajectories=1", "model.traces=1", "time.steps=9"],
            "still alive, in each cell",
        ),
        ("josephson/fast_ramp", ["model.trajectories=40", "model.junction.capacitance=0"], "still alive, in each cell"),
        ("waves/synolakis_runup", ["time.steps=3"], "The surface over the bed"),
        ("waves/lake_at_rest", ["time.steps=3", "output.fields.names=[velocity]"], "velocity."),
        ("waves/lake_at_rest", ["time.steps=3", "output.fields=none"], "Results"),
        ("relaxation/sail", ["parameters.cells=6"], "What is wrinkled or slack in snow"),
        ("relaxation/snap_through", ["output.fields.names=[]"], "The reaction that changes most in push"),
        ("granular/silo", ["time.steps=2", "measure=null"], "cut through the middle"),
        ("granular/cantilever", ["time.end=20 ms", "measure=null"], "The solids as they deform"),
        (
            "granular/packed_bed",
            ["time.steps=1500", "output.fields={every: 1 s, names: [contacts]}"],
            "chains of force",
        ),
    ],
)
def test_each_kind_of_run_has_its_picture(lockstep, root, case, settings, caption):
    changes = [f"--set={setting}" for setting in (*settings, "expect=null")]
    lockstep("run", str(root / f"scenarios/{case}.yaml"), "-o", "out", *changes)
    assert lockstep("report", "out") == "Wrote out/report.html\n"
    assert caption in Report(lockstep.folder / "out/report.html").text


def test_a_run_that_failed_has_a_report_and_a_new_run_removes_it(lockstep):
    lockstep("run", "s.yaml", "-o", "out", "--report", "--set=model.cfl=9", status=3)
    assert "diverged" in Report(lockstep.folder / "out/report.html").text
    lockstep("run", "s.yaml", "-o", "out", "--force", "--set=output.fields=none")
    assert not {"report.html", "view.py"} & set(lockstep.files("out"))


def test_without_python_the_report_says_what_to_install_and_the_run_is_whole(lockstep):
    bare = {name: value for name, value in os.environ.items() if name not in ("PATH", "LOCKSTEP_PYTHON")}
    if "CONDA_PREFIX" in os.environ:  # such a build knows its environment's Python
        bare["LOCKSTEP_PYTHON"] = "absent"
    assert "pip install h5py matplotlib" in lockstep("run", "s.yaml", "-o", "out", "--report", env=bare)
    assert lockstep.summary("out")["status"] == "finished"
    assert "view.py" in lockstep.files("out")
    assert "apt-get install python3-h5py" in lockstep("report", "out", status=3, env=bare)
    assert "not a run folder" in lockstep("report", ".", status=2, env=bare)


def test_a_page_stays_under_10_mb_whatever_it_is_given():
    from lockstep import Array

    figure, axes = figures.new_figure(is_wide=True)
    image = axes.imshow(np.zeros((300, 500)), vmin=0, vmax=1)
    noise = np.random.default_rng(1)
    film = figures.film(
        figure, [image], lambda _: image.set_data(noise.random((300, 500))), Array(np.arange(5000.0), "time", "s"), ""
    )
    assert "of the 5000 frames" in film.caption
    page = Page("<" * 10**6)
    page.add_pictures([film] * 9)
    page.add_pictures([figures.Picture("<" * 10**4, ["x" * 50_000])] * 999, most=999)
    for _ in range(3):
        page.add(table(("a", "b"), [("<" * 999, "\u6ce2" * 999)] * 10**4, 10**4, "a file"))
    page.add_warnings(['"' * 10**4] * 999)
    page.add_scenario('"' * 10**7)
    assert len(page.html().encode()) < 10_000_000


def test_a_long_line_keeps_its_peaks():
    values = np.sin(np.arange(10**6))
    values[[123_457, 777_777, 5]] = 9, -9, np.nan
    kept = lines.kept_points(values)
    assert {0, 123_457, 777_777, 10**6 - 1} <= set(kept)
    assert len(kept) <= lines.MOST_POINTS + 2


@pytest.mark.parametrize(
    ("value", "unit", "error", "shown"),
    [
        (0.00556, "m", None, "5.56 mm"),
        (8.69361e-6, "A", 3.3e-9, "8.6936 \u00b1 0.0033 \u00b5A"),
        (2.3e6, "1/A", None, "2.3 1/\u00b5A"),
        (1200.00131, "m", None, "1200.001 m"),
        (7200, "s", None, "7200 s"),
        (1500, "m^2", None, "1500 m\u00b2"),
        (176613118, "1", None, "176613118"),
        (0, "V", 2e-6, "0 \u00b1 2.0 \u00b5V"),
    ],
)
def test_values_are_shown_in_readable_units(value, unit, error, shown):
    assert readable(value, unit, error) == shown
