"""The report of a sweep: each result against what was swept."""

from __future__ import annotations

import csv
import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from lockstep.arrays import Array
from lockstep.physics import file_of
from lockstep.report import figures, of_run
from lockstep.report.curves import MOST_LINES, is_error_bar
from lockstep.report.figures import Picture
from lockstep.report.lines import Line, line_figure
from lockstep.report.page import Page, badge, element, name_of, note, table
from lockstep.sweep_folder import Sweep
from lockstep.units import readable

RESULTS_IN_TABLE = 4


def value_text(axis: Array, place: int) -> str:
    return str(axis[place]) if axis.dtype.kind == "U" else readable(float(axis[place]), axis.unit, digits=6)


def varies_along(values: Array, place: int) -> bool:
    return bool((np.fmax.reduce(values, place) > np.fmin.reduce(values, place)).any())


def abscissa_of(values: Array) -> int:
    """The key to plot against: one that matters, a number rather than a word or the seed, and then the longest."""
    ranks = [
        (varies_along(values, place), axis.name != "seed", axis.dtype.kind != "U", len(axis))
        for place, axis in enumerate(values.axes)
    ]
    return ranks.index(max(ranks))


def result_picture(sweep: Sweep, name: str) -> Picture:
    values, errors = sweep.results[name], sweep.results.get(name + ".error")
    along = abscissa_of(values)
    others = [axis for place, axis in enumerate(sweep.axes) if place != along]
    combinations = list(np.ndindex(*(len(axis) for axis in others)))
    if not np.isnan(values).any() and sum(varies_along(values, place) for place in range(values.ndim)) == 1:
        combinations = combinations[:1]  # the other lines would lie on this one
    lines = []
    for places in (combinations[place] for place in figures.spread(len(combinations), MOST_LINES)):
        key = (*places[:along], slice(None), *places[along:])
        label = ", ".join(value_text(axis, place) for axis, place in zip(others, places) if len(axis) > 1)
        lines.append(Line(values[key], label, None if errors is None else errors[key]))
    caption = name + (
        f", for {len(lines)} of {len(combinations)} combinations of the other keys"
        if len(lines) < len(combinations)
        else ""
    )
    title = ", ".join(axis.name.removeprefix("parameters.").removeprefix("model.") for axis in others if len(axis) > 1)
    return figures.drawing(
        line_figure(name, lines, legend_title=title),
        caption + ("." if errors is None else ", with one standard error."),
    )


def add_results(page: Page, sweep: Sweep) -> list[str]:
    """Returns the results that vary: first those that the scenario checks, and last those of single things."""
    checked = {expectation["name"] for run in sweep if run for expectation in run.expectations}
    names = sorted(
        (name for name in sweep.results if not is_error_bar(name, sweep.results)),
        key=lambda name: (name not in checked, name == "steps_total", name.count(".")),
    )
    ranges = {name: figures.finite_range(sweep.results[name]) for name in names}
    is_same = {name: math.isclose(*ranges[name], rel_tol=1e-11) for name in names}  # but for rounding
    varying = [name for name in names if not is_same[name]]
    page.add_section("Results")
    if (shown := page.add_pictures((result_picture(sweep, name) for name in varying), most=60)) < len(varying):
        page.add(note(f"{len(varying) - shown} more are in sweep.csv: {', '.join(varying[shown:])}."))
    if same := [name for name in names if is_same[name]]:
        rows = ((name_of(name), of_run.number(readable(ranges[name][0], sweep.results[name].unit))) for name in same)
        page.add(table(("the same in all rows that have it", "value"), rows, len(same), "sweep.csv"))
    return varying


def failures_of(sweep: Sweep) -> dict[str, str]:
    """By folder. A row that failed before its start has its cause in the table alone."""
    if not (sweep.folder / "sweep.csv").exists():
        return {}
    with (sweep.folder / "sweep.csv").open(encoding="utf-8-sig", errors="replace", newline="") as file:
        rows = list(csv.reader(file))[1:]
    return {row[0]: row[-1] for row in rows if row and row[-1]}  # by place, since a measure may be called "folder"


def rows_of(sweep: Sweep, results: list[str], failures: dict[str, str]) -> Iterator[tuple[str, ...]]:
    for row, run in enumerate(sweep):
        status = run.status if run else "failed" if sweep.row_folder(row).name in failures else "pending"
        values = [of_run.number(value_text(column, row)) for column in sweep.values.values()]
        found = [run.results.get(name) if run else None for name in results]
        cells = [
            "" if result is None else of_run.number(readable(result, result.unit, result.error)) for result in found
        ]
        yield str(row), *values, badge(status, status == "finished"), *cells


def add_expectations(page: Page, sweep: Sweep) -> None:
    judged = [(row, expectation) for row, run in enumerate(sweep) if run for expectation in run.expectations]
    judged.sort(key=lambda pair: bool(pair[1]["passed"]))
    if judged:
        rows = ((str(row), *of_run.expectation_row(expectation)) for row, expectation in judged)
        page.add_section(
            "Expectations", table(("row", *of_run.EXPECTATION_HEADINGS), rows, len(judged), "the folders of the rows")
        )


def add_facts(page: Page, sweep: Sweep) -> None:
    summaries = [run.summary for run in sweep if run]
    seconds = sum(summary["timing"][key] for summary in summaries for key in ("setup_s", "stepping_s", "output_s"))
    rows = [("back end", machine) for machine in dict.fromkeys(map(of_run.machine_of, summaries))]
    rows += [("time of all rows", of_run.duration(seconds)), ("version", f"Lockstep {sweep.manifest['version']}")]
    rows += [("set at a resume", change) for change in sweep.manifest["changes"]]
    page.add_section("The sweep", table(("", ""), rows, len(rows), "the folders of the rows"))


def sweep_page(sweep: Sweep) -> Page:
    page = Page(sweep.title or sweep.folder.name)
    failures = failures_of(sweep)
    finished = sweep.statuses.count("finished")
    misses = sum(not expectation["passed"] for run in sweep if run for expectation in run.expectations)
    marks = [
        badge(f"{finished} of {len(sweep)} rows finished", finished == len(sweep)),
        " ",
        badge(f"{misses} expectations missed", False) if misses else "",
    ]
    page.add(element("p", f"A sweep of {sweep.physics} over {', '.join(sweep.values)} ", *marks))
    if sweep_pictures := getattr(file_of(sweep.physics), "sweep_pictures", None):
        page.add_pictures(sweep_pictures(sweep))
    shown = add_results(page, sweep)[:RESULTS_IN_TABLE]
    warnings = Counter(warning for run in sweep if run for warning in run.warnings)
    page.add_warnings(
        [f"{folder} failed: {cause}" for folder, cause in failures.items()]
        + [f"In {count} of the rows: {warning}" for warning, count in warnings.items()]
    )
    page.add_section(
        "Rows",
        table(("row", *sweep.values, "status", *shown), rows_of(sweep, shown, failures), len(sweep), "sweep.csv"),
    )
    add_expectations(page, sweep)
    add_facts(page, sweep)
    page.add_scenario(sweep.scenario)
    return page
