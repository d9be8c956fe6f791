"""What a user asks to play: `MatchConfig`, and the ways of giving it a plan."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import TypedDict

from posh import Plan
from posh_arena.libraries import Libraries, PathLike
from posh_arena.match.model import Match

DEFAULT_SEED = 1


@dataclass(frozen=True)
class PlanText:
    """The text of a plan that need not be saved, such as the editor's. `file` names it in messages.

    `used` has the texts of the files that it uses, as `Plan.used_texts`. Without it, they are read from
    beside `file`.
    """

    text: str
    file: str = "plan.lap"
    used: Mapping[str, str] | None = None


PlanLike = Plan | PlanText | PathLike


@dataclass(frozen=True)
class Contender:
    """A plan with a name, libraries or a race of its own.

    `plan` is a `Plan`, a path or a shipped plan's name. `name` replaces the file's name in results.
    """

    plan: PlanLike
    _: KW_ONLY
    name: str | None = None
    libraries: Libraries = ()
    race: str | None = None


ContenderLike = PlanLike | Contender


@dataclass(frozen=True)
class MatchConfig:
    """What a user asks to play, by the names and paths that they gave. `build_match` makes it a `Match`.

    `libraries` and `race` are for `plan`, and `vs_libraries` for its opponent. What is left out is as the
    `scenario` says, or else the world's default.

    With `base`, that match is played again, and what is left out is as it was there. `plan` is then a new
    version of the contender who was `player`, and `vs` replaces the other.
    """

    plan: ContenderLike | None = None
    vs: ContenderLike | None = None
    _: KW_ONLY
    world: PathLike | None = None
    map: PathLike | None = None
    seed: int | None = None
    limit_seconds: float | None = None
    libraries: Libraries = ()
    rules: PathLike | None = None
    race: str | None = None
    base: Match | None = None
    player: int = 0
    scenario: PathLike | None = None
    vs_libraries: Libraries = ()


class MatchOptions(TypedDict, total=False):
    """The fields of `MatchConfig` that hold for a whole series of matches, as keyword options."""

    world: PathLike | None
    seed: int | None
    limit_seconds: float | None
    libraries: PathLike | Iterable[PathLike]
    vs_libraries: PathLike | Iterable[PathLike]
    rules: PathLike | None
    race: str | None
    scenario: PathLike | None


def as_contender(given: ContenderLike) -> Contender:
    """Wrap a bare plan in a `Contender`."""
    return given if isinstance(given, Contender) else Contender(given)


def as_contenders(given: ContenderLike | Iterable[ContenderLike]) -> tuple[Contender, ...]:
    """Return one plan, or several, as contenders."""
    listed = [given] if isinstance(given, str | os.PathLike | Plan | PlanText | Contender) else given
    return tuple(map(as_contender, listed))
