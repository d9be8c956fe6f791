"""`FightPredictor`, which tells a behaviour how a fight would go."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import get_args

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.prediction.model import Attacker, FightOptions, FightPrediction
from sim.rts.geometry import TILE_PX
from sim.rts.rules.naming import UnknownNameError, unknown_name_message
from sim.rts.unit import Unit

Force = Iterable[Unit] | Mapping[str, int]

MAX_SIDE = 400  # units
MAX_SECONDS = 600


class FightPredictor(RtsBehaviour):
    """Plays fights out by the game's own rules, from what the player knows. The match is not disturbed."""

    def predict(
        self,
        ours: Force,
        theirs: Force,
        *,
        seconds: float | None = None,
        attacker: Attacker = "both",
        skirmish: bool = True,
        lined_up: bool = False,
        their_upgrades: Iterable[str] | Mapping[str, int] | None = None,
        seed: int = 0,
    ) -> FightPrediction:
        """Return how a fight would go. Each side is some units, or numbers of kinds: `{"zergling": 12}`.

        Units start where they are, unless `lined_up` or a side of numbers puts all on open ground. It lasts
        at most `seconds`: by default 8 to 30, by its size. A side that is not the `attacker` waits, and
        all units `skirmish`. The enemy has only the upgrades that its units show, and `their_upgrades`.
        Raises ValueError or TypeError for a wrong argument, and KeyError for an unknown name.
        """
        from behaviours.rts.prediction.fight import play_fight  # loads numpy, which checking a plan must not

        if seconds is not None and not 0 <= seconds <= MAX_SECONDS:
            raise ValueError(f"seconds must be from 0 to {MAX_SECONDS}, not {seconds!r}")
        if attacker not in get_args(Attacker):
            raise ValueError(f"attacker must be 'both', 'ours' or 'theirs', not {attacker!r}")
        lined_up = lined_up or isinstance(ours, Mapping) or isinstance(theirs, Mapping)
        sides = self._units(ours, self.player.number), self._units(theirs, 1 - self.player.number)
        for unit in list(sides[0]):
            if unit.id >= 0 and self.player.rules.units[unit.kind].holds:
                listed = {one.id for one in sides[0]}
                sides[0].extend(one for one in self.player.passengers(unit) if one.id not in listed)
        options = FightOptions(
            seconds, attacker, skirmish, lined_up, self._levels(their_upgrades or ()), seed
        )
        return play_fight(self.player, sides, options)

    def _units(self, force: Force, owner: int) -> list[Unit]:
        """Return a side's units, each once. Scarabs and interceptors come with their carriers instead."""
        side = "ours" if owner == self.player.number else "theirs"
        units = self._imagined(force, owner) if isinstance(force, Mapping) else list(dict.fromkeys(force))
        if len(units) > MAX_SIDE:
            raise ValueError(f"a side may have at most {MAX_SIDE} units, and {side} has more")
        kinds = self.player.rules.units
        width, height = self.player.map.width * TILE_PX, self.player.map.height * TILE_PX
        for unit in units:
            if not isinstance(unit, Unit):
                raise TypeError(f"{side} must hold units, or be a mapping of kinds to numbers, not {unit!r}")
            if unit.owner != owner:
                whose = "the player's" if side == "ours" else "the enemy's"
                raise ValueError(f"{side} must hold only {whose} units, and the {unit.kind} is not one")
            x, y = (0 if unit.lifted else tiles * TILE_PX // 2 for tiles in kinds[unit.kind].tiles)
            if not (x <= unit.x < width - x and y <= unit.y < height - y and unit.hp > 0):
                raise ValueError(f"the {unit.kind} of {side} must be on the map, and have hit points")
        return [one for one in units if not (kinds[one.kind].role == "munition" and kinds[one.kind].made_by)]

    def _imagined(self, counts: Mapping[str, int], owner: int) -> list[Unit]:
        """Return new units at full health, whose ids are below 0."""
        rules, units = self.player.rules, list[Unit]()
        for name, count in counts.items():
            if name not in rules.units:
                raise UnknownNameError(name, unknown_name_message("kind", name, rules))
            kind = rules.units[name]
            if kind.role not in ("unit", "worker", "building") or kind.lifted:
                raise ValueError(f"a {name} cannot take a side in a fight")
            if not isinstance(count, Integral) or count < 0:
                raise ValueError(f"the number of {name} must be a whole number from 0 up, not {count!r}")
            for _ in range(min(count, MAX_SIDE + 1)):
                common = -1 - len(units), kind.mode_of or name, owner, *self.player.map.centre, kind.hp
                units.append(Unit(*common, True, kind.shields, kind.mode_of is not None))
        return units

    def _levels(self, upgrades: Iterable[str] | Mapping[str, int]) -> dict[str, int]:
        rules, named = self.player.rules, [upgrades] if isinstance(upgrades, str) else upgrades
        levels = dict(named) if isinstance(named, Mapping) else dict.fromkeys(named, 1)
        for name, level in levels.items():
            if name not in rules.upgrades:
                raise UnknownNameError(name, unknown_name_message("upgrade", name, rules))
            if level not in range((most := len(rules.upgrades[name].further_levels) + 1) + 1):
                raise ValueError(f"the level of {name} must be from 0 to {most}, not {level!r}")
        return levels
