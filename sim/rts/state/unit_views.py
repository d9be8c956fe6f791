"""The conversion of unit records into the `Unit` values that players are given."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from sim.rts.kernel.layout import HP, NEUTRAL, NOBODY, PX, UNIT
from sim.rts.state.records import offset_of, unit_struct
from sim.rts.state.unit_table import UnitTable
from sim.rts.unit import Unit, Units

ORDER_NAMES = (
    *("idle", "move", "attack_move", "attack", "build", "unload", "lay", "land"),
    *("gather", "repair", "enter", "ride"),
)
_CARGO_NAMES = (None, "minerals", "gas")
_SIZE = UNIT.itemsize
_ALMOST_ONE = HP - 1  # hit points are rounded up, so that nothing alive has none

# Most units have none of these, so they are read as bytes, and unpacked only if they differ from the usual.
_RARE = unit_struct("energy cloaked unpowered shelter ammo effects cargo amount", offset_of("energy"))
_NOTHING_RARE = _RARE.pack(0, 0, 0, NOBODY, 0, 0, 0, 0)

_WHOLE_PIXELS = PX.bit_length() // 8, "H"  # skipping the bytes of the fraction saves a division
_PARTS = {"x": _WHOLE_PIXELS, "y": _WHOLE_PIXELS, "complete": (0, "?"), "energy": (0, f"{_RARE.size}s")}
_COMMON = "id kind owner x y hp shields complete"
_read_visible = unit_struct(f"{_COMMON} effects amount", parts=_PARTS).unpack_from
_read_own = unit_struct(f"{_COMMON} order target energy", parts=_PARTS).unpack_from


class _EffectNames(dict[int, tuple[str, ...]]):
    """The names of the abilities in each value of a unit's `effects`, worked out when first asked for."""

    def __init__(self, bits: Mapping[str, int]) -> None:
        super().__init__()
        self._bits = bits

    def __missing__(self, effects: int) -> tuple[str, ...]:
        return self.setdefault(effects, tuple(name for name, bit in self._bits.items() if effects & bit))


class UnitViews:
    """Makes `Unit` values, many at a time, since behaviours spend more on this than on anything else."""

    def __init__(self, units: UnitTable, making: Mapping[int, str], bits: Mapping[str, int]) -> None:
        self._names = units.kind_names
        self._deployed = [kind.mode_of is not None and not kind.lifted for kind in units.kinds]
        self._lifted = [kind.lifted for kind in units.kinds]
        self._bytes = units.bytes
        self._making = making
        self._morphed_buildings = {
            name
            for name, kind in zip(units.kind_names, units.kinds, strict=True)
            if kind.role == "building" and kind.how == "morph"
        }
        self._effects, self._stim = _EffectNames(bits), bits.get("stim", 0)

    def own(self, slots: Iterable[int]) -> Units:
        """The units in some slots, as their owner knows them."""
        records, names, deployed, making = self._bytes, self._names, self._deployed, self._making
        lifted = self._lifted
        units = Units()
        # fmt: off
        for slot in slots:
            unit_id, kind, owner, x, y, hp, shields, complete, order, target, rare = _read_own(
                records, slot * _SIZE
            )
            if rare == _NOTHING_RARE and slot not in making and not lifted[kind]:
                units.append(Unit(
                    unit_id, names[kind], owner, x, y,
                    (hp + _ALMOST_ONE) // HP, complete, shields and shields // HP, deployed[kind], 0,
                    ORDER_NAMES[order], None if target == NOBODY else target,
                ))
                continue
            energy, cloaked, unpowered, shelter, ammo, effects, cargo, amount = _RARE.unpack(rare)
            units.append(Unit(
                unit_id, names[kind], owner, x, y,
                (hp + _ALMOST_ONE) // HP, complete, shields and shields // HP, deployed[kind], amount,
                ORDER_NAMES[order], None if target == NOBODY else target, _CARGO_NAMES[cargo],
                making.get(slot), energy and energy // HP, effects & self._stim != 0, cloaked == 1,
                not unpowered, None if shelter == NOBODY else shelter, self._effects[effects], ammo,
                lifted[kind],
            ))
        # fmt: on
        return units

    def visible(self, slots: Iterable[int]) -> Units:
        """The units in some slots, as anybody who sees them knows them."""
        records, names, deployed, lifted = self._bytes, self._names, self._deployed, self._lifted
        making, units = self._making, Units()
        # fmt: off
        for slot in slots:
            unit_id, kind, owner, x, y, hp, shields, complete, effects, amount = _read_visible(
                records, slot * _SIZE
            )
            unit = Unit(
                unit_id, names[kind], None if owner == NEUTRAL else owner, x, y,
                (hp + _ALMOST_ONE) // HP, complete, shields and shields // HP, deployed[kind],
                amount if owner == NEUTRAL else 0,
            )
            if effects or lifted[kind]:
                unit = replace(unit, effects=self._effects[effects], lifted=lifted[kind])
            if slot in making and making[slot] in self._morphed_buildings:
                unit = replace(unit, making=making[slot])
            units.append(unit)
        # fmt: on
        return units
