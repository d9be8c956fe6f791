"""What a world is. Matches, pictures and reports know nothing more of any world than this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from hashlib import sha256
from typing import Any, ClassVar, Literal

from msgspec import Struct

from posh import Behaviour, Plan
from posh.plan.diagnostics import Diagnostic


class SetupError(ValueError):
    """A match cannot start as it was asked for. The message says why."""


class Document(Struct, frozen=True):
    """A user's file, carried whole, so that a match is the same wherever it is played."""

    file: str  # only for messages
    data: bytes


class Setup(Struct, frozen=True):
    """What a world needs to start a match."""

    seed: int = 1
    map: str | Document | None = None  # a name, a file, or the world's usual one
    rules: Document | None = None  # changes to the world's own
    races: tuple[str | None, ...] = ()  # for each player, in a world that has them


class Ending(Struct, frozen=True):
    winner: int | None
    reason: str
    lost: bool = False  # with no winner, a defeat and not a draw: a lone player has died


class Event(Struct, frozen=True):
    """Something worth a line in the match report."""

    seconds: float
    player: int
    text: str


class Entity(Struct, frozen=True):
    """Something to draw. Places and sizes are in tiles, and `x`, `y` is its centre."""

    id: int
    kind: str
    owner: int | None
    x: float
    y: float
    width: float
    height: float
    shape: Literal["box", "disc", "diamond"] = "disc"
    health: float = 1.0
    state: str = ""


class Frame(Struct, frozen=True):
    """The world at one moment, as plain data."""

    seconds: float
    terrain: tuple[str, ...]  # a letter for each tile, a row to a string
    entities: tuple[Entity, ...]
    figures: tuple[dict[str, float], ...]  # for each player


class World(ABC):
    """One instance is one match. The class alone is enough to check a plan's names."""

    players: ClassVar[int] = 1
    library: ClassVar[Sequence[type[Behaviour]]]
    default_plan: ClassVar[str | None] = None  # a shipped plan's name, or a file beside the world's own
    default_opponent: ClassVar[str | None] = None
    default_limit_seconds: ClassVar[float] = 30 * 60
    colours: ClassVar[Mapping[str, str]] = {}  # of terrain letters, and of kinds that nobody owns

    map_name: str = ""

    @abstractmethod
    def __init__(self, setup: Setup) -> None:
        """Start a match. Raise SetupError if the set-up asks for what the world does not have."""

    @classmethod
    def library_for(cls, rules: Document | None) -> Sequence[type[Behaviour]]:
        """The library, with whatever a user's rules add to it. Override it to accept rules at all."""
        return cls.library

    @classmethod
    def check(cls, plan: Plan, rules: Document | None = None, race: str | None = None) -> list[Diagnostic]:
        """What is wrong with a plan by this world's own lights, beyond names that its library lacks."""
        return []

    @classmethod
    def race_of(cls, plan: Plan, rules: Document | None = None) -> str | None:
        """The race that a plan is written for, in a world that has races. Override it to accept any."""
        return None

    @classmethod  # noqa: B027
    def prepare(cls, say: Callable[[str], None]) -> None:
        """Do any slow work that all matches share, and `say` what the wait is for."""

    @classmethod
    def maps(cls) -> list[str]:
        """The names to offer. A world that lists none is never asked for a map."""
        return []

    @classmethod
    def limit_for(cls, setup: Setup) -> float:
        """The seconds that a match may last, unless the user says otherwise."""
        return cls.default_limit_seconds

    @abstractmethod
    def behaviour(self, kind: type[Behaviour], player: int) -> Behaviour:
        """Make one of a player's behaviours, and give it that player's view."""

    def upkeep(self, player: int) -> None:  # noqa: B027
        """Run whatever a player's behaviours do without the plan. It is called before each tick."""

    @abstractmethod
    def step(self) -> Ending | None:
        """Move time on, and say how the match ended if it did."""

    @property
    @abstractmethod
    def now_ms(self) -> int:
        """The game time."""

    @abstractmethod
    def score(self, player: int) -> float: ...

    @abstractmethod
    def frame(self) -> Frame: ...

    def state_hash(self) -> str:
        """A digest of the whole state, the same in any process. By default, of the frame and the scores."""
        scores = [self.score(player) for player in range(self.players)]
        return sha256(repr((self.frame(), scores)).encode()).hexdigest()[:16]

    def figures(self, player: int) -> dict[str, float]:
        """The world's own measures of how a player is doing."""
        return {}

    def details(self, player: int) -> dict[str, Any]:
        """Further plain data for a player's part of the result."""
        return {}

    def take_events(self) -> list[Event]:
        """The key events since the last call."""
        return []
