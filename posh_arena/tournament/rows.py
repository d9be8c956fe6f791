"""What a tournament keeps of each match."""

import math

from msgspec import Struct

from posh_arena.result import MatchResult, PlayerOutcome
from posh_arena.tournament.schedule import Schedule


class Row(Struct, frozen=True):
    """A match as `plan` saw it. A fault of either player makes it a fault, with no scores."""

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


def row_of(schedule: Schedule, number: int, result: MatchResult, usual_map: str = "") -> Row:
    """A worker that died could not say which map the world chose, so `usual_map` does."""
    slot = schedule.slot(number)
    ours, theirs = result.players[slot.side], None if schedule.solo else result.players[1 - slot.side]
    culprits = [player for player in result.players if player.fault]
    odd_scores = [player.score for player in result.players if not math.isfinite(player.score)]
    reason = f"the world gave {odd_scores[0]} as a score" if odd_scores and not culprits else result.reason
    spoilt = bool(culprits or odd_scores)
    return Row(
        number=number,
        plan=ours.plan,
        opponent=theirs.plan if theirs else None,
        map=schedule.map_name(slot.venue) or result.map or usual_map,
        seed=slot.seed,
        side=slot.side,
        outcome="fault" if spoilt else ours.outcome,
        winner=None if spoilt else result.winner,
        score=None if spoilt else float(ours.score),
        opponent_score=None if spoilt or not theirs else float(theirs.score),
        game_seconds=result.game_seconds,
        state_hash=result.state_hash,
        reason=_storable(reason),
        at_fault=culprits[0].plan if len(culprits) == 1 else None,
        trace=_storable(culprits[0].fault.trace) if culprits and culprits[0].fault else "",
    )


def _storable(text: str) -> str:
    """An error may quote bytes that were not text, which neither SQLite nor JSON would take."""
    return text.encode(errors="backslashreplace").decode()
