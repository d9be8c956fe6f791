"""`review_match`, which puts a review together from a recording."""

from collections import Counter
from collections.abc import Iterable, Sequence
from importlib import import_module
from math import ceil, inf, isfinite
from types import ModuleType
from typing import Any

from posh.timefmt import format_time
from posh.world.review import Curve, Evidence, PlayerReview, Symptom, WorldReview
from posh_arena.recording import Recording
from posh_arena.recording.legacy_views import review_data_of
from posh_arena.review.blame import Blame, blames_for
from posh_arena.review.conduct import Conduct
from posh_arena.review.results import Finding, Review
from posh_arena.review.starvation import starved_of_money, starved_of_ticks

# A recording may name only these, so that opening one runs nobody's code.
_REVIEWERS = {"rts": "behaviours.rts.review.reviewer"}
_MAX_POINTS = 2000  # of a curve, in a world with no reviewer
_OUTCOMES = {"won": "won", "lost": "lost", "draw": "drew", "fault": "was stopped by a fault"}


def review_match(recording: Recording, player: int = 0) -> Review:
    """Return the review of a recorded match, or of as much as a live one has played.

    Its findings are of `player`, who counts from 0. Raises RecordingError if there is no such player, or if
    the recording is damaged.
    """
    if not isinstance(recording, Recording):
        raise TypeError(f"review_match needs what read_recording returns, not {recording!r}")
    recording.validate_player(player)
    result, data = recording.result, review_data_of(recording.header)
    players = tuple(
        PlayerReview(one.name, result.players[number].outcome if result else None)
        for number, one in enumerate(recording.header.players)
    )
    with recording.reading():
        conduct, reviewer = Conduct(recording, player), reviewer_for(data)
        gap = (
            reviewer.FRAME_SECONDS
            if reviewer
            else (recording.seconds - recording.start_seconds) / _MAX_POINTS
        )
        numbers = _frames_on_grid(recording.frame_times, gap)
        times, figures = [recording.frame_times[one] for one in numbers], recording.figures_of(numbers)
        evidence = Evidence(
            data,
            players,
            player,
            conduct.actions,
            times,
            figures,
            lambda: recording.blocks_of(numbers),
            recording.events,
        )
        world = reviewer.review(evidence) if reviewer and numbers else None
        world = world or WorldReview(players, _figure_curves(evidence), decided=recording.seconds)
        conduct.purchases = world.purchases
        found = [
            (one, blames_for(conduct, one)) for one in (*world.symptoms, *recording.symptoms.get(player, ()))
        ]
        harm: Counter[str] = Counter()
        for symptom, blames in found:
            harm |= Counter({one.outranked_by: ceil(symptom.cost) for one in blames})
        found += starved_of_ticks(conduct, world, harm)
        found += starved_of_money(conduct, world, won=players[player].outcome == "won")
    findings = sorted((_finding(*pair) for pair in found), key=lambda one: -one.cost)
    summary = _summary(recording, players[player])
    return Review(
        player,
        summary,
        world.players,
        tuple(times),
        world.curves,
        world.fights,
        tuple(findings),
        world.cost_unit,
    )


def reviewer_for(data: dict[str, Any]) -> ModuleType | None:
    """Return the module that reviews a world with this `review_data`, if there is one."""
    module = _REVIEWERS.get(str(data.get("reviewer")))
    return import_module(module) if module else None


def _frames_on_grid(times: Sequence[float], gap: float) -> list[int]:
    """Return the numbers of the first frame in each `gap` seconds, and of the last of all."""
    numbers, due = [], -inf
    for number, seconds in enumerate(times):
        if seconds >= due or number == len(times) - 1:
            numbers.append(number)
            due = (seconds // gap + 1) * gap if gap > 0 else seconds
    return numbers


def _figure_curves(evidence: Evidence) -> tuple[Curve, ...]:
    """Return a curve for each figure. Where a frame has no number for it, it keeps its last value."""
    curves = []
    for name in dict.fromkeys(name for frame in evidence.figures for one in frame for name in one):
        rows = [[0.0] for _ in evidence.players]
        for frame in evidence.figures:
            for player, row in enumerate(rows):
                value = frame[player].get(name) if player < len(frame) else None
                row.append(float(value) if isinstance(value, int | float) and isfinite(value) else row[-1])
        curves.append(Curve(name.replace("_", " "), "", tuple(tuple(row[1:]) for row in rows)))
    return tuple(curves)


def _finding(symptom: Symptom, blames: list[Blame]) -> Finding:
    def unique(groups: Iterable[Iterable[str]]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(one for group in groups for one in group if one))

    first_advice = [one.advice for one in blames if one.advice][:1]
    return Finding(
        *(symptom.code, symptom.title or symptom.code.replace("-", " "), symptom.start, symptom.end),
        cost=round(float(symptom.cost), 1),
        message=" ".join(unique([[symptom.message], (one.sentence for one in blames)])),
        advice=" ".join(unique([first_advice, [symptom.advice]])),
        elements=unique(one.elements for one in blames),
        clauses=unique(one.clauses for one in blames),
        numbers=unique(one.numbers for one in blames),
        intervals=symptom.during or ((symptom.start, symptom.end),),
        at=symptom.at,
    )


def _summary(recording: Recording, player: PlayerReview) -> str:
    if result := recording.result:
        is_alone = len(result.players) == 1 and player.outcome == "draw"
        outcome = "finished" if is_alone else _OUTCOMES[player.outcome or ""]
        return f"{player.name} {outcome} at {format_time(result.game_seconds)}: {result.reason}."
    why = f": {recording.problem}" if recording.problem else ""
    if recording.header.own_loop:
        return f"{player.name} was recorded until {format_time(recording.seconds)}{why}."
    return f"The match of {player.name} had not ended by {format_time(recording.seconds)}{why}."
