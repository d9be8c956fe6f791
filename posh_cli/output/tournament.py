"""Prints the results of `posh tournament` and `posh compare`."""

from rich.console import Console
from rich.measure import Measurement
from rich.table import Table as Grid
from rich.text import Text

from posh_arena.tournament.comparison import Comparison, Pair
from posh_arena.tournament.report.tables import TextTable, counted, interval_text, number, percent, signed
from posh_arena.tournament.rows import Row
from posh_arena.tournament.statistics import MIN_SEEDS_FOR_VERDICT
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
    """Print the verdict, both plans' measures, and the matches whose results differ."""
    out = Console(highlight=False, soft_wrap=True)
    a, b = map(visible, comparison.plans)
    formatter, measure = (number, "Mean score") if comparison.measure == "score" else (percent, "Win rate")
    verdict = f"{a} is {comparison.verdict} than {b}."
    if comparison.verdict == "not yet known":
        verdict = f"It is not yet known whether {a} is better or worse than {b}."
    out.print(Text(verdict, style="bold"))
    valid = comparison.matches - comparison.left_out
    played = counted(valid, "match", "matches")
    out.print(
        Text(f"{measure} over {played} each: {a} {formatter(comparison.a)}, {b} {formatter(comparison.b)}.")
    )
    interval = interval_text(comparison.interval, lambda end: signed(end, formatter))
    out.print(Text(f"Difference: {signed(comparison.difference, formatter)} (95% interval {interval})."))
    if 0 < len({pair.a.seed for pair in comparison.parted}) < MIN_SEEDS_FOR_VERDICT:
        out.print(f"A verdict needs at least {MIN_SEEDS_FOR_VERDICT} seeds that differ: raise --matches.")
    for name, forfeits in zip((a, b), comparison.forfeits, strict=True):
        if forfeits:
            out.print(Text(f"{name} lost {counted(forfeits, 'match', 'matches')} by a fault of its own."))
    if comparison.left_out:
        out.print(f"Left out: {counted(comparison.left_out, 'pair', 'pairs')} of matches with a fault.")
    if comparison.parted:
        out.print()
        print_tables([_differences_table(comparison)])
        if len(comparison.parted) > _MAX_PAIRS_SHOWN:
            out.print(f"... and {len(comparison.parted) - _MAX_PAIRS_SHOWN:,} more, which --json lists.")
    elif valid:
        out.print("Their results are the same on every seed.")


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
