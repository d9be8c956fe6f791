"""`World`, the base class of every game that plans can play.

`World` itself is only the simulation. Its three base classes hold the optional hooks, a class for each job.
"""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any, ClassVar

from msgspec import Struct

from posh.diagnostics import Diagnostic
from posh.library import Behaviour, Primitive
from posh.plan.model import Plan
from posh.world.event import Event
from posh.world.frames import Frame, Snapshot
from posh.world.review import Symptom
from posh.world.sandbox import ScenarioEditor
from posh.world.scenario import ScenarioOutline
from posh.world.setup import InputFile, Setup, SetupError
from posh.world.view import View


class Ending(Struct, frozen=True):
    """How a match ended: the winning player, or None, and the reason in words."""

    winner: int | None
    reason: str
    lost: bool = False  # with no winner, a defeat and not a draw: a lone player has died


class Opponent(Struct, frozen=True):
    """A player that a world offers and runs itself, such as one of the game's own bots."""

    description: str = ""
    deterministic: bool = True  # it always answers the same play in the same way


class WorldSpec:
    """What is known of a world from its class alone, so that a plan can be checked with no match running."""

    players: ClassVar[int] = 1
    library: ClassVar[Sequence[type[Behaviour]]]
    default_plan: ClassVar[str | None] = None  # a shipped plan's name, or a file beside the world's own
    default_opponent: ClassVar[str | None] = None  # the same, or one of its `opponents`
    default_limit_seconds: ClassVar[float] = 30 * 60
    deterministic: ClassVar[bool] = True  # the same plans and set-up always give the same match

    @classmethod
    def library_for(cls, rules: InputFile | None) -> Sequence[type[Behaviour]]:
        """Return the library, with whatever a user's rules add to it. Override it to accept rules at all."""
        return cls.library

    @classmethod
    def name_sets(cls, rules: InputFile | None) -> Mapping[str, Sequence[str]]:
        """Return the members of each set of `Names` that the library's arguments are annotated with."""
        return {}

    @classmethod
    def check(cls, plan: Plan, rules: InputFile | None = None, race: str | None = None) -> list[Diagnostic]:
        """Return the world's own diagnostics for a plan. Unknown names are reported without it."""
        return []

    @classmethod
    def race_of(cls, plan: Plan, rules: InputFile | None = None) -> str | None:
        """Return the race that a plan is written for, or None. Override it to accept races at all."""
        return None

    @classmethod
    def race_of_primitive(cls, primitive: Primitive, rules: InputFile | None = None) -> str | None:
        """Return the only race that can use a primitive, or None. The editor groups primitives by it."""
        return None

    @classmethod
    def pattern_from(cls, text: str, rules: InputFile | None = None) -> tuple[str, list[Diagnostic]] | None:
        """Return a pattern of version 2, and notes, for pasted text in the game's own notation, or else None.

        Raises PlanError if the text is in that notation and has a fault.
        """
        return None

    @classmethod
    def maps(cls) -> list[str]:
        """Return the names of the world's maps. A world that lists none is never asked for a map."""
        return []

    @classmethod
    def opponents(cls) -> Mapping[str, Opponent]:
        """Return the players that the world runs itself, by the names that users give in place of plans."""
        return {}

    @classmethod
    def scenarios(cls) -> Mapping[str, Path]:
        """Return the file of each scenario that comes with the world, by its name."""
        return {}

    @classmethod
    def outline(cls, scenario: InputFile, rules: InputFile | None) -> ScenarioOutline:
        """Check a scenario, and return what it says of its match. Override it to accept scenarios at all."""
        raise SetupError("this world has no scenarios, so leave out --scenario")

    @classmethod
    def scenario_editor(cls, rules: InputFile | None) -> ScenarioEditor | None:
        """Return what the editor's sandbox needs to make this world's scenarios, or None for no sandbox."""
        return None

    @classmethod
    def limit_for(cls, setup: Setup) -> float:
        """Return the seconds that a match may last, unless the user says otherwise."""
        return cls.default_limit_seconds

    @classmethod
    def source_files(cls) -> Sequence[Path]:
        """Return the code and data that an installed world's fingerprint covers. By default, its module."""
        return [Path(inspect.getfile(cls))]

    @classmethod
    def prepare(cls, say: Callable[[str], None]) -> None:
        """Do any slow work that all matches share, and `say` what the wait is for."""


class Rendering(ABC):
    """The part of a world that describes it for recordings and pictures."""

    colours: ClassVar[Mapping[str, str]] = {}  # of terrain letters, and of kinds that nobody owns

    @classmethod
    def view_for(cls, rules: InputFile | None) -> View:
        """Return how the debugger should show a match that is played by these rules."""
        return View()

    @abstractmethod
    def frame(self) -> Frame:
        """Return the present moment as plain data."""

    def frame_seconds(self) -> float:
        """Return the game time from a recording's frame of this moment to its next."""
        return 0.5

    def snapshot(self) -> Snapshot | None:
        """Return the frame as arrays, if the world can make those more quickly. Recordings then use them."""
        return None


class Reporting:
    """The part of a world that adds to a match's result."""

    map_name: str = ""

    def figures(self, player: int) -> dict[str, float]:
        """Return the world's own measures of how a player is doing."""
        return {}

    def details(self, player: int) -> dict[str, Any]:
        """Return further plain data for a player's part of the result."""
        return {}

    def take_events(self) -> list[Event]:
        """Return the key events since the last call."""
        return []

    def symptoms(self, player: int) -> Sequence[Symptom]:
        """Return what went wrong for a player, once the match has ended, for its review."""
        return ()

    @classmethod
    def review_data(cls, rules: InputFile | None) -> dict[str, Any]:
        """Return what a recording must store for the shipped reviewer that is named by the key `reviewer`."""
        return {}


class World(WorldSpec, Rendering, Reporting):
    """A game that plans can play. One instance is one match."""

    @abstractmethod
    def __init__(self, setup: Setup) -> None:
        """Start a match. Raise SetupError if the set-up asks for what the world does not have."""

    @abstractmethod
    def behaviour(self, kind: type[Behaviour], player: int) -> Behaviour:
        """Make one of a player's behaviours, and give it that player's view."""

    def units(self, player: int) -> Sequence[int] | None:
        """Return the ids of the entities that each run the player's plan now, in the order that they tick.

        None, which must then always be the answer, means one agent for the whole side.
        """
        return None

    def unit_behaviour(self, kind: type[Behaviour], player: int, unit: int) -> Behaviour:
        """Make one of a unit's behaviours. In a world with `units`, it is called in place of `behaviour`."""
        return self.behaviour(kind, player)

    def upkeep(self, player: int) -> None:
        """Run whatever a player's behaviours do without the plan. It is called before each tick."""

    @abstractmethod
    def step(self) -> Ending | None:
        """Move time on. Return how the match ended, or None if it goes on."""

    @property
    @abstractmethod
    def now_ms(self) -> int:
        """The game time in milliseconds."""

    @abstractmethod
    def score(self, player: int) -> float:
        """Return the measure of how well a player has done."""

    def order(self, player: int, order: Mapping[str, Any]) -> bool:
        """Carry out a manual order, and return whether it was accepted. Raise SetupError if malformed."""
        raise SetupError("this world takes no manual orders")

    def take_reason(self, player: int) -> str:
        """Return why the simulator last refused one of the player's orders, and forget it."""
        return ""

    def state_hash(self) -> str:
        """Return a digest of the whole state, the same in any process. By default, of frame and scores."""
        scores = [self.score(player) for player in range(self.players)]
        # Stored recordings and results are verified by this hash, so its text can never change: it is the
        # frame's repr without the optional fields that are unused.
        text = repr((self.frame(), scores))
        for unused in ", heading=None", ", rays=()", ", areas=()", ", bearer=None":
            text = text.replace(unused, "")
        return sha256(text.encode()).hexdigest()[:16]

    def close(self) -> None:
        """Free whatever the match holds, such as a process or a socket. It is called once, and last."""
