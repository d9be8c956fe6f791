"""Prints the results of `posh tournament` and `posh compare`."""

from rich.console import Console
from rich.measure import Measurement
from rich.table import Table as Grid
from rich.text import Text

from posh_arena.tournament.comparison import Comparison, Pair
from posh_arena.tournament.report.tables import TextTable, counted, interval_text, number, percent, signed
from posh_arena.tournament.rows import Row

_MAX_PAIRS_SHOWN = 12
_ANY_WIDTH = 10_000


def print_tables(tables: list[TextTable]) -> None:
    """Print tables under their titles, however wide they are."""
    for at, table in enumerate(tables):
        grid = Grid(box=None, pad_edge=False, header_style="dim")
        for column, heading in enumerate(table.header):
            grid.add_column(Text(heading), justify="left" if column < table.name_columns else "right")
        for row in table.rows:
            grid.add_row(*map(Text, row))
        # A narrow terminal may wrap a line, but no number may be cut short.
        out = Console(width=_ANY_WIDTH)
        out.width = Measurement.get(out, out.options, grid).maximum
        out.print(Text(("\n" if at else "") + table.title, style="bold"), soft_wrap=True)
        out.print(grid)


def print_comparison(comparison: Comparison) -> None:
    """Print the verdict, both plans' measures, and the matches whose results differ."""
    out = Console(highlight=False, soft_wrap=True)
    a, b = comparison.plans
    formatter, measure = (number, "Mean score") if comparison.measure == "score" else (percent, "Win rate")
    verdict = f"{a} is {comparison.verdict} than {b}."
    if comparison.verdict == "not yet known":
        verdict = f"It is not yet known whether {a} is better or worse than {b}."
    out.print(Text(verdict, style="bold"))
    valid = comparison.matches - comparison.faults
    played = counted(valid, "match", "matches")
    out.print(
        Text(f"{measure} over {played} each: {a} {formatter(comparison.a)}, {b} {formatter(comparison.b)}.")
    )
    interval = interval_text(comparison.interval, lambda end: signed(end, formatter))
    out.print(Text(f"Difference: {signed(comparison.difference, formatter)} (95% interval {interval})."))
    if comparison.faults:
        out.print(f"Left out: {counted(comparison.faults, 'pair', 'pairs')} of matches with a fault.")
    if comparison.parted:
        out.print()
        print_tables([_differences_table(comparison)])
        if len(comparison.parted) > _MAX_PAIRS_SHOWN:
            out.print(f"... and {len(comparison.parted) - _MAX_PAIRS_SHOWN:,} more, which --json lists.")
    elif valid:
        out.print("Their results are the same on every seed.")


def _differences_table(comparison: Comparison) -> TextTable:
    def cell(row: Row) -> str:
        return f"{row.outcome}, {number(row.score)}"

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
