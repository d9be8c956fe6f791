"""Draws a recording as an animated GIF."""

from io import BytesIO
from pathlib import Path

from PIL import Image

from posh.fileio import write_atomically
from posh_arena.libraries import PathLike
from posh_arena.recording.format import RecordingError
from posh_arena.recording.pictures.colours import PLAYER_COLOURS, WorldColours
from posh_arena.recording.pictures.render import draw
from posh_arena.recording.reader import Recording

_MAX_PICTURES = 200
_SIDE_PX = 640
_MAX_TILE_PX = 96
_MIN_PICTURE_MS, _MAX_PICTURE_MS = 100, 400
_LAST_PICTURE_MS = 2500
_MIN_TOTAL_MS = 10_000  # a short match is slowed down, as far as _MAX_PICTURE_MS allows
_PALETTE_PICTURES = 6


def write_gif(recording: Recording, path: PathLike) -> int:
    """Draw the whole match as a GIF of about 20 seconds at most, and return the number of pictures.

    Raises RecordingError if the world cannot be drawn or the file cannot be written.
    """
    target = Path(path)
    if target.suffix.lower() != ".gif":
        raise RecordingError(f"the name of the picture must end in .gif, and '{path}' does not")
    for name, colour in WorldColours(recording.header.colours).unreadable.items():
        problem = f"it gives {name!r} the colour {colour!r}, which is not a CSS colour"
        raise RecordingError(f"the world '{recording.header.world}' cannot be drawn: {problem}")
    times = recording.frame_times
    count = min(len(times), _MAX_PICTURES)
    chosen = [times[round(at * (len(times) - 1) / max(count - 1, 1))] for at in range(count)] or [0]
    # One palette for all keeps the ground from flickering, and lets a picture be stored as its changes.
    samples = [_picture(recording, one) for one in (*chosen[:: count // _PALETTE_PICTURES + 1], chosen[-1])]
    palette = _palette(samples)
    first, *rest = (
        _picture(recording, one).resize(samples[0].size).quantize(palette=palette, dither=Image.Dither.NONE)
        for one in chosen
    )
    durations = [min(max(_MIN_TOTAL_MS // count, _MIN_PICTURE_MS), _MAX_PICTURE_MS)] * len(rest) + [
        _LAST_PICTURE_MS
    ]
    data = BytesIO()
    first.save(data, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=False)
    try:
        write_atomically(target, data.getvalue())
    except OSError as error:
        raise RecordingError(f"cannot write '{path}': {error.strerror}") from None
    return count


def _picture(recording: Recording, seconds: float) -> Image.Image:
    frame = recording.frame_at(seconds)
    if not any(frame.terrain):
        raise RecordingError(
            f"the world '{recording.header.world}' has no terrain, so there is nothing to draw"
        )
    side = max(len(frame.terrain), *map(len, frame.terrain))
    try:
        return draw(frame, recording.header.colours, min(max(_SIDE_PX // side, 1), _MAX_TILE_PX))
    except ValueError as error:
        raise RecordingError(f"the world '{recording.header.world}' cannot be drawn: {error}") from None


def _palette(samples: list[Image.Image]) -> Image.Image:
    width, height = samples[0].size
    sheet = Image.new("RGB", (width, height * (len(samples) + len(PLAYER_COLOURS))))
    for at, part in enumerate(
        [*samples, *(Image.new("RGB", (width, height), one) for one in PLAYER_COLOURS)]
    ):
        sheet.paste(part, (0, at * height))
    return sheet.quantize(255, Image.Quantize.MAXCOVERAGE)
