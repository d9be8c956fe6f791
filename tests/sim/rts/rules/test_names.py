import pickle

import pytest

from sim.rts.rules.naming import UnknownNameError
from tests.support.small_map import bare

NEAREST = "there is no kind or upgrade called 'zerling'; did you mean 'zergling'?"


@pytest.mark.parametrize(
    ("look_up", "name", "advice"),
    [
        (lambda player, name: player.finished(name), "zerling", NEAREST),
        (lambda player, name: player.free(name), "zerling", NEAREST),
        (lambda player, name: player.price(name), "zerling", NEAREST),
        (lambda player, name: player.rules.units[name], "zerling", NEAREST),
        (lambda player, name: player.rules.upgrades[name], "drone", "'drone' is a kind, not an upgrade"),
        (lambda player, name: player.units(name), "stim_packs", "'stim_packs' is an upgrade, not a kind"),
    ],
)
def test_a_wrong_name_raises_a_key_error_with_advice(look_up, name, advice):
    with pytest.raises(KeyError) as caught:
        look_up(bare().players[0], name)
    for error in caught.value, pickle.loads(pickle.dumps(caught.value)):
        assert (type(error), error.args, error.name, str(error)) == (UnknownNameError, (name,), name, advice)


def test_the_rules_can_be_pickled_with_their_advice():
    rules = pickle.loads(pickle.dumps(bare().state.rules))
    assert rules == bare().state.rules
    with pytest.raises(UnknownNameError, match="did you mean 'zergling'"):
        rules.units["zerling"]
