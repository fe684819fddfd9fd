"""check, verify, compare, and devices, and the exit statuses."""

import os
import pty
import shutil
import subprocess
import xml.etree.ElementTree as xml

import pytest

NO_GPU = {"env": {**os.environ, "CUDA_VISIBLE_DEVICES": ""}}


def test_check_prints_size_step_memory_and_disk_and_writes_nothing(lockstep):
    printed = lockstep("check", "s.yaml")
    for part in ("48 x 36 cells", "from -0.9875 to 0.1875 m, 83.3 % wet", "step", "memory", "disk"):
        assert part in printed
    assert lockstep.files(".") == ["s.yaml"]


def test_every_shipped_scenario_is_valid(lockstep, root):
    scenarios = sorted(root.glob("scenarios/*/*.yaml"))
    assert scenarios
    for scenario in scenarios:
        coarse = ["--set", "parameters.spacing=2 m"] if scenario.stem == "barred_beach" else []
        assert "is valid" in lockstep("check", str(scenario), *coarse)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_scenario_saved_on_windows_reads_the_same(lockstep, encoding):
    clean = lockstep("check", "s.yaml")
    path = lockstep.folder / "s.yaml"
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert lockstep("check", "s.yaml") == clean


def test_bad_usage_and_input_exit_with_2(lockstep):
    lockstep(status=2)
    lockstep("rnu", "s.yaml", status=2)
    lockstep("run", "s.yaml", "--backend", "tpu", status=2)
    assert "absent.yaml" in lockstep("run", "absent.yaml", status=2)
    assert 'did you mean "waves"' in lockstep("bench", "wave", status=2)


def test_without_a_gpu_the_cpu_runs_and_cuda_is_refused(lockstep):
    assert "chooses cpu" in lockstep("devices", **NO_GPU)
    assert "Back end: cpu" in lockstep.run("out", **NO_GPU)
    assert "cannot be used" in lockstep("run", "s.yaml", "--backend", "cuda", status=3, **NO_GPU)


def test_a_miss_fails_verify_but_not_run_and_junit_tells_all(lockstep):
    text = (lockstep.folder / "s.yaml").read_text()
    (lockstep.folder / "miss.yaml").write_text(text.replace("value: 0,", "value: 1,") + "cost: slow\n")
    (lockstep.folder / "big.yaml").write_text(text + "cost: gpu\n")
    (lockstep.folder / "plain.yaml").write_text(text[: text.index("expect")])
    assert "MISS" in lockstep("run", "miss.yaml")
    assert "1 passed, 0 failed, 1 skipped" in lockstep("verify", "--cost", "quick,gpu", ".", **NO_GPU)
    assert "1 passed, 1 failed, 1 skipped" in lockstep("verify", ".", "--junit", "j.xml", status=1, **NO_GPU)
    counts = {
        suite.get("name"): (suite.get("failures"), suite.get("skipped"))
        for suite in xml.parse(lockstep.folder / "j.xml").getroot()
    }
    assert counts == {"./big.yaml": ("0", "1"), "./miss.yaml": ("1", "0"), "./s.yaml": ("0", "0")}

    (lockstep.folder / "slip.yaml").write_text(text.replace("expect:", "expects:"))
    assert 'did you mean "expect"' in lockstep("verify", ".", "--cost", "quick", status=2)
    lockstep("verify", "plain.yaml", status=2)


def test_compare_judges_by_the_tolerance(lockstep):
    lockstep.run("a", "time.step=20 ms")
    lockstep.run("b", "time.step=20 ms", "precision=double")
    lockstep.run("c", "time.step=20 ms", "time.end=3 s")
    assert "MISS  fields/eta" in lockstep("compare", "a", "b", status=1)
    lockstep("compare", "a", "b", "--within", "1e-4")
    lockstep("compare", "a", "b", "--within", "0.1 mm")
    assert "ok    fields/eta" in lockstep("compare", "a", "b", "--within", "1 %", status=1)
    lockstep("compare", "a", "b", "--within", "1 s", status=2)
    lockstep("compare", "a", "b", "--within", "1 pm", status=1)
    assert "the sizes are" in lockstep("compare", "a", "c", "--within", "1", status=1)


def test_a_terminal_gets_one_line_of_progress_that_is_rewritten(lockstep):
    reader, terminal = pty.openpty()
    command = [lockstep.path, "run", "s.yaml", "--set", "time.end=1e5 s", "--set", "output.fields=none"]
    with subprocess.Popen(command, cwd=lockstep.folder, stdout=terminal, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while shown.count(b" left") < 2:
            shown += os.read(reader, 1000)
        process.terminate()
    os.close(reader)
    assert b"cell-steps/s" in shown
    assert b"left\x1b[K\r" in shown


@pytest.mark.skipif(not shutil.which("gdal_translate"), reason="GDAL's programs make the files")
@pytest.mark.parametrize("name", ["bed.tif", "bed.nc"])
def test_gdal_rasters_are_scaled_placed_and_refused_in_degrees(lockstep, name):
    header = "ncols 4\nnrows 2\nxllcorner 499990\nyllcorner 3999990\ncellsize 10\nNODATA_value -9999\n"
    (lockstep.folder / "raw.asc").write_text(header + "0 10 20 30\n50 60 70 80\n")

    def check(*options, status=0):
        command = ["gdal_translate", "-q", "-a_scale", "0.1", "-a_offset", "1", *options, "raw.asc", name]
        subprocess.run(command, cwd=lockstep.folder, check=True)
        return lockstep(
            "check", "s.yaml", "--set", f"model.bathymetry={{depth: {{file: {name}, unit: m}}}}", status=status
        )

    if (
        "needs GDAL"
        in subprocess.run(
            [lockstep.path, "check", "s.yaml", "--set", "model.bathymetry={depth: {file: raw.asc, format: gdal}}"],
            cwd=lockstep.folder,
            capture_output=True,
            text=True,
        ).stderr
    ):
        pytest.skip("this build has no GDAL")
    # The depth is 1 + (x - 499995) / 10 + (4000005 - y) / 2 south of the top row's centres.
    assert "from -5 to -1.5125 m" in check("-a_srs", "EPSG:32633")
    assert "in degrees" in check("-a_srs", "EPSG:4326", "-a_ullr", "10", "50", "11", "49", status=2)
    assert "has no data" in check("-a_srs", "EPSG:32633", "-a_nodata", "10", status=2)
