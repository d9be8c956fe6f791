"""Counts of what a player has or has ordered, and what it lacks before it can make something."""

from __future__ import annotations

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.macro.building.builders import Builders
from behaviours.rts.primitives.names import Item, UnitKind
from posh import sense
from sim.rts.rules.model import Kind


class TechTree(RtsBehaviour):
    """Counting anything, by its name."""

    def start(self) -> None:
        kinds = self._kinds = self.player.rules.units
        self._stand_ins: dict[str, list[str]] = {}  # a lair is a hatchery too
        self._replacements: dict[str, list[str]] = {}  # a sunken colony is no longer a creep colony
        self._addons: dict[str, list[str]] = {}
        for name, kind in kinds.items():
            for other in dict.fromkeys(kind.stands_in_for):
                self._stand_ins.setdefault(other, []).append(name)
            if kind.made_by and kind.role == "building" and kinds[kind.made_by].role == "building":
                table = self._addons if kind.how == "addon" else self._replacements
                table.setdefault(kind.made_by, []).append(name)
        self._buildings = {  # each with the kinds that add to its count, or take from it
            name: [*{*self._stand_ins.get(name, ()), *self._replacements.get(name, ())}]
            for name, kind in kinds.items()
            if kind.role == "building" or name in self._stand_ins
        }
        self._batches = {name: kind.batch for name, kind in kinds.items() if kind.batch > 1}
        self._simple = {*kinds, *self.player.rules.upgrades}.difference(self._buildings, self._batches)
        self._builders = self.peer(Builders)
        self._makers = {name: kind.made_by or "" for name, kind in kinds.items()}
        self._makers |= {name: one.researched_at for name, one in self.player.rules.upgrades.items()}
        self._larva = self.player.race.larvae and self.player.race.larvae.kind
        self.race = kinds[self.player.race.worker].race
        own = (name for name, kind in kinds.items() if kind.race == self.race)
        self._enough: dict[str, bool] = {}
        self.pylon = next((name for name in own if kinds[name].gives_power), None)

    @sense
    def count(self, item: Item | UnitKind) -> int:
        """How many there are, with those ordered or under way, or an upgrade's level.

        A spider mine counts once it is laid.
        """
        counters = self._counters
        count = counters.finished[item] + counters.underway[item]
        if item in self._simple:
            return count
        if item not in self._buildings:
            return count + counters.underway[item] * (self._batches[item] - 1)
        if item in counters.walking_to_build or item in self._builders.promised:
            count += self._builders.ordered(item)
        for other in self._buildings[item]:
            stands_in = item in self._kinds[other].stands_in_for
            count += counters.finished[other] if stands_in else -counters.underway[other]
        return count

    @sense
    def finished(self, item: Item | UnitKind) -> int:
        """How many are finished; of an upgrade, its finished level. A lair is a hatchery too."""
        finished = self._counters.finished
        if item not in self._stand_ins:
            return finished[item]
        return finished[item] + sum(map(finished.__getitem__, self._stand_ins[item]))

    def maker_of(self, name: str) -> str:
        """Return the kind that makes or researches an item."""
        return self._makers[name]

    def with_stand_ins(self, name: str) -> list[str]:
        """Return a kind, and the kinds that stand in for it."""
        return [name, *self._stand_ins.get(name, ())]

    def is_built(self, name: str) -> bool:
        """Return whether an item is a building that a worker has to start."""
        kind = self._kinds.get(name)
        return bool(kind and kind.role == "building" and self._kinds[self._makers[name]].role == "worker")

    def one_is_enough(self, name: str) -> bool:
        """Return whether an item is a building that only unlocks others, so that a second adds nothing."""
        if name not in self._enough:
            self._enough[name] = name in self._kinds and self._only_unlocks(name)
        return self._enough[name]

    def _only_unlocks(self, name: str) -> bool:
        kind, kinds, upgrades = self._kinds[name], self._kinds.values(), self.player.rules.upgrades
        if kind.role != "building" or kind.how == "addon":
            return False
        if kind.stands_in_for:  # a lair does no more than the hatchery that it was
            return True
        produces = any(one.made_by == name and one.how != "addon" and not one.stands_in_for for one in kinds)
        # Players do research a ground army's weapons and armour side by side.
        armours = (upgrades[one.armour_upgrade] for one in kinds if one.armour_upgrade and not one.flies)
        is_useful = produces or kind.supply_provided or any(one.researched_at == name for one in armours)
        return not is_useful and any(name in one.requires for one in kinds)

    def unfinished(self, name: str) -> list[str]:
        """Return what an item requires, its maker included, of which none is finished."""
        finished, lacking = self._counters.finished, []
        price = self._kinds.get(name) or self.player.price(name)
        for one in (*price.requires, self._makers[name]) if price else (self._makers[name],):
            if not (finished[one] or one == self._larva or self.finished(one)):
                lacking.append(one)
        return lacking

    def is_larva(self, name: str) -> bool:
        """Return whether a name is that of the race's larvae."""
        return name == self._larva

    def missing(self, name: str, orders: int = 1, path: tuple[str, ...] = ()) -> list[str]:
        """Return what must still be ordered before so many orders of an item, and could be ordered first.

        With a circle, as when there is neither a worker nor a depot, it has a name that is in `path`.
        """
        missing = []
        for needed in self._not_ordered(name, orders):
            missing += (needed not in (name, *path) and self.missing(needed, 1, (*path, name))) or [needed]
        return missing

    def _not_ordered(self, name: str, orders: int) -> list[str]:
        player, kind, maker = self.player, self._kinds.get(name), self.maker_of(name)
        price = player.price(name)
        if price is None:
            return []
        lacking = [needed for needed in price.requires if not self.count(needed)]
        if self.is_larva(maker):
            if not self.finished(maker) and not self.count(player.race.depot):
                lacking.append(player.race.depot)
        elif self._lacks_makers(maker, kind, orders):
            lacking.append(maker)
        if kind and kind.needs_power and self.pylon and not self.count(self.pylon):
            lacking.append(self.pylon)
        if price.gas and price.gas > player.gas and not self.count(player.race.refinery):
            lacking.append(player.race.refinery)
        return lacking

    def _lacks_makers(self, maker: str, kind: Kind | None, orders: int) -> bool:
        count = self.count(maker)
        if kind is None or kind.how in ("train", "construct", "warp") or self._kinds[maker].role == "worker":
            return not count
        if kind.how == "addon":
            return count - sum(map(self.count, self._addons[maker])) < orders
        if kind.role == "building":  # only the kind itself will do, and not one that is already morphing
            morphs = (one for one in self._replacements[maker] if maker in self._kinds[one].stands_in_for)
            count -= sum(map(self._counters.underway.__getitem__, morphs))
            count -= self.finished(maker) - self._counters.finished[maker]
        return count < orders * (2 if kind.how == "merge" else 1)
