"""All that a tournament's results depend on, so that those of different things are never mixed."""

from hashlib import sha256

from posh.world import InputFile
from posh_arena.match.model import Match
from posh_arena.recording.fingerprints import world_digest
from posh_arena.tournament.schedule import Schedule, world_of


def world_version(match: Match) -> str:
    """Of the world's code, with its own library and rules."""
    return match.world_code.digest if match.world_code else world_digest(world_of(match))


def fingerprint(schedule: Schedule) -> dict[str, str]:
    """A digest of each part, under the words that a message calls it by. Moving a file changes none."""
    first = schedule.venues[0]
    parts: dict[str, object] = {
        "the world or its simulator": world_version(first),
        "the rules": _content(first.setup.rules),
        "the maps": [_content(venue.setup.map) for venue in schedule.venues],
        "the time limit": sorted({float(venue.limit_seconds) for venue in schedule.venues}),
        "the seed": schedule.seed,
        "who plays whom": ([side.entrant.name for side in schedule.sides], schedule.pairings),
    }
    for side in schedule.sides:
        name = side.entrant.name
        parts[f"the plan '{name}'"] = side.entrant.text
        parts[f"the libraries of '{name}'"] = [code.digest for code in side.entrant.libraries]
        parts[f"the race of '{name}'"] = side.race
    return {words: sha256(ascii(part).encode()).hexdigest()[:16] for words, part in parts.items()}


def changes(before: dict[str, str], now: dict[str, str]) -> list[str]:
    return [words for words, digest in now.items() if before.get(words, digest) != digest]


def _content(thing: str | InputFile | None) -> str | bytes | None:
    return thing.data if isinstance(thing, InputFile) else thing
