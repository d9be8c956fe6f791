"""`review`, which gives the RTS's part of a match's review."""

from itertools import groupby

import msgspec
import numpy as np
from msgspec.structs import replace

from behaviours.rts.primitives.factories import in_words
from behaviours.rts.review.economy import economy_symptoms, gathering, purchases
from behaviours.rts.review.fights import find_battles
from behaviours.rts.review.growth import growth_symptoms
from behaviours.rts.review.items import Items
from behaviours.rts.review.military import military_symptoms
from behaviours.rts.review.side import FIGURES, Series, Side
from behaviours.rts.review.timeline import Timeline
from posh.world.review import BuildStep, Curve, Evidence, WorldReview

FRAME_SECONDS = 1.5  # the longest gap in a recording, so that any two of one match give the same review
_BEATEN_SHARE = 0.5  # of the most that its units were ever worth
_OPENING_STEPS = 20


def review(evidence: Evidence) -> WorldReview | None:
    """Return the RTS's part of a review, or None if a user's world has done away with its figures."""
    if len(evidence.players) != 2 or not all(one.keys() >= {*FIGURES} for one in evidence.figures[0]):
        return None
    table = msgspec.convert(evidence.data, Items)
    figures = np.array(
        [[[one[key] for key in FIGURES] for one in frame] for frame in evidence.figures], float
    )
    lost = figures[..., FIGURES.index("lost")].astype(np.int32)
    timeline = Timeline(table.items, np.array(evidence.times), lost, evidence.blocks())
    sides = [Side(timeline, one, figures[:, one], table.supply_cap, evidence.actions) for one in (0, 1)]
    side, enemy = sides[evidence.player], sides[1 - evidence.player]
    outcomes = [one.outcome for one in evidence.players]
    side.won = outcomes[side.player] == "won"
    for one, outcome in zip(sides, outcomes, strict=True):
        worth = one.worth(lambda item: item.is_soldier or item.role == "worker")
        if outcome == "lost" or (outcome != "won" and worth[-1] < _BEATEN_SHARE / 2 * worth.max()):
            side.matters[np.flatnonzero(worth >= _BEATEN_SHARE * worth.max())[-1] + 1 :] = False
    battles = find_battles(timeline, [one.name for one in evidence.players], evidence.events)
    orders = [_build_order(one) for one in sides]
    return WorldReview(
        tuple(
            replace(
                player,
                supply_blocked_seconds=round(one.seconds(one.blocked), 1),
                build_order=order,
                opening=_opening(one, order),
            )
            for player, one, order in zip(evidence.players, sides, orders, strict=True)
        ),
        _curves(sides),
        tuple(one.fight for one in battles),
        (*economy_symptoms(side), *growth_symptoms(side, enemy), *military_symptoms(side, enemy, battles)),
        tuple(purchases(side)),
        cost_unit="minerals and gas",
        cost_per_second=max(float(side.income[side.matters].mean()), 5),
        decided=side.decided,
        gathering=gathering(side),
    )


def _curves(sides: list[Side]) -> tuple[Curve, ...]:
    def both(series: list[Series]) -> tuple[tuple[float, ...], ...]:
        return tuple(tuple(one.round(1).tolist()) for one in series)

    return (
        Curve("workers", "workers", both([one.workers for one in sides])),
        Curve("army", "supply", both([one.army for one in sides])),
        Curve("income", "minerals and gas a minute", both([60 * one.income for one in sides])),
        Curve("unspent minerals", "minerals", both([one.minerals for one in sides])),
        Curve("unspent gas", "gas", both([one.gas for one in sides])),
        Curve("supply", "supply", both([one.used for one in sides]), both([one.total for one in sides])),
    )


def _build_order(side: Side) -> tuple[BuildStep, ...]:
    steps: list[BuildStep] = []
    for frame, starts in groupby(side.starts, lambda one: side.frame(one.seconds)):
        supply = float(side.used[frame])
        for start in starts:
            item = side.items[start.item]
            steps.append(BuildStep(round(start.seconds, 1), supply, start.item, item.batch))
            supply += item.supply * item.batch
    return tuple(steps)


def _opening(side: Side, order: tuple[BuildStep, ...]) -> str:
    """Return the first steps as players write them, who leave out workers: `9 overlord, 12 hatchery`."""
    parts = []
    for item, group in groupby(
        (one for one in order if side.items[one.item].role != "worker"), lambda one: one.item
    ):
        steps = [*group]
        count = sum(one.count for one in steps)
        parts.append(f"{np.ceil(steps[0].supply):.0f} {in_words(item)}" + (f" x{count}" if count > 1 else ""))
    return ", ".join(parts[:_OPENING_STEPS])
