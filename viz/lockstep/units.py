"""Units as people read them. This file is also a part of each view.py, so it uses the standard library alone."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

PREFIXES = {-5: "f", -4: "p", -3: "n", -2: "\u00b5", -1: "m", 0: "", 1: "k", 2: "M", 3: "G", 4: "T"}
LARGEST_PREFIX = {"s": 0, "m": 1, **dict.fromkeys(("Hz", "V", "A", "F", "N", "N/m", "Pa", "W", "J", "eV", "ohm"), 4)}


class Scale(NamedTuple):
    """A stored value times `factor` is in the unit `symbol`."""

    factor: float
    symbol: str

    def label(self, name: str) -> str:
        return f"{name} [{self.symbol}]" if self.symbol else name


def scale_for(size: float, unit: str) -> Scale:
    """The unit with the prefix that suits values of this size."""
    is_inverse = unit.startswith("1/")
    base = unit[2:] if is_inverse else unit
    thousands = 0
    if base in LARGEST_PREFIX and math.isfinite(size) and size != 0:
        exponent = math.log10(abs(size)) + 1e-9
        thousands = -math.floor((exponent + 2) / 3) if is_inverse else math.floor(exponent / 3)
        thousands = max(-5, min(thousands, LARGEST_PREFIX[base]))
    symbol = (PREFIXES[thousands] + base).replace("ohm", "\u03a9").replace("^2", "\u00b2").replace("^3", "\u00b3")
    if is_inverse:
        return Scale(1000.0**thousands, "1/" + symbol)
    return Scale(1000.0**-thousands, "" if unit == "1" else symbol)


def scale_for_range(low: float, high: float, unit: str) -> Scale:
    """For an axis or a legend. Lengths stay in metres up to a span of 5 km, whatever the map's origin."""
    size = 2 * max(abs(low), abs(high))
    return scale_for(min(size, 999) if unit == "m" and high - low < 5000 else size, unit)


def is_logarithmic(coordinates: Iterable[float]) -> bool:
    """Whether some values were chosen over decades rather than evenly."""
    rising = sorted(coordinates)
    return len(rising) > 2 and rising[-1] > 30 * rising[0] > 0 and rising[-1] - rising[-2] > 5 * (rising[1] - rising[0])


def readable(value: float, unit: str, error: float | None = None, digits: int = 4, shows_error: bool = True) -> str:
    """As in "5.56 mm". With an error bar, the value has the digits that this leaves sure, and two more."""
    factor, symbol = scale_for(value or error or 0, unit)
    if unit == "m" and 1 <= abs(value) < 1e4:  # a height on a datum needs its millimetres
        factor, symbol, digits = 1, "m", max(digits, math.floor(math.log10(abs(value))) + 4)
    value *= factor
    if error and math.isfinite(error):
        error *= factor
        digits = math.floor(math.log10(abs(value) or error)) - math.floor(math.log10(error)) + 2
        digits = max(1, min(digits, 16))
        number = digits_of(value, digits, keep_zeros=value != 0)
        number += f" \u00b1 {digits_of(error, 2, keep_zeros=True)}" if shows_error else ""
    else:
        number = digits_of(value, digits)
    return f"{number} {symbol}".rstrip()


def digits_of(value: float, digits: int, keep_zeros: bool = False) -> str:
    if 10**digits - 0.5 <= abs(value) < 1e10:
        return f"{value:.0f}"
    return f"{value:#.{digits}g}".rstrip(".").replace(".e", "e") if keep_zeros else f"{value:.{digits}g}"


def unit_or_nothing(unit: str) -> str:
    return "" if unit == "1" else unit
