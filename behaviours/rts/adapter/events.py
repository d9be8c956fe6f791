"""The key events of an RTS match, for its report."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from behaviours.rts.primitives.factories import in_words, with_article
from behaviours.rts.review.clustering import LEAST_VALUE, LULL_SECONDS, FightFinder, by_value, force_text
from behaviours.rts.review.items import value_of
from posh.timefmt import format_time
from posh.world import Event
from sim.rts.geometry import FRAME_MS, TILE_PX

if TYPE_CHECKING:
    from sim.rts.game import RtsGame
    from sim.rts.state.game_state import GameEvent

_LULL_SECONDS = 45  # after this long with no losses, the next loss is reported


class _Death(NamedTuple):
    seconds: float
    at: tuple[float, float]
    player: int
    kind: str


class EventReporter:
    """Picks the events that are worth reporting from the game's log, and puts them in words."""

    def __init__(self, game: RtsGame) -> None:
        self._game = game
        self._events_read = 0
        self._fights: FightFinder[_Death] = FightFinder()
        self._completed: Counter[tuple[int, str]] = Counter()
        self._last_loss = [-float(_LULL_SECONDS)] * len(game.state.players)

    def take(self) -> list[Event]:
        """Return the key events since the last call."""
        log = self._game.state.log
        fresh, self._events_read = log[self._events_read :], len(log)
        events: list[Event] = []
        for event in fresh:
            seconds = event.frame * FRAME_MS / 1000
            events += self._fights_over(seconds)
            at = (event.at[0] / TILE_PX, event.at[1] / TILE_PX) if event.at else None
            if at:
                self._fights.add(_Death(seconds, at, event.player, event.name))
            if text := self._describe(event):
                events.append(Event(seconds, event.player, text, self._kind_of(event), event.name, at))
        now = self._game.state.frame * FRAME_MS / 1000
        events += self._fights_over(now, ended=self._game.players[0].game_over)
        return sorted(events, key=lambda one: one.seconds)

    def _fights_over(self, now: float, *, ended: bool = False) -> Iterator[Event]:
        """Yield an event for the loser of each fight, at the moment when it is known to be over."""
        rules = self._game.state.rules
        for deaths in self._fights.take(inf if ended else now):
            values = {one.kind: value_of(rules, one.kind) for one in deaths}
            kinds = [[one.kind for one in deaths if one.player == player] for player in (0, 1)]
            costs = [sum(map(values.__getitem__, own)) for own in kinds]
            if sum(costs) >= LEAST_VALUE:
                loser = costs.index(max(costs))
                lost, killed = (force_text(by_value(kinds[one], values)) for one in (loser, 1 - loser))
                first, last = format_time(deaths[0].seconds), format_time(deaths[-1].seconds)
                when = f"at {first}" if first == last else f"from {first} to {last}"
                text = f"fights {when}, and loses {lost} for {killed}"
                over, middle = min(deaths[-1].seconds + LULL_SECONDS, now), deaths[len(deaths) // 2].at
                yield Event(
                    over, loser, text, "fight", at=middle, began=deaths[0].seconds, ended=deaths[-1].seconds
                )

    def _kind_of(self, event: GameEvent) -> str:
        kind = self._game.state.rules.units.get(event.name)
        if event.what != "completed":
            return "loss"
        return "research" if kind is None else "building" if kind.role == "building" else "unit"

    def _describe(self, event: GameEvent) -> str | None:
        kind, name = self._game.state.rules.units.get(event.name), in_words(event.name)
        if event.what == "completed":
            self._completed[event.player, event.name] += 1
            first = self._completed[event.player, event.name] == 1
            if kind is None:
                return f"researches {name}"
            if kind.role == "building":
                return f"finishes {with_article(name)}" if first or kind.depot else None
            return f"has its first {name}" if first and kind.role == "unit" and kind.supply else None
        assert kind is not None, "only units and buildings are lost"
        seconds = event.frame * FRAME_MS / 1000
        lull, self._last_loss[event.player] = seconds - self._last_loss[event.player], seconds
        if kind.depot:
            return f"loses {with_article(name)}"
        return f"takes losses, starting with {with_article(name)}" if lull >= _LULL_SECONDS else None
