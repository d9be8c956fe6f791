"""The slow work of Review mode, as functions for a worker process."""

from pathlib import Path

from posh_arena.live.background import rebuilt
from posh_arena.review.api import review_match
from posh_arena.review.page.writer import write_page
from posh_arena.review.results import Review


def review_of(records: list[bytes], player: int) -> Review:
    """Return the review of a recording."""
    return review_match(rebuilt(records), player)


def save_page(records: list[bytes], player: int, path: Path) -> tuple[Path, int]:
    """Write the page of a recording's review, and return its path and its size in bytes."""
    recording = rebuilt(records)
    return path, write_page(recording, review_match(recording, player), path)
