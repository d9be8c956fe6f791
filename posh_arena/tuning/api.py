"""Tuning in one call."""

import logging
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import Unpack

from posh_arena.libraries import PathLike
from posh_arena.match.build import log_warnings
from posh_arena.match.config import ContenderLike, PlanLike
from posh_arena.tuning.result import TuningListener, TuningResult
from posh_arena.tuning.task import TuneOptions, build_task

_LOG = logging.getLogger("posh")


def tune_plan(
    plan: PlanLike,
    vs: ContenderLike | Iterable[ContenderLike] = (),
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    out: PathLike | None = None,
    progress: Callable[[int, int], None] | None = None,
    **options: Unpack[TuneOptions],
) -> TuningResult:
    """Search a plan's numbers, with the options of `posh tune`. To keep the result, use `result.plan.save`.

    `bounds` maps names to `(low, high)`, and `fitness` may be the function itself. With a folder as `out`,
    the same call resumes. `progress` is told how many matches are done, and of how many. Raises PlanError for
    an error in a plan, and SetupError for one in anything else. Workers import the calling script, so call
    this under `if __name__ == "__main__":`.
    """
    # These are slow to import, and most scripts never tune.
    from posh_arena.tuning.journal import FILE, TuningJournal
    from posh_arena.tuning.tuner import Tuner
    from posh_arena.workers.pool import open_pool

    if unknown := sorted(options.keys() - TuneOptions.__optional_keys__):
        raise TypeError(f"tune_plan has no option '{unknown[0]}'")
    task, warnings = build_task(plan, vs, options)
    log_warnings(warnings)
    listener = TuningListener(
        _LOG.info, progress or (lambda *_: None), lambda message, _: _LOG.warning(message)
    )
    with (
        open_pool(jobs, scheduler, timeout, _LOG.info) as pool,
        closing(TuningJournal(None if out is None else Path(out, FILE), task.fingerprint())) as journal,
    ):
        return Tuner(task, pool, journal, listener).run()
