"""The runner, which plays a match a step at a time."""

import inspect
import logging
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from copy import deepcopy
from functools import partial
from math import inf, isfinite
from time import process_time
from typing import Any

import msgspec
from msgspec.structs import replace

from posh.diagnostics import Diagnostic
from posh.fileio import storable_text
from posh.library.copying import deep_copy
from posh.library.copying.variables import ModuleVariables
from posh.library.loading.tracebacks import describe
from posh.library.validation import accepts
from posh.world import NONE, Ending, Event, SetupError, World
from posh_arena.faults import Fault, WorldError, fault_prefix, is_built_in, user_errors, world_error
from posh_arena.match.model import Applied, Intervention, Match, world_of
from posh_arena.match.opponents import repeats
from posh_arena.match.player_controller import PlayerController
from posh_arena.registry import loader_of
from posh_arena.result import MatchResult, PlayerOutcome, PlayerResult
from posh_arena.working_folder import WorkingFolder

_LOG = logging.getLogger("posh")
_MAX_STEPS_AT_ONE_TIME = 100_000

TurnHook = Callable[[int, int], object]


class Runner(AbstractContextManager["Runner"]):
    """Plays one match. Use it in a `with` statement, or call `close`, to release its world.

    A fault in a user's own world raises WorldError. `events`, `warnings` and `applied` grow as it plays.
    Each of `step_hooks` is called with `now_ms` before a step and its interventions. Each of `turn_hooks` is
    called with `player, now_ms` before that player's turn, and with `NONE, now_ms` once the turns are over.
    """

    def __init__(
        self,
        match: Match,
        notify: Callable[[str], None] = lambda _: None,
        turn_hooks: Sequence[TurnHook] = (),
        on_fault: Callable[[BaseException], object] | None = None,
    ) -> None:
        """Set the match up, telling `notify` of any long wait. Raises SetupError or PlanError.

        The `turn_hooks` that are given here also hear when a player's agents are made, finished and closed.
        `on_fault` is given the first exception of each player's code, before anything else happens.
        """
        self.match = match
        self.ending: Ending | None = None
        self.events: list[Event] = []
        self.warnings: list[Diagnostic] = []
        self.applied: list[Applied] = []
        self.step_hooks: list[Callable[[int], object]] = []
        self.turn_hooks = list(turn_hooks)
        self.controllers: list[PlayerController] = []
        self.close_fault: Fault | None = None  # what the world's `close` raised, which costs no result
        self._closed = self.is_copy = False
        self._variables = ModuleVariables()
        self._lifecycle_hooks = tuple(turn_hooks)
        self._folder = WorkingFolder()
        self.step_ms = 0  # when the latest step began, since a world that has failed cannot be asked
        self._due = deque(_in_order(match))
        with self._folder.entered():
            self._kind = kind = world_of(match)
        with self.user_code():
            kind.prepare(notify)
            started = process_time()
            self.world = kind(match.setup)
        try:
            with self.user_code():
                warn = partial(_add_once, self.warnings)
                for player in self._in_turn(kind.players):
                    self.controllers.append(PlayerController(match, self.world, player, warn, on_fault))
                for one in match.interventions:
                    self._validate_intervention(one)
                if any(controller.fault for controller in self.controllers):
                    self._end(None)
        except BaseException:
            self.close()
            raise
        loader = loader_of(kind)
        self._variables.add(loader.modules.values() if loader else ())
        self._variables.add(module for one in self.controllers for module in one.modules)
        self._cpu_seconds = process_time() - started

    @property
    def now_ms(self) -> int:
        """The game time."""
        with self.user_code():
            return self.world.now_ms

    def copy(self, memo: dict[int, Any] | None = None) -> "Runner":
        """Return an independent runner at the same moment, with copies of its hooks. Raises CopyError.

        `memo` is as for `copy.deepcopy`, and afterwards has the copy of each object under its `id`.
        """
        with self._folder.entered(), self._variables.entered():
            other = deep_copy(self, memo)
        other.is_copy = True
        return other

    @property
    def is_self_contained(self) -> bool:
        """Whether the world repeats from its seed, and holds nothing outside itself that it must close."""
        has_close = _close_method(self.world) not in (None, World.close)
        return repeats(self.world, self.match.setup) and (is_built_in(self._kind) or not has_close)

    def can_continue_as(self, match: Match) -> bool:
        """Return whether all that has been played is also the start of another match."""
        done, wanted = [one.intervention for one in self.applied], _in_order(match)
        return (
            replace(match, interventions=()) == replace(self.match, interventions=())
            and wanted[: len(done)] == done
            and all(one.seconds > self.step_ms / 1000 for one in wanted[len(done) :])
        )

    def continue_as(self, match: Match) -> None:
        """Take on the later interventions of a match that `can_continue_as` allows. Raises SetupError."""
        for one in match.interventions:
            self._validate_intervention(one)
        self.match, self._due = match, deque(_in_order(match)[len(self.applied) :])

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the agents, which halts their running actions, and then the world.

        It is done once, however often this is called. Take the result and the last frame first.
        """
        if not self._closed:
            self._closed = True
            self.step_hooks.clear()
            self.turn_hooks.clear()
            with self._folder.entered(), self._variables.entered():
                try:
                    for player in self._in_turn(len(self.controllers)):
                        self.controllers[player].close()
                finally:
                    self._close_world()

    @contextmanager
    def user_code(self) -> Iterator[None]:
        """Call the world in this block. It runs in the match's working folder, and may raise WorldError."""
        with self._folder.entered(), self._variables.entered(), user_errors(self._kind, lambda: self.step_ms):
            yield

    def play_until(self, seconds: float, steps: float = inf) -> list[Event]:
        """Play on to a game time, for at most `steps`, or to the end, and return the key events since."""
        started = process_time()
        limit_ms = self.match.limit_seconds * 1000
        with self.user_code():
            if self.ending is None:
                # 130.032 * 1000 is a little over 130032, which would play one step too many.
                self._play(min(round(seconds * 1000, 6), limit_ms), steps)
            if self.ending is None and self.world.now_ms >= limit_ms:
                self._end(Ending(None, "the time limit was reached"))
            events = [replace(one, text=_storable(one.text)) for one in self.world.take_events()]
        self.events += events
        self._cpu_seconds += process_time() - started
        return events

    def intervene(self, intervention: Intervention) -> Applied:
        """Apply an intervention now, whatever time it gives, add it to `match`, and return how it went.

        Raises SetupError if the match is over, or has no such player or agent.
        """
        self._validate_intervention(intervention)
        with self.user_code():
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
        """Play to the end, and return the result. The world stays open."""
        self.play_until(self.match.limit_seconds)
        assert self.ending is not None
        world = self.world
        with self.user_code():
            return MatchResult(
                winner=self.ending.winner,
                reason=_storable(self.ending.reason),
                game_seconds=world.now_ms / 1000,
                state_hash=world.state_hash(),
                cpu_seconds=round(self._cpu_seconds, 4),
                world=self.match.world,
                map=_storable(world.map_name),
                seed=self.match.setup.seed,
                players=tuple(self._result(player, self.ending) for player in range(world.players)),
                events=tuple(self.events),
            )

    def _play(self, stop_ms: float, steps: float) -> None:
        world, step_hooks, turn_hooks = self.world, self.step_hooks, self.turn_hooks
        turns = [(player, controller.take_turn) for player, controller in enumerate(self.controllers)]
        before, stalled, due = None, 0, self._due
        while (now := world.now_ms) < stop_ms and steps > 0:
            self.step_ms, steps = now, steps - 1
            before, stalled = now, stalled + 1 if now == before else 0
            if stalled > _MAX_STEPS_AT_ONE_TIME:
                raise self._world_error(f"has not moved now_ms on in {_MAX_STEPS_AT_ONE_TIME:,} steps")
            for step_hook in step_hooks:
                step_hook(now)
            if due:
                self._apply_due(now)
                if self.ending is not None:
                    return None
            no_fault = True
            for player, take_turn in turns:
                for hook in turn_hooks:
                    hook(player, now)
                if not (no_fault := take_turn(now)):
                    break
            for hook in turn_hooks:
                hook(NONE, now)
            if not no_fault:
                return self._end(None)
            if (ending := world.step()) is not None:
                return self._end(self._validated(ending))
        return None

    def _in_turn(self, players: int) -> Iterator[int]:
        """Yield each player, and tell the hooks whose code is about to run."""
        for player in (*range(players), NONE):
            for hook in self._lifecycle_hooks:
                hook(player, self.step_ms)
            if player != NONE:
                yield player

    def _validated(self, ending: object) -> Ending:
        if not isinstance(ending, Ending):
            raise self._world_error(f"must return None or Ending(winner, reason), not {ending!r}")
        if ending.winner not in (None, *range(self.world.players)):
            players = " or ".join(map(str, range(self.world.players)))
            raise self._world_error(f"must give None or {players} as the winner, not {ending.winner!r}")
        return ending

    def _apply_due(self, now_ms: int) -> None:
        while self._due and self._due[0].seconds <= now_ms / 1000 and self.ending is None:
            one = replace(self._due.popleft(), seconds=now_ms / 1000)
            controller = self.controllers[one.player]
            self.applied.append(Applied(one, *controller.apply(deepcopy(one))))
            if controller.fault:
                self._end(None)

    def _validate_intervention(self, one: Intervention) -> None:
        players = self.controllers
        if one.player not in range(len(players)) or (one.agent and not players[one.player].per_unit):
            raise SetupError(f"there is no agent {one.agent} of player {one.player} to intervene in")
        if not isfinite(one.seconds):
            raise SetupError(f"an intervention needs a time, not {one.seconds}")

    def _end(self, ending: Ending | None) -> None:
        """End the match. A fault overrides the world's ending, and the other player wins by it."""
        for player in self._in_turn(len(self.controllers)):
            self.controllers[player].finish()
        survivors = [player for player, one in enumerate(self.controllers) if not one.fault]
        if faults := [one.fault for one in self.controllers if one.fault]:
            ending = Ending(survivors[0] if survivors else None, faults[0].message)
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
            score, figures, details = _storable(msgspec.to_builtins(parts, enc_hook=_to_plain_data))
            msgspec.convert([score, *figures.values()], list[float | bool])
        except (TypeError, AttributeError, msgspec.ValidationError) as error:
            problem = f"must give numbers as its score and figures, and plain data as its details ({error})"
            raise self._world_error(problem) from None
        return PlayerResult(self.match.contenders[player].name, outcome, score, figures, details, fault)

    def _world_error(self, problem: str) -> WorldError:
        message, seconds = f"the world '{self.match.world}' {problem}", self.step_ms / 1000
        return WorldError(message, Fault(f"{fault_prefix(seconds, None)} {message}", seconds, ""))

    def _close_world(self) -> None:
        try:
            if close := _close_method(self.world):
                close(self.world)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            self.close_fault = world_error(error, self._kind, self.step_ms / 1000).fault
            _LOG.warning("the world %s could not close: %s", self._kind.__name__, describe(error))


def _in_order(match: Match) -> list[Intervention]:
    return sorted(match.interventions, key=lambda one: one.seconds)


def _add_once(warnings: list[Diagnostic], warning: Diagnostic) -> None:
    if warning not in warnings:
        warnings.append(warning)


def _close_method(world: World) -> Callable[[World], object] | None:
    """Return the world's `close`, passing over other uses of the name, such as `close(door)`."""
    methods = filter(inspect.isfunction, (vars(base).get("close") for base in type(world).__mro__))
    return next((close for close in methods if accepts(inspect.signature(close).bind, world)), None)


def _storable(value: Any) -> Any:
    """Return a world's plain data with all of its text storable, since that may quote a file's name."""
    if isinstance(value, dict):
        return {_storable(key): _storable(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(_storable, value))
    return storable_text(value) if isinstance(value, str) else value


def _to_plain_data(value: object) -> object:
    """Convert one of numpy's numbers or arrays to plain data."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"it gave a {type(value).__name__}")
    return value.tolist()
