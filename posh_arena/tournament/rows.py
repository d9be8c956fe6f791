"""`Row`: what a tournament keeps of each match."""

import math
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from posh.fileio import storable_text
from posh_arena.result import MatchResult, PlayerOutcome
from posh_arena.review.counting import BriefFinding, ReviewedResult
from posh_arena.tournament.schedule import Schedule
from posh_arena.workers.matches import NoPlayersFault

Blame = Literal["plan", "opponent", "both", "neither"]
_COUNTED_AS: dict[Blame | None, PlayerOutcome] = {"plan": "lost", "both": "lost", "opponent": "won"}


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
    blame: Blame | None = None  # for a fault; "neither" if it was the world's, or it is not known whose
    findings: tuple[BriefFinding, ...] | None = None  # of the loser, if it is under test and was reviewed

    @property
    def counted_as(self) -> PlayerOutcome | None:
        """The outcome for rates: a plan loses by its own fault, wins by its opponent's, and else has none."""
        return _COUNTED_AS.get(self.blame) if self.outcome == "fault" else self.outcome

    @property
    def is_forfeit(self) -> bool:
        """Whether `plan` lost by a fault of its own."""
        return self.blame in ("plan", "both")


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
    blamed = _players_to_blame(result)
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
        at_fault=result.players[blamed[0]].plan if len(blamed) == 1 else None,
        trace=storable_text(faulty[0].fault.trace) if faulty and faulty[0].fault else "",
        blame=_blame(blamed, fixture.player) if is_fault else None,
        findings=result.findings if isinstance(result, ReviewedResult) and not is_fault else None,
    )


def forfeit_score(scores: Iterable[float]) -> float:
    """Return what a match that a plan lost by its own fault is worth: less than 0, and than any of these."""
    return min((0.0, *scores)) - 1


def _blame(at_fault: list[int], player: int) -> Blame:
    if not at_fault:
        return "neither"
    return "opponent" if player not in at_fault else "plan" if len(at_fault) == 1 else "both"


def _players_to_blame(result: MatchResult) -> list[int]:
    faults = enumerate(one.fault for one in result.players)
    return [player for player, fault in faults if fault and not isinstance(fault, NoPlayersFault)]
