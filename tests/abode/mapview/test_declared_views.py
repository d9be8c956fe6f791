"""What worlds declare in their `View`, and what recordings of the first release are given."""

import pytest
from msgspec.structs import replace

from posh.world import SetupError, View
from posh_arena.recording.legacy_views import with_view
from posh_arena.registry import installed_world
from tests.abode.mapview.map_user import recording_of


@pytest.mark.parametrize("name", ["rts", "gather", "tanks", "maze", "duel", "wumpus"])
def test_an_old_recording_gets_the_view_of_its_world_or_of_the_one_that_it_subclassed(name):
    world = installed_world(name)
    view, header = world.view_for(None), recording_of(world=world).header
    old, subclass = (with_view(replace(header, world=one, view=None)).view for one in (name, "mine.py"))
    assert replace(old, traits={}) == replace(view, traits={})
    assert old.traits.items() <= view.traits.items()
    assert subclass == replace(old, speed=2.0)
    assert type("Mine", (world,), {}).view_for(None) == view


def test_colours_decide_nothing_once_a_view_is_stored():
    header = recording_of(view=View()).header
    assert with_view(header).view == View()
    assert with_view(replace(header, colours={"weed": "green"}, view=None)).view == View()


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"terrain": "caves"}, "'terrain' is wrong.*the choices are plain, "),
        ({"traits": {"ant": ("flying",)}}, "'traits' is wrong.*'flying'.*mobile"),
        ({"buttons": ["dig"]}, "'buttons' is wrong"),
        ({"speed": 0}, "'speed' is wrong"),
    ],
)
def test_a_wrong_value_is_refused_at_once(wrong, message):
    with pytest.raises(SetupError, match=message):
        View(**wrong)


def test_the_traits_that_the_standard_rules_give():
    traits = installed_world("rts").view_for(None).traits

    def having(trait):
        return {kind for kind in traits if trait in traits[kind]}

    assert having("worker") == {"scv", "drone", "probe"}
    assert having("resource") == {"mineral_field", "refinery", "extractor", "assimilator"}
    assert having("infantry") == {"marine", "firebat", "medic", "ghost"}
    assert (having("bunker"), having("repairer")) == ({"bunker"}, {"scv"})
    assert having("repairable") & having("mobile") >= {"scv", "vulture", "siege_tank", "goliath", "wraith"}
    assert having("cloaked") == {"dark_templar", "observer"}
    assert having("deployable") >= {"siege_tank", "lurker", "zergling"}
    assert having("deployed") == {f"{kind}:deployed" for kind in having("deployable")}
    assert having("lifted") == {f"{kind}:lifted" for kind in having("liftable")} >= {"barracks:lifted"}
    assert (having("transport"), having("mine_layer")) == ({"overlord", "dropship", "shuttle"}, {"vulture"})
    assert having("attacks_air") - having("attacks_ground") == {
        "corsair",
        "devourer",
        "valkyrie",
        "scourge",
        "missile_turret",
        "spore_colony",
    }
    unarmed = having("mobile") - having("attacks_air") - having("attacks_ground")
    assert unarmed >= {"medic", "overlord", "observer", "high_templar", "lurker"}
