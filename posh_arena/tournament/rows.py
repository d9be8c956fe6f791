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


def row_of(schedule: Schedule, number: int, result: MatchResult) -> Row:
    slot = schedule.slot(number)
    ours, theirs = result.players[slot.side], None if schedule.solo else result.players[1 - slot.side]
    culprits = [player for player in result.players if player.fault]
    reason = result.reason
    if not culprits and (culprits := [one for one in result.players if not math.isfinite(one.score)]):
        reason = f"the world gave {culprits[0].score} as a score"
    return Row(
        number=number,
        plan=ours.plan,
        opponent=theirs.plan if theirs else None,
        map=schedule.map_name(slot.venue) or result.map,
        seed=slot.seed,
        side=slot.side,
        outcome="fault" if culprits else ours.outcome,
        winner=None if culprits else result.winner,
        score=None if culprits else float(ours.score),
        opponent_score=None if culprits or not theirs else float(theirs.score),
        game_seconds=result.game_seconds,
        state_hash=result.state_hash,
        reason=reason,
        at_fault=culprits[0].plan if len(culprits) == 1 else None,
        trace=culprits[0].fault.trace if culprits and culprits[0].fault else "",
    )
