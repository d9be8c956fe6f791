"""Turns the phrases of an opening into the steps of a pattern, by what has come before each."""

from collections import Counter
from dataclasses import dataclass, field
from math import ceil

from behaviours.rts.openings.phrases import Phrase
from behaviours.rts.terrain.places import Place
from posh.diagnostics import (
    Diagnostic,
    Report,
    quoted,
)
from posh.source import Span
from sim.rts.rules.model import Rules

_MAX_NUMBER = 200
_COUNT_SHARE = 0.75  # a bare number that is no more than this share of the supply so far is a count
_FIRST_TOTALS = range(9, 11)  # of supply, before there is an overlord, depot or pylon to add to it
_GAS_WORKERS = 3


@dataclass
class Step:
    """One call of an opening's pattern. `line` is the line that it came from."""

    action: str
    subject: str | int
    count: int = 1
    place: Place | None = None
    line: int = 0

    def __str__(self) -> str:
        arguments = [self.subject, *[self.count] * (self.count > 1), *[f"at={self.place}"] * bool(self.place)]
        return f"{self.action}({', '.join(map(str, arguments))})"


@dataclass
class Opening:
    """An opening that has been read. `notes` say where a guess was made, or something was left out."""

    name: str
    race: str
    steps: list[Step] = field(default_factory=list)
    made: Counter[str] = field(default_factory=Counter)  # the workers include those at the start
    scout_at: int | None = None  # supply
    gas_limit: int | None = None  # at which to stop gathering, if no step spends it
    attacks: bool = False
    notes: list[Diagnostic] = field(default_factory=list)


class StepWriter:
    """Writes an opening's steps, keeping count of the supply, the gas and what has been made."""

    def __init__(
        self, opening: Opening, rules: Rules, report: Report, *, is_list: bool, phrases: list[Phrase]
    ) -> None:
        self._opening, self._rules, self._report, self._phrases = opening, rules, report, phrases
        self._race = rules.races[opening.race]
        self._counts_orders = is_list or not any(one.supply or (one.number or 0) > 3 for one in phrases)
        opening.made.update(self._race.start_units)
        self._supply = sum(rules.units[name].supply * count for name, count in self._race.start_units.items())
        self._geysers = sum(phrase.count or 1 for phrase in phrases if self._race.refinery in phrase.meanings)
        self._start_supply = self._last_mark = self._supply
        self._bases = 1
        self._gas_left: int | None = None  # to spend, before the workers leave it
        self._on_gas: int | None = None  # as last set
        self._phrase = phrases[0]

    def write(self) -> None:
        for place, phrase in enumerate(self._phrases):
            self._phrase = phrase
            if (
                max(
                    phrase.supply or 0,
                    phrase.number or 0,
                    0 if phrase.verb in ("gas_until", "wait") else phrase.count or 0,
                )
                > _MAX_NUMBER
            ):
                self._report.error(
                    self._span(), "bad-opening", f"a supply or a count may be {_MAX_NUMBER} at most"
                )
            elif phrase.verb == "make":
                self._write_item(phrase)
            else:
                self._workers_to(phrase.supply or phrase.number)
                self._write_command(phrase, self._phrases[place + 1 : place + 2])

    def _write_item(self, phrase: Phrase) -> None:
        item, supply, count = self._meaning(phrase), phrase.supply, phrase.count
        kind = self._rules.units.get(item)
        if phrase.number is not None:
            if count is None and self._is_count(phrase.number, phrase, item):
                count = phrase.number
            else:
                supply = phrase.number
        if phrase.level and kind:  # as in "+2 drones"
            count = phrase.level
        if count == 0:
            self._report.error(self._span(), "bad-opening", "a count must be 1 or more")
        if kind and kind.role == "building" and (count or 0) > 4 and not (phrase.plural or phrase.in_orders):
            self._note(f"is taken as {count} of them")
        if kind and kind.batch > 1:
            in_eggs = phrase.in_pairs or (phrase.in_orders and self._counts_orders and not phrase.plural)
            count = kind.batch * ((count or 1) if in_eggs else ceil((count or 1) / kind.batch))
        self._workers_to(supply)
        self._make(item, count or 1, phrase)
        if self._is_two_buildings(phrase, item):
            self._note(f"is taken as two, at {supply} and {phrase.total} supply")
            self._workers_to(phrase.total)
            self._make(item, 1, phrase)

    def _is_count(self, number: int, phrase: Phrase, item: str) -> bool:
        """Return whether a bare number is a count, as in "6 lings", or the supply, as in "9 overlord"."""
        kind = self._rules.units.get(item)
        if kind is None:
            return number < 4
        if number == self._supply and not phrase.plural:
            return False
        if number <= max(_COUNT_SHARE * self._supply, 3) and (
            kind.role != "building" or number <= 4 or phrase.plural
        ):
            return True
        if (
            not phrase.plural
            or (kind.role == "building" and number > 6)
            or (kind.supply_provided and number > 6)
        ):
            return False
        if kind.batch > 1 and number % kind.batch and number >= self._supply:
            return False
        if number > self._supply > 4:
            self._note(f"is taken as a count; for the supply, write '{number} - {item}'")
        return True

    def _is_two_buildings(self, phrase: Phrase, item: str) -> bool:
        """Return whether "10/12" is the supply at each of two buildings, and not that used and provided."""
        kind, total = self._rules.units.get(item), phrase.total
        if not (kind and total and phrase.supply) or kind.role != "building" or kind.supply_provided:
            return False
        first_total = _FIRST_TOTALS[0] + self._rules.units[self._race.supplier].supply_provided
        is_no_total = total < first_total and (kind.needs_power or total not in _FIRST_TOTALS)
        return is_no_total and total >= phrase.supply and sum(bool(one.total) for one in self._phrases) == 1

    def _meaning(self, phrase: Phrase) -> str:
        """Return the item of the opening's race. Of several upgrades, the first that could come next."""
        rules, made = self._rules, self._opening.made
        meanings = [item for item in phrase.meanings if rules.race_of(item) == self._opening.race]
        for item in meanings:
            upgrade = rules.upgrades.get(item)
            if upgrade and made[upgrade.researched_at] and made[item] <= len(upgrade.further_levels):
                return item
        return meanings[0]

    def _make(self, item: str, count: int, phrase: Phrase) -> None:
        rules, made, steps = self._rules, self._opening.made, self._opening.steps
        kind = rules.units.get(item)
        price = kind or rules.upgrades[item]
        if price.gas and self._on_gas == 0:
            self._set_gas(None)
        if item == self._race.depot and phrase.place is None and count > 1:
            for _ in range(count):
                self._make(item, 1, phrase)
            return
        place = self._place(item, phrase)
        last = steps[-1] if steps else None
        if kind and last and (last.action, last.subject, last.place) == ("make", item, place):
            last.count += count
        else:
            self._add("make", item, count, place)
        made[item] += count
        if kind:
            self._supply += count * kind.supply
            if kind.how in ("morph", "merge") and (maker := rules.units[kind.made_by or ""]).supply:
                used = count * (2 if kind.how == "merge" else 1)
                self._supply -= used * maker.supply
                made[kind.made_by or ""] -= used
        if (
            item == self._race.refinery
            and self._on_gas
            and self._on_gas == _GAS_WORKERS * (made[item] - count)
        ):
            self._set_gas(None)
        if self._gas_left is not None and price.gas:
            self._opening.gas_limit = None
            self._gas_left -= price.gas * ceil(count / (kind.batch if kind else 1))
            if self._gas_left <= 0:
                self._set_gas(0)

    def _place(self, item: str, phrase: Phrase) -> Place | None:
        """Return where an item goes. The first new depot takes the natural; later hatcheries stay home."""
        kind, place = self._rules.units.get(item), phrase.place
        if kind is None or kind.role != "building":
            return None
        if item != self._race.depot:
            return place
        if place is None and self._bases == 1:
            place = "natural"
        elif place is None and kind.makes_larvae and not phrase.expands and self._geysers <= self._bases:
            place = "main"
        self._bases += place in (None, "natural", "third")
        return place

    def _write_command(self, phrase: Phrase, following: list[Phrase]) -> None:
        opening, race = self._opening, self._race
        if phrase.verb == "scout":
            opening.scout_at = opening.scout_at or ceil(self._supply)
        elif phrase.verb == "attack":
            opening.attacks = True
        elif phrase.verb == "gas":
            self._set_gas(phrase.count)
        elif phrase.verb == "gas_until":
            if self._on_gas == 0:
                self._set_gas(None)
            last = next((step for step in reversed(opening.steps) if step.action == "make"), None)
            price = last and (
                self._rules.units.get(str(last.subject)) or self._rules.upgrades[str(last.subject)]
            )
            self._gas_left = opening.gas_limit = phrase.count
            if price and "until" not in phrase.words and price.gas >= (phrase.count or 0):
                self._set_gas(0)  # the step before has just spent that gas
        elif phrase.verb == "trick" and self._rules.units[race.refinery].how == "morph":
            item = "zergling" if "ling" in phrase.words else race.worker
            self._add("make", race.refinery)
            self._add("make", item, self._rules.units[item].batch)
            self._add("cancel", race.refinery)
            opening.made[item] += self._rules.units[item].batch
            self._supply += 1
        elif phrase.verb == "cancel":
            self._write_cancel(self._meaning(phrase))
        elif phrase.verb == "wait":
            self._write_wait(self._meaning(phrase), phrase, following)
        elif phrase.verb != "supply":
            self._note("is left out")

    def _write_cancel(self, item: str) -> None:
        made, kind = self._opening.made, self._rules.units.get(item)
        if made[item] < 1:
            self._report.error(self._span(), "bad-opening", f"there is no {item} to cancel", "make one first")
        self._add("cancel", item)
        made[item] -= 1
        if kind and kind.role == "building" and kind.how == "morph" and kind.made_by == self._race.worker:
            made[self._race.worker] += 1
            self._supply += self._rules.units[self._race.worker].supply

    def _write_wait(self, item: str, phrase: Phrase, following: list[Phrase]) -> None:
        """Wait for an item, unless the next step needs it, and so waits by itself."""
        if phrase.count != 100:
            self._note("is left out, and what follows comes as soon as it can")
            return
        for other in (self._meaning(one) for one in following if one.verb == "make"):
            kind, upgrade = self._rules.units.get(other), self._rules.upgrades.get(other)
            if item in (
                (*kind.requires, kind.made_by)
                if kind
                else (*upgrade.requires, upgrade.researched_at)
                if upgrade
                else ()
            ):
                return
        self._add("wait_for", item)

    def _workers_to(self, supply: int | None) -> None:
        """Keep a supply that is already reached, unless it is the last one again: a worker may be lost."""
        if supply and (supply > self._supply or (supply > self._start_supply and supply != self._last_mark)):
            self._add("workers_to", supply)
            self._opening.made[self._race.worker] += max(int(supply - self._supply), 0)
            self._supply, self._last_mark = max(supply, self._supply), supply

    def _set_gas(self, workers: int | None) -> None:
        """Set the number of gas workers, or with None fill every refinery."""
        self._on_gas = (
            _GAS_WORKERS * max(self._opening.made[self._race.refinery], 1) if workers is None else workers
        )
        self._gas_left = self._opening.gas_limit = None
        if self._opening.steps and self._opening.steps[-1].action == "gas_workers":
            self._opening.steps.pop()
        self._add("gas_workers", self._on_gas)

    def _add(self, action: str, subject: str | int, count: int = 1, place: Place | None = None) -> None:
        self._opening.steps.append(Step(action, subject, count, place, self._span().line))

    def _span(self) -> Span:
        return self._report.source.span(self._phrase.start, self._phrase.end)

    def _note(self, what: str) -> None:
        span = self._span()
        self._report.warning(
            span, "opening-note", f"{quoted(self._report.source.excerpt(span).strip())} {what}"
        )
