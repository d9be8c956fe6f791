"""Plays a schedule on a pool, and keeps the results if there is a folder for them."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from threading import Event

from msgspec.structs import replace

from posh_arena.faults import user_errors
from posh_arena.libraries import PathLike
from posh_arena.match.model import world_of
from posh_arena.tournament.config import TournamentConfig
from posh_arena.tournament.report.export import write_reports
from posh_arena.tournament.rows import Row, row_of
from posh_arena.tournament.schedule import Schedule
from posh_arena.tournament.standings import summarise
from posh_arena.tournament.store import ResultStore
from posh_arena.workers.base import Pool, Say
from posh_arena.workers.matches import prepare_world
from posh_arena.workers.pool import open_pool


def pool_for(config: TournamentConfig, notify: Say) -> Pool:
    """Open the pool of workers that a config asks for. `notify` is told what any wait is for."""
    return open_pool(config.jobs, config.scheduler, config.timeout, notify)


def play_schedule(
    schedule: Schedule,
    pool: Pool,
    *,
    out: PathLike | None = None,
    on_row: Callable[[Row], None] = lambda _: None,
    stop: Event | None = None,
    notify: Say = lambda _: None,
) -> list[Row]:
    """Play a schedule, and return its rows in order: all of them, unless `stop` was set.

    With a folder as `out`, it resumes from the rows there, which `on_row` gets too, and writes the reports.
    """
    with ExitStack() as stack:
        rows: list[Row] = []
        store = None if out is None else stack.enter_context(closing(ResultStore(out, create=True)))
        if store:
            store.begin(schedule)
            rows = store.rows(1, schedule.total)
        if rows:
            notify(f"{len(rows):,} of the {schedule.total:,} matches are already in {out}.")
        if unplayed := schedule.unplayed_maps:
            notify(f"There are too few matches to reach every map: {', '.join(unplayed)} will not be played.")
        for row in rows:
            on_row(row)
        done = {row.number for row in rows}
        numbers = [number for number in range(1, schedule.total + 1) if number not in done]
        first_map = validate_maps(schedule, notify)[0] if numbers else ""
        for index, result in stack.enter_context(closing(pool.play(map(schedule.match, numbers), stop))):
            rows.append(row := row_of(schedule, numbers[index], result, first_map))
            if store:
                store.add(row)
            on_row(row)
    rows.sort(key=lambda row: row.number)
    if out is not None:
        write_reports(out, schedule, summarise(schedule, rows))
    return rows


def validate_maps(schedule: Schedule, notify: Say) -> list[str]:
    """Start the world on each map, and return their names. Raises SetupError for one that it refuses.

    Only a world can judge a map, and a wrong one must show before any result is kept.
    """
    first = schedule.match(1)
    prepare_world(first, notify)
    world_class, names = world_of(first), []
    for one in schedule.maps:
        with user_errors(world_class), closing(world_class(replace(first.setup, map=one.map))) as world:
            names.append(world.map_name)
    return names
