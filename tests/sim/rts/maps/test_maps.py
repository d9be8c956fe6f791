import numpy as np
import pytest

from sim.rts.game import RtsGame
from sim.rts.geometry import area_of
from sim.rts.maps import UnknownMapError, find_map
from sim.rts.maps.distances import tiles_to
from sim.rts.maps.generator import generate
from sim.rts.maps.validation import problems_of

NAMES = ["heartland", "crossroads", *(f"random{starts}:{seed}" for starts in (2, 4) for seed in range(12))]


def walks(game_map, start):
    """From a start to each base, between the nearest corners of their sites, which mirror exactly."""
    fields = [tiles_to(game_map, (start.site[0] + x, start.site[1] + y)) for x in (0, 3) for y in (0, 2)]
    return sorted(min(field[area_of(base.site, (4, 3))].min() for field in fields) for base in game_map.bases)


@pytest.mark.parametrize("name", NAMES)
def test_every_start_has_the_same_walk_to_everything(name):
    game_map = find_map(name)
    assert (game_map.width, game_map.height) == (128, 128)
    assert len(game_map.starts) == (4 if name == "crossroads" or "4:" in name else 2)
    first, *others = (walks(game_map, start) for start in game_map.starts)
    assert np.isfinite(first).all()
    assert all(other == first for other in others)
    assert len(game_map.bases) >= 3 * len(game_map.starts)


@pytest.mark.parametrize("name", NAMES)
def test_a_main_is_high_and_its_only_way_out_is_a_ramp_by_its_natural(name):
    game_map = find_map(name)
    low, high = game_map.buildable & ~game_map.high, game_map.buildable & game_map.high
    assert not (low[1:] & high[:-1]).any() and not (low[:-1] & high[1:]).any()
    assert not (low[:, 1:] & high[:, :-1]).any() and not (low[:, :-1] & high[:, 1:]).any()
    for start in game_map.starts:
        field = tiles_to(game_map, start.site)
        natural, third = sorted(game_map.bases, key=lambda base: field[base.site[::-1]])[1:3]
        assert high[start.site[::-1]] and low[natural.site[::-1]]
        assert 1.5 * field[natural.site[::-1]] < field[third.site[::-1]]


@pytest.mark.parametrize("name", NAMES)
def test_every_base_can_be_taken(name):
    game_map = find_map(name)
    player = RtsGame(game_map, bare=True).players[0]
    for base in game_map.bases:
        assert player.can_place("hatchery", base.site)
        assert all(game_map.buildable[area_of(patch, (2, 1), 1)].all() for patch in base.minerals)
        assert all(game_map.buildable[area_of(geyser, (4, 2), 1)].all() for geyser in base.geysers)


@pytest.mark.parametrize("name", ["heartland", "crossroads"])
def test_a_shipped_map_passes_the_checks_of_a_users_map(name):
    assert problems_of(find_map(name), 3) == []


def test_a_seed_gives_one_map_and_another_seed_another():
    assert generate(2, 5) == generate(2, 5) == find_map("random2", seed=5) == find_map("random2:5", seed=9)
    assert generate(2, 5).terrain != generate(2, 6).terrain


def test_the_seed_picks_the_starts():
    game_map = find_map("crossroads")
    pairs = {
        tuple(player.start.site for player in RtsGame(game_map, seed, bare=True).state.players)
        for seed in range(60)
    }
    assert len(pairs) == 12


def test_an_unknown_map_gets_a_suggestion():
    with pytest.raises(UnknownMapError, match="Did you mean 'crossroads'"):
        find_map("Crossroad")
