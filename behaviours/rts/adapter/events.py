"""The key events of an RTS match, for its report."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from behaviours.rts.primitives.factories import in_words, with_article
from posh.world import Event
from sim.rts.geometry import FRAME_MS

if TYPE_CHECKING:
    from sim.rts.game import RtsGame
    from sim.rts.state.game_state import GameEvent

_LULL_SECONDS = 45  # after this long with no losses, the next loss is reported


class EventReporter:
    """Picks the events that are worth reporting from the game's log, and puts them in words."""

    def __init__(self, game: RtsGame) -> None:
        self._game = game
        self._events_read = 0
        self._completed: Counter[tuple[int, str]] = Counter()
        self._last_loss = [-float(_LULL_SECONDS)] * len(game.state.players)

    def take(self) -> list[Event]:
        """Return the key events since the last call."""
        log = self._game.state.log
        fresh, self._events_read = log[self._events_read :], len(log)
        described = ((event, self._describe(event)) for event in fresh)
        return [Event(event.frame * FRAME_MS / 1000, event.player, text) for event, text in described if text]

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
