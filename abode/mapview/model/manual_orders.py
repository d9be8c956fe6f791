"""What a right click or a button means, as the plain data that `World.order` takes."""

from collections.abc import Callable, Sequence
from math import atan2, degrees
from typing import Any

from abode.mapview.model.interpolation import Piece
from posh.world import NONE

Order = dict[str, Any]
Buttons = tuple[tuple[str, str], ...]  # each one's label, and what its order does

# The RTS refuses a whole order if one of its units cannot obey, so those must be left out.
WORKERS = {"scv", "drone", "probe"}
REFINERIES = {"refinery", "extractor", "assimilator"}
INFANTRY = {"marine", "firebat", "medic"}
DEPLOYED = {"siege_tank_sieged": "siege_tank", "lurker_burrowed": "lurker"}
_WAITING = {"larva", "egg", "lurker_egg", "cocoon", "merging_templars"}
ROOTED = _WAITING | DEPLOYED.keys()
_UNARMED = _WAITING | {"medic", "overlord", "observer", "high_templar", "lurker"}
MISSES_GROUND = _UNARMED | {"corsair", "scourge", "missile_turret", "spore_colony"}
MISSES_AIR = {
    *(*_UNARMED, *WORKERS, *DEPLOYED, "firebat", "vulture", "siege_tank", "zealot", "dark_templar"),
    *("zergling", "guardian", "ultralisk", "sunken_colony"),
}
TOWERS = {"photon_cannon", "missile_turret", "sunken_colony", "spore_colony"}
MACHINES = {"scv", "vulture", "siege_tank", "siege_tank_sieged", "goliath", "wraith"}


class Orders:
    """For a world that the map knows nothing of, it offers the RTS's plainest orders."""

    hint = "Drag to select. Right-click to move or attack."
    buttons: Buttons = ()

    def commanded(self, picked: Sequence[Piece], own: Sequence[Piece]) -> Sequence[Piece]:
        return picked

    def press(self, do: str, units: Sequence[Piece]) -> list[Order]:
        return _to(units, do)

    def click(self, units: Sequence[Piece], at: list[float], on: Piece | None, fighting: bool) -> list[Order]:
        if on and units and on.owner not in (NONE, units[0].owner):
            return _to(units, "attack", target=on.id)
        return _to(units, "move", at=at)


class RtsOrders(Orders):
    hint = "Right-click to order; with Shift, to attack-move."
    buttons: Buttons = (("Stop", "stop"), ("Deploy", "deploy"), ("Undeploy", "undeploy"))

    def press(self, do: str, units: Sequence[Piece]) -> list[Order]:
        kinds = {"deploy": set(DEPLOYED.values()), "undeploy": set(DEPLOYED)}.get(do)
        return _to([one for one in units if (one.look.kind in kinds if kinds else _is_unit(one))], do)

    def click(self, units: Sequence[Piece], at: list[float], on: Piece | None, fighting: bool) -> list[Order]:
        """Those who can do something to what was clicked do so, and the rest go there."""
        if not units:
            return []
        do, able = _deed(on, units) if on and not fighting else ("", lambda _: False)
        doers = [one for one in units if one is not on and able(one)]
        rest = [one for one in units if one not in doers and _is_unit(one) and one.look.kind not in ROOTED]
        going = "attack_move" if fighting or do == "attack" else "move"
        return _to(doers, do, target=on and on.id) + _to(rest, going, at=at)


class LoneOrders(Orders):
    """For a player with one body, which need not be selected."""

    def commanded(self, picked: Sequence[Piece], own: Sequence[Piece]) -> Sequence[Piece]:
        return own

    def press(self, do: str, units: Sequence[Piece]) -> list[Order]:
        return [{"do": do}]


class CaveOrders(LoneOrders):
    hint = ""
    buttons = (
        *(("Left", "turn_left"), ("Forward", "forward"), ("Right", "turn_right")),
        *(("Grab", "grab"), ("Shoot", "shoot"), ("Climb", "climb")),
    )

    def click(self, units: Sequence[Piece], at: list[float], on: Piece | None, fighting: bool) -> list[Order]:
        """One move towards the square: a turn, or else a step."""
        if not units:
            return []
        x, y, heading = units[0].start
        across, down = int(at[0]) - int(x), int(at[1]) - int(y)
        if not (across or down):
            return []
        turn = (degrees(atan2(across, -down)) - heading + 180) % 360 - 180
        return [{"do": "forward" if abs(turn) <= 45 else "turn_right" if turn > 0 else "turn_left"}]


class ScenarioOrders(RtsOrders):
    """The RTS's, less those that its scenarios refuse."""

    buttons = (("Stop", "stop"),)

    def click(self, units: Sequence[Piece], at: list[float], on: Piece | None, fighting: bool) -> list[Order]:
        own = on and units and on.owner == units[0].owner
        return super().click(units, at, None if own else on, fighting)


class MazeOrders(LoneOrders):
    hint = "Right-click to drive there."
    buttons = (
        *(("Left", "turn_left"), ("Right", "turn_right"), ("Faster", "speed_up"), ("Slower", "slow_down")),
        *(("Stop", "stop"), ("Release", "release")),
    )

    def click(self, units: Sequence[Piece], at: list[float], on: Piece | None, fighting: bool) -> list[Order]:
        return [{"do": "move", "at": at}]


class DuelOrders(LoneOrders):
    hint = "Right-click to go there, or to attack."
    buttons = (("Attack", "attack"), ("Stop", "stop"), ("Release", "release"))

    def click(self, units: Sequence[Piece], at: list[float], on: Piece | None, fighting: bool) -> list[Order]:
        enemy = on and units and on.owner not in (NONE, units[0].owner)
        return [{"do": "attack"} if enemy else {"do": "move", "at": at}]


def _is_unit(piece: Piece) -> bool:
    return piece.look.shape != "box"


def _deed(on: Piece, units: Sequence[Piece]) -> tuple[str, Callable[[Piece], bool]]:
    kind, finished, player = on.look.kind, on.progress is None, units[0].owner
    if on.owner not in (NONE, player):
        misses = MISSES_AIR if on.look.shape == "diamond" else MISSES_GROUND
        return (
            "attack",
            lambda one: (
                one.look.kind not in misses
                and (_is_unit(one) or (one.look.kind in TOWERS and one.progress is None))
            ),
        )
    if kind == "mineral_field" or (kind in REFINERIES and finished):
        return "gather", lambda one: one.look.kind in WORKERS
    if kind == "bunker" and finished and any(one.look.kind in INFANTRY for one in units):
        return "enter", lambda one: one.look.kind in INFANTRY
    broken = on.owner == player and (on.health < 1 or not finished) and (kind in MACHINES or not _is_unit(on))
    return "repair", lambda one: broken and one.look.kind == "scv"


def _to(units: Sequence[Piece], do: str, **rest: object) -> list[Order]:
    return [{"do": do, "units": sorted(one.id for one in units), **rest}] if units else []
