"""The HTML page. All text goes through `text`, and all growth through one allowance of bytes."""

from __future__ import annotations

import html
import json
from collections.abc import Iterable, Sequence
from importlib import resources

from lockstep.report.figures import Picture

PICTURE_BYTES = 8_000_000
MOST_ROWS = 300
LONGEST_TEXT = 500
LONGEST_LISTING = 50_000
TABLE_BYTES = 250_000

POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"


class Markup(str):
    """HTML, as against text."""


def text(content: str, longest: int = LONGEST_TEXT) -> Markup:
    if isinstance(content, Markup):
        return content
    return Markup(html.escape(content if len(content) <= longest else content[:longest] + "\u2026"))


def element(tag: str, *content: str, **attributes: str) -> Markup:
    listed = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{html.escape(value)}"' for name, value in attributes.items()
    )
    return Markup(
        f"<{tag}{listed}>" + ("" if tag in ("img", "input", "meta") else f"{''.join(map(text, content))}</{tag}>")
    )


def badge(word: str, is_good: bool) -> Markup:
    return element("span", word, class_="good" if is_good else "bad")


def note(content: str) -> Markup:
    return element("p", content, class_="note")


def name_of(name: str) -> Markup:
    """A dotted name, which may break at its dots."""
    return element("code", Markup(text(name).replace(".", ".<wbr>")))


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], count: int, rest: str) -> Markup:
    """`rest` says where the rows are that do not fit. On a phone, a row of over two cells becomes a card."""
    lines: list[str] = []
    size = 0
    for row in rows:
        if len(lines) == MOST_ROWS or size > TABLE_BYTES:
            break
        lines.append(
            element("tr", *(element("td", cell, data_label=heading[:60]) for heading, cell in zip(headings, row)))
        )
        size += len(lines[-1].encode(errors="replace"))
    head = element("thead", element("tr", *(element("th", heading) for heading in headings)))
    whole = element(
        "div",
        element("table", head, element("tbody", *lines), class_="cards" if len(headings) > 2 else "pairs"),
        class_="scroll",
    )
    return Markup(whole + (note(f"{count - len(lines)} more are in {rest}.") if count > len(lines) else ""))


def folded(heading: str, content: Markup, is_open: bool) -> Markup:
    return element("details", element("summary", heading), content, **({"open": ""} if is_open else {}))


def figure_of(picture: Picture) -> Markup:
    parts = [element("img", src=picture.images[picture.opening], alt=picture.caption[:LONGEST_TEXT])]
    if len(picture.images) > 1:
        slider = element(
            "input",
            type="range",
            min="0",
            max=str(len(picture.images) - 1),
            value=str(picture.opening),
            aria_label="time",
        )
        frames = Markup(json.dumps(list(zip(picture.times, picture.images))).replace("<", "\\u003c"))
        controls = element("button", "Play", type="button"), slider, element("output", picture.times[picture.opening])
        parts.append(element("div", *controls, element("script", frames, type="application/json"), class_="film"))
    return element("figure", *parts, element("figcaption", picture.caption), class_="wide" if picture.is_wide else "")


class Page:
    def __init__(self, title: str) -> None:
        self.title = title
        self.parts: list[str] = [element("h1", title)]
        self.bytes_left = PICTURE_BYTES

    def add(self, *parts: str) -> None:
        self.parts += map(text, parts)

    def add_section(self, heading: str, *parts: str) -> None:
        self.add(element("h2", heading), *parts)

    def add_pictures(self, pictures: Iterable[Picture], most: int = 48) -> int:
        """Takes pictures as long as they fit, and returns how many."""
        shown: list[str] = []
        for picture in pictures:
            if picture.size > self.bytes_left:
                break
            self.bytes_left -= picture.size + len(picture.images[picture.opening]) * (len(picture.images) > 1)
            shown.append(figure_of(picture))
            if len(shown) == most:
                break
        self.add(element("div", *shown, class_="figures"))
        return len(shown)

    def add_warnings(self, warnings: Sequence[str]) -> None:
        if warnings:
            items = [element("li", warning) for warning in warnings[:50]]
            more = note(f"{len(warnings) - 50} more are in summary.json.") if len(warnings) > 50 else ""
            self.add_section("Warnings", element("ul", *items, class_="warnings"), more)

    def add_scenario(self, scenario: str) -> None:
        self.add_section("Scenario", element("pre", text(scenario, LONGEST_LISTING)))

    def html(self) -> str:
        style, script = (
            Markup((resources.files(__package__) / name).read_text("utf-8")) for name in ("page.css", "film.js")
        )
        head = element(
            "head",
            element("meta", charset="utf-8"),
            element("meta", http_equiv="Content-Security-Policy", content=POLICY),
            element("meta", name="viewport", content="width=device-width, initial-scale=1"),
            element("title", self.title),
            element("style", style),
        )
        return (
            "<!DOCTYPE html>\n"
            + element("html", head, element("body", element("main", *self.parts), element("script", script)), lang="en")
            + "\n"
        )
