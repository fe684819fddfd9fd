"""Prints docs/validation.md, from the JSON files of `lockstep verify`. A later file's run of a case counts."""

from __future__ import annotations

import argparse
import json
import re
from collections import Counter
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from string import Template
from typing import Any

import yaml

HERE = Path(__file__).parent
KINDS = ("measurement", "exact", "theory", "peer", "same method", "bound")
MODULES = ("waves", "josephson", "neurons", "beams", "heart", "radio", "relaxation", "granular")
REFERENCES: dict[str, str | dict[str, list[str]]] = yaml.safe_load((HERE / "references.yaml").read_text())


def kind_of(case: str, name: str) -> str:
    entry = REFERENCES[case]
    if isinstance(entry, str):
        return entry
    for kind, patterns in entry.items():
        if any(fnmatchcase(name, pattern) for pattern in patterns):
            return kind
    raise KeyError(f"references.yaml gives no kind for {name} of {case}")


def case_of(file: str) -> str:
    """MODULE/NAME for a shipped scenario, and MODULE/cases/NAME for one with fetched data."""
    parts = Path(file).with_suffix("").parts
    return "/".join(parts[-3:] if parts[-2] == "cases" else parts[-2:])


@dataclass
class Run:
    case: str
    commit: str
    scenario: dict[str, Any]

    @property
    def checks(self) -> list[dict[str, str]]:
        return list(self.scenario["checks"])

    @property
    def misses(self) -> int:
        return sum(check["outcome"] != "passed" for check in self.checks)

    def kind(self, check: dict[str, str]) -> str:
        return "" if check["outcome"] == "error" else kind_of(self.case, check["name"])


def read_runs(files: list[Path]) -> dict[str, Run]:
    runs = {}
    for file in files:
        verification = json.loads(file.read_text())
        commit = re.findall(r"^commit +(.*)", verification["build"], re.MULTILINE)[0]
        for scenario in verification["scenarios"]:
            case = case_of(scenario["file"])
            if case not in REFERENCES:
                raise KeyError(f"references.yaml does not list {case}")
            if all(check["outcome"] != "skipped" for check in scenario["checks"]):
                runs[case] = Run(case, commit, scenario)
    return runs


def as_text(text: str) -> str:
    return re.sub(r"([\\`*_<\[|~$])", r"\\\1", " ".join(text.split()))


def table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def cases_of(module: str) -> list[str]:
    return [case for case in REFERENCES if case.startswith(module + "/")]


def overview(runs: dict[str, Run]) -> str:
    rows = []
    for module in MODULES:
        own = [runs[case] for case in cases_of(module) if case in runs]
        kinds = Counter(run.kind(check) for run in own for check in run.checks)
        counts = [str(kinds[kind] or "") for kind in KINDS]
        misses = str(sum(run.misses for run in own))
        rows.append([f"[{module}](#{module})", f"{len(own)} of {len(cases_of(module))}", *counts, misses])
    return table(["module", "cases run", *KINDS, "missed"], rows)


def provenance(runs: dict[str, Run]) -> str:
    counts = Counter((run.commit, run.scenario["device"]) for run in runs.values())
    lines = [f"- {count} cases ran at commit {commit}, on {device}." for (commit, device), count in counts.items()]
    if missing := [f"`{case}`" for case in REFERENCES if case not in runs]:
        lines.append(f"- **Not run for this page:** {', '.join(missing)}.")
    return "\n".join(lines)


def row_of(run: Run, check: dict[str, str]) -> list[str]:
    swept = f" {as_text(check['row'].partition(' (')[2][:-1])}" if check["row"] else ""
    computed = as_text(check["computed"] or check["message"])
    return [
        f"`{check['name']}`{swept}",
        computed if check["outcome"] == "passed" else f"**MISS** {computed}",
        as_text(check["reference"]),
        run.kind(check),
        as_text(check["source"]),
    ]


def section(run: Run) -> str:
    scenario = run.scenario
    about = f"{as_text(scenario['title'])}. In {scenario['precision']} precision, on {scenario['device']}."
    rows = [row_of(run, check) for check in run.checks]
    return f"### {run.case}\n\n{about}\n\n" + table(["result", "computed", "reference", "kind", "source"], rows)


def page(runs: dict[str, Run]) -> str:
    sections = []
    for module in MODULES:
        sections += [f"## {module}", *(section(runs[case]) for case in cases_of(module) if case in runs)]
    template = Template((HERE / "template.md").read_text())
    return template.substitute(overview=overview(runs), provenance=provenance(runs), cases="\n\n".join(sections))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    print(page(read_runs(parser.parse_args().files)), end="")
