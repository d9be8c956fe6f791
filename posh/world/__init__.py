"""What a world is. Matches, pictures and reports know nothing more of any world than this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from hashlib import sha256
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from msgspec import Struct

from posh import Behaviour, Plan
from posh.diagnostics import Diagnostic
from posh.library.loading.module_names import unprefixed

if TYPE_CHECKING:  # checking a plan must not pay for loading numpy
    import numpy as np
    from numpy.typing import NDArray

Shape = Literal["box", "disc", "diamond"]

COLUMNS = ("id", "look", "owner", "x", "y", "health", "state", "target", "progress", "seen_by")
WHOLE = 256  # a tile, full health or a finished building, in a snapshot's rows
NONE = -1  # in a snapshot's rows
IN_SIGHT, IN_FOG = ".", "#"


class SetupError(ValueError):
    """A match cannot start as it was asked for. The message says why."""

    def __str__(self) -> str:
        return unprefixed(super().__str__())


class InputFile(Struct, frozen=True):
    """A user's file, carried whole, so that a match is the same wherever it is played."""

    file: str  # only for messages
    data: bytes


class Setup(Struct, frozen=True):
    """What a world needs to start a match."""

    seed: int = 1
    map: str | InputFile | None = None  # a name, a file, or the world's usual one
    rules: InputFile | None = None  # changes to the world's own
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
    shape: Shape = "disc"
    health: float = 1.0
    state: str = ""
    target: int | None = None  # the id of what it is firing at
    progress: float | None = None  # from 0 to 1, while it is being built
    seen_by: tuple[int, ...] | None = None  # the players who see it, in a world that hides things
    heading: float | None = None  # in degrees: 0 is +x, and 90 is +y, which is down the screen


class Ray(Struct, frozen=True):
    """The reach of one of a player's sensors, from `x1`, `y1` to `x2`, `y2`, in tiles."""

    owner: int
    x1: float
    y1: float
    x2: float
    y2: float
    label: str = ""


class Area(Struct, frozen=True):
    """Where something of a player's is at work for a while, such as a spell. Its measures are in tiles."""

    owner: int
    x: float
    y: float
    radius: float
    label: str = ""


class Frame(Struct, frozen=True):
    """The world at one moment, as plain data."""

    seconds: float
    terrain: tuple[str, ...]  # a letter for each tile, a row to a string
    entities: tuple[Entity, ...]
    figures: tuple[dict[str, float], ...]  # for each player
    fog: tuple[tuple[str, ...], ...] | None = None  # for each player, rows of IN_SIGHT and IN_FOG
    rays: tuple[Ray, ...] = ()
    areas: tuple[Area, ...] = ()


class Look(Struct, frozen=True):
    """What the entities of one kind have in common."""

    kind: str
    width: float
    height: float
    shape: Shape = "disc"


class Snapshot(Struct, frozen=True):
    """A frame as numbers, which is far quicker to make and to store when there are many entities.

    `rows` has the COLUMNS of each entity. `look` and `state` index the two tables, which may grow during a
    match but not change, and `seen_by` has a bit for each player. A row whose id is NONE is empty: an
    entity that keeps to one row takes the least room. The arrays must not be changed afterwards.
    """

    terrain: tuple[str, ...]
    rows: "NDArray[np.int32]"
    looks: Sequence[Look]
    states: Sequence[str]
    figures: tuple[dict[str, float], ...]
    sight: "NDArray[np.bool_] | None" = None  # as [player, row, column]
    headings: "NDArray[np.int32] | None" = None  # for each row, from 0 to 360 * WHOLE, or NONE
    rays: tuple[Ray, ...] = ()
    areas: tuple[Area, ...] = ()

    def frame(self, seconds: float) -> Frame:
        headings = [NONE] * len(self.rows) if self.headings is None else self.headings.tolist()
        rows = zip(self.rows.tolist(), headings, strict=True)
        entities = tuple(self._entity(*row, heading) for row, heading in rows if row[0] != NONE)
        fog = None
        if self.sight is not None:
            letters = (IN_FOG + IN_SIGHT).encode().ljust(256)
            fog = tuple(tuple(row.tobytes().translate(letters).decode() for row in one) for one in self.sight)
        return Frame(seconds, self.terrain, entities, self.figures, fog, self.rays, self.areas)

    def _entity(self, *row: int) -> Entity:
        number, look, owner, x, y, health, state, target, progress, seen_by, heading = row
        like, players = self.looks[look], range(seen_by.bit_length())
        return Entity(
            *(number, like.kind, None if owner == NONE else owner),
            *(x / WHOLE, y / WHOLE, like.width, like.height),
            shape=like.shape,
            health=health / WHOLE,
            state=self.states[state],
            target=None if target == NONE else target,
            progress=None if progress == NONE else progress / WHOLE,
            seen_by=None if seen_by == NONE else tuple(one for one in players if seen_by >> one & 1),
            heading=None if heading == NONE else heading / WHOLE,
        )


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
    def library_for(cls, rules: InputFile | None) -> Sequence[type[Behaviour]]:
        """The library, with whatever a user's rules add to it. Override it to accept rules at all."""
        return cls.library

    @classmethod
    def check(cls, plan: Plan, rules: InputFile | None = None, race: str | None = None) -> list[Diagnostic]:
        """What is wrong with a plan by this world's own lights, beyond names that its library lacks."""
        return []

    @classmethod
    def race_of(cls, plan: Plan, rules: InputFile | None = None) -> str | None:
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

    def units(self, player: int) -> Sequence[int] | None:
        """The ids of the entities that each run the player's plan now, in the order that they tick.

        None, which must then always be the answer, means one agent for the whole side.
        """
        return None

    def unit_behaviour(self, kind: type[Behaviour], player: int, unit: int) -> Behaviour:
        """Make one of a unit's behaviours. In a world with `units`, it is called in place of `behaviour`."""
        return self.behaviour(kind, player)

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

    def frame_seconds(self) -> float:
        """The game time from a recording's frame of this moment to its next."""
        return 0.5

    def snapshot(self) -> Snapshot | None:
        """The frame as numbers, if the world can give that more quickly. Recordings then use it."""
        return None

    def take_reason(self, player: int) -> str:
        """Why the player's action failed, which must then be forgotten. It is called around each action."""
        return ""

    def _advice_on_fault(self, error: BaseException) -> str | None:
        """What the world can add to the message of something that a player's code raised."""
        return None

    def order(self, player: int, order: Mapping[str, Any]) -> bool:
        """Carry out a person's order, given as plain data, and say whether it was accepted."""
        raise SetupError("this world takes no manual orders")

    def state_hash(self) -> str:
        """A digest of the whole state, the same in any process. By default, of the frame and the scores."""
        scores = [self.score(player) for player in range(self.players)]
        text = repr((self.frame(), scores))
        for unused in ", heading=None", ", rays=()", ", areas=()":  # a new field must not change old hashes
            text = text.replace(unused, "")
        return sha256(text.encode()).hexdigest()[:16]

    def figures(self, player: int) -> dict[str, float]:
        """The world's own measures of how a player is doing."""
        return {}

    def details(self, player: int) -> dict[str, Any]:
        """Further plain data for a player's part of the result."""
        return {}

    def take_events(self) -> list[Event]:
        """The key events since the last call."""
        return []
