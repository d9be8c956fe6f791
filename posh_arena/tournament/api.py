"""`run_tournament` and `compare_plans`: tournaments and comparisons from Python, in one call each."""

import logging
from collections.abc import Callable
from itertools import count
from threading import Event
from typing import Unpack

from posh_arena.match.build import log_warnings
from posh_arena.match.config import ContenderLike
from posh_arena.tournament.comparison import Comparison, compare_rows
from posh_arena.tournament.config import Contenders, TournamentOptions, make_config
from posh_arena.tournament.execution import play_schedule, pool_for
from posh_arena.tournament.loading import load_schedule
from posh_arena.tournament.rows import Row
from posh_arena.tournament.schedule import Schedule
from posh_arena.tournament.standings import TournamentResult, summarise

_LOG = logging.getLogger("posh")


class RunOptions(TournamentOptions, total=False):
    """The keyword options of `run_tournament` and `compare_plans`."""

    progress: Callable[[int, int], None] | None
    stop: Event | None


def run_tournament(plans: Contenders, vs: Contenders = (), **options: Unpack[RunOptions]) -> TournamentResult:
    """Play `plans` against `vs`, or else against each other, and return the standings and every match's row.

    The options are those of `posh tournament`. `progress` is told how many matches are done, and of how many.
    Setting the event `stop` ends it early, with the results so far.

    Raises PlanError for an error in a plan, and SetupError for one in anything else.
    """
    return summarise(*_run(plans, vs, options, round_robin=True))


def compare_plans(
    a: ContenderLike, b: ContenderLike, vs: Contenders = (), **options: Unpack[RunOptions]
) -> Comparison:
    """Play `a` and `b` against `vs` on the same seeds and sides, and return whether `a` is better.

    It takes the options of `run_tournament`, and raises as that does.
    """
    return compare_rows(*_run([a, b], vs, options, round_robin=False))


def _run(
    plans: Contenders, vs: Contenders, options: RunOptions, *, round_robin: bool
) -> tuple[Schedule, list[Row]]:
    if unknown := sorted(options.keys() - RunOptions.__optional_keys__):
        known = ", ".join(RunOptions.__annotations__)
        raise TypeError(f"there is no option '{unknown[0]}'; there are {known}")
    config = make_config(plans, vs, options)
    done, progress = count(1), options.get("progress") or (lambda *_: None)
    with pool_for(config, _LOG.info) as pool:
        schedule = load_schedule(config, pool, log_warnings, round_robin=round_robin)
        return schedule, play_schedule(
            schedule,
            pool,
            out=config.out,
            on_row=lambda _: progress(next(done), schedule.total),
            stop=options.get("stop"),
            notify=_LOG.info,
            warn=_LOG.warning,
        )
