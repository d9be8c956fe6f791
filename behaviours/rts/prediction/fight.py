"""Plays a predicted fight. It is given a `Player`, and so nothing that is in the fog."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from behaviours.rts.prediction.arena import OURS, SIDES, THEIRS, Arena, borrowed_arena
from behaviours.rts.prediction.formation import lined_up
from behaviours.rts.prediction.model import FightOptions, FightPrediction
from behaviours.rts.prediction.tactics import Side
from sim.rts.geometry import FRAME_MS, STEP_FRAMES
from sim.rts.kernel.layout import SLOT_MASK
from sim.rts.maps.flat import flat_map
from sim.rts.player import Player
from sim.rts.rules.model import Rules
from sim.rts.unit import Unit, UnitTuple

_ORDER_STEPS = 8  # between a side's orders
# By default a fight stops once its living units have taken this many steps in all, which takes about 3 ms.
_UNIT_STEPS = 2500
_DEFAULT_SECONDS = 8, 30  # the least and the most that this allows


def play_fight(player: Player, sides: Sequence[Sequence[Unit]], options: FightOptions) -> FightPrediction:
    """Return how a fight between the player's units and the enemy's, in that order, would go."""
    rules, game_map = player.rules, flat_map() if options.lined_up else player.map
    if options.lined_up:
        sides = [lined_up(sides[side], rules, game_map.centre, 2 * side - 1) for side in SIDES]
    with borrowed_arena(game_map, rules, options.seed) as arena:
        if not options.lined_up:
            arena.block(player.open_ground())
        arena.grant(OURS, {name: level for name in rules.upgrades if (level := player.finished(name))})
        arena.grant(THEIRS, _upgrades_shown(rules, sides[THEIRS]) | options.their_upgrades)
        entered = [_enter(arena, side, sides[side]) for side in SIDES]
        cloaked = [one for one in sides[THEIRS] if _is_cloaked(rules, one)]
        arena.detect(OURS, [one for one in cloaked if player.in_sight([one.id])])
        beaten = _play(arena, entered, options)
        left = [_survivors(arena, sides[side], entered[side]) for side in SIDES]
        seconds = arena.game.state.frame * FRAME_MS / 1000
    shares = [0 if beaten[side] else worth_left(rules, sides[side], left[side]) for side in SIDES]
    lead = beaten[THEIRS] - beaten[OURS] or shares[OURS] - shares[THEIRS]
    winner = None if not lead else player.number if lead > 0 else 1 - player.number
    margin = round(100 * (shares[OURS] - shares[THEIRS]))
    return FightPrediction(winner, margin, left[OURS], left[THEIRS], seconds, finished=any(beaten))


def _enter(arena: Arena, side: int, units: Sequence[Unit]) -> dict[int, int]:
    """Add a side's units, and return each one's id in the arena by its place in `units`.

    Larvae, eggs and the passengers of a listed transport take no part. A bunker is full unless it is known.
    """
    kinds, game, ids = arena.rules.units, arena.game, {}
    bunkers: dict[int, tuple[Unit, int]] = {}  # by its id in the match
    listed = {unit.id for unit in units}
    for place, unit in enumerate(units):
        if unit.shelter not in listed and kinds[unit.kind].role != "interim":
            ids[place] = arena.add(side, unit, is_known=side == OURS and unit.id >= 0)
            if kinds[unit.kind].holds and unit.completed:
                bunkers[unit.id] = unit, ids[place]
    for place, unit in enumerate(units) if bunkers else ():
        if unit.shelter in bunkers:
            bunker, bunker_id = bunkers[unit.shelter]
            ids[place] = arena.add(side, replace(unit, x=bunker.x, y=bunker.y), is_known=True)
            game.players[side].enter(ids[place], bunker_id)
    for bunker, bunker_id in bunkers.values():
        if side == OURS and bunker.id >= 0:
            continue
        infantry = (
            name for name, kind in kinds.items() if kind.infantry and kind.role == "unit" and kind.armed
        )
        for name in [next(infantry, None)] * kinds[bunker.kind].holds:
            if name:
                game.players[side].enter(game.spawn(side, name, (bunker.x, bunker.y)), bunker_id)
    return ids


def _play(arena: Arena, entered: Sequence[Mapping[int, int]], options: FightOptions) -> tuple[bool, bool]:
    """Play until a side is beaten or the time is up, and return whether each is beaten."""
    game, state = arena.game, arena.game.state
    ours, theirs = (
        Side(
            game, side, entered[side].values(), advances=options.attacker != waiter, skirmish=options.skirmish
        )
        for side, waiter in ((OURS, "theirs"), (THEIRS, "ours"))
    )
    state.effects.refresh()
    game.refresh_vision()
    ours.begin(theirs)
    theirs.begin(ours)
    limits = _DEFAULT_SECONDS if options.seconds is None else (options.seconds, options.seconds)
    least, most = (int(seconds * 1000 / (FRAME_MS * STEP_FRAMES)) for seconds in limits)
    step, log, losses, units, work = game.step, state.log, -1, state.game.top[0], 0
    for number in range(1, most + 1):
        if len(log) != losses:
            losses = len(log)
            if ours.is_beaten or theirs.is_beaten:
                break
        if (work := work + units - losses) > _UNIT_STEPS and number > least:
            break
        step()
        if not number % _ORDER_STEPS:
            ours.update(theirs)
            theirs.update(ours)
    return ours.is_beaten, theirs.is_beaten


def _survivors(arena: Arena, units: Sequence[Unit], ids: Mapping[int, int]) -> UnitTuple:
    """Return the units that are left, with their own ids, and their health and places at the end."""
    state = arena.game.state
    alive = {place: one & SLOT_MASK for place, one in ids.items() if state.units.slot_of(one) is not None}
    ends = dict(zip(alive, state.views.visible(alive.values()), strict=True))
    lost = {units[place].id for place in ids.keys() - alive.keys()}
    return UnitTuple(
        replace(unit, x=end.x, y=end.y, hp=end.hp, shields=end.shields, deployed=end.deployed)
        if end
        else unit
        for place, unit in enumerate(units)
        if (end := ends.get(place)) or (place not in ids and unit.shelter not in lost)
    )


def worth_left(rules: Rules, before: Sequence[Unit], after: Sequence[Unit]) -> float:
    """Return the part of a side's worth that is left. What neither fights nor takes supply counts little."""

    def worth(unit: Unit) -> float:
        kind = rules.units[unit.kind]
        score = max(kind.destroy_score, 1) if kind.supply or kind.armed or kind.holds else 1
        return score * (unit.hp + unit.shields) / (kind.hp + kind.shields)

    return min(sum(map(worth, after)) / sum(map(worth, before)), 1) if after else 0


def _upgrades_shown(rules: Rules, enemies: Sequence[Unit]) -> dict[str, int]:
    """Return the upgrades that the enemy must have, to be sieged or stimmed as it is seen to be."""
    needed: list[str | None] = []
    for unit in enemies:
        kind = rules.units[unit.kind]
        needed += [kind.deploy_requires] * unit.deployed
        needed += [rules.abilities[name].requires for name in unit.effects if name in kind.abilities]
    return {name: 1 for name in needed if name}


def _is_cloaked(rules: Rules, unit: Unit) -> bool:
    kind = rules.units[unit.kind]
    form = rules.units[kind.deploys_as] if unit.deployed and kind.deploys_as else kind
    return form.cloaked or any("cloaked" in rules.abilities[one].status for one in unit.effects)
