"""What `posh tournament` and `posh compare` print."""

from rich.console import Console
from rich.measure import Measurement
from rich.table import TextTable as Grid
from rich.text import Text

from posh_arena.tournament.comparison import Comparison, Pair
from posh_arena.tournament.report.tables import TextTable, counted, interval_text, number, percent, signed
from posh_arena.tournament.rows import Row

_PAIRS_SHOWN = 12
_ANY_WIDTH = 10_000


def print_tables(tables: list[TextTable]) -> None:
    for at, table in enumerate(tables):
        grid = Grid(box=None, pad_edge=False, header_style="dim")
        for column, heading in enumerate(table.header):
            grid.add_column(Text(heading), justify="left" if column < table.names else "right")
        for row in table.rows:
            grid.add_row(*map(Text, row))
        # A narrow terminal may wrap a line, but no figure may be cut short.
        out = Console(width=_ANY_WIDTH)
        out.width = Measurement.get(out, out.options, grid).maximum
        out.print(Text(("\n" if at else "") + table.title, style="bold"), soft_wrap=True)
        out.print(grid)


def print_comparison(found: Comparison) -> None:
    out = Console(highlight=False, soft_wrap=True)
    a, b = found.plans
    style, measure = (number, "Mean score") if found.measure == "score" else (percent, "Win rate")
    verdict = f"{a} is {found.verdict} than {b}."
    if found.verdict == "not yet known":
        verdict = f"It is not yet known whether {a} is better or worse than {b}."
    out.print(Text(verdict, style="bold"))
    sound = found.matches - found.faults
    played = counted(sound, "match", "matches")
    out.print(Text(f"{measure} over {played} each: {a} {style(found.a)}, {b} {style(found.b)}."))
    interval = interval_text(found.interval, lambda end: signed(end, style))
    out.print(Text(f"Difference: {signed(found.difference, style)} (95% interval {interval})."))
    if found.faults:
        out.print(f"Left out: {counted(found.faults, 'pair', 'pairs')} of matches with a fault.")
    if found.parted:
        out.print()
        print_tables([_parted(found)])
        if len(found.parted) > _PAIRS_SHOWN:
            out.print(f"... and {len(found.parted) - _PAIRS_SHOWN:,} more, which --json lists.")
    elif sound:
        out.print("They part on no seed.")


def _parted(found: Comparison) -> TextTable:
    def told(row: Row) -> str:
        return f"{row.outcome}, {number(row.score)}"

    def line(pair: Pair) -> list[str]:
        against = [] if pair.a.opponent is None else [pair.a.opponent, str(pair.a.side + 1)]
        numbers = f"{pair.a.number}, {pair.b.number}"
        return [str(pair.a.seed), pair.a.map, *against, told(pair.a), told(pair.b), numbers]

    header = [
        "seed",
        "map",
        *([] if found.measure == "score" else ["opponent", "player"]),
        *found.plans,
        "matches",
    ]
    seeds = counted(len({pair.a.seed for pair in found.parted}), "seed", "seeds")
    return TextTable(
        f"They part on {seeds}", len(header) - 3, header, [*map(line, found.parted[:_PAIRS_SHOWN])]
    )
