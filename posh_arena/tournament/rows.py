"""`Row`: what a tournament keeps of each match."""

import math

from msgspec import Struct

from posh_arena.result import MatchResult, PlayerOutcome
from posh_arena.tournament.schedule import Schedule


class Row(Struct, frozen=True):
    """One match's result, as `plan` saw it. A fault of either player makes it a fault, with no scores."""

    number: int
    plan: str
    opponent: str | None
    map: str
    seed: int
    side: int  # the player that `plan` was
    outcome: PlayerOutcome
    winner: int | None  # a player, as `side` is; None for a fault too
    score: float | None
    opponent_score: float | None
    game_seconds: float
    state_hash: str
    reason: str
    at_fault: str | None  # a plan's name; None too if it was the world's fault, or both plans'
    trace: str


def row_of(schedule: Schedule, number: int, result: MatchResult, default_map: str = "") -> Row:
    """Return a match's row. `default_map` names its map if a worker died before the world could."""
    fixture = schedule.fixture(number)
    ours, theirs = (
        result.players[fixture.player],
        None if schedule.solo else result.players[1 - fixture.player],
    )
    faulty = [player for player in result.players if player.fault]
    bad_scores = [player.score for player in result.players if not math.isfinite(player.score)]
    reason = f"the world gave {bad_scores[0]} as a score" if bad_scores and not faulty else result.reason
    is_fault = bool(faulty or bad_scores)
    return Row(
        number=number,
        plan=ours.plan,
        opponent=theirs.plan if theirs else None,
        map=schedule.maps[fixture.map].name or result.map or default_map,
        seed=fixture.seed,
        side=fixture.player,
        outcome="fault" if is_fault else ours.outcome,
        winner=None if is_fault else result.winner,
        score=None if is_fault else float(ours.score),
        opponent_score=None if is_fault or not theirs else float(theirs.score),
        game_seconds=result.game_seconds,
        state_hash=result.state_hash,
        reason=storable_text(reason),
        at_fault=faulty[0].plan if len(faulty) == 1 else None,
        trace=storable_text(faulty[0].fault.trace) if faulty and faulty[0].fault else "",
    )


def storable_text(text: str) -> str:
    """Return text with escapes for any bytes that were not text, which SQLite and JSON refuse."""
    return text.encode(errors="backslashreplace").decode()
