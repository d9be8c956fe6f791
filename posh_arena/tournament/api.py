"""Tournaments and comparisons in one call each."""

import logging
from collections.abc import Callable, Iterable
from itertools import count
from threading import Event
from typing import TypedDict, Unpack

from posh_arena.libraries import PathLike
from posh_arena.match.build import log_warnings
from posh_arena.match.config import ContenderLike
from posh_arena.tournament.comparison import Comparison, compare_rows
from posh_arena.tournament.rows import Row
from posh_arena.tournament.schedule import Schedule, make_schedule
from posh_arena.tournament.standings import TournamentResult, summarise


class Options(TypedDict, total=False):
    world: PathLike | None
    maps: PathLike | Iterable[PathLike]
    matches: int
    seed: int
    limit_seconds: float | None
    libraries: PathLike | Iterable[PathLike]
    rules: PathLike | None
    race: str | None
    jobs: int | None
    scheduler: str | None
    timeout: float | None
    out: PathLike | None
    progress: Callable[[int, int], None] | None
    stop: Event | None


def run_tournament(
    plans: ContenderLike | Iterable[ContenderLike],
    vs: ContenderLike | Iterable[ContenderLike] = (),
    **options: Unpack[Options],
) -> TournamentResult:
    """Play `plans` against `vs`, or against each other. The options are those of `posh tournament`.

    `progress` is told how many matches are done, and of how many. Setting the event `stop` ends it early,
    with the results so far. Raises PlanError for an error in a plan, and SetupError for one in anything else.
    Workers import the calling script, so call this under `if __name__ == "__main__":`.
    """
    return summarise(*_run(plans, vs, True, options))


def compare_plans(
    a: ContenderLike,
    b: ContenderLike,
    vs: ContenderLike | Iterable[ContenderLike] = (),
    **options: Unpack[Options],
) -> Comparison:
    """Whether `a` is better than `b`, on the same seeds and sides. The options are `run_tournament`'s."""
    return compare_rows(*_run([a, b], vs, False, options))


def _run(
    plans: ContenderLike | Iterable[ContenderLike],
    vs: ContenderLike | Iterable[ContenderLike],
    round_robin: bool,
    options: Options,
) -> tuple[Schedule, list[Row]]:
    # Every command imports this module, and most never start a worker.
    from posh_arena.tournament.execution import play_schedule
    from posh_arena.workers.pool import open_pool

    if unknown := sorted(options.keys() - Options.__optional_keys__):
        raise TypeError(f"there is no option '{unknown[0]}'; there are {', '.join(Options.__annotations__)}")
    log = logging.getLogger("posh")
    schedule, warnings = make_schedule(
        plans,
        vs,
        world=options.get("world"),
        maps=options.get("maps", ()),
        matches=options.get("matches"),
        seed=options.get("seed"),
        limit_seconds=options.get("limit_seconds"),
        libraries=options.get("libraries", ()),
        rules=options.get("rules"),
        race=options.get("race"),
        round_robin=round_robin,
    )
    log_warnings(warnings)
    done, progress = count(1), options.get("progress") or (lambda *_: None)
    with open_pool(options.get("jobs"), options.get("scheduler"), options.get("timeout"), log.info) as pool:
        return schedule, play_schedule(
            schedule,
            pool,
            out=options.get("out"),
            on_row=lambda _: progress(next(done), schedule.total),
            stop=options.get("stop"),
            say=log.info,
        )
