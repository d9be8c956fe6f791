"""Gets a stored match ready to be played again. Someone else's results must not run their code unasked."""

import shlex
from contextlib import closing

from msgspec.structs import replace

from posh.library.loading.sources import SourceBundle
from posh.world import SetupError
from posh_arena.libraries import read_libraries
from posh_arena.match.model import Match
from posh_arena.registry import read_input_file, world_code
from posh_arena.tournament.config import TournamentConfig
from posh_arena.tournament.rows import Row
from posh_arena.tournament.schedule import Schedule
from posh_arena.tournament.store import ResultStore
from posh_arena.workers.pool import Say


def load_stored_match(settings: TournamentConfig, number: int, say: Say) -> tuple[Match, Row | None]:
    """The match from `settings.out`, with only the code that `settings` names, and how it went then."""
    assert settings.out is not None
    with closing(ResultStore(settings.out)) as store:
        schedule = store.schedule()
        match = schedule.match(number)
        before = next(iter(store.rows(number, number)), None)
    if flags := _unheeded(settings, schedule):
        say(f"The match is played as it was, whatever {' and '.join(flags)} may say.")
    named = [*read_libraries(settings.libraries)]
    for one in (*settings.plans, *settings.opponents):
        named += read_libraries(one.libraries)
    world = world_code(settings.world) if settings.world else None
    missing: list[str] = []

    def vouched(code: SourceBundle, offered: list[SourceBundle], flag: str) -> SourceBundle:
        # The user's own copy, since the debugger reloads a library by its name.
        if same := next((one for one in offered if one.digest == code.digest), None):
            return same
        for one in offered:
            if one.name == code.name or one.modules[0].file == code.modules[0].file:
                say(f"'{one.name}' has changed since the tournament, so the match may go otherwise.")
                return one
        missing.append(f"{flag} {shlex.quote(code.name)}")
        return code

    match = replace(
        match,
        world_code=match.world_code and vouched(match.world_code, [world] if world else [], "--world"),
        contenders=tuple(
            replace(one, libraries=tuple(vouched(code, named, "--library") for code in one.libraries))
            for one in match.contenders
        ),
    )
    if missing:
        needed = " ".join(dict.fromkeys(missing))
        raise SetupError(f"match {number} needs Python that is only run if you name it; add {needed}")
    return match, before


def _unheeded(settings: TournamentConfig, schedule: Schedule) -> list[str]:
    """The options that differ from the tournament's. Its whole command, with `--match` added, has none."""
    venue, maps = schedule.venues[0], set(map(schedule.map_name, range(len(schedule.venues))))
    rules = settings.rules and read_input_file(settings.rules, "rules").data
    same = {
        "--seed": settings.seed in (None, schedule.seed),
        "--limit": settings.limit_seconds in (None, venue.limit_seconds),
        "--map": maps.issuperset(settings.maps),
        "--rules": rules in (None, venue.setup.rules and venue.setup.rules.data),
        "--race": settings.race in (None, *(side.race for side in schedule.sides)),
    }
    return [flag for flag, agrees in same.items() if not agrees]
