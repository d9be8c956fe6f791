"""Faults that are planted in sound plans must come among the first three findings, with their elements."""

from pathlib import Path

import pytest

from behaviours.rts.world import RtsWorld
from posh import load_plan
from posh.library import catalogue_of
from posh_arena import play, read_recording, review_match, run_tournament
from posh_arena.tournament.report.tables import tables
from posh_arena.tournament.storage.store import read_results
from posh_arena.tuning.selection import select_tunables
from posh_arena.tuning.tunables import find_tunables

PLANS = Path(__file__).parent / "plans"
IDLE = "; world: rts\n((RDC life (goal ((game_over))) (drives ((rest (trigger ()) idle)))))"
NEVER, SUPPLY = "(game_minutes 99 >=)", "(needs_supply)"
TOWNS = {
    "hydras": """race = "zerg"
        units = [
            { kind = "drone", count = 14 }, { kind = "overlord", count = 3 }, { kind = "spawning_pool" }""",
    "marines": """race = "terran"
        units = [{ kind = "scv", count = 14 }, { kind = "supply_depot", count = 3 }, { kind = "academy" }""",
    "gateways": """race = "protoss"
        units = [{ kind = "probe", count = 14 }, { kind = "pylon", count = 3 }, { kind = "gateway" }""",
}


@pytest.fixture
def planted(write):
    def planted(plan, *edits):
        text = (PLANS / f"{plan}.lap").read_text()
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        write("idle.lap", IDLE)
        write("mine.lap", text)
        return "mine.lap"

    return planted


@pytest.fixture
def scenario(write):
    def scenario(plan, own, race, enemies, order, limit="7:30"):
        write(
            "case.toml",
            f"""version = 1
            clock = "6:00"
            limit = "{limit}"
            [[players]]
            {TOWNS[plan]}, {own}]
            [[players]]
            race = "{race}"
            start = false
            units = [{enemies}]
            orders = [{order}]
            """,
        )
        return "case.toml"

    return scenario


def reviewed(plan, **options):
    play(plan, replay="match.replay", **options)
    return review_match(read_recording("match.replay"))


def found(review, code, element):
    """Return the finding, after checking that tuning knows every number that any finding names."""
    tunables = find_tunables(load_plan("mine.lap"), catalogue_of(RtsWorld.library))
    for one in review.findings:
        assert not one.numbers or select_tunables(tunables, one.numbers, {})
    assert [one.cost for one in review.findings] == sorted(
        (one.cost for one in review.findings), reverse=True
    )
    matching = [one for one in review.findings[:3] if one.code == code and element in one.elements]
    assert matching, review.findings
    return matching[0]


def test_an_opening_that_saves_at_full_supply_is_not_supply_blocked(write):
    steps = "workers_to(9) make(spawning_pool) make(drone) make(overlord) workers_to(12)"
    write("idle.lap", IDLE)
    write("mine.lap", f"; lap: 2\n((AP open ({steps})) (RDC life (drives ((open open once)))))")
    review = reviewed("mine.lap", vs="idle.lap", limit_seconds=240)
    assert review.players[0].supply_blocked_seconds > 60
    assert "supply-blocked" not in [one.code for one in review.findings]


def hog(target, trigger, above):
    return above, f"((hog (trigger ({trigger})) {target})) {above}"


@pytest.mark.parametrize(
    ("plan", "edits", "code", "element", "words"),
    [
        ("hydras", (SUPPLY, "(shown_supply_expected 0 <=)"), "supply-blocked", "supply", "Raise the 0 of"),
        (
            "marines",
            ("depot) (seconds 1)", "depot) (seconds 120)"),
            "supply-blocked",
            "supply",
            "Shorten the",
        ),
        ("gateways", ("expected 12 >=", "expected -5 >="), "supply-blocked", "supply", "its goal held"),
        ("hydras", ("$drones 30", "$drones 9"), "few-workers", "workers", "Raise `$drones`"),
        (
            "marines",
            ("army make", f"army (trigger ({NEVER})) make"),
            "idle-production",
            "army",
            "Lower the 99",
        ),
        (
            "gateways",
            ("count 9 <", "count 1 <", "room -2", "room -99"),
            "unspent-minerals",
            "buildings/gateway",
            "Add a gateway",
        ),
        ("marines", hog("rally", "", "((army"), "starved-drive", "hog", "`army` got no turn"),
    ],
)
def test_a_fault_in_the_economy(planted, plan, edits, code, element, words):
    finding = found(reviewed(planted(plan, *edits), vs="idle.lap", limit_seconds=380), code, element)
    assert words in f"{finding.message} {finding.advice}"


def test_of_two_drives_that_outrank_another_by_turns_only_one_does_so_nearly_all_the_time(planted):
    hogs = "((early (trigger ((game_minutes 5.1 <))) rally)) ((late rally)) ((workers"
    review = reviewed(planted("hydras", "((workers", hogs), vs="idle.lap", limit_seconds=380)
    message = found(review, "few-workers", "workers").message
    assert message.count("nearly all the time") == 1 and "At other times it was outranked by `" in message


TECH = "((tech (trigger ((mineral_count 300 >=))) build_robotics_facility (seconds 2))) ((army"


@pytest.mark.parametrize(
    ("edits", "code", "element", "words"),
    [
        (("(gas_count 50 >=)", "(gas_count 5000 >=)"), "unspent-gas", "soldiers/dragoon", "Lower the 5000"),
        (
            ("((army", TECH, "(mineral_count 250", "(mineral_count 200"),
            "starved-drive",
            "tech",
            "`army` spent",
        ),
    ],
)
def test_a_fault_in_the_use_of_tech(planted, scenario, edits, code, element, words):
    own = '{ kind = "cybernetics_core" }, { kind = "assimilator" }'
    file = scenario("gateways", own, "terran", '{ kind = "barracks" }', "", "9:30")
    finding = found(reviewed(planted("gateways", *edits), scenario=file), code, element)
    assert words in f"{finding.message} {finding.advice}"


@pytest.mark.parametrize(
    ("edits", "own", "limit", "code", "element", "words"),
    [
        (
            ("(worker_room -2 <)", NEVER),
            '{ kind = "probe", count = 18 }',
            "8:00",
            "few-bases",
            "expand",
            "at 1 base",
        ),
        (
            ("size 36", "size 200", "(drone_count 36 <)", "(drone_count 19 <)"),
            '{ kind = "zealot", count = 14 }',
            "8:30",
            "idle-army",
            "strike",
            "Lower the 200",
        ),
        (
            ("(drone_count 13 >=)", NEVER, "size 36", "size 200"),
            '{ kind = "cybernetics_core" }',
            "8:00",
            "little-gas",
            "buildings/gas",
            "Build an assimilator",
        ),
    ],
)
def test_a_chance_that_is_not_taken(planted, scenario, edits, own, limit, code, element, words):
    file = scenario("gateways", own, "terran", '{ kind = "barracks" }', "", limit)
    finding = found(reviewed(planted("gateways", *edits), scenario=file), code, element)
    assert words in f"{finding.message} {finding.advice}"


def test_a_make_that_keeps_its_price_while_it_waits(planted, scenario):
    waiting = "((no-gas gas_workers(0) (seconds 9))) ((tech make(factory) (seconds 1))) ((workers"
    own = '{ kind = "barracks", count = 8 }, { kind = "refinery" }'
    file = scenario("marines", own, "zerg", '{ kind = "hatchery" }', "", "8:00")
    plan = planted("marines", "((workers", waiting, "(game_minutes 4 >=)", NEVER, "(scv) 22", "(scv) 99")
    finding = found(reviewed(plan, scenario=file), "idle-production", "tech")
    assert "`tech` kept a price from the drives below" in finding.message
    assert finding.advice.startswith("Add `can_start(factory)`, or a test of `gas_count`, to the trigger")


def test_an_army_that_is_wrong_for_its_enemy_and_lacks_upgrades(planted, scenario):
    own = '{ kind = "zealot", count = 14, at = "centre" }, { kind = "cybernetics_core" }, { kind = "forge" }'
    theirs, order = '{ kind = "firebat", count = 30, at = "centre" }', '{ do = "hold" }'
    plan = planted("gateways", "(gas_count 50 >=)", NEVER, "size 36", "size 10", "(losing_fight)", NEVER)
    review = reviewed(plan, scenario=scenario("gateways", own, "terran", theirs, order, "6:45"))
    assert [one.code for one in review.findings] == ["lost-fight", "wrong-army", "few-upgrades"]
    _, wrong, upgrades = review.findings
    assert wrong.advice == (
        "Make reavers, with `build_robotics_facility`, `build_robotics_support_bay` and `train_reaver`, "
        "and fewer zealots."
    )
    assert "protoss ground weapons" in upgrades.message


RAID = '{ time = "6:20", do = "attack_move", at = "enemy_main" }'


@pytest.mark.parametrize(
    ("plan", "edits", "own", "race", "enemies", "code", "element"),
    [
        (
            "marines",
            ("(game_minutes 4 >=)", NEVER),
            "marine",
            "protoss",
            "dark_templar",
            "no-detection",
            "scanner",
        ),
        ("gateways", ("(gas_count 50 >=)", NEVER), "zealot", "zerg", "mutalisk", "no-anti-air", "army"),
        ("hydras", ("(game_minutes 3 >=)", NEVER), "overlord", "protoss", "zealot", "workers-raided", "army"),
    ],
)
def test_a_threat_with_no_answer(planted, scenario, plan, edits, own, race, enemies, code, element):
    theirs = f'{{ kind = "{enemies}", count = 6, at = "enemy_natural" }}'
    file = scenario(plan, f'{{ kind = "{own}", count = 6 }}', race, theirs, RAID)
    review = reviewed(planted(plan, *edits), scenario=file)
    assert 380 <= found(review, code, element).start <= 450
    assert review.times[0] == pytest.approx(360, abs=1)
    assert review.players[0].supply_blocked_seconds < 90


@pytest.fixture
def rash_attack(planted, scenario):
    theirs = (
        '{ kind = "siege_tank", count = 8, at = "natural" }, { kind = "marine", count = 12, at = "natural" }'
    )
    own = '{ kind = "zealot", count = 6, at = "centre" }'
    order = '{ time = "6:00", do = "hold", at = "natural" }'
    plan = planted("gateways", "size 36", "size 10", "(losing_fight)", NEVER)
    return plan, scenario("gateways", own, "terran", theirs, order)


def test_an_attack_that_comes_too_soon(rash_attack):
    review = reviewed(rash_attack[0], scenario=rash_attack[1])
    finding, fight = found(review, "lost-fight", "strike"), review.fights[0]
    assert finding.advice.startswith("Raise the 10 of `shown_force_size >= 10` in `strike`.")
    assert (finding.start, finding.at) == (fight.start, fight.at)
    assert fight.lost[0] == {"zealot": 6}
    assert fight.losses[0] == 600
    assert fight.armies[1]["siege_tank"] == 8
    events = [one for one in read_recording("match.replay").events if one.text.startswith("fights from")]
    assert (events[0].player, events[0].began, events[0].ended) == (0, fight.start, fight.end)
    assert "loses 6 zealots" in events[0].text


def test_a_fight_is_not_named_after_a_base_that_was_only_built_later(write, scenario):
    drive = "(expand (trigger ((game_minutes 7 >))) make(nexus, at=natural) once)"
    write("mine.lap", f"; lap: 2\n((RDC life (drives ({drive}))))")
    own = '{ kind = "zealot", count = 12, at = "natural" }'
    theirs = '{ kind = "barracks" }, { kind = "marine", count = 8, at = "enemy_natural" }'
    case = scenario("gateways", own, "terran", theirs, "", limit="8:30")
    review = reviewed("mine.lap", scenario=case)
    assert "nexus" in [step.item for step in review.players[0].build_order]
    assert "natural" not in review.fights[0].place


def test_a_sound_plan_that_wins_has_no_findings_and_a_true_build_order(planted):
    result = play(planted("marines"), vs="idle.lap", replay="match.replay")
    review = review_match(read_recording("match.replay"))
    assert (result.winner, review.findings) == (0, ())
    ours = review.players[0]
    assert ours.opening.startswith("9 supply depot, 11 barracks")
    for item in "marine", "scv", "barracks", "stim_packs":
        begun = sum(step.count for step in ours.build_order if step.item == item)
        assert 0 <= begun - result.players[0].details["completed"][item] <= 10 * (item == "marine") + 1
    assert sum(sum(fight.lost[1].values()) for fight in review.fights) == result.players[1].figures["lost"]


def test_a_tournament_counts_what_the_reviews_of_its_losses_find(planted, write):
    plan = planted("marines", "(game_minutes 4 >=)", NEVER)
    write(
        "case.toml",
        """version = 1
        map = "flat"
        [[players]]
        race = "terran"
        start = false
        units = [{ kind = "marine", count = 8, at = [60, 64] }]
        [[players]]
        race = "protoss"
        start = false
        units = [{ kind = "dark_templar", count = 3, at = [66, 64] }]
        orders = [{ time = "0:00", do = "attack_move", at = [60, 64] }]
        """,
    )
    result = run_tournament([plan], scenario="case.toml", matches=2, jobs=1, out="out")
    alone = reviewed(plan, scenario="case.toml", seed=result.results[0].seed)
    assert [one.code for one in result.results[0].findings] == [one.code for one in alone.findings]
    assert tables(result)[-1].rows[0][0] == "in 2 of 2 losses, no detection"
    assert tuple(read_results("out")[1]) == result.results
    assert "no-detection" in Path("out/matches.csv").read_text()
