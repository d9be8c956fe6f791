"""A small map for testing: low ground on the left, and a ramp up to high ground on the right."""

from msgspec.structs import replace

from sim.rts.game import RtsGame
from sim.rts.geometry import STEP_FRAMES
from sim.rts.maps.model import Base, GameMap
from sim.rts.rules import standard_rules

RAMP_ROWS = range(19, 22)
CLIFF_X = 40


def _row(y):
    if y in (0, 39):
        return "#" * 64
    return "#" + "." * (CLIFF_X - 1) + ("--==" if y in RAMP_ROWS else "####") + "^" * 19 + "#"


SMALL_MAP = GameMap(
    1,
    "small",
    tuple(_row(y) for y in range(40)),
    (
        Base((9, 8), tuple((4 - n % 2, 5 + n) for n in range(9)), ((10, 3),), start=True),
        Base((52, 32), tuple((59, 31 + n) for n in range(4)), start=True),
    ),
)
HOME = SMALL_MAP.bases[0]


def at(x, y):
    """The middle of a tile."""
    return 32 * x + 16, 32 * y + 16


def bare(game_map=SMALL_MAP, seed=0, rules=None):
    return RtsGame(game_map, seed, rules=rules, bare=True)


def with_base(minerals=0, gas=0, *buildings, game_map=SMALL_MAP):
    """A game in which player 0 has a hatchery, an overlord, some money and some finished buildings."""
    game = bare(game_map)
    game.place(0, "hatchery", HOME.site)
    game.spawn(0, "overlord", HOME.centre)
    for number, kind in enumerate(buildings):
        game.place(0, kind, HOME.geysers[0] if kind == "extractor" else (14, 6 + 2 * number))
    game.state.bank.minerals[0], game.state.bank.gas[0] = minerals, gas
    game.refresh_vision()
    return game, game.players[0]


def spawn(game, player, kind, *tiles):
    ids = [game.spawn(player, kind, at(*tile)) for tile in tiles]
    game.refresh_vision()
    return ids if len(ids) > 1 else ids[0]


def run(game, frames):
    for _ in range(frames // STEP_FRAMES):
        game.step()


def run_until(game, done, most=6000):
    """Returns the frames that it took."""
    began = game.state.frame
    while not done():
        assert game.state.frame - began < most, "it never happened"
        game.step()
    return game.state.frame - began


def hp(game, unit_id):
    return game.state.units.hp[game.state.units.slot_of(unit_id)] / 256


def town(race, *buildings, money=2000, rules=None):
    """A game in which player 0 has a depot, plenty of money, and some finished buildings in a row."""
    game = RtsGame(SMALL_MAP, 0, (race, "zerg"), rules, bare=True)
    game.place(0, game.state.rules.races[race].depot, HOME.site)
    for number, kind in enumerate(buildings):
        game.place(0, kind, (2 + 7 * (number % 5), 17 + 4 * (number // 5)))
    game.state.bank.minerals[0] = game.state.bank.gas[0] = money
    game.refresh_vision()
    return game, game.players[0]


def grant(game, *upgrades, player=0):
    for upgrade in upgrades:
        game.grant(player, upgrade)


def wound(game, unit_id, left):
    game.state.units.hp[game.state.units.slot_of(unit_id)] = left * 256


def kill(game, unit):
    game.destroy(game.state.units.slot_of(getattr(unit, "id", unit)))


def steady(*, healing=False):
    """The standard rules with no chance misses and, unless asked for, nothing that heals by itself."""
    rules = standard_rules()
    rules = replace(rules, combat=replace(rules.combat, miss_in_256=0))
    if healing:
        return rules
    units = {name: replace(kind, regeneration_in_256=0) for name, kind in rules.units.items()}
    return replace(rules, units=units, combat=replace(rules.combat, shield_regeneration_in_256=0))
