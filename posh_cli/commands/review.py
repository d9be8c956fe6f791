"""`posh review`: say why a recorded match went as it did."""

from typing import Annotated

from posh_arena.recording import read_recording
from posh_arena.review.api import review_match
from posh_cli.options import JsonOption, ReplayArgument, output_option
from posh_cli.output.errors import reporting_errors
from posh_cli.output.review import print_review
from posh_cli.output.terminal import notify, print_json
from posh_cli.players import PlayerOption, find_player


def review(
    file: ReplayArgument,
    player: PlayerOption = None,
    html: Annotated[
        str | None, output_option("--html", help="Write it as one web page, with the match.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Review a recorded match: both economies, the fights, and what cost the plan most."""
    with reporting_errors():
        recording = read_recording(file)
        found = review_match(recording, find_player(recording, player))
        if html is not None:
            from posh_arena.review.page.writer import write_page  # slow to import

            size = write_page(recording, found, html)
            notify(f"Wrote {html} ({size / 1e6:.2f} MB).")
        if as_json:
            print_json(found.as_dict())
        elif html is None:
            print_review(found, recording.header)
