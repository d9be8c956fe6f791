"""A review's findings, fights and build orders as HTML, which both a browser and Qt can show.

A link's fragment is a query. `t` is a game time, `element` a name in the plan, `x` and `y` a place in tiles,
and `finding` or `fight` the place in the review of what it belongs to. Where the reader `can_tune`, `tune` is
the place of a finding whose numbers to tune.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from heapq import nlargest
from itertools import zip_longest
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined

from posh.timefmt import format_time
from posh.world.review import Interval
from posh_arena.recording.pictures.colours import PLAYER_COLOURS
from posh_arena.review.results import Review

SECTION_TITLES = {"findings": "Findings", "fights": "Fights", "build_orders": "Build orders"}
_MAX_INTERVALS = 4  # that a finding lists


def sections_of(review: Review, *, can_tune: bool = False) -> dict[str, str]:
    """Return the HTML of each section that has something to say, by its key in `SECTION_TITLES`."""
    steps = list(zip_longest(*(one.build_order for one in review.players)))
    wanted = {"findings": True, "fights": review.fights, "build_orders": steps}
    template = templates().get_template("sections.html.jinja")
    return {
        name: template.render(section=name, review=review, steps=steps, can_tune=can_tune)
        for name in wanted
        if wanted[name]
    }


@cache
def templates() -> Environment:
    """Return the environment of this package's templates, which escapes whatever it is given."""
    made = Environment(
        loader=PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters.update(
        time=format_time, force=_force, longest=_longest, roughly=lambda cost: f"{float(f'{cost:.2g}'):,.0f}"
    )
    made.globals.update(link=_link, colour_of=player_colour)
    return made


def player_colour(player: int) -> str:
    """Return the colour that a player has on the map."""
    return PLAYER_COLOURS[player % len(PLAYER_COLOURS)]


def _link(at: tuple[float, float] | None = None, **query: object) -> str:
    query |= {"x": round(at[0], 1), "y": round(at[1], 1)} if at else {}
    return "#" + urlencode({key: value for key, value in query.items() if value is not None}, quote_via=quote)


def _longest(intervals: Sequence[Interval]) -> list[Interval]:
    return sorted(nlargest(_MAX_INTERVALS, intervals, key=lambda one: one[1] - one[0]))


def _force(kinds: Mapping[str, int]) -> str:
    counts = (f"{kind.replace('_', ' ')}\N{NO-BREAK SPACE}×{count}" for kind, count in kinds.items())
    return ", ".join(counts) or "nothing"
