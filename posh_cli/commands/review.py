"""`posh review`: say why a recorded match went as it did."""

from posh_arena.recording import read_recording
from posh_arena.review.api import review_match
from posh_cli.options import JsonOption, ReplayArgument
from posh_cli.output.errors import reporting_errors
from posh_cli.output.review import print_review
from posh_cli.output.terminal import print_json
from posh_cli.players import PlayerOption, find_player


def review(file: ReplayArgument, player: PlayerOption = None, as_json: JsonOption = False) -> None:
    """Review a recorded match: both economies, the fights, and what cost the plan most."""
    with reporting_errors():
        recording = read_recording(file)
        found = review_match(recording, find_player(recording, player))
        if as_json:
            print_json(found.as_dict())
        else:
            print_review(found, recording.header)
