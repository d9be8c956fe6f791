"""The gather world and its plans."""

from math import dist
from pathlib import Path

from posh_arena import play

SAMPLE = Path(__file__).parent / "samples" / "gather_v1.toml"


def test_claims_gather_more_than_random_patches_and_need_the_radio(tmp_path):
    (silence := tmp_path / "silence.toml").write_text("[scenario]\nradio_range_tiles = 0")
    claims, random, unheard = (
        play(plan, limit_seconds=120, rules=rules).players[0].score
        for plan, rules in (("gather_claims", None), ("gather_random", None), ("gather_claims", silence))
    )
    assert claims > 1.25 * random
    assert unheard < claims / 2


def test_the_match_ends_when_the_last_load_is_home():
    for plan in ("gather_claims", "gather_random"):
        result = play(plan, rules=SAMPLE)
        assert (result.winner, result.reason) == (0, "every mineral has been gathered")
        figures = result.players[0].figures
        assert [figures[key] for key in ("minerals_gathered", "minerals_left", "patches_mined_out")] == [
            96,
            0,
            4,
        ]
        assert [one.text for one in result.events].count("mines out its first patch") == 1


def test_later_claims_give_way_once_they_are_heard(minigame):
    game = minigame("gather", workers=12, wanderers=0)
    workers = game.world.units(0)
    for worker in workers:
        assert game.act(worker, "claim_best_patch", "announce_claim")
    assert [game.sense(one, "claim_use_percent") for one in workers] == [100] * 12
    game.step()
    use = [game.sense(one, "claim_use_percent") for one in workers]
    assert use == sorted(use, reverse=True)
    assert (use[0], use[-1]) == (100, 0)
    assert [game.sense(one, "better_patch_percent") for one in (workers[0], workers[-1])] == [0, 1000]
    game.step(240)  # nobody has repeated a claim, so all have lapsed
    assert game.sense(workers[-1], "claim_use_percent") == 100


def test_a_claim_is_heard_only_within_range(minigame):
    game = minigame("gather", workers=3, wanderers=0, radio_range_tiles=5)
    workers = game.world.units(0)
    for worker, x in zip(workers, (10, 14, 16), strict=True):
        game.put(worker, x, 1.5)
    game.act(workers[0], "claim_random_patch", "announce_claim")
    game.step()
    heard = [game.world.unit_behaviour(game.world.library[0], 0, one).heard for one in workers]
    assert [list(one) for one in heard] == [[], [workers[0]], []]


def test_wanderers_move_belong_to_nobody_and_are_walked_round(minigame):
    game = minigame("gather", workers=1, wanderers=300)
    (worker,) = game.world.units(0)
    view, nearest = game.view(worker), []
    before = view.wanderers()
    game.act(worker, "claim_best_patch", "work_claim")
    for _ in range(300):
        place = view.place
        game.step()
        if view.place != place:
            nearest.append(min(dist(view.place, one.place) for one in view.wanderers()))
    assert 0.5 < min(nearest) < 1  # their edges touch at 0.86
    assert game.world.score(0) > 0
    assert sum(old.place != new.place for old, new in zip(before, view.wanderers(), strict=True)) > 250
    assert {one.owner for one in game.world.frame().entities if one.kind == "wanderer"} == {None}


def test_a_worker_that_steps_aside_still_brings_its_load_home(minigame):
    game = minigame("gather", workers=2, wanderers=0)
    worker = game.world.units(0)[0]
    assert not game.act(worker, "deliver")
    assert game.world.take_reason(0) == "it is carrying nothing"
    game.act(worker, "claim_best_patch", "work_claim")
    assert any(game.step() or game.sense(worker, "carrying") for _ in range(200))
    assert game.act(worker, "sidestep")
    assert game.sense(worker, "sidestepping")
    assert not game.sense(worker, "working_claim")
    game.step(20)
    assert game.act(worker, "deliver")
    assert any(game.step() or game.world.score(0) for _ in range(200))
    assert game.sense(worker, "base_tiles") < 3.1
