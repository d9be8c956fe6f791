"""Verifies a recording, by playing its match again and comparing the two."""

import os
import shlex
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, repeat, zip_longest
from pathlib import PurePath

import msgspec
from msgspec import Struct

from posh.library.loading.sources import SourceBundle
from posh.timefmt import format_time
from posh.world import COLUMNS, SetupError
from posh_arena.libraries import PathLike, read_libraries
from posh_arena.match.model import LoadedContender, Match
from posh_arena.match.opponents import does_not_repeat
from posh_arena.match.runner import Runner
from posh_arena.recording.decisions import LogDecoder
from posh_arena.recording.fingerprints import world_digest
from posh_arena.recording.format import Fingerprint
from posh_arena.recording.reader import Recording
from posh_arena.recording.writing.recorder import Recorder
from posh_arena.registry import installed_world, world_code

_LOOK, _STATE = map(COLUMNS.index, ("look", "state"))


class Difference(Struct, frozen=True):
    """When and how a match that is played again differs from its recording."""

    seconds: float
    text: str


class Verification(Struct, frozen=True):
    """The outcome of verifying. `changes` lists the code that has changed, whether or not that mattered."""

    same: bool
    first_difference: Difference | None
    changes: tuple[str, ...]


class _RawTick(Struct, frozen=True):
    """A recorded tick that has not been decoded."""

    ms: float
    decoder: LogDecoder
    log: msgspec.Raw


def match_of(
    recording: Recording, libraries: Iterable[PathLike] = (), world: PathLike | None = None
) -> tuple[Match, list[str]]:
    """Return a recording's match with its interventions, and a sentence for each change in its code.

    It loads only the code that is named. Raises SetupError if that is not what the match used, or if the
    world or one of its opponents is not deterministic.
    """
    header, changes = recording.header, list[str]()
    if header.own_loop:
        raise SetupError("the recording is of a program's own loop, so there is no match to play again")
    if not header.deterministic:
        cause = does_not_repeat(header.world, header.setup)
        raise SetupError(f"the recording cannot be verified, because {cause}")
    code = None if world is None else world_code(world)
    if header.world_is_file and code is None:
        raise SetupError(f"a recording holds no code, so name its world's file: --world {header.world}")
    if world is not None and not header.world_is_file and os.fspath(world) != header.world:
        raise SetupError(f"the match was played in the world '{header.world}', so leave out --world")
    if (code.digest if code else world_digest(installed_world(header.world))) != header.world_digest:
        changes.append(
            f"the world '{header.world}' or its simulator has changed since the recording was made"
        )

    wanted = list(dict.fromkeys(one for player in header.players for one in player.libraries))
    found = _pair_libraries(wanted, list(read_libraries(libraries)))
    changes += [
        f"the library '{found[one].name}' has changed since the recording was made"
        for one in wanted
        if found[one].digest != one.digest
    ]
    contenders = tuple(
        LoadedContender(
            one.name, one.file, one.text, tuple(found[library] for library in one.libraries), race, one.used
        )
        for one, race in zip(header.players, chain(header.setup.races, repeat(None)), strict=False)
    )
    interventions = tuple(one.intervention for one in recording.interventions)
    return Match(header.world, header.setup, header.limit_seconds, contenders, code, interventions), changes


def verify(
    recording: Recording, match: Match, changes: Iterable[str], notify: Callable[[str], None]
) -> Verification:
    """Play the match, and compare every tick, the frames and the result, as far as the recording goes."""
    with Runner(match, notify) as runner:
        recorder = Recorder(runner)
        if recording.result:
            records = recorder.finish(runner.finish())
        else:
            runner.play_until(recording.seconds)
            # Its last step may have been begun, and so have ticks.
            if any(recording.tick_times(*key)[-1] >= recording.seconds for key in recording.agents):
                with suppress(SetupError):  # the world's own fault, which is what stopped it
                    runner.play_until(recording.seconds + 1e-6)
            records = recorder.abandon("") if runner.ending is None else recorder.take()
    again = Recording(records[0])
    for record in records[1:]:
        again.append(record)
    found = [*_tick_differences(recording, again), *_intervention_differences(recording, again)]
    found += _frame_differences(
        recording, again, min((one.seconds for one in found), default=recording.seconds)
    )
    found += _result_differences(recording, again, ended=runner.ending is not None)
    first = min(found, key=lambda one: one.seconds, default=None)
    return Verification(first is None, first, tuple(changes))


def _pair_libraries(wanted: list[Fingerprint], given: list[SourceBundle]) -> dict[Fingerprint, SourceBundle]:
    """Pair by content, then by name, then in order, since a library may have been moved or edited."""
    found: dict[Fingerprint, SourceBundle] = {}
    tests: tuple[Callable[[Fingerprint, SourceBundle], bool], ...] = (
        lambda one, code: one.digest == code.digest,
        lambda one, code: PurePath(one.name).name == PurePath(code.name).name,
        lambda one, code: code not in found.values(),
    )
    for fits in tests:
        for one in wanted:
            if one not in found and (code := next((code for code in given if fits(one, code)), None)):
                found[one] = code
    if missing := [f"--library {shlex.quote(one.name)}" for one in wanted if one not in found]:
        raise SetupError(
            f"a recording holds no code, so name the libraries that it used: {' '.join(missing)}"
        )
    if spare := [code.name for code in given if code not in found.values()]:
        raise SetupError(f"the match did not use the library '{spare[0]}', so leave it out")
    return found


def _tick_differences(old: Recording, new: Recording) -> Iterator[Difference]:
    for player, agent in sorted({*old.agents, *new.agents}):
        name = old.header.players[player].name
        who = f"unit {agent} of {name}" if old.has_units(player) or new.has_units(player) else name
        for before, after in zip_longest(_ticks(old, player, agent), _ticks(new, player, agent)):
            if before is None or after is None:
                if (seconds := (before or after).ms / 1000) < min(old.seconds, new.seconds):
                    yield Difference(seconds, f"{who} {'no longer' if before else 'now'} runs")
                break
            # Decoding is most of the cost, and the same bytes under the same key need none.
            alike = (before.ms, before.log, before.decoder.key) == (after.ms, after.log, after.decoder.key)
            if not alike and _normalised(old, before) != _normalised(new, after):
                yield Difference(min(before.ms, after.ms) / 1000, f"{who} reads or does something else")
                break


def _ticks(recording: Recording, player: int, agent: int) -> Iterator[_RawTick]:
    for batch in recording.ticks_of(player, agent).batches:
        decoder = recording.decoder(batch.plan)
        yield from (_RawTick(ms, decoder, log) for ms, log in zip(batch.times_ms, batch.logs, strict=True))


def _normalised(recording: Recording, tick: _RawTick) -> tuple[float, bytes]:
    """Return a tick in a form that does not depend on how the engine lays out its log."""
    with recording.reading():
        sites, values = tick.decoder.read(tick.log)
        names = [
            (kind, node.span.start, node.span.file)
            for kind, node in map(tick.decoder.sites.__getitem__, sites)
        ]
        return tick.ms, msgspec.msgpack.encode((names, values))


def _intervention_differences(old: Recording, new: Recording) -> Iterator[Difference]:
    for before, after in zip(old.interventions, new.interventions, strict=False):
        if before.worked != after.worked:
            what = "now works" if after.worked else f"now fails ({after.reason})"
            yield Difference(before.intervention.seconds, f"an intervention {what}")


def _frame_differences(old: Recording, new: Recording, until: float) -> list[Difference]:
    # A live recording has extra frames wherever it paused, so only those at the same times are compared.
    for seconds in sorted({*old.frame_times[: bisect_left(old.frame_times, until)]} & {*new.frame_times}):
        if _content(old, seconds) != _content(new, seconds):
            return [Difference(seconds, "the world is in another state")]
    return []


def _content(recording: Recording, seconds: float) -> object:
    _, shot = recording.snapshot_at(seconds)
    rows = shot.rows.copy()
    looks, states = [shot.looks[one] for one in rows[:, _LOOK]], [shot.states[one] for one in rows[:, _STATE]]
    rows[:, [_LOOK, _STATE]] = 0
    return shot.terrain, rows.tobytes(), looks, states, repr(shot.figures)


def _result_differences(old: Recording, new: Recording, *, ended: bool) -> Iterator[Difference]:
    before, after = old.result, new.result
    if not (before and after):
        if ended and new.seconds < old.seconds:
            yield Difference(new.seconds, "the match now ends")
        return
    seconds = min(before.game_seconds, after.game_seconds)
    outcomes = [[one.outcome for one in result.players] for result in (before, after)]
    if before.game_seconds != after.game_seconds:
        now, then = format_time(after.game_seconds), format_time(before.game_seconds)
        yield Difference(seconds, f"the match now ends at {now}, not at {then}")
    elif outcomes[0] != outcomes[1]:
        yield Difference(seconds, f"the match now ends because {after.reason}")
    elif before.state_hash != after.state_hash:
        yield Difference(seconds, f"the final state is {after.state_hash}, not {before.state_hash}")
