"""The effects that are in force in the RTS, as the areas of a frame."""

from __future__ import annotations

from typing import TYPE_CHECKING

from posh.world import Area
from sim.rts.geometry import TILE_PX
from sim.rts.kernel.layout import AROUND_UNIT, NOBODY, TILE

if TYPE_CHECKING:
    from sim.rts.state.game_state import GameState

_MARKER_PX = 24  # the radius at which a cast on one unit is shown
_MARGIN = 1.3  # of a ring, against the unit that it is round


class AreaBuilder:
    """Lists the areas of one game: those on the ground, recent casts, and those that units bear."""

    def __init__(self, state: GameState) -> None:
        self._state = state
        self._auras = [
            (kind_name, name)
            for kind_name, kind in state.rules.units.items()
            for name in kind.abilities
            if state.rules.abilities[name].aim == "passive"
        ]

    def take(self) -> tuple[Area, ...]:
        """Return the areas of the present moment. A cloak is left out, since its unit's state tells of it."""
        state, units, areas = self._state, self._state.units, []
        for kind, name in self._auras:
            for player in state.players:
                areas += [self._borne(player.number, name, slot, spreads=True) for slot in player.slots[kind]]
        for number, owner, form, bearer, x, y, *_ in state.effects.in_force().tolist():
            name = state.effects.names[number]
            ability, slot = state.rules.abilities[name], units.slot_of(bearer)
            if bearer == NOBODY:
                areas.append(
                    Area(owner, x / TILE, y / TILE, (ability.radius_px or _MARKER_PX) / TILE_PX, name)
                )
            elif slot is not None and not units.inside[slot] and "cloaked" not in ability.status:
                areas.append(self._borne(owner, name, slot, spreads=form == AROUND_UNIT))
        return tuple(areas)

    def _borne(self, owner: int, name: str, slot: int, *, spreads: bool) -> Area:
        units = self._state.units
        kind, (x, y) = units.kind_of(slot), units.position_of(slot)
        body = max(*kind.box_px, *(tiles * TILE_PX for tiles in kind.tiles)) / 2
        radius = body + self._state.rules.abilities[name].radius_px if spreads else _MARGIN * body + 3
        return Area(owner, x / TILE_PX, y / TILE_PX, radius / TILE_PX, name, units.id[slot])
