"""The program as `cmake --install` leaves it, and what comes with it."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def prefix(lockstep, tmp_path):
    build = Path(lockstep.path).parent
    if not (build / "cmake_install.cmake").exists():
        pytest.skip("the program is not in its build folder")
    whole = "--component=Unspecified"  # so named, it leaves the user's own install_manifest.txt alone
    subprocess.run(
        ["cmake", "--install", build, whole, "--prefix", tmp_path / "first"], check=True, capture_output=True
    )
    moved = (tmp_path / "first").rename(tmp_path / "moved here")
    lockstep.path = str(moved / "bin/lockstep")
    return moved


def test_an_installed_program_takes_its_own_scenarios_and_report(lockstep, prefix, root):
    (prefix / "share/lockstep/scenarios/mark").write_text("")
    with open(prefix / "share/lockstep/python/lockstep/report/page.css", "a") as style:
        style.write(".installed {}")
    lockstep("examples")
    shipped = {str(path.relative_to(root / "scenarios")) for path in (root / "scenarios").rglob("*.*")}
    assert set(lockstep.files("scenarios")) == shipped | {"mark"}
    lockstep("run", "s.yaml", "--report")
    assert ".installed {}" in (lockstep.folder / "runs/s/report.html").read_text()


def test_the_installed_package_finds_its_program(prefix):
    environment = {"PYTHONPATH": str(prefix / "share/lockstep/python")}
    asking = [sys.executable, "-c", "from lockstep.program import find_program; print(find_program())"]
    assert subprocess.check_output(asking, env=environment, text=True) == f"{prefix}/bin/lockstep\n"


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps") or "CONDA_PREFIX" in os.environ, reason="it needs Debian's own")
def test_the_deb_names_its_libraries_and_puts_the_package_on_pythons_path(lockstep, tmp_path):
    settings = Path(lockstep.path).with_name("CPackConfig.cmake")
    if not settings.exists() or "ASAN_OPTIONS" in os.environ:
        pytest.skip("this is no build to pack")
    manifest = settings.with_name("install_manifest.txt")
    kept = manifest.read_bytes() if manifest.exists() else None
    subprocess.run(["cpack", "--config", settings, "-G", "DEB", "-B", tmp_path], check=True, capture_output=True)
    manifest.unlink(missing_ok=True) if kept is None else manifest.write_bytes(kept)
    (deb,) = tmp_path.glob("lockstep-*.deb")
    assert "libvtk9" in subprocess.check_output(["dpkg-deb", "--field", deb, "Depends"], text=True)
    subprocess.run(["dpkg-deb", "--extract", deb, tmp_path / "root"], check=True)
    assert (tmp_path / "root/usr/lib/python3/dist-packages/lockstep/report/page.css").exists()
    lockstep.path = str(tmp_path / "root/usr/bin/lockstep")
    lockstep("run", "s.yaml")


def test_examples_replace_nothing(lockstep):
    lockstep("examples", "mine")
    (lockstep.folder / "mine/waves/island_swell.yaml").write_text("changed")
    assert "mine: this exists already" in lockstep("examples", "mine", status=2)
    assert (lockstep.folder / "mine/waves/island_swell.yaml").read_text() == "changed"


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("co", ["compare", "converge"]),
        ("--v", ["--version"]),
        ("run s.yaml --re", ["--report"]),
        ("run s.yaml --backend c", ["cpu", "cuda"]),
        ("new r", ["radio", "relaxation"]),
        ("run s", []),  # so bash offers files
    ],
)
def test_bash_completes(lockstep, root, typed, offered):
    script = f"""source {root}/cli/shells/lockstep.bash
        COMP_WORDS=(lockstep {typed}); COMP_CWORD={len(typed.split())}
        _lockstep "{lockstep.path}"; echo "${{COMPREPLY[@]}}" """
    assert subprocess.check_output(["bash", "-c", script], text=True).split() == offered


def test_the_version_is_the_same_everywhere(lockstep, root):
    first, *rest = lockstep("--version").splitlines()
    for file in ("pyproject.toml", "viz/pyproject.toml", "CITATION.cff"):
        assert first == "lockstep " + re.search(r'^version[:= "]+([\d.]+)', (root / file).read_text(), re.M)[1]
    build = dict(line.split(maxsplit=1) for line in rest)
    assert re.fullmatch(r"[0-9a-f]{7,}(, with changes)?|unknown", build["commit"])
    assert ("not in this build" in build["cuda"]) == ("has no CUDA" in lockstep("devices"))


def test_both_python_projects_need_the_same(root):
    whole, alone = ((root / file).read_text() for file in ("pyproject.toml", "viz/pyproject.toml"))
    for line in re.findall(r"^(?:requires-python|dependencies|tables) = .*", alone, re.M):
        assert line in whole


@pytest.mark.skipif(not shutil.which("git"), reason="it needs git")
def test_the_commit_is_that_of_the_checkout_and_tells_of_changes(root, tmp_path):
    def commit_of(checkout):
        script = root / "cmake/WriteCommit.cmake"
        subprocess.run(["cmake", f"-DCHECKOUT={checkout}", f"-DOUTPUT={tmp_path}/out", "-P", script], check=True)
        return (tmp_path / "out").read_text().strip('"\n')

    def git(*words):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        return subprocess.check_output(
            ["git", *identity, *words], cwd=tmp_path, text=True, env={"PATH": os.environ["PATH"]}
        )

    (tmp_path / "file").write_text("one")
    git("init", "--quiet")
    git("add", "file")
    git("commit", "--quiet", "--message=first")
    head = git("rev-parse", "--short", "HEAD").strip()
    assert commit_of(tmp_path) == head
    (tmp_path / "file").write_text("another")
    assert commit_of(tmp_path) == head + ", with changes"
    (tmp_path / "inside").mkdir()
    assert not commit_of(tmp_path / "inside").startswith(head)
