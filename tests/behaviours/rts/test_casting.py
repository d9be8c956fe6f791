"""The library's use of abilities, by a side with no plan and no orders."""

from math import dist

import pytest

from behaviours.rts import Situation
from posh_arena import start_match
from sim.rts.rules import standard_rules
from sim.rts.systems.abilities import AbilitySystem
from tests.support.paths import ROOT

RULES = standard_rules()


@pytest.fixture
def fight(tmp_path, monkeypatch):
    """Plays two sides, written as "kind*count@column", and returns the first's casts and its view."""
    casts, use = [], AbilitySystem.use

    def note_and_use(system, slots, name, at, target):
        units = system._state.units
        if units.owner[slots[0]] == 0:
            casts.append((name, at if target is None else units.name_of(target)))
        use(system, slots, name, at, target)

    def side(text, energy, orders):
        words, groups = text.split(), []
        for word in (word for word in words if "@" in word):
            (kind, _, count), column = word.split("@")[0].partition("*"), word.split("@")[1]
            more = f", energy = {energy}" if kind not in RULES.units or RULES.units[kind].energy else ""
            groups.append(f"{{kind = '{kind}', count = {count or 1}, at = [{column}, 64]{more}}}")
        upgrades = [word for word in words if "@" not in word]
        race = RULES.race_of(words[0].split("@")[0].split("*")[0])
        keys = f"race = '{race}'\nstart = false\nupgrades = {upgrades}\nunits = [{', '.join(groups)}]"
        return f"[[players]]\n{keys}\n{orders}\n"

    def play(ours, theirs, energy=200, seconds=3, advance=False, rules=None):
        orders = "orders = [{time = '0:00', do = 'attack_move', at = [64, 64]}]" * advance
        file = tmp_path / "fight.toml"
        file.write_text(f"map = 'flat'\n{side(ours, energy, orders)}{side(theirs, 0, '')}")
        match = start_match(scenario=file, seed=1, rules=rules)
        match.step(8 * seconds)
        return casts, match._runner.world.game.players[0]

    monkeypatch.setattr(AbilitySystem, "use", note_and_use)
    return play


@pytest.mark.parametrize(
    ("ability", "ours", "theirs"),
    [
        ("irradiate", "science_vessel@55 irradiate", "mutalisk*6@64"),
        ("emp", "science_vessel@55 emp_shockwave", "archon*2@64"),
        ("defensive_matrix", "siege_tank@60 science_vessel@55", "dragoon@64"),
        ("yamato", "battlecruiser@55 yamato_gun", "goliath@64"),
        ("lockdown", "ghost@57 lockdown", "siege_tank@64"),
        ("ghost_cloak", "ghost@57 personnel_cloaking", "marine@64"),
        ("optical_flare", "marine@56 medic@57 optical_flare", "science_vessel@63"),
        ("dark_swarm", "zergling*8@59 defiler@55", "marine*8@64"),
        ("plague", "defiler@55 plague", "marine*12@64"),
        ("ensnare", "hydralisk*3@56 queen@55 ensnare", "marine*16@64"),
        ("spawn_broodlings", "queen@55 spawn_broodlings", "siege_tank@64"),
        ("parasite", "queen@55", "science_vessel@63"),
        ("stasis", "arbiter@56 stasis_field", "siege_tank*4@64"),
        ("recall", "arbiter@56 dragoon*8@10 recall", "vulture@64"),
        ("maelstrom", "dragoon*2@56 dark_archon@55 maelstrom", "mutalisk*6@64"),
        ("feedback", "dark_archon@55", "science_vessel@63"),
        ("disruption_web", "dragoon@55 corsair@58 disruption_web", "sunken_colony@64"),
        ("recharge", "dragoon@58 shield_battery@55", "siege_tank*2@64"),
    ],
)
def test_each_ability_is_used_where_it_suits(fight, ability, ours, theirs):
    casts, _ = fight(ours, theirs, advance=ability == "recall", seconds=4)
    assert ability in dict(casts)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("science_vessel@55 irradiate emp_shockwave", "vulture*6@64"),  # nothing organic, shielded or hurt
        ("science_vessel@55 irradiate", "zergling@64"),  # too cheap
        ("hydralisk*8@60 defiler@55", "zealot*4@64"),  # a swarm stops only our own shots
        ("zealot*8@64 high_templar@58 psionic_storm", "zergling*4@64"),  # friends are in the way
        ("dark_archon@55 maelstrom", "mutalisk*6@64"),  # nobody is there to use the time
    ],
)
def test_energy_is_not_wasted(fight, ours, theirs):
    assert fight(ours, theirs, seconds=2)[0] == []


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("science_vessel*3@56 irradiate", "ultralisk@64"),
        ("science_vessel*3@56 emp_shockwave", "archon@64"),
        ("queen*3@56 spawn_broodlings", "siege_tank@64"),
        ("battlecruiser*3@55 yamato_gun", "goliath@64"),
        ("arbiter*3@56 stasis_field", "battlecruiser@64"),
    ],
)
def test_one_target_gets_one_cast(fight, ours, theirs):
    assert len([name for name, _ in fight(ours, theirs)[0] if name != "defensive_matrix"]) == 1


def test_a_defiler_eats_zerglings_for_a_swarm_but_not_hydralisks(fight):
    casts, _ = fight("hydralisk*6@58 zergling*3@53 defiler@54 consume", "goliath*4@65", energy=0, seconds=5)
    assert {target for name, target in casts if name == "consume"} == {"zergling"}
    assert "dark_swarm" in dict(casts)


def test_a_caster_with_no_energy_stays_out_of_range(fight):
    _, player = fight(
        "ultralisk*2@54 defiler@55", "missile_turret@70 bunker@64", energy=0, seconds=5, advance=True
    )
    assert dist(player.units("defiler")[0].position, player.enemies().of_kind("bunker")[0].position) > 224


def test_a_users_own_spell_is_used(fight):
    casts, _ = fight(
        "hydralisk@58 shaman@58", "zealot*4@64", rules=ROOT / "tests/sim/rts/samples/rules-2.toml"
    )
    assert "frost" in dict(casts)


def test_a_copy_with_spells_in_force_ends_as_the_original_does(tmp_path):
    file = tmp_path / "spells.toml"
    file.write_text(
        "map = 'flat'\nlimit = '0:10'\n"
        "[[players]]\nrace = 'terran'\nstart = false\nupgrades = ['irradiate', 'yamato_gun']\n"
        "units = [{kind = 'science_vessel', energy = 200, at = [56, 64]},"
        " {kind = 'battlecruiser', energy = 200, at = [56, 64]}]\n"
        "[[players]]\nrace = 'zerg'\nstart = false\nunits = [{kind = 'guardian', count = 5, at = [64, 64]}]"
    )
    match = start_match(scenario=file, seed=1)
    match.step(8)
    assert len(match._runner.world.game.state.effects.in_force())
    assert match.copy().finish().state_hash == match.finish().state_hash


def test_an_irradiated_flyer_leaves_the_stack():
    situation = Situation(units={"guardian": 8}, enemy_race="terran")
    situation.wait(15)
    situation.add("irradiate", enemy=True)
    situation.add("science_vessel", situation.player.units("guardian")[0].position, enemy=True, energy=75)
    situation.order("use", ability="irradiate", target="guardian", enemy=True)
    situation.wait(30)
    assert len(situation.player.units("guardian")) == 7
    assert sum(one.hp for one in situation.player.units("guardian")) > 7 * 110
