"""The summary of a comparison or a tournament as HTML, in the words and tables of the command line.

A link has a `match` to review, an `element` to select, or an `opponent` whose matches to list.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from html import escape
from itertools import groupby

from abode.debugger.experiments.report_view import description_html, link, paragraph, styled, table_html
from posh_arena.experiments.history import Series
from posh_arena.tournament.comparison import compare_rows
from posh_arena.tournament.findings import FindingCount, count_findings
from posh_arena.tournament.report import tables
from posh_arena.tournament.report.tables import TextTable, counted
from posh_arena.tournament.report.verdicts import Description, describe, describe_tournament, opponents_table
from posh_arena.tournament.standings import measure_of, summarise


def summary_html(series: Series, unfinished: str) -> Iterator[str]:
    """Yield the parts of a summary. If there is an `unfinished` headline, it takes the verdict's place."""
    schedule, rows = series.schedule, series.rows
    findings = count_findings(rows)
    if series.kind == "comparison":
        comparison = compare_rows(schedule, rows)
        description = describe(comparison) if comparison.matches else Description("", [])
        listed = [opponents_table(comparison)] if comparison.opponents[1:] and comparison.matches else []
        findings = tuple(one for one in findings if one.plan == schedule.name(0))
    else:
        result = summarise(schedule, rows)
        description, listed = describe_tournament(result), tables.standings_tables(result)
    # A verdict that was tested after every match would often be a false one, so it waits for them all.
    yield description_html(Description(unfinished, description.lines) if unfinished else description)
    if faults := [row for row in rows if row.outcome == "fault"]:
        count, first = counted(len(faults), "match", "matches"), faults[0]
        yield paragraph(f"{count} ended in a fault. {tables.fault_rule(measure_of(schedule))}", "worse")
        yield f"<p>{link(f'Match {first.number}', match=first.number)}: {escape(first.reason)}</p>"
    by_plan = [list(counts) for _, counts in groupby(findings, lambda one: one.plan)]
    reasons = [
        table_html(table, partial(_finding_cell, counts, schedule.name(0)))
        for table, counts in zip(tables.findings_tables(findings), by_plan, strict=True)
    ]
    standings = [table_html(table, partial(_standing_cell, table)) for table in listed]
    yield from (*standings[:1], *reasons, *standings[1:])


def _standing_cell(table: TextTable, row: int, column: int, text: str) -> str:
    heading = table.header[column]
    if heading == "opponent" and text != tables.ALL:
        return link(text, opponent=text)
    if heading == "change" and text != "0":
        return f"<b>{styled(text, 'better' if text.startswith('+') else 'worse')}</b>"
    return escape(text)


def _finding_cell(counts: Sequence[FindingCount], own: str, row: int, column: int, text: str) -> str:
    count = counts[row]
    if column == 1 and count.element and count.plan == own:
        return link(text, element=count.element)
    return link("review", match=count.example, plan=count.plan) if column == 3 else escape(text)
