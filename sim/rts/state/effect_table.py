"""The list of the effects that are in force, on units and on the ground."""

import numpy as np

from sim.rts.geometry import Point
from sim.rts.kernel.effects import apply_effects, find_caught
from sim.rts.kernel.jit import Array
from sim.rts.kernel.layout import EFFECT, MARKER, NOBODY, ON_GROUND, PX, SATURATED, SLOTS
from sim.rts.rules.model import Rules
from sim.rts.state import ability_tables
from sim.rts.state.records import Records

MAX_EFFECTS = 2 * SLOTS
_MARKER_FRAMES = 24  # long enough to be in a frame or two of a recording


class EffectTable:
    """The `layout.EFFECT` records of a game, with the tables of its abilities. The kernel drops the spent."""

    def __init__(self, rules: Rules, kernel_arrays: tuple[Records, Records, Records]) -> None:
        self.names = list(rules.abilities)  # by an ability's number
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self.bits = ability_tables.effect_bits(rules)
        self.affects = ability_tables.affects_table(rules)
        self.records = np.zeros(MAX_EFFECTS, EFFECT)
        self._rules, self._game = rules, kernel_arrays[0]
        self._common, self._tables = kernel_arrays, (ability_tables.abilities_table(rules), self.affects)
        self._scratch = np.zeros(1, EFFECT)
        self._count, self._forms = self._game["effects"].data, self.records["form"].data

    @property
    def kernel_arguments(self) -> tuple[Array, ...]:
        """The arguments of `apply_effects`."""
        return *self._common, self.records, *self._tables, self._scratch

    def in_force(self) -> Records:
        """The records that are in use, as a view."""
        return self.records[: self._count[0]]

    def on_the_ground(self) -> list[tuple[int, ...]]:
        """The records of the effects that lie on the ground, of which there are usually none."""
        forms = self._forms[: self._count[0]].tolist()
        if ON_GROUND not in forms:
            return []
        return [
            record for record, form in zip(self.in_force().tolist(), forms, strict=True) if form == ON_GROUND
        ]

    def add(self, name: str, owner: int, form: int, start: int, bearer: int, at: Point) -> None:
        """Adds an effect that begins in the frame `start`. `refresh` or the next step puts it in force."""
        ability, count = self._rules.abilities[name], self._game["effects"][0]
        if count == MAX_EFFECTS:
            return
        until = SATURATED if ability.endless else min(start + ability.duration, SATURATED)
        ticks = ability.ticks * ability.strikes
        if form == MARKER:
            until, ticks = start + _MARKER_FRAMES, 0
        x, y = at
        self.records[count] = self.numbers[name], owner, form, bearer, x * PX, y * PX, start + 1, ticks, until
        self._game["effects"] += 1

    def end(self, name: str, bearer: int) -> None:
        """Ends any effect of an ability on the unit with the id `bearer`."""
        effects = self.in_force()
        found = (effects["bearer"] == bearer) & (effects["ability"] == self.numbers[name])
        effects["until"][found] = effects["ticks_left"][found] = 0

    def refresh(self) -> None:
        """Brings the units' statuses up to date with what has been added or ended."""
        apply_effects(*self.kernel_arguments)

    def caught(self, name: str, owner: int, at: Point) -> list[int]:
        """The slots of the units that an ability would affect if a player cast it at a place."""
        self._scratch[0] = self.numbers[name], owner, MARKER, NOBODY, at[0] * PX, at[1] * PX, 0, 0, 0
        found = np.empty(SLOTS + 1, np.int32)
        return list(found.data[: find_caught(*self._common, self._scratch, *self._tables, found)])
