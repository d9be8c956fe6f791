"""Fingerprints of all that a tournament's results depend on, so that unlike results are never mixed."""

from hashlib import sha256

from posh.world import InputFile
from posh_arena.recording.fingerprints import world_fingerprint
from posh_arena.tournament.schedule import Schedule
from posh_arena.tournament.storage.database import ENGINE, Fingerprint
from posh_arena.workers.code_digests import engine_digest, imports_digest, world_files_digest


def fingerprint(schedule: Schedule) -> Fingerprint:
    """Return a digest of each part of a schedule. Moving a file changes none. It runs a world's file.

    The keys are stored, and are also the words that a message calls the parts by.
    """
    parts = code_parts(schedule) | {
        "the rules": _content(schedule.rules),
        "the scenario": _content(schedule.scenario),
        "the maps": [_content(one.map) for one in schedule.maps],
        "the time limit": sorted({float(one.limit_seconds) for one in schedule.maps}),
        "the seed": schedule.seed,
        "who plays whom": ([one.name for one in schedule.contenders], schedule.pairings),
    }
    for one in schedule.contenders:
        parts[f"the plan '{one.name}'"] = one.text
        parts[f"a file that '{one.name}' uses"] = sorted(one.used.items())
        parts[f"the libraries of '{one.name}'"] = [code.digest for code in one.libraries]
        parts[f"the race of '{one.name}'"] = one.race
    return digests_of(parts)


def code_parts(schedule: Schedule) -> dict[str, object]:
    """Return the parts of a fingerprint that cover the engine, the world and imported modules."""
    first, world_code = schedule.match(1), schedule.world_code
    libraries = [code for one in schedule.contenders for code in one.libraries]
    return {
        ENGINE: engine_digest(),
        "the world or its simulator": world_fingerprint(first),
        "the world's other source files": world_code and world_files_digest(first),
        "a module that the world or a library imports": imports_digest(
            filter(None, [world_code, *libraries])
        ),
    }


def digests_of(parts: dict[str, object]) -> Fingerprint:
    """Return a short digest of each plain value, under the same key."""
    return {key: sha256(ascii(part).encode()).hexdigest()[:16] for key, part in parts.items()}


def _content(thing: str | InputFile | None) -> str | bytes | None:
    return thing.data if isinstance(thing, InputFile) else thing
