"""Plays a match, a step at a time."""

import inspect
import logging
from collections import deque
from collections.abc import Callable
from copy import deepcopy
from math import isfinite
from time import process_time
from typing import Self

import msgspec
from msgspec.structs import replace

from posh.diagnostics import Diagnostic
from posh.library.loading.tracebacks import describe
from posh.library.validation import accepts
from posh.world import NONE, Ending, Event, SetupError, World
from posh_arena.match.faults import user_errors
from posh_arena.match.model import Applied, Intervention, Match
from posh_arena.match.player_controller import PlayerController
from posh_arena.registry import installed_world, load_world
from posh_arena.result import MatchResult, PlayerOutcome, PlayerResult

_LOG = logging.getLogger("posh")
_MAX_STEPS_AT_ONE_TIME = 100_000


class Runner:
    """Plays one match. Use it in a `with` statement, or call `close`, to release its world.

    A fault in a user's own world raises SetupError. `events`, `warnings` and `applied` grow as it plays.
    Each of `step_hooks` is called with `now_ms` before a step and its interventions. Each of `turn_hooks` is
    called with `player, now_ms` before that player's turn, and with `NONE, now_ms` once the turns are over.
    """

    def __init__(self, match: Match, say: Callable[[str], None] = lambda _: None) -> None:
        """Set the match up. Raises SetupError or PlanError if it cannot start."""
        self.match = match
        self.ending: Ending | None = None
        self.events: list[Event] = []
        self.warnings: list[Diagnostic] = []
        self.applied: list[Applied] = []
        self.step_hooks: list[Callable[[int], object]] = []
        self.turn_hooks: list[Callable[[int, int], object]] = []
        self._closed = False
        self._due = deque(sorted(match.interventions, key=lambda one: one.seconds))
        kind = load_world(match.world_code) if match.world_code else installed_world(match.world)
        with user_errors(kind):
            kind.prepare(say)
            started = process_time()
            self.world = kind(match.setup)
        try:
            with user_errors(kind):
                players = range(kind.players)
                self.controllers = [PlayerController(match, self.world, one, self._warn) for one in players]
            for one in match.interventions:
                self._refuse_stray(one)
            if any(seat.fault for seat in self.controllers):
                self._end(None)
        except BaseException:
            self.close()
            raise
        self._cpu_seconds = process_time() - started

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the world, once however often this is called. Take the result and the last frame first."""
        if not self._closed:
            self._closed = True
            _close_world(self.world)

    def play_until(self, seconds: float) -> list[Event]:
        """Play on to a game time, or to the end if that comes first, and return the key events on the way."""
        started = process_time()
        limit_ms = self.match.limit_seconds * 1000
        with user_errors(type(self.world)):
            if self.ending is None:
                # 130.032 * 1000 is a little over 130032, which would play one step too many.
                self._play(min(round(seconds * 1000, 6), limit_ms))
            if self.ending is None and self.world.now_ms >= limit_ms:
                self._end(Ending(None, "the time limit was reached"))
            events = self.world.take_events()
        self.events += events
        self._cpu_seconds += process_time() - started
        return events

    def intervene(self, intervention: Intervention) -> Applied:
        """Apply it now, whatever time it gives, and make it a part of `match`."""
        self._refuse_stray(intervention)
        with user_errors(type(self.world)):
            now = self.world.now_ms
            if self.ending is None:
                for hook in self.step_hooks:
                    hook(now)
                self._apply_due(now)
            if self.ending is not None:
                raise SetupError("the match is over")
            timed = replace(deepcopy(intervention), seconds=now / 1000)
            self.match = replace(self.match, interventions=(*self.match.interventions, timed))
            self._due.appendleft(timed)
            self._apply_due(now)
        return self.applied[-1]

    def finish(self) -> MatchResult:
        """Play to the end."""
        self.play_until(self.match.limit_seconds)
        assert self.ending is not None
        world = self.world
        with user_errors(type(self.world)):
            return MatchResult(
                winner=self.ending.winner,
                reason=self.ending.reason,
                game_seconds=world.now_ms / 1000,
                state_hash=world.state_hash(),
                cpu_seconds=round(self._cpu_seconds, 4),
                world=self.match.world,
                map=world.map_name,
                seed=self.match.setup.seed,
                players=tuple(self._result(player, self.ending) for player in range(world.players)),
                events=tuple(self.events),
            )

    def _play(self, stop_ms: float) -> None:
        world, step_hooks, turn_hooks = self.world, self.step_hooks, self.turn_hooks
        turns = [(player, seat.take_turn) for player, seat in enumerate(self.controllers)]
        before, stalled, due = None, 0, self._due
        while (now := world.now_ms) < stop_ms:
            before, stalled = now, stalled + 1 if now == before else 0
            if stalled > _MAX_STEPS_AT_ONE_TIME:
                raise self._misbehaved(f"has not moved now_ms on in {_MAX_STEPS_AT_ONE_TIME:,} steps")
            for step_hook in step_hooks:
                step_hook(now)
            if due:
                self._apply_due(now)
                if self.ending is not None:
                    return None
            sound = True
            for player, take_turn in turns:
                for hook in turn_hooks:
                    hook(player, now)
                if not (sound := take_turn(now)):
                    break
            for hook in turn_hooks:
                hook(NONE, now)
            if not sound:
                return self._end(None)
            if (ending := world.step()) is not None:
                if not isinstance(ending, Ending):
                    raise self._misbehaved(f"must return None or Ending(winner, reason), not {ending!r}")
                if ending.winner not in (None, *range(world.players)):
                    players = " or ".join(map(str, range(world.players)))
                    raise self._misbehaved(
                        f"must give None or {players} as the winner, not {ending.winner!r}"
                    )
                return self._end(ending)
        return None

    def _apply_due(self, now_ms: int) -> None:
        while self._due and self._due[0].seconds <= now_ms / 1000 and self.ending is None:
            one = replace(self._due.popleft(), seconds=now_ms / 1000)
            seat = self.controllers[one.player]
            self.applied.append(Applied(one, *seat.undergo(deepcopy(one))))
            if seat.fault:
                self._end(None)

    def _refuse_stray(self, one: Intervention) -> None:
        if one.player not in range(len(self.controllers)) or (
            one.agent and not self.controllers[one.player].per_unit
        ):
            raise SetupError(f"there is no agent {one.agent} of player {one.player} to intervene in")
        if not isfinite(one.seconds):
            raise SetupError(f"an intervention needs a time, not {one.seconds}")

    def _end(self, ending: Ending | None) -> None:
        """A fault outweighs whatever the world says, and the other player wins by it."""
        for seat in self.controllers:
            seat.leave()
        sound = [player for player, seat in enumerate(self.controllers) if not seat.fault]
        if faults := [seat.fault for seat in self.controllers if seat.fault]:
            ending = Ending(sound[0] if sound else None, faults[0].message)
        self.ending = ending

    def _result(self, player: int, ending: Ending) -> PlayerResult:
        world, fault = self.world, self.controllers[player].fault
        outcome: PlayerOutcome = "draw"
        if fault:
            outcome = "fault"
        elif ending.winner is not None or ending.lost:
            outcome = "won" if ending.winner == player else "lost"
        parts = world.score(player), world.figures(player), world.details(player)
        try:
            score, figures, details = msgspec.to_builtins(parts, enc_hook=_plain)
            msgspec.convert([score, *figures.values()], list[float | bool])
        except (TypeError, AttributeError, msgspec.ValidationError) as error:
            problem = f"must give numbers as its score and figures, and plain data as its details ({error})"
            raise self._misbehaved(problem) from None
        return PlayerResult(self.match.contenders[player].name, outcome, score, figures, details, fault)

    def _warn(self, warning: Diagnostic) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    def _misbehaved(self, problem: str) -> SetupError:
        return SetupError(f"the world '{self.match.world}' {problem}")


def _close_world(world: World) -> None:
    """Call the world's `close`. A failure is only logged, since it must not cost the match its result."""
    # A world may use the name for something else, such as an attribute or `close(door)`. That is passed over.
    for base in type(world).__mro__:
        close = vars(base).get("close")
        if inspect.isfunction(close) and accepts(inspect.signature(close).bind, world):
            try:
                close(world)
            except Exception as error:
                _LOG.warning("the world %s could not close: %s", type(world).__name__, describe(error))
            return


def _plain(value: object) -> object:
    """numpy's numbers and arrays."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"it gave a {type(value).__name__}")
    return value.tolist()
