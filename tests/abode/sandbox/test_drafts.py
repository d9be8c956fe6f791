"""A sandbox's drafts: their files, their previews, and taking one from a match."""

from collections import Counter

import pytest

from abode.sandbox import edits, sources
from behaviours.rts.world import RtsWorld
from posh.world import InputFile, SetupError
from posh.world.sandbox import Draft, DraftSide, Entry, EntryKey
from posh_arena import play, read_recording, start_match
from posh_arena.live.background import rebuilt
from posh_arena.live.preview import preview
from posh_arena.live.run import Run

EDITOR = RtsWorld.scenario_editor(None)
MID_GAME = """
map = "heartland"
clock = "5:00"
[[players]]
start_location = 2
minerals = 250
gas = 100
upgrades = ["lurker_aspect"]
units = [{ kind = "spawning_pool" }, { kind = "lurker_burrowed", count = 2, hp = 50 }]
orders = [{ do = "research", upgrade = "metabolic_boost" }]
[[players]]
plan = "terran_rush"
units = [{ kind = "marine", count = 3 }]
"""


def census(frame):
    return Counter(
        (one.owner, one.kind) for one in frame.entities if one.progress is None and one.kind != "larva"
    )


@pytest.mark.parametrize("name", RtsWorld.scenarios())
def test_a_shipped_scenario_that_is_opened_and_saved_starts_the_same(name, tmp_path):
    draft = sources.read_draft(EDITOR, RtsWorld.scenarios()[name])
    sources.write_draft(EDITOR, draft, tmp_path / "copy.toml")
    assert draft.notes.startswith("# ") and sources.read_draft(EDITOR, tmp_path / "copy.toml") == draft
    limit = draft.clock + 2
    first, second = (play(scenario=one, limit_seconds=limit) for one in (name, tmp_path / "copy.toml"))
    assert first.state_hash == second.state_hash


def test_a_plan_s_path_counts_from_wherever_the_scenario_is_saved(tmp_path):
    (plan := tmp_path / 'my "plan" é.lap'.replace('"', "'")).write_text("")
    (tmp_path / "deep").mkdir()
    sources.write_draft(
        EDITOR, Draft(sides=(DraftSide(), DraftSide(plan=str(plan)))), file := tmp_path / "deep/a.toml"
    )
    assert f'plan = "../{plan.name}"' in file.read_text("utf-8")
    assert sources.read_draft(EDITOR, file).sides[1].plan == str(plan)


def test_what_could_not_be_opened_again_is_not_saved(tmp_path):
    with pytest.raises(SetupError, match="needs at least one unit"):
        sources.write_draft(EDITOR, Draft(sides=(DraftSide(start=False), DraftSide())), tmp_path / "a.toml")
    assert not (tmp_path / "a.toml").exists()


def test_a_preview_leaves_out_the_entries_at_fault_and_names_them():
    groups = [Entry(kind="marine", at=(500, 3)), Entry(kind="marine", at=(60, 60), more={"hp": 41})]
    draft = Draft(
        map="flat",
        sides=(DraftSide(), DraftSide(groups=(*groups, Entry(kind="medic", count=2, at=(50, 50))))),
    )
    found = preview("rts", None, draft, 1)
    assert found.problems == {
        EntryKey(1, "groups", 0): "[500, 3] is off the map, which is 128 by 128 tiles",
        EntryKey(1, "groups", 1): "the marine has at most 40, not 41",
    }
    assert {key: len(spot.ids) for key, spot in found.spots.items()} == {EntryKey(1, "groups", 2): 2}


@pytest.mark.parametrize(
    ("locations", "cause"), [((9, None), "only 2 starts"), ((2, 2), "both sides have this start")]
)
def test_a_start_that_cannot_be_had_is_refused(locations, cause):
    text = EDITOR.write(Draft(map="flat", sides=tuple(DraftSide(location=one) for one in locations)))
    with pytest.raises(SetupError, match=f"start_location: .*{cause}"):
        start_match(scenario=InputFile("a.toml", text.encode()))


def test_a_moment_is_taken_with_its_units_homes_money_and_upgrades(tmp_path):
    (tmp_path / "a.toml").write_text(MID_GAME)
    play(scenario=tmp_path / "a.toml", limit_seconds=375, replay=tmp_path / "a.replay")
    recording = read_recording(tmp_path / "a.replay")
    run = Run(recording, None, "", None, 0, {})

    early = sources.capture_draft(EDITOR, run, 305, 0)
    ours, theirs = early.sides
    assert (ours.location, theirs.location, theirs.plan, early.map) == (2, 1, "terran_rush", "heartland")
    assert (ours.resources, ours.upgrades) == (
        {"minerals": 250, "gas": 100},
        ("lurker_aspect",),
    )  # with a refund
    lurkers = [one for one in ours.groups if one.kind == "lurker_burrowed"]
    assert sum(one.count for one in lurkers) == 2 and all(49 <= one.more["hp"] <= 53 for one in lurkers)

    late = sources.capture_draft(EDITOR, run, 375, 0)
    assert late.sides[0].upgrades == ("lurker_aspect", "metabolic_boost")
    found = preview("rts", None, late, 1)
    assert not found.problems
    assert census(rebuilt(found.records).frame_at(0)) == census(recording.frame_at(375))
    assert sources.capture_draft(EDITOR, run, 375, 1).sides[0].race == "terran"


def test_a_new_clock_moves_every_time_with_it():
    draft = Draft(limit=120, sides=(DraftSide(orders=(Entry(do="hold", time=30), Entry(do="stop"))),))
    later = edits.set_clock(draft, 600)
    assert (later.limit, [one.time for one in later.sides[0].orders]) == (720, [630, None])
