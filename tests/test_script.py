"""The installing part of lockstep.sh, against stand-ins for the package tools."""

import os
import shutil
import subprocess

import pytest


def install(root, folder, installed, simulated=""):
    tools = {
        "dpkg-query": f"printf 'installed %s\\n' {installed}; echo 'not-installed libb-dev'; exit 1",
        "apt-get": f'echo "$@" >> {folder}/calls; echo "{simulated}"',
        "sudo": f'echo sudo >> {folder}/sudo_calls; exec "$@"',
    }
    for name, body in tools.items():
        (folder / name).write_text(f"#!/bin/sh\n{body}\n")
        (folder / name).chmod(0o755)
    script = "set -euo pipefail; source cmake/packages.sh; install_missing g++ liba-dev libb-dev"
    environment = {"PATH": f"{folder}:{os.environ['PATH']}"}
    return subprocess.run(["bash", "-c", script], cwd=root, env=environment, capture_output=True, text=True, check=True)


def test_only_missing_packages_are_installed_and_named(root, tmp_path):
    done = install(root, tmp_path, "g++ liba-dev-extra")
    assert "installing liba-dev libb-dev" in done.stderr
    assert (tmp_path / "calls").read_text().endswith("--no-install-recommends liba-dev libb-dev\n")
    assert (tmp_path / "sudo_calls").exists() == (os.geteuid() != 0)


def test_nothing_is_done_when_nothing_is_missing(root, tmp_path):
    assert install(root, tmp_path, "g++ liba-dev libb-dev").stderr == ""
    assert not (tmp_path / "calls").exists()


def test_no_package_is_removed_without_asking(root, tmp_path):
    assert "would remove python3-paraview" in install(root, tmp_path, "g++", "Remv python3-paraview [5.11]").stderr
    assert " -y " not in (tmp_path / "calls").read_text()


TOOLS = {
    "dpkg-query": "exit 1",
    "apt-get": 'echo "apt-get $1" >> $CALLS',
    "sudo": 'test "$1" != -n && exec "$@"',
    "id": 'test "$1" = -u && echo 1000 || echo "$OWN_GROUPS"',
    "micromamba": 'echo micromamba >> $CALLS; mkdir -p "$5/conda-meta" "$5/etc/conda/activate.d"\n'
    'test -z "$OFFLINE" || exit 1\n'
    'echo "export CXX=of_conda" > "$5/etc/conda/activate.d/compiler.sh"',
    "cmake": 'test -n "$CXX" || grep -q install $CALLS || exit 1\n'  # it finds libraries only beside a compiler
    'echo "cmake $CXX" >> $CALLS; touch build/build.ninja; cp /bin/echo build/lockstep',
    "ninja": "echo no work to do",
}


@pytest.fixture
def script(root, tmp_path):
    """Runs lockstep.sh of a copy in which no package is installed. Returns the tools that it called."""
    shutil.copytree(root / "cmake", tmp_path / "cmake")
    for name in ("lockstep.sh", "environment.yml"):
        shutil.copy(root / name, tmp_path)
    (tmp_path / "bin").mkdir()
    for name, body in TOOLS.items():
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / "bin" / name).chmod(0o755)

    def run(groups="users", status=0, **variables):
        calls = tmp_path / "calls"
        calls.write_text("")
        environment = {"PATH": f"{tmp_path}/bin:/usr/bin:/bin", "CALLS": str(calls), "OWN_GROUPS": groups, **variables}
        done = subprocess.run([tmp_path / "lockstep.sh", "devices"], env=environment, stdout=subprocess.PIPE)
        assert (done.returncode, done.stdout) == (status, b"" if status else b"devices\n")
        return calls.read_text().splitlines()

    return run


def test_a_user_whom_sudo_refuses_gets_conda_once(script, tmp_path):
    assert script() == ["micromamba", "cmake of_conda"]
    (tmp_path / "bin/micromamba").unlink()  # as on a compute node
    assert script() == []


def test_a_user_who_may_become_root_gets_apt_until_conda_is_asked_for(script):
    assert script("users sudo") == ["apt-get update", "apt-get install", "apt-get install", "cmake "]
    assert script("users sudo", LOCKSTEP_PACKAGES="conda") == ["micromamba", "cmake of_conda"]
    assert script("users sudo") == []


def test_libraries_of_the_users_own_come_before_conda_and_need_no_apt(script):
    assert script(CXX="of_a_module") == ["cmake of_a_module"]
    assert script() == []


def test_a_changed_environment_file_makes_all_anew_but_the_users_choices(script, tmp_path):
    script()
    cache, file = tmp_path / "build/CMakeCache.txt", tmp_path / "environment.yml"
    cache.write_text("LOCKSTEP_MARCH:STRING=x86-64-v3\nLOCKSTEP_CCACHE:FILEPATH=/old/ccache\nVTK_DIR:PATH=/old\n")
    file.write_text(file.read_text() + "# a remark\n")
    assert script() == []
    file.write_text(file.read_text() + "  - another\n")
    assert script(OFFLINE="1", status=3) == ["micromamba"]
    assert (tmp_path / ".environment/environment.yml").exists()
    assert script() == ["micromamba", "cmake of_conda"]
    assert cache.read_text() == "LOCKSTEP_MARCH:STRING=x86-64-v3\n"


def test_the_environment_may_lie_on_another_disk(script, tmp_path):
    (tmp_path / "scratch").mkdir()
    (tmp_path / ".environment").symlink_to("scratch")
    script()
    assert (tmp_path / "scratch/conda-meta").is_dir()
