"""Reviews a match as a tournament plays it, with no file, so that the findings of losses can be counted."""

import logging

from msgspec import Struct
from msgspec.structs import asdict

from posh.fileio import storable_text
from posh.world import World
from posh_arena.match.runner import Runner
from posh_arena.recording import Recording, RecordingError
from posh_arena.recording.writing.recorder import Recorder, Sparse
from posh_arena.result import MatchResult
from posh_arena.review.api import review_match, reviewer_for

_RARE_FRAME_SECONDS = 60


class BriefFinding(Struct, frozen=True):
    """What a tournament keeps of a finding. `element` is the one that is most to blame, if any is."""

    code: str
    title: str
    element: str | None


class ReviewedResult(MatchResult, frozen=True):
    """A match's result, with the findings of its loser."""

    findings: tuple[BriefFinding, ...]


def finish_reviewed(runner: Runner) -> MatchResult:
    """Play a match, and review it if one of its `reviewed` players loses.

    A world that has no findings of its own is not reviewed, as recording it could cost more than playing it.
    """
    world, players = runner.world, runner.match.reviewed
    reviewer = reviewer_for(world.review_data(runner.match.setup.rules)) if players else None
    if not players or not (reviewer or type(world).symptoms is not World.symptoms):
        return runner.finish()
    try:
        recorder = Recorder(
            runner, Sparse(players, reviewer.FRAME_SECONDS if reviewer else _RARE_FRAME_SECONDS)
        )
    except RecordingError:
        return runner.finish()
    result = runner.finish()
    for loser in (one for one in players if result.players[one].outcome == "lost"):
        try:
            return ReviewedResult(**asdict(result), findings=_findings(recorder.finish(result), loser))
        except Exception:  # whatever goes wrong with a review, the match was played and its result stands
            logging.getLogger("posh").exception("The match on seed %s could not be reviewed.", result.seed)
    return result


def _findings(records: list[bytes], player: int) -> tuple[BriefFinding, ...]:
    recording = Recording(records[0])
    for record in records[1:]:
        recording.append(record)
    return tuple(
        BriefFinding(one.code, one.title, storable_text(one.elements[0]) if one.elements else None)
        for one in review_match(recording, player).findings
    )
