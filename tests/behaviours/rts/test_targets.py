"""Targets that a squad chooses together, and a march that keeps slow units in the fight."""

from behaviours.rts import Situation


def test_dragoons_attack_carriers_rather_than_their_interceptors():
    situation = Situation(
        race="protoss", enemy_race="protoss", units={"dragoon": 18, "singularity_charge": 1}
    )
    player = situation.player
    situation.wait(12)
    situation.add("carrier_capacity", enemy=True)
    for _ in range(5):
        situation.add("carrier", player.units("dragoon").centre.towards(player.map.centre, 600), enemy=True)
    situation.order("attack_move", "enemy_main", enemy=True)
    situation.wait(50)
    assert situation._world.game.players[1].finished("carrier") == 0
    assert player.finished("dragoon") >= 6


def test_a_squad_shoots_at_one_bunker_at_a_time():
    situation = Situation(race="protoss", enemy_race="terran", map="flat", units={"singularity_charge": 1})
    player = situation.player
    x, y = player.map.centre
    bunkers = [situation.add("bunker", (x, y + offset), enemy=True).id for offset in (-64, 64)]
    side = 1 if player.start.centre[0] > x else -1
    for row in range(-4, 4):
        situation.add("dragoon", (x + side * 260, y + 16 + 36 * row))
    situation.act("send", "army", "centre")
    enemy = situation._world.game.players[1]
    for _ in range(40):
        situation.wait(0.5)
        if left := enemy.units("bunker") if enemy.finished("bunker") < len(bunkers) else None:
            break
    assert left and left[0].hp > 200


def test_dragoons_do_not_run_far_ahead_of_reavers():
    situation = Situation(race="protoss", map="flat", units={"dragoon": 8, "reaver": 2})
    situation.act("attack")
    situation.wait(30)
    dragoons, reavers = (situation.player.units(kind).centre for kind in ("dragoon", "reaver"))
    assert reavers.distance_to(situation.player.start.centre) > 25 * 32
    assert dragoons.distance_to(reavers) < 7 * 32
