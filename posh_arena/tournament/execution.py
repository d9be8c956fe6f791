"""Plays a schedule on a pool, and keeps the results if there is a folder for them."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from pathlib import Path
from random import Random
from threading import Event

from msgspec.structs import replace

from posh_arena.libraries import PathLike
from posh_arena.match.model import Match
from posh_arena.match.sharing import Sharing
from posh_arena.tournament.config import MAX_MATCHES, TournamentConfig
from posh_arena.tournament.loading import validate_maps
from posh_arena.tournament.report.export import write_reports
from posh_arena.tournament.rows import Row, row_of
from posh_arena.tournament.schedule import Schedule
from posh_arena.tournament.storage.database import ENGINE
from posh_arena.tournament.storage.fingerprint import fingerprint
from posh_arena.tournament.storage.store import ResultStore
from posh_arena.workers.base import Pool, Say
from posh_arena.workers.pool import open_pool

_TRIAL_MATCHES = 20


def pool_for(config: TournamentConfig, notify: Say) -> Pool:
    """Open the pool of workers that a config asks for. `notify` is told what any wait is for."""
    return open_pool(config.jobs, config.scheduler, config.timeout, notify)


def play_schedule(
    schedule: Schedule,
    pool: Pool,
    *,
    out: PathLike | None = None,
    known: Iterable[Row] = (),
    on_row: Callable[[Row], None] = lambda _: None,
    stop: Event | None = None,
    notify: Say = lambda _: None,
    warn: Say = lambda _: None,
) -> list[Row]:
    """Play a schedule, and return its rows in order: all of them, unless `stop` was set.

    With a folder as `out`, it resumes from the rows there, which `on_row` gets too, and writes the reports.
    The matches of the `known` rows are not played, and `on_row` is not told of them.
    `warn` is told of any report that cannot be written.
    """
    folder = None if out is None else Path(out).absolute()  # a callback may change the working folder
    sharing = Sharing(schedule)
    with ExitStack() as stack:
        rows: list[Row] = []
        store = None if out is None else stack.enter_context(closing(ResultStore(out, create=True)))
        if store:
            _begin(store, schedule, pool, notify)
            rows = store.rows(1, schedule.total)
        if rows:
            notify(f"{len(rows):,} of the {schedule.total:,} matches are already in {out}.")
        if unplayed := schedule.unplayed_maps:
            notify(f"There are too few matches to reach every map: {', '.join(unplayed)} will not be played.")
        for row in rows:
            on_row(row)
        rows += known
        done = {row.number for row in rows}
        numbers = [number for number in range(1, schedule.total + 1) if number not in done]
        first_map = validate_maps(schedule, pool)[0] if numbers else ""
        matches = (_reviewed(schedule, number) for number in numbers)
        for index, result in stack.enter_context(closing(pool.play(matches, stop))):
            row = row_of(schedule, numbers[index], result, first_map)
            rows.append(sharing.apply(row) if store else row)
            if store:
                store.add(rows[-1])
            on_row(row)
    rows.sort(key=lambda row: row.number)
    if folder:
        write_reports(folder, schedule, rows, warn)
    return rows


def _reviewed(schedule: Schedule, number: int) -> Match:
    """Return a match in which the loss of a plan that is under test is reviewed."""
    fixture = schedule.fixture(number)
    is_tested = fixture.opponent is not None and fixture.opponent < schedule.tested
    return replace(schedule.match(number), reviewed=(fixture.player, *[1 - fixture.player] * is_tested))


def _begin(store: ResultStore, schedule: Schedule, pool: Pool, notify: Say) -> None:
    """Start or resume a stored tournament. Raises SetupError if its results are of another."""
    current = pool.call(fingerprint, schedule)
    if store.is_format_1:
        store.validate_resume(current)
        rows = [row for row in store.rows(1, store.schedule().total) if row.outcome != "fault"]
        sample = Random(0).sample(rows, min(len(rows), _TRIAL_MATCHES))
        notify(f"An earlier posh wrote these results, so {len(sample)} matches are played again as a check.")
        longest = replace(schedule, matches=MAX_MATCHES)
        with closing(pool.play(longest.match(row.number) for row in sample)) as results:
            for index, result in results:
                if _facts(row_of(longest, sample[index].number, result)) != _facts(sample[index]):
                    raise store.refusal([f"{ENGINE}, since match {sample[index].number} goes differently"])
    store.begin(schedule, current)


def _facts(row: Row) -> tuple[object, ...]:
    return row.outcome, row.score, row.opponent_score, row.game_seconds, row.state_hash
