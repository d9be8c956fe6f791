"""Loads one of a stored tournament's matches, to play it again."""

import shlex
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from posh.library.loading.sources import SourceBundle
from posh.world import SetupError
from posh_arena.libraries import read_libraries
from posh_arena.match.model import Match
from posh_arena.match.sharing import Sharing
from posh_arena.registry import read_input_file, world_code
from posh_arena.tournament.config import TournamentConfig
from posh_arena.tournament.rows import Row
from posh_arena.tournament.schedule import Schedule
from posh_arena.tournament.storage.store import ResultStore
from posh_arena.workers.base import Say


def load_stored_match(config: TournamentConfig, number: int, notify: Say) -> tuple[Match, Row | None]:
    """Return a match from the folder `config.out`, and its row if it has been played.

    Results may be someone else's, so this raises SetupError unless `config` names all of the match's code.
    """
    assert config.out is not None
    with closing(ResultStore(config.out)) as store:
        schedule = store.schedule()
        match = schedule.match(number)
        before = next(iter(store.rows(number, number)), None)
    if flags := _ignored_flags(config, schedule):
        notify(f"The match is played as it was, ignoring {' and '.join(flags)}.")
    named = [*read_libraries(config.match.libraries), *read_libraries(config.match.vs_libraries)]
    for one in (*config.plans, *config.opponents):
        named += read_libraries(one.libraries)
    world = world_code(config.match.world) if config.match.world else None
    missing: list[str] = []

    def trusted(code: SourceBundle, offered: list[SourceBundle], flag: str) -> SourceBundle:
        # Use the user's own copy, since the debugger reloads a library by its name.
        if same := next((one for one in offered if one.digest == code.digest), None):
            return same
        for one in offered:
            names = one, Sharing(offered).apply(one)  # format 1 has paths as they were
            if any(it.name == code.name or it.modules[0].file == code.modules[0].file for it in names):
                notify(f"'{one.name}' has changed since the tournament, so the match may go differently.")
                return one
        missing.append(f"{flag} {shlex.quote(code.name)}")
        return code

    match = replace(
        match,
        world_code=match.world_code and trusted(match.world_code, [world] if world else [], "--world"),
        contenders=tuple(
            replace(one, libraries=tuple(trusted(code, named, "--library") for code in one.libraries))
            for one in match.contenders
        ),
    )
    if missing:
        needed = " ".join(dict.fromkeys(missing))
        raise SetupError(f"match {number} needs Python that is only run if you name it; add {needed}")
    return match, before


def _ignored_flags(config: TournamentConfig, schedule: Schedule) -> list[str]:
    """Return the flags that disagree with the schedule. Its own command, with `--match` added, has none."""
    asked = config.match
    rules = asked.rules and read_input_file(asked.rules, "rules").data
    scenario = schedule.scenario.file if schedule.scenario else ""
    same = {
        "--seed": asked.seed in (None, schedule.seed),
        "--limit": asked.limit_seconds in (None, schedule.maps[0].limit_seconds),
        "--map": {one.name for one in schedule.maps}.issuperset(config.maps),
        "--rules": rules in (None, schedule.rules and schedule.rules.data),
        "--scenario": asked.scenario is None or Path(asked.scenario).stem == Path(scenario).stem,
        "--race": asked.race in (None, *(one.race for one in schedule.contenders)),
    }
    return [flag for flag, agrees in same.items() if not agrees]
