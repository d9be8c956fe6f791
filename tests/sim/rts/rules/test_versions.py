"""Rules of version 1 mean what they did, and mistakes in abilities are named."""

from pathlib import Path

import pytest

from behaviours.rts.world import RtsWorld
from posh.library import catalogue_of
from posh.world import InputFile
from sim.config import FileError
from sim.rts.rules import changed_rules
from tests.support.small_map import at, bare, grant, hp, run, run_until, spawn

SAMPLES = Path(__file__).parents[1] / "samples"


def rules_of(text):
    return changed_rules("mine.toml", text.encode())


def test_the_sample_of_version_2_opens():
    rules = rules_of((SAMPLES / "rules-2.toml").read_text(encoding="utf-8"))
    assert (rules.abilities.storm.hp, rules.abilities.frost.duration) == (20, 240)
    assert (rules.units["shaman"].abilities, rules.units["defiler"].hp) == (("frost",), 100)


def test_the_keys_of_a_storm_keep_their_meanings():
    game = bare(
        rules=rules_of("version = 1\n[abilities]\nstorm = {hp = 5, ticks = 3, frames = 30, energy = 9}")
    )
    grant(game, "psionic_storm")
    templar, victim = spawn(game, 0, "high_templar", (10, 30)), spawn(game, 1, "scv", (15, 30))
    assert game.players[0].use(templar, "storm", at(15, 30)) and game.players[0].unit(templar).energy == 41
    left = []
    for _ in range(4):
        run(game, 30)
        left.append(hp(game, victim))
    assert left == [55, 50, 45, 45]


def test_the_keys_that_an_ability_ignored_are_still_ignored():
    text = (
        "[abilities]\nstim = {hp = 5, frames = 30, ticks = 9, radius_px = 99}\ncloak = {hp = 50, frames = 3}"
    )
    game = bare(rules=rules_of(text))
    grant(game, "stim_packs", "cloaking_field")
    player, (marine, other) = game.players[0], spawn(game, 0, "marine", (10, 30), (11, 30))
    wraith = spawn(game, 0, "wraith", (10, 30))
    assert player.use(marine, "stim") and player.use(wraith, "cloak") and not player.unit(other).stimmed
    assert run_until(game, lambda: not player.unit(marine).stimmed) == 30
    assert (hp(game, marine), hp(game, wraith), player.unit(wraith).cloaked) == (35, 120, True)


def test_what_a_file_added_stays_its_own_when_the_standard_rules_take_its_name():
    text = """
        units.scout = {like = "vulture", hp = 33}
        units.recall = {like = "zergling"}
        units.queen = {like = "hydralisk"}
        upgrades.ghost_sight = {like = "antennae"}
        weapons.halo_rockets = {damage = 3, cooldown_frames = 9, range_px = 40}
    """
    rules = rules_of(text)
    scout = rules.units["scout"]
    assert (scout.race, scout.hp, scout.flies, scout.shields) == ("terran", 33, False, 0)
    assert (
        rules.weapons["halo_rockets"].hits == 1
        and rules.weapons[rules.units["valkyrie"].air_weapon].hits == 8
    )
    assert "scout" not in rules.upgrades["gravitic_thrusters"].applies_to
    catalogue = catalogue_of(RtsWorld.library_for(InputFile("mine.toml", text.encode())))
    assert {"train_scout", "spawn_recall", "spawn_queen", "upgrade_ghost_sight"} <= catalogue.actions.keys()
    assert "of ghost sight" in catalogue.actions["upgrade_ghost_sight"].description


def test_a_file_with_no_version_can_change_a_newer_unit():
    assert rules_of("[units.defiler]\nhp = 99").units["defiler"].abilities == (
        "dark_swarm",
        "plague",
        "consume",
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "units.queen.abilities = ['plauge']",
            "units.queen.abilities: there is no 'plauge'; did you mean 'plague'?",
        ),
        ("abilities.strom.hp = 3", "abilities.strom: this is new, .* did you mean 'storm'?"),
        ("abilities.emp.only = ['organik']", "abilities.emp.only: there is no 'organik'"),
        ("abilities.x = {aim = 'unit', status = ['blind']}", "abilities.x.frames: say how long it lasts"),
        ("abilities.storm.endless = true", "abilities.storm.endless: what lingers on the ground must end"),
        ("abilities.yamato.summons = 'pylon'", "abilities.yamato.summons: 'pylon' is not a unit"),
        ("abilities.recall.spares = []", "abilities.recall.spares: buildings cannot be recalled"),
        ("abilities.cloaking_aura.energy = 5", "abilities.cloaking_aura.energy: a passive ability is free"),
        ("abilities.heal.aim = 'unit'", "abilities.heal.aim: heal and repair have the aim 'work'"),
        ("".join(f"abilities.x{n}.like = 'stim'\n" for n in range(31)), "abilities: at most 31"),
    ],
)
def test_a_mistake_in_an_ability_is_named(text, message):
    with pytest.raises(FileError, match=message):
        rules_of(f"version = 2\n{text}")
