"""Prints the results of `posh tournament` and `posh compare`."""

from rich.console import Console
from rich.measure import Measurement
from rich.table import Table as Grid
from rich.text import Text

from posh_arena.tournament.comparison import Comparison, Pair
from posh_arena.tournament.report.tables import TextTable, counted, number
from posh_arena.tournament.report.verdicts import describe, opponents_table
from posh_arena.tournament.rows import Row
from posh_cli.output.text import visible

_MAX_PAIRS_SHOWN = 12
_ANY_WIDTH = 10_000


def print_tables(tables: list[TextTable]) -> None:
    """Print tables under their titles, however wide they are."""
    for at, table in enumerate(tables):
        grid = Grid(box=None, pad_edge=False, header_style="dim")
        for column, heading in enumerate(table.header):
            grid.add_column(_text(heading), justify="left" if column < table.name_columns else "right")
        for row in table.rows:
            grid.add_row(*map(_text, row))
        # A narrow terminal may wrap a line, but no number may be cut short.
        out = Console(width=_ANY_WIDTH)
        out.width = Measurement.get(out, out.options, grid).maximum
        out.print(Text(("\n" if at else "") + visible(table.title), style="bold"), soft_wrap=True)
        out.print(grid)


def print_comparison(comparison: Comparison) -> None:
    """Print the verdict, both plans' measures, each opponent's, and the matches whose results differ."""
    out, verdict = Console(highlight=False, soft_wrap=True), describe(comparison)
    out.print(Text(visible(verdict.headline), style="bold"))
    for line in verdict.lines:
        out.print(Text(visible(line)))
    tables = [opponents_table(comparison)] if comparison.opponents[1:] else []
    if tables := tables + ([_differences_table(comparison)] if comparison.parted else []):
        out.print()
        print_tables(tables)
    if len(comparison.parted) > _MAX_PAIRS_SHOWN:
        out.print(f"... and {len(comparison.parted) - _MAX_PAIRS_SHOWN:,} more, which --json lists.")


def _text(cell: str) -> Text:
    return Text(visible(cell))


def _differences_table(comparison: Comparison) -> TextTable:
    def cell(row: Row) -> str:
        return f"{row.counted_as}, {'by a fault' if row.blame else number(row.score)}"

    def line(pair: Pair) -> list[str]:
        against = [] if pair.a.opponent is None else [pair.a.opponent, str(pair.a.side + 1)]
        numbers = f"{pair.a.number}, {pair.b.number}"
        return [str(pair.a.seed), pair.a.map, *against, cell(pair.a), cell(pair.b), numbers]

    header = [
        "seed",
        "map",
        *([] if comparison.measure == "score" else ["opponent", "player"]),
        *comparison.plans,
        "matches",
    ]
    seeds = counted(len({pair.a.seed for pair in comparison.parted}), "seed", "seeds")
    return TextTable(
        f"Their results differ on {seeds}",
        len(header) - 3,
        header,
        [*map(line, comparison.parted[:_MAX_PAIRS_SHOWN])],
    )
