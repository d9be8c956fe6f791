"""`RunningMatch`: a match that a program plays a little at a time, and can copy."""

import weakref
from contextlib import ExitStack
from math import inf, isnan
from numbers import Integral, Real
from typing import Self

from posh.fileio import storable_text
from posh.library.copying import CopyError as CopyError
from posh.world import SetupError
from posh_arena.libraries import PathLike
from posh_arena.match.build import log_warnings, resolve_plan
from posh_arena.match.config import PlanLike
from posh_arena.match.model import Swap
from posh_arena.match.runner import Runner
from posh_arena.recording import Recorder, recording_to
from posh_arena.result import MatchResult


class RunningMatch:
    """A match that is under way, from `start_match`. It moves only when it is told to.

    It releases its world when it ends, on `close`, at the end of a `with` statement, or when it is dropped.
    """

    def __init__(self, runner: Runner, replay: PathLike | None, recorder: Recorder | None = None) -> None:
        """Take a runner over. `recorder` is one that has recorded it so far."""
        self._runner, self._recorder = runner, None
        self._result: MatchResult | None = None
        self._seconds, self._warned = 0.0, len(runner.warnings) if runner.is_copy else 0
        with ExitStack() as stack:
            stack.enter_context(runner)
            if replay is not None:
                self._recorder = stack.enter_context(recording_to(runner, replay, recorder))
            self._stack = stack.pop_all()
        self._abandon = weakref.finalize(self, _stop, self._stack, SetupError("it was closed before its end"))
        self._play(0, 0)

    @property
    def seconds(self) -> float:
        """The game time so far."""
        return self._seconds

    @property
    def result(self) -> MatchResult | None:
        """The result, or None until the match has ended."""
        return self._result

    def step(self, steps: int | None = None, *, seconds: float | None = None) -> MatchResult | None:
        """Play one step of the world, or several, or some game `seconds`, and return `result`.

        It stops at the end of the match, and does nothing after that.
        """
        if seconds is None:
            if steps is not None and not (isinstance(steps, Integral) and steps >= 0):
                advice = "for a length of time, write step(seconds=...)"
                raise SetupError(f"the steps must be a whole number from 0 up, not {steps!r}; {advice}")
            self._play(inf, 1 if steps is None else steps)
        elif steps is not None:
            raise SetupError("give either the steps or the seconds, and not both")
        elif not isinstance(seconds, Real) or isnan(seconds) or seconds < 0:
            raise SetupError(f"the seconds must be a number from 0 up, not {seconds!r}")
        else:
            self._play(self._seconds + seconds, inf)
        return self._result

    def finish(self) -> MatchResult:
        """Play to the end, and return the result."""
        self._play(inf, inf)
        assert self._result
        return self._result

    def figures(self, player: int = 0) -> dict[str, float]:
        """Return the world's figures for a player as they stand, and its `score`."""
        self._validate_player(player)
        if self._result:
            ended = self._result.players[player]
            return {**ended.figures, "score": ended.score}
        self._validate_open()
        with self._runner.user_code():
            return {**self._runner.world.figures(player), "score": self._runner.world.score(player)}

    def swap(self, plan: PlanLike, player: int = 0) -> None:
        """Give a player another plan from the next step. If this raises, the old plan goes on.

        Raises PlanError for a plan that cannot be read, and SetupError for one that the player cannot run.
        """
        self._validate_player(player)
        self._validate_open()
        new = resolve_plan(plan)
        swap = Swap(new.text, storable_text(new.file), new.used_texts, player=player)
        if not (applied := self._runner.intervene(swap)).worked:
            raise SetupError(applied.reason)

    def copy(self, *, replay: PathLike | None = None) -> "RunningMatch":
        """Return an independent match at the same moment. Raises CopyError, and then this one can go on.

        A copy is recorded only if it is given a `replay` of its own. That starts at 0:00, so this match must
        have one too.
        """
        if self._result and replay is None:
            return self  # nothing can change it now
        self._validate_open()
        if replay is not None and self._recorder is None:
            raise SetupError("only a copy of a recorded match can be recorded; give start_match a replay")
        if self._recorder is None:
            return RunningMatch(self._runner.copy(), None)
        runner, recorder = self._recorder.copy()
        if replay is None:
            recorder.detach()
        return RunningMatch(runner, replay, recorder)

    def close(self) -> None:
        """Give the match up, unless it has ended. Its recording, if any, holds what was played."""
        self._abandon()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __copy__(self) -> "RunningMatch":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "RunningMatch":
        return self.copy()

    def __repr__(self) -> str:
        names = " against ".join(one.name for one in self._runner.match.contenders)
        return f"<RunningMatch of {names}, {'ended ' if self._result else ''}at {self._seconds:g} s>"

    def _validate_player(self, player: int) -> None:
        players = range(len(self._runner.match.contenders))
        if not isinstance(player, Integral) or player not in players:
            raise SetupError(f"the player must be {' or '.join(map(str, players))}, not {player!r}")

    def _validate_open(self) -> None:
        if not self._abandon.alive:
            raise SetupError("the match is over" if self._result else "the match has been closed")

    def _play(self, until: float, steps: float) -> None:
        if self._result:
            return
        self._validate_open()
        runner = self._runner
        try:
            runner.play_until(until, steps)
            self._seconds = runner.now_ms / 1000
            result = None if runner.ending is None else runner.finish()
        except BaseException as error:  # a step that was cut short cannot be taken up again
            self._abandon.detach()
            _stop(self._stack, error)
            raise
        if result:
            self._result = result
            self._abandon.detach()
            self._stack.close()
        log_warnings(runner.warnings[self._warned :])
        self._warned = len(runner.warnings)


def _stop(stack: ExitStack, cause: BaseException) -> None:
    """Write any recording as one of a match that `cause` stopped, and release the world."""
    stack.__exit__(type(cause), cause, cause.__traceback__)
