"""What a world gives the editor's sandbox: a scenario as plain data, and the means to read and write one."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from posh.world.event import Event
from posh.world.frames import Frame, Look
from posh.world.setup import InputFile, Setup, SetupError

Tiles = tuple[float, float]
Table = Literal["groups", "orders"]


class Entry(Struct, frozen=True, kw_only=True):
    """A group of units, or an order, which has `do`. Times are game seconds, and None is the start.

    An order's `kind` is who gets it. `more` has the world's other keys, which the sandbox keeps.
    """

    do: str | None = None
    kind: str | None = None
    count: int | None = None
    at: Tiles | str | None = None  # or a place's name
    time: int | None = None
    more: dict[str, Any] = {}


class DraftSide(Struct, frozen=True, kw_only=True):
    """What one player has and does. `plan` is a shipped plan's name or a path, and None is no plan."""

    race: str | None = None
    plan: str | None = None
    start: bool = True  # it also has what a match usually starts with
    location: int | None = None  # which of the map's starts is its own, from 1
    resources: dict[str, int] = {}
    upgrades: tuple[str, ...] = ()  # once for each level
    groups: tuple[Entry, ...] = ()
    orders: tuple[Entry, ...] = ()


class Draft(Struct, frozen=True, kw_only=True):
    """A scenario that is being edited. `notes` is the comment at the top of its file."""

    sides: tuple[DraftSide, ...]
    map: str | None = None
    clock: int = 0
    limit: int | None = None
    notes: str = ""


class EntryKey(NamedTuple):
    """Where an entry is in a draft."""

    side: int
    table: Table
    number: int


class Spot(NamedTuple):
    """Where an entry turned out to be on the map, and the ids of the entities that it put there."""

    at: Tiles
    ids: tuple[int, ...] = ()


class Piece(NamedTuple):
    """A kind that can be placed. `takes_orders` says whether an order can name it."""

    kind: str
    look: Look
    takes_orders: bool


class Moment(NamedTuple):
    """A moment of a recorded match, with the match's first frame and its events so far."""

    setup: Setup
    map: str
    first: Frame
    frame: Frame
    events: Sequence[Event]


class ScenarioEditor(ABC):
    """A world's part of the sandbox, for one set of rules. Its methods raise SetupError for bad input."""

    suffix = ".toml"
    races: Sequence[str] = ()
    resources: Sequence[str] = ()
    orders: Mapping[str, str] = {}  # the title of each order that is given at a place, by its `do`
    # The keys of `Entry.more` that can be edited, each with the type of its value.
    fields: Mapping[Table, Mapping[str, type[int] | type[bool]]] = {}

    @abstractmethod
    def pieces(self, race: str | None) -> Sequence[Piece]:
        """Return what a side of a race can be given."""

    def upgrades(self, race: str | None) -> Mapping[str, int]:
        """Return the number of levels of each upgrade that a side of a race can have."""
        return {}

    @abstractmethod
    def read(self, source: InputFile) -> Draft:
        """Return the draft of a scenario's file."""

    @abstractmethod
    def write(self, draft: Draft) -> str:
        """Return the text of a draft's file."""

    def lost_comments(self, source: InputFile) -> list[str]:
        """Return the comments of a scenario's file that its draft does not keep."""
        return []

    @abstractmethod
    def capture(self, moment: Moment) -> Draft:
        """Return a draft that starts from a moment of a match, and names no plans."""

    @abstractmethod
    def spots(self, world: Any, draft: Draft) -> Mapping[EntryKey, Spot]:
        """Return the spot of each entry that has one, in a world that has just started from a draft."""

    def locations(self, world: Any) -> Sequence[Tiles]:
        """Return the starts of a world's map, which `DraftSide.location` chooses from."""
        return ()

    def problems(self, error: SetupError, draft: Draft) -> Sequence[tuple[EntryKey | None, str]]:
        """Return the causes of an error in starting a draft, each with the entry at fault if one is."""
        return [(None, str(error))]
