"""What each player remembers of resources and enemy buildings."""

from sim.rts.side import Side
from sim.rts.state import State


def note(state: State, side: Side, slot: int) -> None:
    """Remember a thing as it is now."""
    seen = state.describe(slot, own=False)
    side.remembered[seen.id] = seen
    side.known_occupied[state.area_under(state.kind_of(slot), seen.position)] = True


def forget_what_is_gone(state: State, side: Side) -> None:
    """A thing that went in the fog is remembered until the player sees its empty place."""
    sight = state.sight[side.number]
    for ghost, area in list(side.gone_unseen.items()):
        if max(map(max, sight[area].tolist())) > state.frame:
            del side.gone_unseen[ghost], side.remembered[ghost]
            side.known_occupied[area] = False
            for slot in set(state.ground[area].ravel().tolist()):  # what has been built there since
                if slot >= 0 and state.unit.seen_by[slot] >> side.number & 1:
                    side.known_occupied[state.area_under(state.kind_of(slot), state.position_of(slot))] = True
