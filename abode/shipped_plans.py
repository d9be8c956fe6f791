"""What the editor lists of the shipped plans. It reads only their first lines, so that it opens quickly."""

from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from plans import shipped
from posh.plan.edits import documentation_of
from posh.plan.reader import read_syntax
from posh.plan.syntax.ast_builder import TOP_LEVEL_KEYWORDS
from posh.plan.syntax.lexer import tokenise


class ShippedPlan(NamedTuple):
    """A shipped plan's name, file and world, and what its documentation says of it."""

    name: str
    path: Path
    world: str
    about: str


@cache
def shipped_plans() -> tuple[ShippedPlan, ...]:
    """Return every shipped plan."""
    found = []
    for name, path in shipped().items():
        if plan := read_syntax(_without_definitions(path.read_text("utf-8")), name)[0]:
            title, _, notes = documentation_of(plan)
            found.append(ShippedPlan(name, path, plan.world or "", " ".join((notes or title).split())))
    return tuple(found)


def _without_definitions(text: str) -> str:
    """Return a plan's text as far as its first definition or its drives, closed there."""
    for bracket, word in pairwise(tokenise(text)):
        if bracket == "(" and word in TOP_LEVEL_KEYWORDS and word != "documentation":
            return f"{text[: bracket.start]})"
    return text
