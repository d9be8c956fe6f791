"""The option that picks one player of a recording."""

from typing import Annotated

import typer

from posh_arena.recording import Recording, RecordingError

PlayerOption = Annotated[
    str | None,
    typer.Option("--player", metavar="PLAYER", help="1, 2 or a plan's name. By default, the first."),
]


def find_player(recording: Recording, choice: str | None, unit: int | None = None) -> int:
    """Return the player that `choice` names, or else the unit's owner, or else the first with a plan.

    Raises RecordingError if there is none, or if it is one of the world's own opponents.
    """
    player = _chosen(recording, choice, unit)
    if name := recording.header.setup.opponent(player):
        raise RecordingError(f"{name} is one of the world's own opponents, so it has no plan to explain")
    return player


def _chosen(recording: Recording, choice: str | None, unit: int | None) -> int:
    names = [one.name for one in recording.header.players]
    numbers = [str(number + 1) for number in range(len(names))]
    if choice is None:
        planned = [player for player in range(len(names)) if not recording.header.setup.opponent(player)]
        return next(
            (player for player in planned if unit in recording.units(player)), min(planned, default=0)
        )
    for known in numbers, names:
        if choice in known:
            return known.index(choice)
    listed = " and ".join(f"{number} ({name})" for number, name in zip(numbers, names, strict=True))
    raise RecordingError(f"there is no player '{choice}'; the match has {listed}")
