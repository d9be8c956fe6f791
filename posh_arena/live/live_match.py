"""The match in a worker's hands."""

import io
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from functools import partial
from time import monotonic

from posh.engine import Tick
from posh.library.loading.tracebacks import summary
from posh.library.primitive import Kind
from posh.world import SetupError
from posh_arena.live.breakpoints import Breakpoint, first_hit
from posh_arena.live.probe import Twin
from posh_arena.live.protocol import Begun, Hit, Printed, Progress, Reply, Sense
from posh_arena.match.instrumentation import Function, InstrumentedAgent
from posh_arena.match.model import Call, Intervention, Match
from posh_arena.recording import Recorder
from posh_arena.workers.watchdog import Watch

SETUP_SECONDS = 30.0
_REPORT_SECONDS = 0.1
_STRIDE_SECONDS = 2.0
_ONE_STEP = 1e-4


class LiveMatch:
    def __init__(self, match: Match, watch: Watch, send: Callable[[Reply], None]) -> None:
        """Raises SetupError or PlanError if the match cannot start."""
        self._watch, self._send = watch, send
        self._runner = watch.start(match, SETUP_SECONDS)
        self._recorder = Recorder(self._runner)
        self._twin: Twin | None = None
        self._over = False
        self._warned = 0
        self._breakpoints: Sequence[Breakpoint] = ()
        self._watched: Sequence[int] = ()
        self._hit: Hit | None = None
        for player, seat in enumerate(self._runner.controllers):
            seat.for_each_agent(partial(self._hook, player))
        first, *rest = self._recorder.take()
        send(Begun(match, first))
        send(Progress(rest, {}))

    def advance(
        self, until: float, breakpoints: Sequence[Breakpoint] = (), agents: Sequence[int] = ()
    ) -> None:
        self._breakpoints, self._watched, self._hit = breakpoints, agents, None
        self._guarded(partial(self._play, until))
        if self._hit:
            self._send(self._hit)

    def intervene(self, intervention: Intervention) -> None:
        def apply() -> None:
            self._watch.wind()
            self._watch.note_primitive(
                intervention.action.encode() if isinstance(intervention, Call) else b""
            )
            self._runner.intervene(intervention)
            if self._twin and self._twin.runner.ending is None:
                with redirect_stdout(io.StringIO()):
                    self._twin.runner.intervene(intervention)
            self._watch.note_primitive(b"")

        self._guarded(apply)

    def probe(self, senses: frozenset[Sense]) -> None:
        self._twin = None
        if senses:
            with redirect_stdout(io.StringIO()):
                self._twin = Twin(self._watch.start(self._runner.match, SETUP_SECONDS), senses)
            self._play_twin(self._now)
            self._send(Progress([], self._twin.take()))

    @property
    def _now(self) -> float:
        return self._runner.world.now_ms / 1000

    def _guarded(self, work: Callable[[], None]) -> None:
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
            if self._twin:  # first, since a breakpoint is judged by its readings
                self._play_twin(stop)
            self._runner.play_until(stop)
            if monotonic() > due and self._runner.ending is None:
                self._report()
                due = monotonic() + _REPORT_SECONDS

    def _play_twin(self, stop: float) -> None:
        assert self._twin
        with redirect_stdout(io.StringIO()):  # or whatever a primitive prints would come twice
            self._twin.runner.play_until(stop)

    def _report(self) -> None:
        runner, ended = self._runner, self._runner.ending is not None
        records = self._recorder.finish(runner.finish()) if ended else self._recorder.take()
        self._over = ended
        for warning in runner.warnings[self._warned :]:
            self._send(Printed(f"Warning: {warning.message}"))
        self._warned = len(runner.warnings)
        self._send(Progress(records, self._twin.take() if self._twin else {}))

    def _hook(self, player: int, number: int, agent: InstrumentedAgent) -> None:
        agent.wrap(self._noted)
        agent.add_observer(partial(self._judge, player, number))

    def _judge(self, player: int, agent: int, tick: Tick) -> None:
        if self._hit or not self._breakpoints or self._watched[player] != agent:
            return
        if own := [one for one in self._breakpoints if one.player == player]:
            twin, key = self._twin, (player, agent)
            now, before = (twin.now[key], twin.before[key]) if twin else ({}, {})
            if found := first_hit(own, tick.plan, tick.events, now.__getitem__, before.__getitem__):
                self._hit = Hit(found, self._now)

    def _noted(self, kind: Kind, name: str, function: Function) -> Function:
        """If it hangs or crashes, the notes say which it was. Our own are spared the cost."""
        if str(getattr(function, "__module__", "")).startswith(("behaviours.", "posh.library.")):
            return function
        note, written = self._watch.note_primitive, name.encode()

        def call() -> object:
            note(written)
            try:
                return function()
            finally:
                note(b"")

        return call
