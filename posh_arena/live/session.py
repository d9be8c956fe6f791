"""`DebugSession`: a debugger's runs, its log, and the worker that plays the latest run."""

from collections import deque
from collections.abc import Callable, Sequence

from posh.timefmt import format_time
from posh.world import SetupError
from posh_arena.live import protocol
from posh_arena.live.client import WorkerClient
from posh_arena.live.protocol import BreakpointHit, Reply, SenseKey, Start, WorkerCommand
from posh_arena.live.run import PlanTexts, Run
from posh_arena.match.config import MatchConfig
from posh_arena.match.model import Applied, Call, Intervention, Match, Order, Swap
from posh_arena.match.opponents import does_not_repeat
from posh_arena.recording import Recording, RecordingError
from posh_arena.workers.matches import death_fault, players_at_fault
from posh_arena.workers.process import OutputLine
from posh_arena.workers.watchdog import WorkerDeath

MAX_RUNS = 12
_MAX_LOG_LINES = 2000


class DebugSession:
    """The runs of one debugger, and its worker. It knows nothing of the playhead.

    `live` is the run that the worker holds. `error` is the last thing that went wrong, and `waiting` what any
    wait is for, both in words for the user.
    """

    def __init__(self, on_hit: Callable[[BreakpointHit], None], on_death: Callable[[Run], None]) -> None:
        self.runs: list[Run] = []
        self._chosen: dict[int, int] = {}  # the unit whose agent is shown, by player
        self.live: Run | None = None
        self.worker: WorkerClient | None = None
        self.waiting = self.error = ""
        self.log: deque[str] = deque(maxlen=_MAX_LOG_LINES)
        self.logged = 0  # lines in all, with those that were dropped
        self._on_hit, self._on_death = on_hit, on_death
        self._starts: deque[tuple[str, Run | None, int, Callable[[Run], None]]] = deque()
        self._started = False  # whether `live` is the run of the first of `_starts`
        self._count = self._applied = 0
        self._texts: list[PlanTexts] = []
        self._probed: frozenset[SenseKey] = frozenset()

    @property
    def busy(self) -> bool:
        """Whether the worker has a command to finish."""
        return bool(self.worker and self.worker.pending)

    @property
    def starting(self) -> bool:
        """Whether a new run has yet to reach the time at which it will be shown."""
        return bool(self._starts)

    def choose_unit(self, player: int, unit: int) -> None:
        """Show this unit's agent for a player, in every run."""
        self._chosen[player] = unit

    def chosen_unit(self, player: int) -> int | None:
        """Return the unit that was chosen for a player, or None."""
        return self._chosen.get(player)

    def warm(self, world: str | None) -> None:
        """Start the worker, if there is none, and have it load an installed world."""
        if self.worker is None:
            self.send(protocol.WarmUp(world))

    def send(self, command: WorkerCommand) -> bool:
        """Send a command, and return False if no worker could be started for it."""
        try:
            self.worker = self.worker or WorkerClient()
        except SetupError as error:
            self.report_error(str(error))
            return False
        self.worker.submit(command)
        return True

    def start(
        self,
        source: MatchConfig | Match,
        until: float,
        suffix: str,
        earlier: Run | None,
        player: int,
        then: Callable[[Run], None],
    ) -> None:
        """Start a run whose title ends in `suffix`, and call `then` with it once it has reached `until`."""
        self.error = ""
        if self.worker and self.worker.is_stuck:
            self.close()
        if self.send(Start(source, until)):
            self._starts.append((suffix, earlier, player, then))
            self.waiting = f"Playing again to {format_time(until)}…" if until else "Starting…"

    def add_run(
        self,
        recording: Recording,
        match: Match | None,
        suffix: str,
        earlier: Run | None = None,
        player: int = 0,
    ) -> Run:
        """Add a run and return it. Past MAX_RUNS, the oldest is dropped."""
        self._count += 1
        if any(run.recording.header.world != recording.header.world for run in self.runs[-1:]):
            self._chosen.clear()
        self.runs.append(Run(recording, match, f"Run {self._count}{suffix}", earlier, player, self._chosen))
        for dropped in self.runs[:-MAX_RUNS]:
            self.runs.remove(dropped)
            for run in self.runs:
                run.earlier = None if run.earlier is dropped else run.earlier
        return self.runs[-1]

    def replace_run(self, old: Run, recording: Recording) -> Run:
        """Put a run of another recording in the place of one, and return it."""
        run = Run(recording, None, old.title, None, old.player, self._chosen)
        self.runs[:] = [run if one is old else one for one in self.runs]
        return run

    def intervene(self, intervention: Intervention) -> None:
        """Apply an intervention to the live run."""
        self.send(protocol.Intervene(intervention))

    def run_plan(self, swap: Swap) -> None:
        """Hot swap a player's plan, unless these texts were the last ones sent, even if they were refused."""
        if swap.player < len(self._texts) and self._texts[swap.player] != PlanTexts.of(swap):
            self._texts[swap.player] = PlanTexts.of(swap)
            self.intervene(swap)

    def probe(self, senses: frozenset[SenseKey]) -> None:
        """Have these senses read at every tick of the live run."""
        if self.live and not self.starting and (not senses <= self._probed or (self._probed and not senses)):
            self._probed = senses
            if (header := self.live.recording.header).deterministic:
                self.send(protocol.SampleSenses(senses))
            elif senses:
                self.log_lines(
                    "Plots and breakpoints show only the values that the plan itself reads, because "
                    f"{does_not_repeat(header.world, header.setup)}."
                )

    def log_lines(self, *lines: str) -> None:
        self.log += lines
        self.logged += len(lines)

    def log_interventions(self, applied: Sequence[Applied]) -> None:
        """Log how interventions went. A swap that failed is the `error` until one works."""
        for one in applied:
            line = f"{format_time(one.intervention.seconds)} {describe(one)}"
            if isinstance(one.intervention, Swap) and not one.worked:
                self.report_error(f"{line}{'' if line.endswith('?') else '.'} The old plan goes on.")
            else:
                self.error = "" if isinstance(one.intervention, Swap) else self.error
                self.log_lines(line)

    def report_error(self, error: str, trace: str = "") -> None:
        """Set `error`, and log it with its traceback."""
        self.error = error
        self.log_lines(error, *trace.splitlines())

    def clear_error(self) -> None:
        self.error = ""

    def poll(self) -> bool:
        """Take in the worker's replies, and return whether there were any."""
        any_replies = False
        for command, reply in self.worker.replies() if self.worker else ():
            any_replies = True
            try:
                self._on_reply(command, reply)
            except RecordingError as error:
                self.report_error(f"The match stopped: {error}.")
                self.close()
                break
        return any_replies

    def close(self) -> None:
        """End the worker. The runs are kept, and a later command starts another."""
        if self.worker:
            self.worker.close(gracefully=self.live is not None)
        self.worker, self.live, self.waiting = None, None, ""
        self._starts.clear()
        self._started = False

    def _on_reply(self, command: WorkerCommand | None, reply: Reply) -> None:
        match reply:
            case protocol.Started(played, header):
                suffix, earlier, player, _ = self._starts[0]
                self.live = self.add_run(Recording(header, "the match"), played, suffix, earlier, player)
                self._started = True
                self._texts = [PlanTexts.of(one) for one in played.contenders]
                for one in played.interventions:
                    if isinstance(one, Swap):
                        self._texts[one.player] = PlanTexts.of(one)
                self._applied, self._probed = len(played.interventions), frozenset()
            case protocol.Progress() if self.live:
                was_over = self.live.over
                self.live.add(reply)
                self._log_progress(self.live, self.live.recording.interventions[self._applied :], was_over)
            case BreakpointHit():
                self._on_hit(reply)
            case protocol.Waiting(reason):
                self.waiting = reason
            case OutputLine(line):
                self.log_lines(line)
            case protocol.Done(error):
                then = self._starts.popleft()[-1] if isinstance(command, Start) else None
                self._started = False
                self.waiting = self.waiting if self._starts else ""
                if error:
                    self.report_error(f"The match could not start: {error}" if then else error)
                elif then and self.live:
                    then(self.live)
            case WorkerDeath():
                self._on_worker_died(reply)

    def _log_progress(self, run: Run, applied: Sequence[Applied], was_over: bool) -> None:
        self._applied += len(applied)
        self.log_interventions(applied)
        if run.over and not was_over:
            faults = [fault for player in run.players if (fault := run.fault(player))]
            for fault in faults:
                self.report_error(f"The match stopped: {fault.message}", fault.trace)
            if run.recording.problem:
                self.report_error(f"The match stopped: {run.recording.problem}")

    def _on_worker_died(self, death: WorkerDeath) -> None:
        # While another match is being set up, the current one is not to blame.
        run = None if self.starting and not self._started else self.live
        if self.busy:
            fault = death_fault(run.match if run else None, death)
            self.report_error(f"The match stopped: {fault.message}", fault.trace)
            if run and run.match and not run.over:
                run.death = dict.fromkeys(players_at_fault(run.match, death.activity), fault)
                self._on_death(run)
        elif run and not run.over:
            self.report_error(f"While it was paused, the match {death.cause}. Resume it to play on.")
        self.close()


def describe(applied: Applied) -> str:
    """Return an intervention and its outcome in words, for the log."""
    match applied.intervention:
        case Call(action=action):
            what = f"called {action}"
        case Order(order=order):
            what = f"ordered {order.get('do', 'something')}"
        case _:
            what = "edited the plan"
    if applied.worked:
        return what
    return f"{what}, which failed" + (f": {applied.reason}" if applied.reason else "")
