"""What a world adds to the review of a match: curves, build orders, fights and symptoms, as plain data."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import Struct

from posh.world.event import Event
from posh.world.frames import Look

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Interval = tuple[float, float]  # in game seconds


class Symptom(Struct, frozen=True):
    """Something that went wrong for a player. The review ties it to the plan, which makes it a finding.

    `cost` orders the findings, in any unit of the world's own. `needs` has the actions that would have
    prevented it, and `follows` those that led to it. Each is a name, which stands for all its calls, or a
    name with a word that it is given, such as `make(overlord)`.
    """

    code: str
    start: float
    end: float
    message: str
    cost: float = 0.0
    needs: tuple[str, ...] = ()
    follows: tuple[str, ...] = ()
    advice: str = ""
    title: str = ""  # a few words, such as "no detection"; by default, its code
    during: tuple[Interval, ...] = ()  # when the `needs` were needed; by default, from `start` to `end`
    at: tuple[float, float] | None = None  # in tiles
    premature: bool = False  # what it `follows` should have waited longer


class Curve(Struct, frozen=True):
    """A measure over the match: for each player, a value at each of the review's `times`.

    `limits` is empty, or has each player's ceiling in the same form, as supply has.
    """

    name: str
    unit: str
    values: tuple[tuple[float, ...], ...]
    limits: tuple[tuple[float, ...], ...] = ()


class BuildStep(Struct, frozen=True):
    """Something that a player began, and the supply in use just before. `item` is its name in the rules."""

    seconds: float
    supply: float
    item: str
    count: int = 1


class Fight(Struct, frozen=True):
    """A fight, at a point in tiles. `losses` has the price of what each player lost.

    `armies` and `lost` count each player's units by their kinds, with the dearest in all first.
    """

    start: float
    end: float
    at: tuple[float, float]
    place: str
    losses: tuple[int, ...]
    armies: tuple[dict[str, int], ...]
    lost: tuple[dict[str, int], ...]


class PlayerReview(Struct, frozen=True):
    """One player's part of a review. `opening` is the start of `build_order`, as players write it."""

    name: str
    outcome: str | None  # None if the match has not ended
    supply_blocked_seconds: float | None = None  # None in a world that has no supply
    build_order: tuple[BuildStep, ...] = ()
    opening: str = ""


class Purchase(Struct, frozen=True):
    """Something that `actions` buy. In the intervals of `lacking`, only its price stood in the way."""

    name: str
    actions: tuple[str, ...]
    price: dict[str, int]  # by resource
    bought: tuple[float, ...]  # the times
    lacking: dict[str, tuple[Interval, ...]]  # by the resource that was short
    senses: Mapping[str, tuple[str, ...]]  # that tell of each resource
    saving: str = ""  # a sentence on how to keep its price from the lower drives, if the plan does not
    ready: str = ""  # the tests that would stop its action from keeping its price for long, if it does


class FrameBlock(NamedTuple):
    """Consecutive frames. `rows` is as a snapshot's, by frame, and indexes `looks` and `states`."""

    rows: "NDArray[np.int32]"
    looks: dict[int, Look]
    states: dict[int, str]


class Evidence(NamedTuple):
    """What a world's reviewer is given. `data` is what the world's `review_data` returned, or else empty."""

    data: dict[str, Any]
    players: tuple[PlayerReview, ...]
    player: int
    actions: frozenset[str]  # that the player's plan can call, in both of the forms that `Symptom` takes
    times: Sequence[float]
    figures: Sequence[tuple[dict[str, float], ...]]
    blocks: Callable[[], Iterable[FrameBlock]]
    events: Sequence[Event] = ()


class WorldReview(NamedTuple):
    """What a world's reviewer returns. `cost_per_second` is that of a second in which nothing is done.

    Nothing after the time `decided` is held against the plan.
    """

    players: tuple[PlayerReview, ...]
    curves: tuple[Curve, ...]
    fights: tuple[Fight, ...] = ()
    symptoms: tuple[Symptom, ...] = ()
    purchases: tuple[Purchase, ...] = ()
    cost_unit: str = ""
    cost_per_second: float = 1.0
    decided: float = float("inf")
    gathering: Mapping[str, tuple[str, ...]] = {}  # the actions that bring in more of each resource
