"""Writes a review as one HTML file, which holds the match and needs no network."""

import gzip
from base64 import b64encode
from collections.abc import Callable
from functools import partial
from hashlib import sha256
from importlib.resources import files
from math import ceil
from pathlib import Path
from typing import Any

import msgspec

from posh.fileio import write_atomically
from posh_arena.libraries import PathLike
from posh_arena.recording import Recording, RecordingError
from posh_arena.recording.pictures.colours import PLAYER_COLOURS
from posh_arena.review.page.axes import reading_text, time_ticks, value_ticks
from posh_arena.review.page.frames import frame_data, least_frame_step
from posh_arena.review.page.sections import SECTION_TITLES, sections_of, templates
from posh_arena.review.page.ticks import TickData
from posh_arena.review.results import Review

# Compressed bytes. In base 64 they come to 4.4 MB, which leaves room under 5 MB for the text.
_BUDGETS = {"frames": 1_900_000, "ticks": 800_000, "curves": 200_000, "notes": 200_000, "drawings": 200_000}
_MAX_STEP = 4096  # what is still too large at this step is not made of many moments
_SCRIPTS = "common.js", "map.js", "plan.js", "curves.js", "page.js"
_TIME_STEPS = 5


def write_page(recording: Recording, review: Review, path: PathLike) -> int:
    """Write the page of a recording and its review, and return its size in bytes. Raises RecordingError."""
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise RecordingError(f"the name of the page must end in .html, and '{path}' does not")
    with recording.reading():
        page = _page(recording, review).encode()
    try:
        write_atomically(Path(path), page)
    except OSError as error:
        raise RecordingError(f"cannot write '{path}': {error.strerror}") from None
    return len(page)


def _page(recording: Recording, review: Review) -> str:
    ticks = TickData(recording, review.player)
    parts = {
        "frames": _fitted(partial(frame_data, recording), _BUDGETS["frames"], least_frame_step(recording)),
        "ticks": _fitted(ticks, _BUDGETS["ticks"], ticks.least_step),
        "curves": _fitted(partial(_curves, recording, review), _BUDGETS["curves"]),
        "notes": _fitted(partial(_notes, recording), _BUDGETS["notes"]),
        "drawings": _fitted(partial(_drawings, recording), _BUDGETS["drawings"]),
    }
    folder = files(__package__) / "templates"
    script = "\n".join((folder / name).read_text("utf-8") for name in _SCRIPTS)
    template = templates().get_template("page.html.jinja")
    return template.render(
        review=review,
        header=recording.header,
        sections=sections_of(review),
        titles=SECTION_TITLES,
        style=(folder / "page.css").read_text("utf-8"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        parts={name: data for name, (data, _) in parts.items()},
        thinned=[name for name, (_, step) in parts.items() if step > 1 and name != "curves"],
        match={
            "start": recording.start_seconds,
            "end": recording.seconds,
            "speed": recording.view.speed,
            "player": review.player,
            "names": [one.name for one in review.players],
            "colours": PLAYER_COLOURS,
            "findings": [one.intervals for one in review.findings],
            "fights": [(one.start, one.end) for one in review.fights],
        },
    )


def _fitted(make: Callable[[int], object], budget: int, step: int = 1) -> tuple[str, int]:
    """Return what `make` gives, packed, and the step between the moments it kept so as to fit the budget."""
    while (
        len(data := gzip.compress(msgspec.json.encode(make(step)), 6, mtime=0)) > budget and step < _MAX_STEP
    ):
        step = ceil(step * 1.2 * len(data) / budget)
    return b64encode(data).decode(), step


def _curves(recording: Recording, review: Review, step: int) -> dict[str, Any]:
    every = range(len(review.times))
    places = list(dict.fromkeys([*every[::step], *every[-1:]]))

    def kept(rows: tuple[tuple[float, ...], ...]) -> list[list[float]]:
        return [[float(f"{row[at]:.4g}") for at in places] for row in rows]

    curves = [
        {
            "name": one.name,
            "unit": one.unit,
            "axis": value_ticks(one),
            "values": kept(one.values),
            "limits": kept(one.limits),
            "readings": [
                [reading_text(one, player, at) for at in places] for player in range(len(one.values))
            ],
        }
        for one in review.curves
    ]
    axis = time_ticks(recording.start_seconds, recording.seconds, _TIME_STEPS)
    return {"times": [round(review.times[at], 3) for at in places], "axis": axis, "curves": curves}


def _notes(recording: Recording, step: int) -> list[tuple[float, int, str]]:
    """Return the events and the primitives' notes, in order. Each kind is thinned only if it is numerous."""
    most = max(len(recording.events), len(recording.notes)) // step + 1
    events = [(round(one.seconds, 3), one.player, one.text) for one in recording.events]
    notes = [(round(one.seconds, 3), one.player, one.text) for one in recording.notes]
    kept = (one for group in (events, notes) for one in group[:: len(group) // most + 1])
    return sorted(kept, key=lambda one: one[0])


def _drawings(recording: Recording, step: int) -> list[tuple[object, ...]]:
    """Return the drawings of every `step`th moment that has any. Those with one key replace each other."""
    times = set(list(dict.fromkeys(one.seconds for one in recording.drawings))[::step])
    keys: dict[object, int] = {}
    scale = recording.view.tile_size if recording.frame_times else 1.0
    return [
        (
            round(one.seconds, 3),
            keys.setdefault((one.player, one.agent, one.kind, one.topic), len(keys)),
            *(one.kind, one.text, one.colour),
            [float(f"{number / scale:.5g}") for number in one.numbers],
        )
        for one in recording.drawings
        if one.seconds in times
    ]
