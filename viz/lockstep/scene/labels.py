"""Text and numbers as ParaView can draw them."""

from __future__ import annotations

import math
from collections.abc import Sequence

from lockstep.units import Scale


def plain_text(text: str) -> str:
    """ParaView would take $ for the start of a formula, and | for that of a column."""
    return text.replace("$", "\\$").replace("|", "\u00a6")


def label_of(name: str, scale: Scale) -> str:
    return plain_text(scale.label(name).replace("\u03a9", "ohm"))  # ParaView's own font has no omega


def axis_title(letter: str, title: str, widest_number: int) -> str:
    """ParaView neither turns a title upright nor keeps it clear of the numbers."""
    if letter == "X":
        return f" \n{title}"
    lines = title.replace(".", ".\n").replace("_", "_\n").replace(" [", "\n[") if len(title) > 8 else title
    return "\n".join(line + " " * (2 * widest_number + 1) for line in lines.split("\n"))


def round_numbers(low: float, high: float) -> list[float]:
    rough = (high - low) / 5
    decade = 10.0 ** math.floor(math.log10(rough))
    step = min((decade * multiple for multiple in (1, 2, 5, 10)), key=lambda each: abs(math.log(each / rough)))
    return [step * count for count in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


def decimals_of(numbers: Sequence[float]) -> int:
    """That tell round numbers apart."""
    return max(0, -math.floor(math.log10(numbers[1] - numbers[0]) + 1e-6))
