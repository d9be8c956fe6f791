"""The question and the answer of a fight's prediction."""

from typing import Literal

from msgspec import Struct

from sim.rts.unit import UnitTuple

Attacker = Literal["both", "ours", "theirs"]


class FightOptions(Struct, frozen=True):
    """How a fight is to be played. `FightPredictor.predict` says what each option means."""

    seconds: float | None
    attacker: Attacker
    skirmish: bool
    lined_up: bool
    their_upgrades: dict[str, int]
    seed: int


class FightPrediction(Struct, frozen=True):
    """How a fight would go. `ours` and `theirs` are the survivors, with their health and places at its end.

    `winner` is a player's number, or None for a tie. `margin` is the percentage of our side's worth that is
    left, less the same for theirs. Unless it was `finished` after `seconds`, the winner is the side ahead.
    """

    winner: int | None
    margin: int
    ours: UnitTuple
    theirs: UnitTuple
    seconds: float
    finished: bool
