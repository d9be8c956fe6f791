"""What a world is given to start a match, and the error that it raises if it cannot."""

from msgspec import Struct

from posh.library.errors import unprefixed


class SetupError(ValueError):
    """A match cannot start as it was asked for.

    `problem` says why, and `hint` is advice, or None. The error's message is the two together.
    """

    hint: str | None = None

    def __init__(self, *args: object, hint: str | None = None) -> None:
        super().__init__(*args)
        self.hint = hint

    @property
    def problem(self) -> str:
        """The message without its hint."""
        return unprefixed(super().__str__())

    def __str__(self) -> str:
        return f"{self.problem}; {self.hint}" if self.hint else self.problem


class InputFile(Struct, frozen=True):
    """The name and contents of a user's file, so that a match is the same wherever it is played."""

    file: str  # only for messages
    data: bytes


class Setup(Struct, frozen=True):
    """What a world needs to start a match."""

    seed: int = 1
    map: str | InputFile | None = None  # a name, a file, or the world's usual one
    rules: InputFile | None = None  # changes to the world's own
    races: tuple[str | None, ...] = ()
    scenario: InputFile | None = None
    planless: tuple[int, ...] = ()  # the players who have no plan: a scenario's sides, and `opponents`
    opponents: tuple[str | None, ...] = ()  # for each player, if any is one of the world's own

    def opponent(self, player: int) -> str | None:
        """Return the name of the world's own opponent that plays a side, or None."""
        return self.opponents[player] if player < len(self.opponents) else None
