"""The datasets of a run folder: results.h5 or spikes.h5 and, while a run is going or after it was killed, its pieces.

docs/run-folder.md gives the rules by which they are joined. No file is held open, so a run may go on, end or be
extended while it is being read.
"""

from __future__ import annotations

import errno
import json
import re
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import h5py
import numpy as np
from numpy.typing import NDArray

from lockstep.errors import LockstepError

LATEST_FORMAT = 1
NESTED = ("/tables/", "/synapses/", "/spikes/", "/drive_tests/")  # these hold groups of columns

T = TypeVar("T")


def require_known_format(file: Path, number: int) -> None:
    if not 1 <= number <= LATEST_FORMAT:
        raise LockstepError(f"{file}: it has format {number}, but this version reads up to format {LATEST_FORMAT}")


def read_json(file: Path, needed: tuple[str, ...]) -> dict[str, Any]:
    try:
        contents: dict[str, Any] = json.loads(file.read_text(encoding="utf-8-sig"))
        require_known_format(file, contents["format"])
        for key in needed:
            contents[key]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise LockstepError(f"{file}: it is damaged, or Lockstep did not write it: {error!r}") from error
    return contents


def natural_order(name: str) -> list[str | int]:
    """A key that sorts points.2 before points.10."""
    return [int(part) if place % 2 else part for place, part in enumerate(re.split(r"([0-9]+)", name))]


class Entry(NamedTuple):
    """One dataset of one file."""

    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    unit: str
    axes: list[str]
    first_row: int | None
    belongs_to_end: bool
    is_padded: bool


class Source:
    """One HDF5 file, as it was when it was first seen."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.identity = self.identity_now()
        self.entries: dict[str, Entry] = {}

    def identity_now(self) -> tuple[int, int, int]:
        status = self.path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns

    def open(self) -> h5py.File:
        try:
            file = h5py.File(self.path, "r")
        except OSError as error:
            if error.errno not in (errno.ENOLCK, errno.ENOTSUP):
                raise
            file = h5py.File(self.path, "r", locking=False)  # some cluster file systems have no locks
        if self.identity_now() != self.identity:
            file.close()
            raise FileNotFoundError(self.path)
        return file

    @cached_property
    def names(self) -> set[str]:
        """Of its datasets and groups."""
        found: set[str] = set()
        with self.open() as file:
            require_known_format(self.path, file.attrs.get("format", 0))
            file.id.links.visit(lambda name: found.add("/" + name.decode(errors="replace")))
        return found

    def entry(self, name: str) -> Entry:
        if name not in self.entries:
            with self.open() as file:
                dataset, notes = file[name], file[name].attrs
                axes = notes["axes"].split("\n") if "axes" in notes else []
                first_row = int(notes["first_row"]) if "first_row" in notes else None
                marks = ("belongs_to_end" in notes, "padded" in notes)
                self.entries[name] = Entry(
                    dataset.shape, dataset.dtype, notes.get("units", ""), axes, first_row, *marks
                )
        return self.entries[name]


class Segment(NamedTuple):
    """The rows of a dataset that one file holds."""

    source: Source
    first: int
    end: int


def read_padded(dataset: h5py.Dataset, rows: slice, rest: tuple[int | slice, ...], whole: Entry) -> NDArray[Any]:
    """A piece may be narrower than the whole."""
    if dataset.shape[1:] == whole.shape[1:]:
        return np.asarray(dataset[(rows, *rest)])
    values = dataset[rows]
    padded = np.full((len(values), *whole.shape[1:]), -1 if whole.dtype.kind == "i" else np.nan, whole.dtype)
    padded[:, : values.shape[1]] = values
    return padded[(slice(None), *rest)]


class Stored:
    def __init__(self, folder: Path, whole_name: str = "results.h5") -> None:
        self.folder = folder
        self.whole_name = whole_name
        self.sources: list[Source] | None = None

    def names(self, group: str) -> list[str]:
        """Of all that lies below a group such as "/series/"."""

        def find(sources: list[Source]) -> list[str]:
            names = {name for source in sources for name in source.names if name.startswith(group)}
            if len(sources) > 1:  # some of them may belong to an earlier end
                names = {
                    name for name in names if group in NESTED and name.count("/") == 2 or self.segments(sources, name)
                }
            return sorted((name[len(group) :] for name in names), key=natural_order)

        return self.attempt(find)

    def entry(self, name: str) -> Entry:
        """With the shape of the whole."""
        return self.attempt(lambda sources: self.whole(sources, name))

    def read(self, name: str, rows: range, rest: tuple[int | slice, ...] = ()) -> NDArray[Any]:
        """Some rising rows, and of each the part `rest`."""

        def gather(sources: list[Source]) -> NDArray[Any]:
            entry = self.whole(sources, name)
            parts = [np.empty((0, *entry.shape[1:]), entry.dtype)[(slice(None), *rest)]]
            for source, first, end in self.segments(sources, name):
                own = rows[len(range(rows.start, first, rows.step)) : len(range(rows.start, end, rows.step))]
                if own:
                    with source.open() as file:
                        parts.append(
                            read_padded(file[name], slice(own[0] - first, own[-1] - first + 1, own.step), rest, entry)
                        )
            if sum(map(len, parts)) != len(rows):
                raise LockstepError(f"{self.folder}: the run has been changed since it was opened; open it again")
            return parts[1] if len(parts) == 2 else np.concatenate(parts)

        return self.attempt(gather)

    def attempt(self, work: Callable[[list[Source]], T]) -> T:
        """Files go when a run ends. Then it looks again."""
        for _ in range(10):
            try:
                if self.sources is None:
                    self.sources = self.list_sources()
                return work(self.sources)
            except FileNotFoundError:
                self.sources = None
            except (OSError, RuntimeError) as error:
                raise LockstepError(
                    f"{self.folder}: {self.whole_name} or one of its pieces is damaged: {error}"
                ) from error
        raise LockstepError(f"{self.folder}: its files keep changing")

    def list_sources(self) -> list[Source]:
        # The pieces are listed first, since they go only after results.h5 has come.
        pieces = sorted(self.folder.glob("pieces/piece_*.h5"), key=lambda path: natural_order(path.name))
        whole = self.folder / self.whole_name
        return [Source(path) for path in [*([whole] if whole.exists() else []), *pieces]]

    def segments(self, sources: list[Source], name: str) -> list[Segment]:
        segments: list[Segment] = []
        for source in sources:
            if name not in source.names:
                continue
            entry = source.entry(name)
            if entry.belongs_to_end and source.path.parent == self.folder and len(sources) > 1:
                continue
            if entry.is_padded and entry.first_row is None and segments and segments[-1].end > entry.shape[0]:
                continue
            first = entry.first_row or 0
            while segments and segments[-1].first >= first:
                segments.pop()
            if first > (segments[-1].end if segments else 0):
                raise LockstepError(f"{source.path}: the rows of {name} before this piece are missing")
            if segments:
                segments[-1] = segments[-1]._replace(end=first)
            segments.append(Segment(source, first, first + entry.shape[0]))
        return segments

    def whole(self, sources: list[Source], name: str) -> Entry:
        segments = self.segments(sources, name)
        if not segments:
            raise LockstepError(f"{self.folder}: the run no longer has {name}; open it again")
        entry, rows = segments[-1].source.entry(name), segments[-1].end
        if entry.first_row is not None and entry.axes:
            rows = min(rows, self.whole(sources, entry.axes[0]).shape[0])
        if entry.is_padded and entry.first_row is not None:
            return entry._replace(shape=(rows, self.whole(sources, entry.axes[1]).shape[0], *entry.shape[2:]))
        return entry._replace(shape=(rows, *entry.shape[1:]))
