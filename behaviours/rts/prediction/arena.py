"""`Arena`: a spare game in which fights are played, and which is put back as it was for each."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress

from msgspec.structs import replace

from posh.library.copying.restore_point import RestorePoint
from sim.rts.game import RtsGame
from sim.rts.geometry import area_of, tile_of, top_left_of
from sim.rts.kernel import layout
from sim.rts.kernel.layout import HP
from sim.rts.maps.model import GameMap, Mask
from sim.rts.rules.forms import other_forms
from sim.rts.rules.model import Rules
from sim.rts.systems import cargo
from sim.rts.unit import Unit

OURS, THEIRS = SIDES = range(2)

_BYSTANDER = layout.SLOTS - 1  # the occupant of every tile under something that takes no part
_DETECTION_TILES = 7
_RANDOM_STATES = 2**31 - 2
_SEED_SPREAD = 1_103_515_245  # or nearby seeds would begin with nearly the same numbers

# Making an arena takes longer than a fight. One holds nothing between fights, so all matches share these.
_spare: deque["Arena"] = deque(maxlen=3)


@contextmanager
def borrowed_arena(game_map: GameMap, rules: Rules, seed: int) -> Iterator["Arena"]:
    """Give an empty arena for as long as the block lasts."""
    arena = None
    with suppress(StopIteration, ValueError):  # there is none, or another thread has just taken it
        found = next(one for one in list(_spare) if one.rules is rules and one.map == game_map)
        _spare.remove(found)
        arena = found
    arena = arena or Arena(game_map, rules)
    arena.reset(seed)
    yield arena
    _spare.append(arena)


def random_state(seed: int) -> int:
    """Return the first state of the kernels' generator for a seed."""
    return 1 + (seed + 1) * _SEED_SPREAD % _RANDOM_STATES


class Arena:
    """A game with a map's terrain and nothing on it. It is stepped as any game is, by all the rules."""

    def __init__(self, game_map: GameMap, rules: Rules) -> None:
        self.map, self.rules = game_map, rules
        starts = tuple(replace(base, minerals=(), geysers=()) for base in game_map.starts)
        races = [next(iter(rules.races))] * len(SIDES)  # which matter only to the economy
        self.game = game = RtsGame(replace(game_map, bases=starts, blockers=()), 0, races, rules, bare=True)
        self._forms = other_forms(rules)
        # These are most of its memory. Only a count, or the index of the fields, says what is in use in them.
        phases, state = game.phases, game.state
        large = phases.fields, phases.queue, phases.events, state.effects.records, state.units.records
        self._empty = RestorePoint(game, skip=large)
        self._no_unit = game.state.units.records[:1].copy()

    def reset(self, seed: int) -> None:
        """Empty the arena, and seed its random numbers."""
        state = self.game.state
        state.units.records[: state.game.top[0]] = self._no_unit
        self._empty.restore()
        state.game.random[0] = random_state(seed)

    def block(self, open_ground: Mask) -> None:
        """Put something in the way on all the walkable tiles that are not open."""
        self.game.state.tiles.ground[self.map.walkable & ~open_ground] = _BYSTANDER

    def grant(self, side: int, upgrades: Mapping[str, int]) -> None:
        """Give a side upgrades, each at a level."""
        for name, level in upgrades.items():
            for _ in range(level):
                self.game.grant(side, name)

    def add(self, side: int, unit: Unit, *, is_known: bool) -> int:
        """Add a unit or a building in the state that it was seen in, and return its id in the arena.

        Unless all of it `is_known`, it has the energy of a new unit, and all the munitions that it can.
        """
        state, name = self.game.state, unit.kind
        units, kind = state.units, self.rules.units[name]
        if unit.lifted or (unit.deployed and kind.deploys_as):  # what has only hidden comes up to fight
            name = self._forms[name] or name
        if kind.role == "building" and not unit.lifted:
            tile = top_left_of((unit.x, unit.y), kind.tiles)
            slot = state.add_fixed(name, side, tile, complete=unit.completed)
            units.unpowered[slot] = not unit.powered
        else:
            slot = state.add_unit(name, side, (unit.x, unit.y))
        if kind.munition and self.rules.units[kind.munition].made_by:
            for _ in range(unit.ammo if is_known else cargo.most_ammo(state, slot)):
                cargo.add_munition(state, slot, kind.munition)
        units.hp[slot], units.shields[slot] = unit.hp * HP, unit.shields * HP
        if is_known:
            units.energy[slot] = unit.energy * HP
        for effect in unit.effects:
            self._add_effect(effect, side, slot)
        return units.id[slot]

    def detect(self, side: int, units: Iterable[Unit]) -> None:
        """Let a side go on detecting round some enemies, as it does now by some detector or other."""
        for unit in units:
            area = area_of(tile_of((unit.x, unit.y)), (1, 1), _DETECTION_TILES)
            self.game.state.tiles.detection[side][area] = layout.SATURATED

    def _add_effect(self, name: str, side: int, slot: int) -> None:
        """Put a unit under an effect. Its age is not known, so it is taken to be half over."""
        state, ability = self.game.state, self.rules.abilities[name]
        if not ability.strikes:
            start = 0 if ability.endless else -ability.duration // 2
            state.effects.add(name, side, layout.ON_UNIT, start, state.units.id[slot], (0, 0))
            state.units.barrier[slot] += ability.absorbs * HP // 2
