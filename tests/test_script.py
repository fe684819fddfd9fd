"""The installing part of lockstep.sh, against stand-ins for the package tools."""

import os
import subprocess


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
