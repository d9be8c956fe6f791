"""Control schemes, which turn a right click or a button into the plain data that `World.order` takes."""

from collections.abc import Sequence
from math import atan2, degrees
from typing import Any

from abode.mapview.model.interpolation import AnimatedEntity
from posh.world import NONE, View
from posh.world.view import ControlScheme, Trait

ManualOrders = list[dict[str, Any]]
Entities = Sequence[AnimatedEntity]

_UNDECLARED_UNIT: tuple[Trait, ...] = ("mobile", "attacks_ground", "attacks_air")
_BUTTON_TRAITS: dict[str, Trait] = {
    "deploy": "deployable",
    "undeploy": "deployed",
    "lift": "liftable",
    "land": "lifted",
    "lay_mine": "mine_layer",
}


class SelectControls:
    """The default controls: the selected units move to a place or attack an enemy."""

    hint = "Drag to select. Right-click to move or attack."

    def __init__(self, view: View) -> None:
        self._traits = view.traits

    def controlled(self, selected: Entities, own: Entities) -> Entities:
        """Return those who take an order, given the player's selected entities and all that it owns."""
        return selected

    def press(self, do: str, units: Entities) -> ManualOrders:
        """Return the orders that a button gives. With none, it is disabled."""
        return _order(units, do)

    def click(self, units: Entities, at: list[float], on: AnimatedEntity | None, shift: bool) -> ManualOrders:
        """Return the orders that a right click gives, at a place in tiles and perhaps on an entity."""
        if on and _is_enemy(on, units):
            return _order(units, "attack", target=on.id)
        return _order(units, "move", at=at)


class RtsControls(SelectControls):
    """Controls that go by each unit's traits, as the RTS refuses a whole order if one unit cannot obey."""

    hint = "Right-click orders. Shift attack-moves."

    def press(self, do: str, units: Entities) -> ManualOrders:
        if trait := _BUTTON_TRAITS.get(do):
            return _order(self._having(trait, units), do)
        if do == "unload":
            return _order([*self._having("transport", units), *self._having("bunker", units)], do)
        return _order([one for one in units if _is_unit(one) and "munition" not in self._traits_of(one)], do)

    def click(self, units: Entities, at: list[float], on: AnimatedEntity | None, shift: bool) -> ManualOrders:
        """Those who can do something to what was clicked do so, and the rest go there."""
        do, able = self._action_on(on, units) if on and not shift else ("", ())
        actors = [one for one in able if one is not on]
        rest = [one for one in self._having("mobile", units) if one not in actors]
        going = "attack_move" if shift or do == "attack" else "move"
        return _order(actors, do, target=on and on.id) + _order(rest, going, at=at)

    def _action_on(self, target: AnimatedEntity, units: Entities) -> tuple[str, Entities]:
        """Return what a click on the target means, and those of the units that can do it."""
        traits, finished = self._traits_of(target), target.progress is None
        if _is_enemy(target, units) or "obstacle" in traits:
            armed = self._having("attacks_air" if target.look.shape == "diamond" else "attacks_ground", units)
            return "attack", [one for one in armed if one.progress is None]
        if "resource" in traits and finished:
            return "gather", self._having("worker", units)
        if "bunker" in traits and finished and (infantry := self._having("infantry", units)):
            return "enter", infantry
        if "transport" in traits and (passengers := self._having("passenger", units)):
            return "enter", passengers
        if target.owner != NONE and (not finished or ("repairable" in traits and target.health < 1)):
            return "repair", self._having("repairer", units)
        return "", ()

    def _having(self, trait: Trait, units: Entities) -> Entities:
        return [one for one in units if trait in self._traits_of(one)]

    def _traits_of(self, entity: AnimatedEntity) -> tuple[Trait, ...]:
        usual = self._traits.get(entity.look.kind, _UNDECLARED_UNIT if _is_unit(entity) else ())
        return self._traits.get(f"{entity.look.kind}:{entity.state}", usual)


class AvatarControls(SelectControls):
    """Controls for a player with one body, which need not be selected."""

    hint = "Right-click to go there, or to attack."

    def controlled(self, selected: Entities, own: Entities) -> Entities:
        return own

    def press(self, do: str, units: Entities) -> ManualOrders:
        return [{"do": do}]

    def click(self, units: Entities, at: list[float], on: AnimatedEntity | None, shift: bool) -> ManualOrders:
        return [{"do": "attack"} if on and _is_enemy(on, units) else {"do": "move", "at": at}]


class GridControls(AvatarControls):
    """Controls for one body that turns and steps from square to square."""

    hint = ""

    def click(self, units: Entities, at: list[float], on: AnimatedEntity | None, shift: bool) -> ManualOrders:
        """Make one move towards the square: a turn, or else a step."""
        if not units:
            return []
        x, y, heading = units[0].start
        across, down = int(at[0]) - int(x), int(at[1]) - int(y)
        if not (across or down):
            return []
        turn = (degrees(atan2(across, -down)) - heading + 180) % 360 - 180
        return [{"do": "forward" if abs(turn) <= 45 else "turn_right" if turn > 0 else "turn_left"}]


CONTROLS: dict[ControlScheme, type[SelectControls]] = {
    "select": SelectControls,
    "rts": RtsControls,
    "avatar": AvatarControls,
    "grid": GridControls,
}


def _is_unit(entity: AnimatedEntity) -> bool:
    return entity.look.shape != "box"


def _is_enemy(entity: AnimatedEntity, units: Entities) -> bool:
    return bool(units) and entity.owner not in (NONE, units[0].owner)


def _order(units: Entities, do: str, **rest: object) -> ManualOrders:
    return [{"do": do, "units": sorted(one.id for one in units), **rest}] if units else []
