"""`Side`, which gives one side of a predicted fight its orders, much as the library would."""

from collections.abc import Callable, Iterable
from itertools import repeat
from math import dist
from typing import NamedTuple

from behaviours.rts.abilities.spells import Spells
from sim.rts.game import RtsGame
from sim.rts.geometry import TILE_PX, Point
from sim.rts.kernel.layout import HP, IDLE, NOBODY, SLOT_MASK
from sim.rts.rules.model import Kind, Rules

_WARNING_PX = 5 * TILE_PX  # beyond its range, at which a unit deploys for an enemy who is coming
_CLOSING_PX = 24
_BOOST_COSTS = 3  # a unit boosts itself only while it has this many times the cost in hit points
_LINGER_FRAMES = 72  # for which a deployed unit with no target stays so


class _Traits(NamedTuple):
    """What a kind does in a fight, in whichever of its forms."""

    hits: tuple[bool, bool]  # the ground, and the air
    fights: bool
    deployed_px: tuple[int, int] | None  # the least and the most distance at which it hits once deployed
    boosts: tuple[str, ...]  # its abilities, such as stim, that speed up its own fire
    spells: tuple[str, ...]  # its abilities that are aimed at what is near


class Side:
    """One side's units in an arena. If it `advances`, they seek the enemy out; if not, they wait for it."""

    def __init__(
        self, game: RtsGame, number: int, ids: Iterable[int], *, advances: bool, skirmish: bool
    ) -> None:
        self._state, self._player = game.state, game.players[number]
        self._advances, self._skirmish = advances, skirmish
        units, rules, finished = game.state.units, game.state.rules, self._player.finished
        self._ids = list(ids)
        names = {one: units.name_of(one & SLOT_MASK) for one in self._ids}
        traits = {name: _traits(rules, rules.units[name], finished) for name in set(names.values())}
        self._traits = {one: traits[name] for one, name in names.items()}
        fighters = [one for one in self._ids if self._traits[one].fights and units.complete[one & SLOT_MASK]]
        self._fighters = fighters or self._ids
        self._boosters = {one: name for one, its in self._traits.items() for name in its.boosts}
        self._casters = [one for one, its in self._traits.items() if its.spells]
        self._spells: Spells | None = None
        self._enemy_places: list[Point] = []  # on the ground, at the last orders
        self._had_target_at = {one: 0 for one, its in self._traits.items() if its.deployed_px}

    @property
    def is_beaten(self) -> bool:
        """Whether it has lost all that could fight or, if it never had any, everything."""
        living = self._state.units.id
        return not any(living[one & SLOT_MASK] == one for one in self._fighters)

    def begin(self, enemy: "Side") -> None:
        """Give the first orders."""
        if self._advances and (places := enemy.places((True, True))):
            centre = sum(x for x, _ in places) // len(places), sum(y for _, y in places) // len(places)
            self._send([one for one in self._ids if self._state.units.order[one & SLOT_MASK] == IDLE], centre)
        self._deploy(enemy)

    def update(self, enemy: "Side") -> None:
        """Send on those who have nothing to do, and use abilities."""
        units = self._state.units
        living, orders, targets = units.id, units.order, units.target
        self._ids = [one for one in self._ids if living[one & SLOT_MASK] == one]
        if self._had_target_at:
            self._deploy(enemy)
        if self._boosters:
            self._boost()
        if self._casters:
            self._cast()
        idle: dict[tuple[bool, bool], list[int]] = {}
        for one in self._ids if self._advances else ():
            if orders[slot := one & SLOT_MASK] == IDLE and targets[slot] == NOBODY and self._can_move(slot):
                idle.setdefault(self._traits[one].hits, []).append(one)
        for hits, group in idle.items():
            if places := enemy.places(hits):
                here = units.position_of(group[0] & SLOT_MASK)
                self._send(group, min(places, key=lambda place: dist(place, here)))

    def places(self, layers: tuple[bool, bool]) -> list[Point]:
        """Return where its fighters are, of those on the ground and in the air as `layers` says."""
        units = self._state.units
        slots = [one & SLOT_MASK for one in self._fighters if units.id[one & SLOT_MASK] == one]
        return [units.position_of(slot) for slot in slots if layers[units.kind_of(slot).flies]]

    def _can_move(self, slot: int) -> bool:
        return bool(self._state.units.kind_of(slot).speed) and not self._state.units.inside[slot]

    def _send(self, ids: list[int], goal: Point) -> None:
        if group := [one for one in ids if self._can_move(one & SLOT_MASK)]:
            self._player.attack_move(group, goal, skirmish=self._skirmish)

    def _boost(self) -> None:
        state, units, ready = self._state, self._state.units, dict[str, list[int]]()
        for one, name in self._boosters.items():
            slot, ability = one & SLOT_MASK, state.rules.abilities[name]
            if (
                not units.effects[slot] & state.effects.bits[name]
                and units.id[slot] == one
                and units.target[slot] != NOBODY
                and units.hp[slot] > _BOOST_COSTS * ability.hp * HP
            ):
                ready.setdefault(name, []).append(one)
        for name, group in ready.items():
            self._player.use(group, name)

    def _cast(self) -> None:
        """Have the library aim the spells. That is slow, so it is asked only while there is the energy."""
        units, abilities = self._state.units, self._state.rules.abilities
        usable = {
            units.name_of(slot): list(spells)
            for one in self._casters
            for slot, spells in [(one & SLOT_MASK, self._traits[one].spells)]
            if units.id[slot] == one and any(units.energy[slot] >= abilities[it].energy * HP for it in spells)
        }
        if usable:
            self._spells = self._spells or Spells(self._player, {})
            self._spells.cast(usable)

    def _deploy(self, enemy: "Side") -> None:
        """Deploy those with an enemy in range or coming, and undeploy those who have long had none."""
        units, frame = self._state.units, self._state.frame
        before, places = self._enemy_places, enemy.places((True, False))
        self._enemy_places = places
        for one, last in self._had_target_at.items():
            if units.id[slot := one & SLOT_MASK] != one:
                continue
            deployed = units.kind_of(slot).mode_of is not None
            if deployed and units.target[slot] != NOBODY:
                self._had_target_at[one] = frame
                continue
            (least, most), here = self._traits[one].deployed_px or (0, 0), units.position_of(slot)
            near = [px for px in map(dist, places, repeat(here)) if px <= most]
            if near:
                has_target = max(near) >= least
            else:
                now, then = (min(map(dist, them, repeat(here)), default=0) for them in (places, before))
                has_target = 0 < now < min(most + _WARNING_PX, then - _CLOSING_PX)
            if has_target:
                self._had_target_at[one], wanted = frame, True
            else:
                wanted = not near and (not self._advances or (deployed and frame - last < _LINGER_FRAMES))
            if wanted != deployed:
                (self._player.deploy if wanted else self._player.undeploy)(one)


def _traits(rules: Rules, kind: Kind, finished: Callable[[str], int]) -> _Traits:
    """Return a kind's traits for a player, whose upgrades `finished` gives."""
    can_deploy = kind.deploys_as and (not kind.deploy_requires or finished(kind.deploy_requires))
    deployed = rules.units[kind.deploys_as] if kind.deploys_as and can_deploy else kind
    hits = bool(kind.ground_weapon or deployed.ground_weapon), bool(kind.air_weapon or deployed.air_weapon)
    reach = None
    if can_deploy and (weapon := rules.weapons.get(deployed.ground_weapon or "")):
        reach = weapon.least_range_px and weapon.least_range_px + 3 * TILE_PX, weapon.range_px + TILE_PX // 2
    listed = ((name, rules.abilities[name]) for name in kind.abilities)
    known = {name: one for name, one in listed if not one.requires or finished(one.requires)}
    boosts = tuple(
        name for name, one in known.items() if one.aim == "self" and one.extra_cooldown_percent < 0
    )
    spells = tuple(name for name, one in known.items() if one.aim in ("unit", "place"))
    fights = (any(hits) or kind.holds > 0) and kind.role != "munition"
    return _Traits(hits, fights, reach, boosts, spells)
