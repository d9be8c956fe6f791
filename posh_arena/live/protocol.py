"""The commands that the debugger sends its worker, and the replies. Each command's last reply is `Done`."""

from dataclasses import dataclass
from typing import Any

from posh_arena.live.breakpoints import Breakpoint
from posh_arena.match.config import MatchConfig, PlanText
from posh_arena.match.model import Intervention, Match
from posh_arena.recording.values import Reading
from posh_arena.tournament.rows import Row
from posh_arena.tournament.schedule import Schedule
from posh_arena.workers.process import OutputLine
from posh_arena.workers.watchdog import WorkerDeath

SenseKey = tuple[int, int, str]  # a player, its agent, and a sense's name
Samples = dict[SenseKey, list[tuple[float, Reading]]]


@dataclass(frozen=True)
class WarmUp:
    """A command to load the grammar and an installed world, so that the first match starts quickly."""

    world: str | None


@dataclass(frozen=True)
class Start:
    """A command to start a match and play it to `until`. If it cannot start, the current one goes on."""

    source: MatchConfig | Match
    until: float = 0.0


@dataclass(frozen=True)
class Advance:
    """A command to play on to a game time, or until a breakpoint is hit."""

    until: float
    breakpoints: tuple[Breakpoint, ...] = ()
    agents: tuple[int, ...] = ()  # for each player, the one that its breakpoints watch


@dataclass(frozen=True)
class Intervene:
    """A command to apply an intervention now."""

    intervention: Intervention


@dataclass(frozen=True)
class SampleSenses:
    """A command to read these senses at every tick, from the start of the match."""

    senses: frozenset[SenseKey]


@dataclass(frozen=True)
class Compare:
    """A command to play an edited plan and its `saved` text on the same seeds, `matches` times each."""

    edited: MatchConfig
    saved: str
    matches: int


WorkerCommand = WarmUp | Start | Advance | Intervene | SampleSenses | Compare


@dataclass(frozen=True)
class Started:
    """The reply that a match has started, with the first record of its recording."""

    match: Match
    header: bytes


@dataclass(frozen=True)
class Progress:
    """The reply with the records and the sampled senses since the last one."""

    records: list[bytes]
    samples: Samples


@dataclass(frozen=True)
class BreakpointHit:
    """A breakpoint that was hit, and the game time of its tick."""

    breakpoint: Breakpoint
    seconds: float


@dataclass(frozen=True)
class Waiting:
    """The reply that says what a long wait is for."""

    reason: str


@dataclass(frozen=True)
class Done:
    """The last reply to a command, with the error's message if it failed."""

    error: str = ""


Reply = Started | Progress | BreakpointHit | Waiting | Done | Schedule | Row | OutputLine | WorkerDeath


# OLD NAMES
class Request(MatchConfig):
    def __init__(self, text: str, file: str, like: Match | None = None, **rest: Any) -> None:
        super().__init__(PlanText(text, file), base=like, **rest)


# END OLD NAMES
