"""What the editor asks of an experiment's worker, and the replies. The last reply is `Done`."""

from pathlib import Path

from msgspec import Struct

from posh_arena.tournament.config import TournamentConfig
from posh_arena.tournament.rows import Row
from posh_arena.tournament.schedule import Schedule
from posh_arena.tuning.task import SearchOptions


class PlaySeries(Struct, frozen=True):
    """A command to play a tournament or, without `round_robin`, a comparison. Each new `Row` is a reply.

    `cache` is the folder of earlier results, which are only added to if `reuse` is false.
    """

    config: TournamentConfig
    round_robin: bool
    cache: Path
    reuse: bool = True


class Tune(Struct, frozen=True):
    """A command to tune a config's plan, whose reply is a `TuningResult`. It resumes from `cache`."""

    config: TournamentConfig
    options: SearchOptions
    cache: Path


class Scheduled(Struct, frozen=True):
    """The reply that a series has been loaded, with the rows that need not be played again."""

    schedule: Schedule
    reused: list[Row]


class Progress(Struct, frozen=True):
    """The reply with how many of a tuning's matches are done."""

    done: int
    total: int


class Notice(Struct, frozen=True):
    """A reply for the user to read, such as what a wait is for or how a generation went."""

    text: str
