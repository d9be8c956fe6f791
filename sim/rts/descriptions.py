"""Turning the game's records into what a player is told."""

import struct
from collections.abc import Iterable, Mapping

import numpy as np

from sim.rts.kernel.layout import HP, NEUTRAL, NOBODY, UNIT
from sim.rts.rules.model import Rules
from sim.rts.tables import Records
from sim.rts.unit import Unit

ORDER_NAMES = ("idle", "move", "attack_move", "attack", "build", "gather", "repair", "enter")
_CARGO_NAMES = (None, "minerals", "gas")
_SIZE = UNIT.itemsize
_ALMOST_ONE = HP - 1  # hit points are rounded up, so that nothing alive has none

# Places are read without their lowest byte, which gives whole pixels, and some fields as truth values.
_CODES = {"x": "xHx", "y": "xHx", **dict.fromkeys(("complete", "cloaked", "unpowered"), "?3x")}


def _reader(fields: str) -> struct.Struct:
    """Reads some fields in one go, in the order that they have in a record."""
    codes = (_CODES.get(name, "i") if name in fields.split() else "4x" for name in UNIT.names or ())
    return struct.Struct("<" + "".join(codes))


_SHOWN = "id kind owner x y hp shields complete amount"
_read_shown = _reader(_SHOWN).unpack_from
_read_own = _reader(f"{_SHOWN} energy order target cloaked unpowered shelter stim cargo").unpack_from


class Descriptions:
    """Many at a time, since behaviours spend more on this than on anything else."""

    def __init__(self, rules: Rules, units: Records, making: Mapping[int, str]) -> None:
        self._names = [kind.mode_of or name for name, kind in rules.units.items()]
        self._deployed = [kind.mode_of is not None for kind in rules.units.values()]
        self._bytes = units.view(np.uint8).data
        self._making = making

    def own(self, slots: Iterable[int]) -> list[Unit]:
        """As their owner knows them."""
        records, names, deployed, making = self._bytes, self._names, self._deployed, self._making
        units = []
        # fmt: off
        for slot in slots:
            (
                unit_id, kind, owner, x, y, hp, shields, energy, complete, order, target, cloaked, unpowered,
                shelter, stim, cargo, amount,
            ) = _read_own(records, slot * _SIZE)
            units.append(Unit(
                unit_id, names[kind], owner, x, y,
                (hp + _ALMOST_ONE) // HP, complete, shields and shields // HP, deployed[kind], amount,
                ORDER_NAMES[order], None if target == NOBODY else target, _CARGO_NAMES[cargo],
                making.get(slot), energy and energy // HP, stim > 0, cloaked, not unpowered,
                None if shelter == NOBODY else shelter,
            ))
        # fmt: on
        return units

    def shown(self, slots: Iterable[int]) -> list[Unit]:
        """As anybody who sees them knows them."""
        records, names, deployed = self._bytes, self._names, self._deployed
        units = []
        # fmt: off
        for slot in slots:
            unit_id, kind, owner, x, y, hp, shields, complete, amount = _read_shown(records, slot * _SIZE)
            units.append(Unit(
                unit_id, names[kind], None if owner == NEUTRAL else owner, x, y,
                (hp + _ALMOST_ONE) // HP, complete, shields and shields // HP, deployed[kind],
                amount if owner == NEUTRAL else 0,
            ))
        # fmt: on
        return units
