"""For a module that has no file of its own."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lockstep.report.figures import Picture
from lockstep.report.maps import field_picture
from lockstep.run_folder import Run

if TYPE_CHECKING:
    from lockstep.scene.stage import Stage


def pictures(run: Run) -> Iterator[Picture]:
    fields = [field for field in run.fields.values() if len(field) > 0 and len(field.axes) - field.has_frames <= 2]
    if fields:
        main = max(fields, key=lambda field: field.has_frames)
        yield field_picture(main, main.name)


def scene(stage: Stage) -> None:
    stage.show_plainly()
