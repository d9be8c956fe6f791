"""What each player remembers of resources and enemy buildings."""

from sim.rts.side import Side
from sim.rts.state import State


def note(state: State, side: Side, slot: int) -> None:
    """Remember a thing as it is now."""
    seen = state.describe(slot, own=False)
    side.remember(seen)
    side.known_occupied[state.area_under(state.kind_of(slot), seen.position)] = True


def forget_what_is_gone(state: State, side: Side) -> None:
    """A thing that went in the fog is remembered until the player sees its empty place."""
    if not side.gone_tiles:
        side.gone_tiles = [tile for area in side.gone_unseen.values() for tile in _tiles(state, area)]
    sight = state.sight[side.number].ravel().data  # quicker than numpy, for a few tiles
    if max(map(sight.__getitem__, side.gone_tiles)) <= state.frame:
        return
    side.gone_tiles = []
    for ghost, area in list(side.gone_unseen.items()):
        if any(sight[tile] > state.frame for tile in _tiles(state, area)):
            del side.gone_unseen[ghost]
            side.forget(ghost)
            side.known_occupied[area] = False
            for slot in set(state.ground[area].ravel().tolist()):  # what has been built there since
                if slot >= 0 and state.unit.seen_by[slot] >> side.number & 1:
                    side.known_occupied[state.area_under(state.kind_of(slot), state.position_of(slot))] = True


def _tiles(state: State, area: tuple[slice, slice]) -> list[int]:
    (rows, columns), width = area, state.map.width
    return [y * width + x for y in range(rows.start, rows.stop) for x in range(columns.start, columns.stop)]
