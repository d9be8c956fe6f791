"""The runs of a debugger, and the worker that plays the latest. It knows nothing of the playhead."""

from collections import deque
from collections.abc import Callable, Sequence

from posh.world import Setup, SetupError
from posh_arena.live import protocol
from posh_arena.live.client import WorkerClient
from posh_arena.live.protocol import Command, Hit, Reply, Request, Sense, Start
from posh_arena.live.run import Run
from posh_arena.match.model import Applied, Call, Intervention, Match, Order, Swap
from posh_arena.recording import Recording
from posh_arena.timefmt import format_time
from posh_arena.workers.watchdog import post_mortem

KEPT_RUNS = 12
_KEPT_LINES = 2000


class DebugSession:
    """`live` is the run that the worker holds. `trouble` is the last thing that went wrong, for the user."""

    def __init__(self, on_hit: Callable[[Hit], None], on_death: Callable[[Run], None]) -> None:
        self.runs: list[Run] = []
        self.chosen: dict[int, int] = {}  # the unit whose agent is shown, by player
        self.live: Run | None = None
        self.link: WorkerClient | None = None
        self.waiting = self.trouble = ""
        self.log: deque[str] = deque(maxlen=_KEPT_LINES)
        self.logged = 0  # lines in all, with those that were dropped
        self._on_hit, self._on_death = on_hit, on_death
        self._starts: deque[tuple[str, Run | None, Callable[[Run], None]]] = deque()
        self._begun = False  # whether `live` is the run of the first of `_starts`
        self._count = self._applied = 0
        self._texts: list[str] = []
        self._probed: frozenset[Sense] = frozenset()

    @property
    def busy(self) -> bool:
        return bool(self.link and self.link.owed)

    @property
    def starting(self) -> bool:
        return bool(self._starts)

    def warm(self, world: str | None) -> None:
        if self.link is None:
            self.send(protocol.Warm(world))

    def send(self, command: Command) -> bool:
        try:
            self.link = self.link or WorkerClient()
        except SetupError as error:
            self.complain(str(error))
            return False
        self.link.send(command)
        return True

    def start(
        self,
        source: Request | Match,
        until: float,
        how: str,
        earlier: Run | None,
        then: Callable[[Run], None],
    ) -> None:
        """`then` is called with the new run, once it has got to `until`."""
        self.trouble = ""
        if self.send(Start(source, until)):
            self._starts.append((how, earlier, then))
            self.waiting = f"Playing again to {format_time(until)}…" if until else "Starting…"

    def keep(self, recording: Recording, match: Match | None, how: str, earlier: Run | None = None) -> Run:
        self._count += 1
        if any(run.recording.header.world != recording.header.world for run in self.runs[-1:]):
            self.chosen.clear()
        self.runs.append(Run(recording, match, f"Run {self._count}{how}", earlier, self.chosen))
        for dropped in self.runs[:-KEPT_RUNS]:
            self.runs.remove(dropped)
            for run in self.runs:
                run.earlier = None if run.earlier is dropped else run.earlier
        return self.runs[-1]

    def intervene(self, intervention: Intervention) -> None:
        self.send(protocol.Intervene(intervention))

    def run_plan(self, player: int, text: str, file: str) -> None:
        """A plan that the worker refuses is not offered again."""
        if player < len(self._texts) and self._texts[player] != text:
            self._texts[player] = text
            self.intervene(Swap(player=player, text=text, file=file))

    def probe(self, senses: frozenset[Sense]) -> None:
        if self.live and not self.starting and (not senses <= self._probed or (self._probed and not senses)):
            self._probed = senses
            self.send(protocol.Probe(senses))

    def say(self, *lines: str) -> None:
        self.log += lines
        self.logged += len(lines)

    def complain(self, trouble: str, trace: str = "") -> None:
        self.trouble = trouble
        self.say(trouble, *trace.splitlines())

    def listen(self) -> bool:
        """Take in what the worker has said, and tell whether there was anything."""
        heard = False
        for command, reply in self.link.receive() if self.link else ():
            heard = True
            self._hear(command, reply)
        return heard

    def close(self) -> None:
        if self.link:
            self.link.close()
        self.link, self.live, self.waiting = None, None, ""
        self._starts.clear()
        self._begun = False

    def _hear(self, command: Command | None, reply: Reply) -> None:
        match reply:
            case protocol.Begun(played, first):
                how, earlier, _ = self._starts[0]
                self.live = self.keep(Recording(first, "the match"), played, how, earlier)
                self._begun = True
                self._texts = [one.text for one in played.contenders]
                for one in played.interventions:
                    if isinstance(one, Swap):
                        self._texts[one.player] = one.text
                self._applied, self._probed = len(played.interventions), frozenset()
            case protocol.Progress() if self.live:
                was_over = self.live.over
                self.live.add(reply)
                self._tell_of(self.live, self.live.recording.interventions[self._applied :], was_over)
            case Hit():
                self._on_hit(reply)
            case protocol.Waiting(reason):
                self.waiting = reason
            case protocol.Printed(line):
                self.say(line)
            case protocol.Done(refusal):
                then = self._starts.popleft()[2] if isinstance(command, Start) else None
                self._begun = False
                self.waiting = self.waiting if self._starts else ""
                if refusal:
                    self.complain(f"The match could not start: {refusal}" if then else refusal)
                elif then and self.live:
                    then(self.live)
            case protocol.Died(status):
                self._mourn(status)

    def _tell_of(self, run: Run, applied: Sequence[Applied], was_over: bool) -> None:
        self._applied += len(applied)
        for one in applied:
            line = f"{format_time(one.intervention.seconds)} {describe(one)}"
            if isinstance(one.intervention, Swap) and not one.worked:
                self.complain(f"{line}. The old plan goes on.")
            else:
                self.trouble = "" if isinstance(one.intervention, Swap) else self.trouble
                self.say(line)
        if run.over and not was_over:
            faults = [fault for player in run.players if (fault := run.fault(player))]
            for fault in faults:
                self.complain(f"The match stopped: {fault.message}", fault.trace)
            if run.recording.problem:
                self.complain(f"The match stopped: {run.recording.problem}")

    def _mourn(self, status: int) -> None:
        assert self.link
        # While another match is being set up, the one in hand is not to blame.
        run = None if self.starting and not self._begun else self.live
        match = run.match if run and run.match else Match("", Setup(), 0, ())
        result = post_mortem(match, self.link.notes, status, self.link.timeout)
        faults = {player: one.fault for player, one in enumerate(result.players) if one.fault}
        if self.busy:
            self.complain(
                f"The match stopped: {result.reason}", next((one.trace for one in faults.values()), "")
            )
            if run and not run.over:
                run.death = faults
                self._on_death(run)
        self.close()


def describe(applied: Applied) -> str:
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
