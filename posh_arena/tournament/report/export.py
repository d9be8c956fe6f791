"""Writes a tournament's results as CSV files and as a self-contained HTML page."""

import csv
import io
import shlex
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, StrictUndefined
from msgspec.structs import asdict

from posh.fileio import write_atomically
from posh.timefmt import format_time
from posh_arena.libraries import PathLike
from posh_arena.match.sharing import Sharing
from posh_arena.tournament.report.plots import ReportPlot, interval_plot, score_plot
from posh_arena.tournament.report.tables import counted, fault_rule, number, tables
from posh_arena.tournament.rows import Row
from posh_arena.tournament.schedule import Schedule
from posh_arena.tournament.standings import (
    Standing,
    TournamentResult,
    standing,
    summarise,
    with_forfeit_scores,
)

REPORT = "report.html"
REPORTS = "matches.csv", "pairings.csv", REPORT
_MAX_LISTED = 5000  # matches in the page
_STARTS_FORMULA = ("=", "+", "-", "@")


def write_reports(folder: PathLike, schedule: Schedule, rows: list[Row], warn: Callable[[str], None]) -> bool:
    """Write or replace the files named in `REPORTS`, never through a link, and return whether all were.

    `warn` is told of each that cannot be written, as when a spreadsheet has it open on Windows.
    """
    schedule, rows = Sharing(schedule).apply((schedule, rows))
    result, is_whole = summarise(schedule, rows), True
    columns = [name for name in Row.__struct_fields__ if name != "trace"]
    pairings = [_flatten(one) for one in result.pairings]
    contents = (
        _csv(columns, (asdict(row) | {"findings": _codes(row)} for row in result.results)),
        _csv(list(pairings[0]), pairings),
        _page(schedule, result).encode(),
    )
    for name, data in zip(REPORTS, contents, strict=True):
        try:
            write_atomically(Path(folder, name), data, follow_links=False)
        except OSError as error:
            is_whole = False
            warn(
                f"cannot write '{Path(folder, name)}': {error.strerror}. Close any program that has it open, "
                f"and run: posh tournament --out {shlex.quote(str(folder))} --report"
            )
    return is_whole


def _codes(row: Row) -> str:
    return " ".join(dict.fromkeys(one.code for one in row.findings or ()))


def _flatten(one: Standing) -> dict[str, object]:
    flat: dict[str, object] = {}
    for key, value in asdict(one).items():
        if key.endswith("_interval"):
            name = key.removesuffix("_interval")
            flat[f"{name}_low"], flat[f"{name}_high"] = value or (None, None)
        elif key != "interval":
            flat[key] = value
    return flat


def _csv(columns: Sequence[str], records: Iterable[Mapping[str, object]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows([_escape_formula(record[column]) for column in columns] for record in records)
    return text.getvalue().encode("utf-8-sig")  # without a byte order mark, Excel garbles accents


def _escape_formula(cell: object) -> object:
    """Return the cell as text if a spreadsheet would otherwise run it, as it would `=1+1`."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_STARTS_FORMULA) else cell


def _page(schedule: Schedule, result: TournamentResult) -> str:
    pages = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    pages.filters.update(number=number, time=format_time, counted=counted)
    template = pages.from_string(files(__package__).joinpath("report.html.jinja").read_text("utf-8"))
    return template.render(
        schedule=schedule,
        result=result,
        maps=[one.name for one in schedule.maps if one.name],
        tables=tables(result),
        plots=_plots(schedule, result),
        faults=[row for row in result.results if row.outcome == "fault"],
        fault_rule=fault_rule(result.measure),
        max_listed=_MAX_LISTED,
    )


def _plots(schedule: Schedule, result: TournamentResult) -> list[ReportPlot]:
    def label(one: Standing | Row) -> str:
        return one.plan if one.opponent is None else f"{one.plan} against {one.opponent}"

    measure = result.measure
    by_pairing: dict[str, list[Row]] = {label(one): [] for one in result.pairings}
    by_map: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in with_forfeit_scores(result.results, measure):
        by_pairing[label(row)].append(row)
        by_map[label(row)][row.map].append(row)
    title = "Mean score" if measure == "score" else "Win rate"
    plots = [interval_plot(title, [(label(one), one) for one in result.pairings], measure)]
    if len(schedule.maps) > 1:
        standings = [
            (f"{pairing} on {place}", standing(pairing, None, rows, measure))
            for pairing, places in by_map.items()
            for place, rows in places.items()
        ]
        plots.append(interval_plot(f"{title} by map", standings, measure))
    return [*plots, score_plot(list(by_pairing.items()), measure)]
