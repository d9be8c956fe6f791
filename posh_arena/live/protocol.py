"""What the debugger and its worker say to each other. Every command is answered, last of all, by `Done`."""

from dataclasses import dataclass

from posh_arena.live.breakpoints import Breakpoint
from posh_arena.match.model import Intervention, Match
from posh_arena.recording.values import Reading
from posh_arena.tournament.rows import Row
from posh_arena.tournament.schedule import Schedule

Sense = tuple[int, int, str]  # a player, its agent, and a name
Samples = dict[Sense, list[tuple[float, Reading]]]


@dataclass(frozen=True)
class Request:
    """A match by the names that a user gives. What is left out is as in `like`, or else the world's usual."""

    text: str
    file: str = "plan.lap"
    vs: str | None = None
    world: str | None = None
    map: str | None = None
    seed: int = 1
    libraries: tuple[str, ...] = ()
    like: Match | None = None
    player: int = 0  # of `like`, whose plan `text` replaces


@dataclass(frozen=True)
class Warm:
    world: str | None  # an installed one


@dataclass(frozen=True)
class Start:
    """The match in hand goes on if this one cannot start. No breakpoint stops it short of `until`."""

    source: Request | Match
    until: float = 0.0


@dataclass(frozen=True)
class Advance:
    until: float
    breakpoints: tuple[Breakpoint, ...] = ()
    agents: tuple[int, ...] = ()  # for each player, the one that its breakpoints watch


@dataclass(frozen=True)
class Intervene:
    intervention: Intervention


@dataclass(frozen=True)
class Probe:
    """Sample these at every tick, from the start of the match."""

    senses: frozenset[Sense]


@dataclass(frozen=True)
class Compare:
    edited: Request
    saved: str
    matches: int


Command = Warm | Start | Advance | Intervene | Probe | Compare


@dataclass(frozen=True)
class Begun:
    match: Match
    first: bytes


@dataclass(frozen=True)
class Progress:
    records: list[bytes]
    samples: Samples


@dataclass(frozen=True)
class Hit:
    breakpoint: Breakpoint
    seconds: float


@dataclass(frozen=True)
class Waiting:
    reason: str


@dataclass(frozen=True)
class Printed:
    line: str


@dataclass(frozen=True)
class Done:
    refusal: str = ""


@dataclass(frozen=True)
class Died:
    """Made by the link, since the worker cannot say it."""

    status: int


Reply = Begun | Progress | Hit | Waiting | Printed | Done | Died | Schedule | Row
