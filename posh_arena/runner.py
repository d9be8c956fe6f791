"""Plays a match, a step at a time."""

from time import process_time
from typing import Literal

from behaviours.world import Ending, Event
from posh import Agent, parse_plan
from posh_arena.finding import find_world
from posh_arena.match import Match
from posh_arena.result import MatchResult, PlayerResult


class Runner:
    def __init__(self, match: Match) -> None:
        """Set the match up. Raises SetupError or PlanError if it cannot start."""
        started = process_time()
        self.match = match
        self.world = world = find_world(match.world)(match.setup)
        self.agents = [
            Agent(
                parse_plan(entrant.text, entrant.file),
                [world.behaviour(kind, player) for kind in world.library],
                seed=match.setup.seed * world.players + player,
            )
            for player, entrant in enumerate(match.entrants)
        ]
        self.ending: Ending | None = None
        self.events: list[Event] = []
        self._cpu_seconds = process_time() - started

    def play_until(self, seconds: float) -> list[Event]:
        """Play on to a game time, or to the end if that comes first, and return the key events on the way."""
        started = process_time()
        world, agents = self.world, list(enumerate(self.agents))
        limit_ms = self.match.limit_seconds * 1000
        stop_ms = min(seconds * 1000, limit_ms)
        while self.ending is None and (now := world.now_ms) < stop_ms:
            for player, agent in agents:
                world.upkeep(player)
                agent.tick(now)
            self.ending = world.step()
        if self.ending is None and world.now_ms >= limit_ms:
            self.ending = Ending(None, "the time limit was reached")
        events = world.take_events()
        self.events += events
        self._cpu_seconds += process_time() - started
        return events

    def finish(self) -> MatchResult:
        """Play to the end."""
        self.play_until(self.match.limit_seconds)
        assert self.ending is not None
        world = self.world
        players = tuple(
            PlayerResult(
                entrant.name,
                _outcome(player, self.ending),
                world.score(player),
                world.figures(player),
                world.details(player),
            )
            for player, entrant in enumerate(self.match.entrants)
        )
        return MatchResult(
            winner=self.ending.winner,
            reason=self.ending.reason,
            game_seconds=world.now_ms / 1000,
            state_hash=world.state_hash(),
            cpu_seconds=round(self._cpu_seconds, 4),
            world=self.match.world,
            map=world.map_name,
            seed=self.match.setup.seed,
            players=players,
            events=tuple(self.events),
        )


def _outcome(player: int, ending: Ending) -> Literal["won", "lost", "draw"]:
    if ending.winner is None:
        return "draw"
    return "won" if ending.winner == player else "lost"
