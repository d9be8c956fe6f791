"""The commands that the debugger sends its worker, and the replies. Each command's last reply is `Done`."""

from msgspec import Struct

from posh_arena.live.breakpoints import Breakpoint
from posh_arena.match.config import MatchConfig
from posh_arena.match.model import Intervention, Match
from posh_arena.recording.values import Reading
from posh_arena.workers.process import OutputLine
from posh_arena.workers.watchdog import WorkerDeath

SenseKey = tuple[int, int, str]  # a player, its agent, and a sense with its arguments
Samples = dict[SenseKey, list[tuple[float, Reading]]]


class WarmUp(Struct, frozen=True):
    """A command to load an installed world, so that the first match starts quickly."""

    world: str | None


class Start(Struct, frozen=True):
    """A command to start a match and play it to `until`. If it cannot start, the current one goes on."""

    source: MatchConfig | Match
    until: float = 0.0


class Advance(Struct, frozen=True):
    """A command to play on to a game time, or until a breakpoint is hit."""

    until: float
    breakpoints: tuple[Breakpoint, ...] = ()
    agents: tuple[int, ...] = ()  # for each player, the one that its breakpoints watch


class Intervene(Struct, frozen=True):
    """A command to apply an intervention now."""

    intervention: Intervention


class SampleSenses(Struct, frozen=True):
    """A command to read these senses at every tick, from the start of the match."""

    senses: frozenset[SenseKey]


WorkerCommand = WarmUp | Start | Advance | Intervene | SampleSenses


class Started(Struct, frozen=True):
    """The reply that a match has started, with the first record of its recording."""

    match: Match
    header: bytes


class Progress(Struct, frozen=True):
    """The reply with the records and the sampled senses since the last one."""

    records: list[bytes]
    samples: Samples


class BreakpointHit(Struct, frozen=True):
    """A breakpoint that was hit, and the moment of its tick."""

    breakpoint: Breakpoint
    seconds: float


class Waiting(Struct, frozen=True):
    """The reply that says what a long wait is for."""

    reason: str


class Done(Struct, frozen=True):
    """The last reply to a command, with the error's message if it failed."""

    error: str = ""


Reply = Started | Progress | BreakpointHit | Waiting | Done | OutputLine | WorkerDeath
