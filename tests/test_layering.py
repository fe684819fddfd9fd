"""Holds the includes to the table in docs/architecture.md."""

import re

COMPUTE, SCENARIO, INPUT, MODEL, RUN = (f"engine/{name}/" for name in ("compute", "scenario", "input", "model", "run"))

ALLOWED = {
    COMPUTE: [],
    SCENARIO: [COMPUTE],
    INPUT: [COMPUTE, SCENARIO],
    MODEL: [COMPUTE, SCENARIO],
    RUN: [COMPUTE, SCENARIO, INPUT, MODEL],
    "physics/": [COMPUTE, SCENARIO, INPUT, MODEL],
    "output/": [MODEL, COMPUTE + "lookout.hpp", INPUT + "hdf5_handle.hpp", INPUT + "gdal_session.hpp"],
    "cli/": ["engine/", "physics/", "output/"],
}
BACK_ENDS = ("engine/compute/cpu.hpp", "engine/compute/cuda.cuh")
HEAVY = re.compile(r"yaml|vtk|hdf5|nlohmann|gdal|fmt/|filesystem")


def includes_of(path):
    return re.findall(r'^#include [<"](.+?)[>"]', path.read_text(), re.MULTILINE)


def sources_in(folder):
    return [path for path in folder.rglob("*") if path.suffix in (".cpp", ".hpp", ".cu", ".cuh")]


def may_include(source, included):
    layer = next(prefix for prefix in ALLOWED if source.startswith(prefix))
    own = "/".join(source.split("/")[:2]) + "/" if layer == "physics/" else layer
    if layer in (SCENARIO, INPUT) and included in BACK_ENDS:
        return False
    return included.startswith((own, *ALLOWED[layer]))


def test_the_rule_refuses_what_the_table_does():
    assert may_include("physics/waves/a.cpp", "engine/input/table.hpp")
    assert not may_include("physics/waves/a.cpp", "physics/heart/b.hpp")
    assert not may_include("physics/waves/a.cpp", "engine/run/run.hpp")
    assert not may_include("engine/compute/a.cpp", "engine/scenario/text.hpp")


def test_each_folder_includes_only_what_it_may(root):
    sources = [path for top in ("engine", "physics", "output", "cli") for path in sources_in(root / top)]
    assert sources
    wrong = [
        f"{path.relative_to(root)} includes {included}"
        for path in sources
        for included in includes_of(path)
        if ".." in included or ((root / included).is_file() and not may_include(str(path.relative_to(root)), included))
    ]
    assert wrong == []


def test_the_modules_have_one_shape(root):
    files = {"CMakeLists.txt", "starter.yaml", "settings.hpp"}
    files |= {f"{name}.{kind}" for name in ("module", "problem", "outputs", "simulation") for kind in ("hpp", "cpp")}
    folders = {"keys", "setup", "method", "solver", "analysis", "cpu", "cuda"}
    modules = [module for module in (root / "physics").iterdir() if module.name != "walk"]  # the manual's is small
    assert len(modules) >= 8
    for module in modules:
        entries = {entry.name for entry in module.iterdir() if not entry.name.endswith("_starter.yaml")}
        assert entries == files | folders, module.name


def test_nvcc_sees_no_heavy_library(root):
    waiting = [path for top in ("engine", "physics") for path in sources_in(root / top) if path.suffix == ".cu"]
    seen = set()
    while waiting:
        for included in set(includes_of(waiting.pop())) - seen:
            seen.add(included)
            if (root / included).is_file():
                waiting.append(root / included)
    assert "engine/compute/cuda.cuh" in seen
    assert [name for name in seen if HEAVY.search(name)] == []
