"""How each kind of physics is shown. A module's file has two functions, and may use `general.py` for either.
It may also have `sweep_pictures(sweep)`, for the top of a sweep's report, and `CURVES_IN_PICTURES`, the starts of the
names of curves that need no figure of their own.

`pictures(run)` yields the report's pictures, the main one first. `scene(stage)` sets ParaView up. It stands last in the
file, since all from its first line on is copied into each view.py; so it may use only `stage`, `np` and `math`.
"""

from __future__ import annotations

import importlib
import importlib.util
from types import ModuleType


def file_of(physics: str) -> ModuleType:
    has_own = physics.isidentifier() and importlib.util.find_spec(f"{__name__}.{physics}") is not None
    return importlib.import_module(f"{__name__}.{physics if has_own else 'general'}")
