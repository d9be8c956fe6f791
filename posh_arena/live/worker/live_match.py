"""Runs a live match inside the debugger's worker process."""

import io
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from functools import partial
from math import inf
from time import monotonic
from typing import Any

from posh.engine import Tick
from posh.engine.binding import Function
from posh.library.loading.tracebacks import summary
from posh.library.primitive import Kind
from posh.world import SetupError
from posh_arena.live.breakpoints import Breakpoint, first_hit
from posh_arena.live.protocol import BreakpointHit, Progress, Reply, SenseKey, Started
from posh_arena.live.worker.checkpoints import Checkpoints
from posh_arena.live.worker.probe import SenseProbe
from posh_arena.match.instrumentation import InstrumentedAgent
from posh_arena.match.model import Call, Intervention, Match
from posh_arena.match.runner import Runner
from posh_arena.recording import Recorder
from posh_arena.recording.decisions import next_moment
from posh_arena.recording.values import Reading
from posh_arena.workers.matches import start_watched
from posh_arena.workers.process import OutputLine
from posh_arena.workers.watchdog import Watchdog

SETUP_SECONDS = 30.0
_REPORT_SECONDS = 0.1
_STRIDE_SECONDS = 2.0
_ONE_STEP = 1e-4


class LiveMatch:
    """A match that is played a little at a time, and sends its recording to the debugger as it grows."""

    def __init__(
        self,
        match: Match,
        watchdog: Watchdog,
        send: Callable[[Reply], None],
        checkpoints: Checkpoints["LiveMatch"],
    ) -> None:
        """Set the match up. Raises SetupError or PlanError if it cannot start."""
        self._watchdog, self._send, self._checkpoints = watchdog, send, checkpoints
        self._runner = start_watched(match, watchdog, SETUP_SECONDS)
        self._probe: SenseProbe | None = None
        self._over = False
        self._warned = 0
        self._breakpoints: Sequence[Breakpoint] = ()
        self._watched: Sequence[int] = ()
        self._hit: BreakpointHit | None = None
        self._moments = -inf, -inf  # of this step, and of the one before
        self._runner.turn_hooks.append(self._before_turn)
        try:
            self._recorder = Recorder(self._runner)
            for player, controller in enumerate(self._runner.controllers):
                controller.for_each_agent(partial(self._instrument, player))
            self._records = self._recorder.take()  # all that have been sent
        except BaseException:
            self.close()
            raise
        self._announce()

    def resume(self, match: Match) -> "LiveMatch":
        """Return a copy of this checkpoint that goes on as `match`, and send its recording so far."""
        self._watchdog.begin_setup(SETUP_SECONDS)
        runner, resumed = self._copy()
        runner.continue_as(match)
        resumed._announce()  # noqa: SLF001
        return resumed

    def advance(
        self, until: float, breakpoints: Sequence[Breakpoint] = (), agents: Sequence[int] = ()
    ) -> None:
        """Play on to a game time, or until a breakpoint is hit by one of `agents`, given by player."""
        self._breakpoints, self._watched, self._hit = breakpoints, agents, None
        self._run_and_report(partial(self._play, until))
        if self._hit:
            self._send(self._hit)

    def intervene(self, intervention: Intervention) -> None:
        """Apply an intervention now, to the match and to the probe's copy of it."""

        def apply() -> None:
            self._watchdog.restart()
            if isinstance(intervention, Call):
                self._watchdog.note_primitive(intervention.action.encode())
            self._runner.intervene(intervention)
            if self._probe and self._probe.runner.ending is None:
                with redirect_stdout(io.StringIO()):
                    self._probe.runner.intervene(intervention)
            self._watchdog.note_primitive(b"")

        self._run_and_report(apply)

    def sample_senses(self, senses: frozenset[SenseKey]) -> None:
        """Read these senses at every tick from the start, in a second copy of the match."""
        self._close_probe()
        if senses:
            with redirect_stdout(io.StringIO()):
                copy = start_watched(self._runner.match, self._watchdog, SETUP_SECONDS)
            self._probe = SenseProbe(copy, senses)
            self._play_probe(self._now)
            self._send(Progress([], self._probe.take()))

    def close(self) -> None:
        """Close the world, and the probe's copy of it."""
        self._close_probe()
        self._runner.close()

    def _announce(self) -> None:
        self._warned = 0
        self._send(Started(self._runner.match, self._records[0]))
        self._send(Progress(self._records[1:], {}))

    def _copy(self) -> tuple[Runner, "LiveMatch"]:
        """Return a copy with no probe, and its runner. The runner's hooks lead to all the rest."""
        memo: dict[int, Any] = {id(one): one for one in (self._watchdog, self._send, self._checkpoints)}
        memo[id(self._probe)] = None
        return self._runner.copy(memo), memo[id(self)]

    def _close_probe(self) -> None:
        if self._probe:
            with redirect_stdout(io.StringIO()):
                self._probe.runner.close()
        self._probe = None

    @property
    def _now(self) -> float:
        return self._runner.world.now_ms / 1000

    def _run_and_report(self, work: Callable[[], None]) -> None:
        if self._over:
            return
        try:
            work()
            self._report()
        except BaseException as error:  # a primitive may even raise KeyboardInterrupt
            self._over = True
            problem = str(error) if isinstance(error, SetupError) else f"the match raised {summary(error)}"
            self._send(Progress(self._recorder.abandon(problem), {}))

    def _play(self, until: float) -> None:
        due = monotonic() + _REPORT_SECONDS
        while self._runner.ending is None and self._now < until and not self._hit:
            stride = max(min(until - self._now, _STRIDE_SECONDS), _ONE_STEP)
            stop = self._now + (_ONE_STEP if self._breakpoints else stride)
            if self._probe:  # first, since a breakpoint is tested on its readings
                self._play_probe(stop)
            started = monotonic()
            self._runner.play_until(stop)
            wants_copy = self._checkpoints.note_work(monotonic() - started) and self._runner.is_self_contained
            if (wants_copy or monotonic() > due) and self._runner.ending is None:
                self._report()
                if wants_copy:
                    self._watchdog.restart(SETUP_SECONDS)
                    self._checkpoints.add(self._copy)
                due = monotonic() + _REPORT_SECONDS

    def _play_probe(self, stop: float) -> None:
        assert self._probe
        with redirect_stdout(io.StringIO()):  # or whatever a primitive prints would come twice
            self._probe.runner.play_until(stop)

    def _report(self) -> None:
        runner, ended = self._runner, self._runner.ending is not None
        records = self._recorder.finish(runner.finish()) if ended else self._recorder.take()
        self._over = ended
        self._records += records
        for warning in runner.warnings[self._warned :]:
            self._send(OutputLine(f"Warning: {warning.message}"))
        self._warned = len(runner.warnings)
        self._send(Progress(records, self._probe.take() if self._probe else {}))

    def _instrument(self, player: int, number: int, agent: InstrumentedAgent) -> None:
        agent.wrap(self._with_note, users_only=True)
        agent.add_observer(partial(self._check_breakpoints, player, number))

    def _check_breakpoints(self, player: int, agent: int, tick: Tick) -> None:
        if self._hit or not self._breakpoints or self._watched[player] != agent:
            return
        if own := [one for one in self._breakpoints if one.player == player]:
            now, before = (partial(self._probed, player, agent, one) for one in self._moments)
            if found := first_hit(own, tick.plan, tick.events, now, before):
                self._hit = BreakpointHit(found, self._moments[0])

    def _before_turn(self, player: int, now_ms: float) -> None:
        if player == 0:
            self._moments = next_moment(now_ms / 1000, self._moments[0]), self._moments[0]

    def _probed(self, player: int, agent: int, moment: float, sense: str) -> Reading:
        if self._probe is None:
            raise KeyError(sense)
        return self._probe.series[player, agent, sense].value_at(moment)

    def _with_note(self, kind: Kind, name: str, function: Function) -> Function:
        """Wrap a user's primitive, so that the notes name it if it hangs or crashes."""
        note, written = self._watchdog.note_primitive, name.encode()

        def call() -> object:
            note(written)
            try:
                return function()
            finally:
                note(b"")

        return call
