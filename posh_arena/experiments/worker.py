"""Runs one experiment in a worker process, which plays its matches on a pool of further workers."""

from collections.abc import Callable
from contextlib import closing, suppress
from hashlib import sha256
from pathlib import Path

from posh import PlanError
from posh.world import SetupError
from posh_arena.experiments.cache import MatchCache
from posh_arena.experiments.protocol import Notice, PlaySeries, Progress, Scheduled, Tune
from posh_arena.live.protocol import Done
from posh_arena.tournament.execution import play_schedule, pool_for
from posh_arena.tournament.loading import load_schedule
from posh_arena.tournament.rows import Row
from posh_arena.tournament.storage.database import Fingerprint
from posh_arena.tuning.journal import TuningJournal
from posh_arena.tuning.task import build_task
from posh_arena.workers.base import Pool
from posh_arena.workers.child import Connection

_MAX_JOURNALS = 20
_Send = Callable[[object], None]


def serve(connection: Connection) -> None:
    """Carry out one command, and reply `Done`."""
    command, send = connection.receive(), connection.send
    try:
        with pool_for(command.config, lambda text: send(Notice(text))) as pool:
            if isinstance(command, Tune):
                _tune(command, pool, send)
            else:
                _play(command, pool, send)
        send(Done())
    except PlanError as error:
        send(Done(str(next(one for one in error.diagnostics if one.severity == "error"))))
    except SetupError as error:
        send(Done(str(error)))


def _play(command: PlaySeries, pool: Pool, send: _Send) -> None:
    def on_row(row: Row) -> None:
        cache.add(row)
        send(row)

    schedule = load_schedule(command.config, pool, lambda _: None, round_robin=command.round_robin)
    with closing(MatchCache(command.cache, schedule, pool)) as cache:
        reused = cache.rows() if command.reuse else []
        send(Scheduled(schedule, reused))
        play_schedule(schedule, pool, known=reused, on_row=on_row, notify=lambda text: send(Notice(text)))


def _tune(command: Tune, pool: Pool, send: _Send) -> None:
    from posh_arena.tuning.tuner import Tuner, TuningListener  # slow to import, and a series does without

    task = build_task(command.config, command.options, pool, lambda _: None)
    listener = TuningListener(
        lambda text: send(Notice(text)),
        lambda done, total: send(Progress(done, total)),
        lambda message, _: send(Notice(f"A fault: {message}")),
    )
    with closing(_open_journal(command.cache / "tunings", task.fingerprint(pool))) as journal:
        send(Tuner(task, pool, journal, listener).run())


def _open_journal(folder: Path, fingerprint: Fingerprint) -> TuningJournal:
    """Each search has a journal of its own, so that the same one resumes. It runs without one if it must."""
    with suppress(OSError):
        for old in sorted(folder.glob("*.sqlite"), key=lambda one: -one.stat().st_mtime)[_MAX_JOURNALS:]:
            old.unlink()
    name = sha256(ascii(fingerprint).encode()).hexdigest()[:16]
    with suppress(SetupError):
        return TuningJournal(folder / f"{name}.sqlite", fingerprint)
    return TuningJournal(None, fingerprint)
