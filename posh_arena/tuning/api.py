"""`tune_plan`: tuning from Python, in one call."""

import logging
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Unpack

from posh_arena.match.build import log_warnings
from posh_arena.match.config import PlanLike
from posh_arena.tournament.config import Contenders, TournamentOptions, make_config
from posh_arena.tournament.execution import pool_for
from posh_arena.tuning.journal import FILE, TuningJournal
from posh_arena.tuning.result import TuningResult
from posh_arena.tuning.task import SearchOptions, build_task
from posh_arena.tuning.tuner import Tuner, TuningListener

_LOG = logging.getLogger("posh")


class TuneOptions(TournamentOptions, SearchOptions, total=False):
    """The keyword options of `tune_plan`."""

    progress: Callable[[int, int], None] | None


def tune_plan(plan: PlanLike, vs: Contenders = (), **options: Unpack[TuneOptions]) -> TuningResult:
    """Search for the numbers with which `plan` plays best against `vs`, and return the plan and its gain.

    The options are those of `posh tune`. `bounds` maps names to `(low, high)`, and `fitness` may be the
    function itself. With a folder as `out`, the same call resumes. `progress` is told how many matches are
    done, and of how many. To keep the tuned plan, use `result.save`.

    Raises PlanError for an error in a plan, and SetupError for one in anything else.
    """
    if unknown := sorted(options.keys() - TuneOptions.__optional_keys__):
        raise TypeError(f"tune_plan has no option '{unknown[0]}'")
    config = make_config([plan], vs, options)
    progress = options.get("progress") or (lambda *_: None)
    listener = TuningListener(_LOG.info, progress, lambda message, _: _LOG.warning(message))
    file = None if config.out is None else Path(config.out, FILE)
    with pool_for(config, _LOG.info) as pool:
        task = build_task(config, options, pool, log_warnings)
        with closing(TuningJournal(file, task.fingerprint(pool))) as journal:
            return Tuner(task, pool, journal, listener).run()
