"""Who is in a group's present fight, as far as its player knows."""

from collections.abc import Sequence
from typing import NamedTuple

from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.terrain.spatial import within
from sim.rts.geometry import TILE_PX
from sim.rts.unit import Unit

_CONTACT_PX = 10 * TILE_PX
_SUPPORT_PX = 16 * TILE_PX
_FRESH_SECONDS = 6  # an enemy seen this lately is taken to be still there


class Contact(NamedTuple):
    """The two sides of a fight: some of a group's `soldiers` with the `defences` by them, and `theirs`."""

    soldiers: list[Unit]
    defences: list[Unit]
    theirs: list[Unit]


def contact_of(units: Sequence[Unit], opponent: OpponentModel) -> Contact | None:
    """Return the fight that some of the units are in, or None if they are near no enemy that fights."""
    nearby = opponent.seen_within(_FRESH_SECONDS) + opponent.defences
    if not (met := within(nearby, units, _CONTACT_PX)):
        return None
    helping = within(opponent.own_defences, met, _CONTACT_PX)
    return Contact(within(units, met, _SUPPORT_PX), helping, within(nearby, met, _CONTACT_PX / 2))
