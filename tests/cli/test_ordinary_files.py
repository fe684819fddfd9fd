"""Files as people and spreadsheets save them give the clean file's results, or a message that names the cause."""

import functools
import os
import random
import re
import shutil
import subprocess
from typing import NamedTuple
from xml.etree import ElementTree

import pytest
from samples import FORMATS, SAMPLES, TABLES, write

GAP = "\u00a0"  # a no-break space
MINUS = "\u2212"
MARK = "\ufeff"


class Case(NamedTuple):
    sample: str
    label: str
    contents: bytes
    message: str = ""  # the file may be refused with this


def edited(sample, label, *pairs, encoding="utf-8", message=""):
    """`pairs` are parts of the sample, each followed by what replaces it."""
    text = SAMPLES[sample].text
    for old, new in zip(pairs[::2], pairs[1::2]):
        assert old in text
        text = text.replace(old, new)
    return Case(sample, label, text.encode(encoding), message)


def in_header(change):
    return lambda text: re.sub(".*", lambda header: change(header[0]), text, count=1)


def with_decimal_commas(text):
    return re.sub(r"(\d)\.(\d)", r"\1,\2", text)


# They are applied in this order, one of each kind.
HABITS = [
    {
        "brackets": in_header(lambda header: header.replace("[", "(").replace("]", ")")),
        "capitals": in_header(lambda header: re.sub(r"(^|,)\w+", lambda name: name[0].upper(), header)),
        "symbols": in_header(lambda header: header.replace("[u", "[µ").replace("ohm", "Ω").replace("deg", "°")),
        "typeset": lambda text: text.replace(" ", GAP).replace("-", MINUS),
    },
    {
        "commas": lambda text: text.replace(",", ", "),
        "semicolons": lambda text: with_decimal_commas(text.replace(",", ";")),
        "tabs": lambda text: with_decimal_commas(text.replace(",", "\t")),
        "quotes": lambda text: re.sub(r"[^,\n]+", r'"\g<0>"', text),
    },
    {
        "title": lambda text: "Run 7, Süd\n\n" + text,
        "empty rows": lambda text: text.replace("\n", "\n\n") + ",,\n",
        "comment": lambda text: "# Süd\n" + text,
        "open end": str.rstrip,
    },
    {
        "cr": lambda text: text.replace("\n", "\r").encode(),
        "utf-8 mark": lambda text: (MARK + text).replace("\n", "\r\n").encode(),
        "utf-16-le": lambda text: (MARK + text).replace("\n", "\r\n").encode("utf-16-le"),
        "utf-16-be": lambda text: (MARK + text).encode("utf-16-be"),
    },
]


def mixtures(sample):
    """Four files, which between them have each habit once."""
    draw = random.Random(sample)
    for habits in zip(*(draw.sample(list(kind.items()), len(kind)) for kind in HABITS)):
        contents = functools.reduce(lambda text, habit: habit[1](text), habits, SAMPLES[sample].text)
        yield Case(sample, ", ".join(name for name, _ in habits), contents)


def from_windows(sample):
    yield edited(sample, "utf-8 mark", "\n", "\r\n", encoding="utf-8-sig")
    if sample not in ("vtk xml", "vtk image"):
        yield edited(sample, "utf-16", "\n", "\r\n", encoding="utf-16")


def typed(label, *pairs, **options):
    return edited("scenario", label, *pairs, **options)


SECOND = "type: sine, amplitude: 2 uA, frequency: 7 GHz, phase: = turn"
SCENARIOS = [
    typed("micro sign and omega", "uA", "\u00b5A", "us", "\u00b5s", "100 ohm", "0.1k\u03a9"),
    typed("mu and ohm sign", "uA", "\u03bcA", "us", "\u03bcs", "100 ohm", "100\u2126"),
    typed("degrees", "30 deg", "30°", "4.25 K", f"{MINUS}268.9{GAP}°C"),
    typed("spaced celsius", "4.25 K", "-268.9 ° C"),
    typed("capitals", "josephson", "Josephson", "sine", "SINE"),
    typed("merge key", "first: ", "first: &wave ", SECOND, "<<: *wave, frequency: 7 GHz"),
    typed("windows-1252 micro", "uA", "µA", encoding="cp1252"),
    typed("windows-1252 degrees", "30 deg", "30°", encoding="cp1252"),
    typed("gap after a colon", "resistance: ", f"resistance:{GAP}", "{type: ", "{type:" + GAP),
    typed("gap as indentation", "\n    ", "\n" + 4 * GAP),
    typed("gap after a word", "josephson", f"josephson{GAP}"),
    typed("gap before a comment", "-0.5 uA", f"-0.5 uA{GAP}# against the signal"),
    typed("utf-16 without a mark", encoding="utf-16-le", message="not a text file in UTF-8"),
    typed("decimal comma", "1.5 uA", "1,5 uA", message="with a decimal point"),
]
HEADERS = [
    edited("wake", "picocoulombs in capitals", "[V/pC]", "[V/PC]"),
    edited("apd", "milliseconds with a capital", "di [ms]", "Di [Ms]"),
    edited("edges", "kilonewtons in capitals", "q [kN/m]", "Q [KN/M]"),
    edited("signal", "microamperes in capitals", "t [ns],current [uA]", "T [NS],CURRENT [UA]"),
    edited("signal", "windows-1252", "uA", "µA", encoding="cp1252"),
    edited("sites", "windows-1252", "deg", "°", encoding="cp1252"),
    edited(
        "signal",
        "row numbers",
        "t [ns]",
        ",t [ns]",
        "\n0,",
        "\n0,0,",
        "\n1,",
        "\n2,1,",
        "\n0.5",
        "\n1,0.5",
        message="first column",
    ),
    edited("signal with a stated unit", "title above a comment", ",", " ", "t [ns]", "Readout pulse\n# t [ns]"),
    edited("sites", "header in a comment", "name", "# name"),
    edited("nodes", "date above the header", "id,", "3 May 2024\n\nid,"),
    edited("bare samples", "title and an empty cell", "current", 'Run 7\n""\ncurrent'),
    edited("iw2d", "gigahertz", "[Hz]", "[GHz]", "2.5e9", "2.5", "4e10", "40", message="GHz"),
]
ROWS = [
    edited(
        "nodes",
        "points for thousands",
        ",",
        ";",
        "[m]",
        "[mm]",
        "1.5",
        "1.500",
        ";2;",
        ";2.000;",
        "0.25",
        "250",
        message="thousands",
    ),
    edited("esri terrain", "comma for thousands", "40.5", "1,200", message="thousands"),
    edited("itu", "decimal comma between commas", "60.5", "60,5", message="decimal"),
    edited("itu", "semicolons", ",", ";", ".", ","),
    edited("msi", "decimal commas", ".", ","),
    edited("vtk image", "decimal commas", "0.5", "0,5", message="Spacing"),
    edited("vtk image", "typeset", "-", MINUS, message="Origin"),
    edited("headtail", "decimal commas", ".", ",", message="a.dat:1: expected 2 numbers"),
    edited("obj", "decimal commas", ".", ",", message="this format has points"),
    edited("edges", "comment after a row", "2.25", "2.25 # the stay"),
    *(edited(sample, "row of a gap", "\n0", f"\n{GAP}\n0") for sample in ("bed profile", "path profile")),
    *(edited(sample, "typeset", " ", GAP, "-", MINUS) for sample in ("esri bed", "headtail", "abaqus", "obj", "stl")),
    *(edited(sample, "gaps", " ", GAP) for sample in ("funwave", "msi", "itu", "dump")),
]
VARIANTS = [
    *(case for sample in TABLES for case in mixtures(sample)),
    *(case for sample in FORMATS for case in from_windows(sample)),
    *SCENARIOS,
    *HEADERS,
    *ROWS,
]
CLEAN = {sample: edited(sample, "clean") for sample in SAMPLES}
CHANGED = {sample: edited(sample, "changed", *SAMPLES[sample].change) for sample in SAMPLES}


class Outcome(NamedTuple):
    results: list
    error: str


def outcome_of(suite):
    error = suite.find("testcase/error")
    if error is not None:
        return Outcome([], error.get("message"))
    return Outcome([verdict.get("message", verdict.text) for verdict in suite.findall("testcase/*")], "")


@functools.cache
def verify_all(program, root):
    """One process runs all cases, since it takes longer to start than to run one."""
    cases = [*CLEAN.values(), *CHANGED.values(), *VARIANTS]
    folders = [root / str(number) for number in range(len(cases))]
    for case, folder in zip(cases, folders):
        write(folder, SAMPLES[case.sample])
        (folder / SAMPLES[case.sample].name).write_bytes(case.contents)
    command = [program, "verify", *folders, "--backend", "cpu", "--threads", "1", "--junit", root / "all.xml"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    suites = ElementTree.parse(root / "all.xml").getroot()
    assert len(suites) == len(cases), done.stdout[-500:] + done.stderr[-500:]
    return dict(zip(cases, map(outcome_of, suites)))


@pytest.fixture
def outcomes(lockstep, tmp_path_factory):
    return verify_all(lockstep.path, tmp_path_factory.getbasetemp() / "Été à Köln (2)")


@pytest.mark.parametrize("sample", SAMPLES)
def test_the_results_depend_on_the_file(outcomes, sample):
    clean, changed = outcomes[CLEAN[sample]], outcomes[CHANGED[sample]]
    assert clean.error == changed.error == ""
    assert clean.results != changed.results


@pytest.mark.parametrize("case", VARIANTS, ids=lambda case: f"{case.sample}: {case.label}")
def test_a_variant_gives_the_same_results_or_its_message(outcomes, case):
    found = outcomes[case]
    if found.error:
        assert case.message and case.message in found.error, found.error
    else:
        assert found.results == outcomes[CLEAN[case.sample]].results


@pytest.fixture
def german(tmp_path):
    """An environment with a decimal comma, and text that is not UTF-8."""
    command = ["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE"]
    if not shutil.which("localedef") or subprocess.run(command, capture_output=True).returncode != 0:
        pytest.skip("it needs localedef and the sources of the locales")
    environment = {**os.environ, "LOCPATH": str(tmp_path), "LC_ALL": "de_DE"}
    assert subprocess.check_output(["locale", "decimal_point"], env=environment) == b",\n"
    return environment


def test_a_run_and_its_report_are_the_same_in_another_locale(lockstep, german):
    sample = SAMPLES["esri bed"]
    (lockstep.folder / "s.yaml").write_bytes(
        ("title: Süd Ω\n" + sample.scenario.replace("a.asc", "fond é.asc")).encode()
    )
    (lockstep.folder / "fond é.asc").write_text(sample.text)
    lockstep.run("plain")
    lockstep.run("mon été", env=german)
    lockstep("compare", "plain", "mon été", env=german)
    lockstep("report", "mon été", env=german)
    page = (lockstep.folder / "mon été/report.html").read_text(encoding="utf-8")
    assert "Süd Ω" in page
    assert f"{1000 * lockstep.summary('plain')['results']['gauges.middle.mean_eta']['value']:.4g} mm" in page
