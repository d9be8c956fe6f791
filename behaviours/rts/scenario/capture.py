"""Makes a scenario's draft of a moment of a recorded match."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import dist
from statistics import fmean

from behaviours.built_in import as_setup_error
from behaviours.rts.adapter.view import fixed_state
from behaviours.rts.scenario.reader import can_be_given
from posh.world import Entity, InputFile, SetupError
from posh.world.sandbox import Draft, DraftSide, Entry, Moment
from sim.rts.geometry import TILE_PX
from sim.rts.maps import UnknownMapError, find_map, read_map
from sim.rts.maps.model import GameMap
from sim.rts.rules.model import Kind, Price, Rules

_GROUP_TILES = 4  # units of one kind that are this near to one of them make a group
_HURT = 0.97


def capture(moment: Moment, rules: Rules, origin: Draft | None) -> Draft:
    """Return the draft of a moment. `origin` is that of the scenario that its match began from, if any.

    What is still being made is left out, and its price is given back.
    """
    game_map, source = _map_of(moment, rules), moment.setup.map
    sides, taken = [], set[int]()
    for player, figures in enumerate(moment.frame.figures):
        own = [one for one in moment.frame.entities if one.owner == player and one.kind in rules.units]
        upgrades = [*(origin.sides[player].upgrades if origin else ())]
        upgrades += [one.subject for one in moment.events if (one.player, one.kind) == (player, "research")]
        refunds = list(_refunds(own, rules, Counter(upgrades)))
        location = _location(moment, player, game_map, rules, taken)
        taken.add(location)
        sides.append(
            DraftSide(
                race=next((rules.units[one.kind].race for one in own), None),
                start=False,
                location=location + 1,
                resources={
                    name: int(figures[name]) + sum(getattr(price, name) for price in refunds)
                    for name in ("minerals", "gas")
                },
                upgrades=tuple(upgrades),
                groups=tuple(_groups([one for one in own if one.progress is None], rules)),
            )
        )
    place = source.file if isinstance(source, InputFile) else moment.map
    return Draft(sides=tuple(sides), map=place, clock=int(moment.frame.seconds))


def _map_of(moment: Moment, rules: Rules) -> GameMap:
    source = moment.setup.map
    try:
        with as_setup_error():
            if isinstance(source, InputFile):
                return read_map(source.file, source.data, rules.economy.depot_gap_tiles)
            return find_map(moment.map, moment.setup.seed)
    except UnknownMapError as error:
        raise SetupError(str(error)) from None


def _location(moment: Moment, player: int, game_map: GameMap, rules: Rules, taken: set[int]) -> int:
    """Return the index of the start that a player had: the free one nearest to what it began with."""
    own = [one for one in moment.first.entities if one.owner == player and one.kind in rules.units]
    places = [
        (one.x * TILE_PX, one.y * TILE_PX)
        for one in [one for one in own if rules.units[one.kind].depot] or own
    ]
    free = [index for index in range(len(game_map.starts)) if index not in taken]
    return min(
        free, key=lambda index: min((dist(game_map.starts[index].centre, at) for at in places), default=0)
    )


def _refunds(own: Sequence[Entity], rules: Rules, levels: Counter[str]) -> Iterator[Price]:
    making: dict[str, Price | None] = {f"making {name}": kind for name, kind in rules.units.items()}
    making |= {f"making {name}": one.price(levels[name]) for name, one in rules.upgrades.items()}
    for entity in own:
        if price := rules.units[entity.kind] if entity.progress is not None else making.get(entity.state):
            yield price


def _groups(own: Sequence[Entity], rules: Rules) -> Iterator[Entry]:
    """Yield a group for each building, and for each crowd of one kind of unit."""
    forms = {
        (kind.mode_of, fixed_state(kind)): name for name, kind in rules.units.items() if can_be_given(kind)
    }
    # What is in the middle of a morph goes back to what it was.
    forms |= {
        (kind.interim, f"making {name}"): kind.made_by or ""
        for name, kind in rules.units.items()
        if kind.interim
    }
    by_kind: dict[str, list[Entity]] = {}
    for entity in own:
        name = forms.get((entity.kind, entity.state), entity.kind)
        if can_be_given(rules.units[name]):
            by_kind.setdefault(name, []).append(entity)
    for name in sorted(
        by_kind, key=lambda name: (not rules.units[name].depot, rules.units[name].role == "building")
    ):
        kind, left = rules.units[name], by_kind[name]
        reach = 0 if kind.role == "building" else _GROUP_TILES
        while left:
            crowds = (
                [other for other in left if dist((one.x, one.y), (other.x, other.y)) <= reach] for one in left
            )
            crowd = max(crowds, key=len)
            taken = {one.id for one in crowd}
            left = [one for one in left if one.id not in taken]
            yield _group(name, kind, crowd)


def _group(name: str, kind: Kind, crowd: Sequence[Entity]) -> Entry:
    middle = fmean(one.x for one in crowd), fmean(one.y for one in crowd)
    # The middle itself may be off the ground, where a crowd stands round a cliff.
    at = min(((one.x, one.y) for one in crowd), key=lambda place: dist(place, middle))
    more = {}
    if (health := fmean(one.health for one in crowd)) < _HURT:
        left = max(round(health * (kind.hp + kind.shields)), 1)
        more = {"hp": min(left, kind.hp)} | ({"shields": max(left - kind.hp, 0)} if kind.shields else {})
    if kind.role != "building":
        more["scatter"] = round(fmean(dist((one.x, one.y), at) for one in crowd) * TILE_PX * 0.7)
    return Entry(kind=name, count=len(crowd), at=(round(at[0], 2), round(at[1], 2)), more=more)
