"""`posh compare`: say whether one plan is better than another."""

from typing import Annotated, Any

import typer

from posh_arena.tournament.comparison import compare_rows
from posh_arena.tournament.config import make_config
from posh_cli.commands.tournament.run import play_tournament
from posh_cli.options import JsonOption
from posh_cli.output.terminal import print_json
from posh_cli.output.tournament import print_comparison
from posh_cli.series_options import SERIES_OPTIONS, OpponentsOption, with_options


@with_options(SERIES_OPTIONS)
def compare(
    a: Annotated[str, typer.Argument(metavar="A", help="The plan to judge, such as your edit.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The plan to judge it by.")],
    *,
    vs: OpponentsOption = None,
    options: dict[str, Any],
    as_json: JsonOption = False,
) -> None:
    """Say whether A is better than B, from matches on the same seeds and sides."""
    comparison = compare_rows(*play_tournament(make_config([a, b], vs or (), options), round_robin=False))
    if as_json:
        print_json(comparison.as_dict())
    else:
        print_comparison(comparison)
