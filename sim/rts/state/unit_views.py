"""Turning the game's records into what a player is told."""

import struct
from collections.abc import Iterable, Mapping

import numpy as np

from sim.rts.kernel.layout import HP, NEUTRAL, NOBODY, UNIT
from sim.rts.rules.model import Rules
from sim.rts.state.tables import Records
from sim.rts.unit import Unit

ORDER_NAMES = ("idle", "move", "attack_move", "attack", "build", "gather", "repair", "enter")
_CARGO_NAMES = (None, "minerals", "gas")
_SIZE = UNIT.itemsize
_ALMOST_ONE = HP - 1  # hit points are rounded up, so that nothing alive has none

# Places are read without their lowest byte, which gives whole pixels.
_CODES = {"x": "xHx", "y": "xHx", "complete": "?3x"}
_RARE = struct.Struct("<7i")  # from `energy` to `amount`
_NOTHING_RARE = _RARE.pack(0, 0, 0, NOBODY, 0, 0, 0)


def _reader(fields: str, codes: Mapping[str, str]) -> struct.Struct:
    """Reads some fields in one go, in the order that they have in a record."""
    names, wanted = UNIT.names or (), fields.split()
    names = names[: names.index(wanted[-1]) + 1]
    return struct.Struct("<" + "".join(codes.get(name, "i") if name in wanted else "4x" for name in names))


_SHOWN = "id kind owner x y hp shields complete"
_read_shown = _reader(f"{_SHOWN} amount", _CODES).unpack_from
_read_own = _reader(f"{_SHOWN} order target energy", _CODES | {"energy": f"{_RARE.size}s"}).unpack_from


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
            unit_id, kind, owner, x, y, hp, shields, complete, order, target, rare = _read_own(
                records, slot * _SIZE
            )
            if rare == _NOTHING_RARE and slot not in making:
                units.append(Unit(
                    unit_id, names[kind], owner, x, y,
                    (hp + _ALMOST_ONE) // HP, complete, shields and shields // HP, deployed[kind], 0,
                    ORDER_NAMES[order], None if target == NOBODY else target,
                ))
                continue
            energy, cloaked, unpowered, shelter, stim, cargo, amount = _RARE.unpack(rare)
            units.append(Unit(
                unit_id, names[kind], owner, x, y,
                (hp + _ALMOST_ONE) // HP, complete, shields and shields // HP, deployed[kind], amount,
                ORDER_NAMES[order], None if target == NOBODY else target, _CARGO_NAMES[cargo],
                making.get(slot), energy and energy // HP, stim > 0, cloaked == 1, not unpowered,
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
