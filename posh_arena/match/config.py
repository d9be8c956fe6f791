"""A plan as a script may give it."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass

from posh import Plan
from posh_arena.libraries import PathLike

PlanLike = Plan | PathLike


@dataclass(frozen=True)
class Contender:
    """A plan with a name, libraries or a race of its own."""

    plan: PlanLike
    _: KW_ONLY
    name: str | None = None
    libraries: PathLike | Sequence[PathLike] = ()
    race: str | None = None


ContenderLike = PlanLike | Contender


def contender_of(entry: ContenderLike) -> Contender:
    return entry if isinstance(entry, Contender) else Contender(entry)


def contenders_of(entries: ContenderLike | Iterable[ContenderLike]) -> list[Contender]:
    listed = [entries] if isinstance(entries, str | os.PathLike | Plan | Contender) else entries
    return list(map(contender_of, listed))
