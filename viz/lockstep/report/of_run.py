"""The report of one run."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from lockstep.arrays import Array, Result
from lockstep.physics import file_of
from lockstep.report.curves import curve_picture, families, is_error_bar, reference_picture
from lockstep.report.figures import Picture, finite_range
from lockstep.report.maps import field_picture
from lockstep.report.page import Markup, Page, badge, element, folded, name_of, note, table
from lockstep.run_folder import Run
from lockstep.units import readable

MOST_FIGURES = 24
UNFINISHED = {
    "running": "The run is still going, or was killed. This is what it had written.",
    "stopped": "The run was stopped before its end. lockstep resume goes on with it.",
}


def number(content: str) -> Markup:
    return element("span", content, class_="number")


def result_table(results: Mapping[str, Result], names: list[str]) -> Markup:
    rows = ((name_of(name), number(readable(results[name], results[name].unit, results[name].error))) for name in names)
    return table(("result", "value"), rows, len(names), "summary.json")


def add_results(page: Page, run: Run) -> None:
    names = [name for name in run.results if not (name.endswith(".error") and name[: -len(".error")] in run.results)]
    of_points = [name for name in names if name.startswith("points.")]
    if names:
        page.add_section(
            "Results", result_table(run.results, [name for name in names if not name.startswith("points.")])
        )
    if of_points:
        heading = f"{len(of_points)} results of single points"
        page.add(folded(heading, result_table(run.results, of_points), is_open=len(of_points) <= 60))


def reference_text(expectation: Mapping[str, Any]) -> str:
    unit = expectation["unit"]
    if expectation["kind"] == "curve":
        return f"rms within {readable(expectation['within'], unit)}"
    if "value" in expectation:
        return readable(expectation["value"], unit, expectation["within"])
    low, high = (readable(expectation[end], unit) if end in expectation else None for end in ("min", "max"))
    return f"{low} to {high}" if low and high else f"at least {low}" if low else f"at most {high}"


def computed_text(expectation: Mapping[str, Any]) -> str:
    if expectation.get("computed") is None:
        return str(expectation.get("why_undefined", ""))
    if "value" in expectation and expectation["within"] > 0:  # as many digits as the reference
        return readable(expectation["computed"], expectation["unit"], expectation["within"], shows_error=False)
    return ("rms " if expectation["kind"] == "curve" else "") + readable(expectation["computed"], expectation["unit"])


EXPECTATION_HEADINGS = ("outcome", "name", "computed", "reference", "source")


def expectation_row(expectation: Mapping[str, Any]) -> tuple[str, ...]:
    outcome = badge("met" if expectation["passed"] else "missed", expectation["passed"])
    texts = number(computed_text(expectation)), number(reference_text(expectation))
    return outcome, name_of(expectation["name"]), *texts, expectation.get("source", "")


def add_expectations(page: Page, run: Run) -> None:
    if not run.expectations:
        return
    misses_first = sorted(run.expectations, key=lambda expectation: bool(expectation["passed"]))
    page.add_section(
        "Expectations",
        table(EXPECTATION_HEADINGS, map(expectation_row, misses_first), len(misses_first), "summary.json"),
    )
    drawn = [
        each
        for each in misses_first
        if "reference" in each and (each["name"] in run.curves or each["name"] in run.series)
    ]
    if (shown := page.add_pictures((reference_picture(run, each) for each in drawn), most=MOST_FIGURES)) < len(drawn):
        page.add(note(f"{len(drawn) - shown} more curves with a reference are not drawn."))


def add_lines(page: Page, heading: str, run: Run, group: Mapping[str, Array]) -> None:
    """A line that never changes is only named."""
    waiting = families(group)
    if len(waiting) > MOST_FIGURES:  # one thing of each gauge before the next thing of any
        waiting = dict(sorted(waiting.items(), key=lambda family: family[0].rpartition(".")[2]))
    level: list[str] = []

    def pictures() -> Iterator[Picture]:
        for family, names in list(waiting.items()):
            line = group[names[0]]
            low, high = finite_range(line)
            del waiting[family]
            if len(names) == 1 and (np.isnan(line).all() or np.isfinite(line).all() and high - low <= 1e-12 * abs(low)):
                level.append(
                    f"{family} is {readable(low, line.unit, digits=6)}"
                    if (line == low).any()
                    else f"{family} has no value"
                )
            else:
                yield curve_picture(run, family, names)

    if group:
        page.add_section(heading)
        page.add_pictures(pictures(), most=MOST_FIGURES)
        page.add(note(f"Throughout, {'; '.join(level)}.") if level else "")
        page.add(note(f"{len(waiting)} more are in results.h5: {', '.join(waiting)}.") if waiting else "")


def add_charts(page: Page, run: Run) -> None:
    """Those that are the same at all points are among the results."""
    charts = [field for name, field in run.fields.items() if field.is_chart and not is_error_bar(name, run.fields)]
    charts = [chart for chart in charts if len(set(finite_range(chart[:]))) > 1]
    if charts:
        page.add_section("Over the scan")
        shown = page.add_pictures(
            (field_picture(chart, chart.name, is_wide=False) for chart in charts), MOST_FIGURES // 2
        )
        page.add(
            note(f"More are in results.h5: {', '.join(chart.name for chart in charts[shown:])}.")
            if charts[shown:]
            else ""
        )


def duration(seconds: float) -> str:
    return readable(seconds, "s", digits=3) if seconds < 600 else f"{seconds / 60:.0f} min"


def machine_of(summary: Mapping[str, Any]) -> str:
    threads = f", {summary['timing']['threads']} threads" if summary["backend"] == "cpu" else ""
    ranks = summary["timing"].get("ranks", 1)
    each = f"{ranks} ranks, each with " if ranks > 1 else ""
    return f"{summary['backend']} ({each}{summary['device']}{threads}), in {summary['precision']} precision"


def add_facts(page: Page, run: Run) -> None:
    timing = run.summary["timing"]
    rows = [*run.summary.get("facts", {}).items(), ("back end", machine_of(run.summary))]
    rows += [("steps", f"{run.summary['steps']:,}")] if run.summary.get("time_unit", "s") else []
    rows += [
        (name, duration(timing[key]))
        for name, key in (("set-up", "setup_s"), ("stepping", "stepping_s"), ("waiting for output", "output_s"))
    ]
    speeds = {key: value for key, value in timing.items() if key.endswith(("_per_second", "_per_s", "_factor"))}
    rows += [(key.replace("_", " "), f"{value:.3g}") for key, value in speeds.items()]
    rows.append(("version", f"Lockstep {run.summary['version']}"))
    page.add_section("The run", table(("", ""), rows, len(rows), ""))


def run_page(run: Run) -> Page:
    page = Page(run.title or run.folder.name)
    misses = sum(not expectation["passed"] for expectation in run.expectations)
    verdict = f"{misses} of {len(run.expectations)} expectations missed" if misses else "all expectations met"
    marks = [badge(run.status, run.status == "finished"), " ", badge(verdict, not misses) if run.expectations else ""]
    page.add(element("p", f"{run.physics} ", *marks))
    if run.status != "finished":
        page.add(element("p", run.summary.get("error") or UNFINISHED.get(run.status, ""), class_="warnings"))
    page.add_pictures(file_of(run.physics).pictures(run))
    page.add_warnings(run.warnings)
    add_results(page, run)
    add_expectations(page, run)
    add_lines(page, "Series", run, run.series)
    drawn = getattr(file_of(run.physics), "CURVES_IN_PICTURES", ())
    add_lines(page, "Curves", run, {name: run.curves[name] for name in run.curves if not name.startswith(drawn)})
    add_charts(page, run)
    add_facts(page, run)
    page.add_scenario(run.scenario)
    return page
