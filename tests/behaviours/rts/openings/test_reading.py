"""Openings as people type them, and the steps that they become."""

import pytest

from behaviours.rts.openings.files import MAX_FILE_LINES
from behaviours.rts.openings.reader import MAX_LINES, read_opening
from posh import PlanError
from sim.rts.rules import standard_rules

TWELVE_HATCH = (
    "workers_to(9) make(overlord) workers_to(12) make(hatchery, at=natural) "
    "workers_to(11) make(spawning_pool)"
)


def read(text, name=None):
    return read_opening(text, "mine.txt", standard_rules(), name)


def steps(text, name=None):
    return " ".join(map(str, read(text, name).steps))


@pytest.mark.parametrize(
    "text",
    [
        "9 - Overlord\r\n12 - Hatchery (at the natural)\r\n\r\n11 - Spawning Pool\r\n",
        "9/9 ovie, 12/17 hatch @ nat, 11/17 pool",
        "12 Hatch (ZvT)\n\n* 9 Overlord\n* 12 Hatch [1]\n* 11 Pool // safe enough",
        "# Greedy\n1. 9 overlord\n2. 12 expand\n3. 11 pool  # now",
        "Supply | Action\n---|---\n9 | Overlord\n12 | Natural\n11 | **Pool**",
        "At 9 supply build an overlord. At 12, expand. Pool at 11.",
        "0:50\t9\tOverlord\n1:40\t12\tHatchery - take the natural here\n2:00\t11\tZerg_Spawning_Pool",
        "\u2022 9 \u2013 overlord \u2192 12hatch -> 11pool",
        "| Supply | Build |\n|---|---|\n| 9 | Overlord |\n| 12 | Hatch |\n| 11 | Pool |",
        '"Supply","Build order"\r\n"9","Overlord"\r\n"12","Hatch"\r\n"11","Pool"',
        "Overlord (9)\nHatchery (12)\nPool (11)",
        "9 overlord (as ever (or nearly) early)\n12 hatch\n11.5 pool",
        "12 hatch\n9 overlords\n12 hatch\n11 pool",
    ],
)
def test_one_opening_typed_in_many_ways(text):
    assert steps(text) == TWELVE_HATCH


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("9 pool, 6 lings", "make(spawning_pool) make(zergling, 6)"),
        ("9 pool\n6 lings", "make(spawning_pool) make(zergling, 6)"),
        ("12 hatch\n6 drones\n18 hatch", "at=natural) make(drone, 6) workers_to(18) make(hatchery, at=main)"),
        ("9 pool + gas\n9 overlord", "make(spawning_pool) make(extractor) workers_to(9) make(overlord)"),
        ("9 pool, zergling (6)", "make(zergling, 6)"),
        ("9 pool, 12 ling (8)", "workers_to(12) make(zergling, 8)"),
        (r'["drone", "hatchery \u0040 main"]', "make(hatchery, at=main)"),
        ("9 pool, 11 - lings", "workers_to(11) make(zergling, 2)"),
        ("9 pool, 11 - 6x zergling", "workers_to(11) make(zergling, 6)"),
        ("9 pool, 3 pairs of lings", "make(zergling, 6)"),
        ("4 pool, 3 drone", "make(spawning_pool) make(drone)"),
        ("9 pool, 9 gas, @100 gas speed, drones off gas", "make(metabolic_boost) gas_workers(0)"),
        ("9 pool, gas, speed, den, speed", "make(hydralisk_den) make(muscular_augments)"),
        ("8 pylon, 10/12 gate", "workers_to(10) make(gateway) workers_to(12) make(gateway)"),
        ("8/9 pylon, 10/17 gate", "workers_to(10) make(gateway)"),
        ("8 pylon, 10 gate, 13 core, 20 range, 22 2 gates", "workers_to(22) make(gateway, 2)"),
        ("8 proxy rax, 8 rax (proxy)", "workers_to(8) make(barracks, 2, at=centre)"),
        ("9 depot (wall), 15 supply", "make(supply_depot, at=ramp) workers_to(15) make(supply_depot)"),
        ("11 rax, e-bay, +1", "make(engineering_bay) make(terran_infantry_weapons)"),
        ("9 pool, lair, @100% lair: spire", "make(lair) make(spire)"),
        ("9 pool, lair, when the lair is done, gas", "make(lair) wait_for(lair) make(extractor)"),
        ("12 hatch, 11 pool, 13 hatch", "make(hatchery, at=main)"),
        ("12 hatch, 11 pool, 13 expand", "make(hatchery)"),
        ("9 pool, 9 extractor trick", "make(extractor) make(drone) cancel(extractor)"),
    ],
)
def test_the_players_words(text, ending):
    assert steps(text).endswith(ending)


def test_steamhammers_list_counts_orders_and_has_commands():
    opening = read(
        """["5 x drone", "spawning pool", "go scout", "extractor", // a comment
        "go gas until 100", "3 x zergling", "metabolic boost", /* another */ "go defensive", "lair",]"""
    )
    assert " ".join(map(str, opening.steps)) == (
        "make(drone, 5) make(spawning_pool) make(extractor) make(zergling, 6) make(metabolic_boost) "
        "gas_workers(3) make(lair)"
    )
    assert opening.scout_at == 8
    assert [(note.line, note.message) for note in opening.notes] == [(2, "'go defensive' is left out")]


def test_a_count_that_may_be_a_slip_is_noted():
    assert [note.message for note in read("9 overlord\n12 13 pool").notes] == [
        "'12 13 pool' is taken as 13 of them"
    ]


BOT = """{"Strategy": {"Pools": ["unused"], "Strategies": {
  "Fast_Pool": {"Race": "Zerg", "OpeningBuildOrder": ["Spawning_Pool", "Zergling", "Zergling"]},
  "Tanks": {"OpeningBuildOrder": ["Siege Tank Tank Mode"], "Race": "Terran"}}}}"""


def test_a_name_picks_one_of_several():
    assert steps(BOT, "fast pool") == "make(spawning_pool) make(zergling, 4)"
    assert steps(BOT, "Tanks") == "make(siege_tank)"
    assert steps("# A\n9 pool\n12 hatch\n# B\n9 overlord\n12 hatch\n11 pool", "b") == TWELVE_HATCH


@pytest.mark.parametrize(
    ("text", "name", "error"),
    [
        ("9 overlord\n12 hach", None, "2:4: error: unknown word 'hach'; did you mean 'hatch'?"),
        ("9 ovrlord\n12 hatch", None, "1:3: error: unknown word 'ovrlord'; did you mean 'overlord'?"),
        (
            '["drone",\n "spawnig pool"]',
            None,
            "2:3: error: unknown word 'spawnig pool'; did you mean 'spawning",
        ),
        ("12 hatch at natrual", None, "1:13: error: unknown place 'natrual'; did you mean 'natural'?"),
        (
            "9 pool\n9 ovie\n10 gate",
            None,
            "3:1: error: '10 gate' is Protoss, and the rest of the opening is Zerg",
        ),
        ("9 gas", None, "1:1: error: nothing here tells the opening's race"),
        ("9 pool\n999 - lings", None, "2:1: error: a supply or a count may be 200 at most"),
        ("9 pool\ncancel hatch", None, "2:1: error: there is no hatchery to cancel"),
        ('["drone", "drone"', None, "1:1: error: this '[' is never closed"),
        (BOT, None, "1:1: error: there are 2 openings here: 'Fast_Pool' and 'Tanks'; choose one with --name"),
        (BOT, "Tank", "1:1: error: there is no opening called 'Tank'; did you mean 'Tanks'?"),
        ("\n", None, "1:1: error: there is no opening here"),
        ("drone\n" * (MAX_FILE_LINES + 1), None, "1:1: error: this is too long for a file of openings"),
        ('["a" ' + "/* " * 100_000, None, "1:1: error: this '[' is never closed"),
        ("drone\n" * (MAX_LINES + 1), None, "1:1: error: this is too long for an opening"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_fault_is_named_with_its_place(text, name, error):
    with pytest.raises(PlanError) as raised:
        read(text, name)
    assert str(raised.value).startswith(f"mine.txt:{error}")
