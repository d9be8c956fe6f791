"""`MatchResult` and `PlayerResult`: how a match went."""

from typing import Any, Literal

import msgspec
from msgspec import Struct

from posh.timefmt import format_time
from posh.world import Event
from posh_arena.faults import Fault

PlayerOutcome = Literal["won", "lost", "draw", "fault"]


class PlayerResult(Struct, frozen=True):
    """How one player did in a match. `plan` is its contender's name, and `figures` are the world's own."""

    plan: str
    outcome: PlayerOutcome
    score: float
    figures: dict[str, float]
    details: dict[str, Any]  # the world's own; in the RTS, `race`, `completed` and `first_completed`
    fault: Fault | None = None


class MatchResult(Struct, frozen=True):
    """How a match went: who won and why, each player's result, and its key events."""

    winner: int | None  # an index of `players`
    reason: str
    game_seconds: float
    state_hash: str
    cpu_seconds: float  # of the match alone, without imports and compiling
    world: str
    map: str
    seed: int
    players: tuple[PlayerResult, ...]
    events: tuple[Event, ...]

    def __repr__(self) -> str:
        players = "; ".join(f"{one.plan} {one.outcome}, score {one.score:g}" for one in self.players)
        when = f"at {format_time(self.game_seconds)} of seed {self.seed}"
        return f"<MatchResult {when} ({self.reason}): {players}>"

    def as_dict(self) -> dict[str, Any]:
        """Return the object that `posh play --json` prints."""
        plain = json_object(self)
        for player in plain["players"]:
            player |= player.pop("details") | player
        plain["events"] = [
            {key: one[key] for key in ("seconds", "player", "text")} for one in plain["events"]
        ]
        return plain


def json_object(value: object) -> dict[str, Any]:
    """Return a struct or a mapping as its JSON would read back: with lists for tuples, and None for NaN."""
    return msgspec.json.decode(msgspec.json.encode(value), type=dict[str, Any])
