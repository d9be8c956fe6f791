"""Lays out the explanations that `posh why` prints."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import typer

from posh_arena.explain import sentences
from posh_arena.explain.results import ActionRecord, Explanation, Overview, TickTrace, TraceStep
from posh_arena.explain.why import Why
from posh_arena.timefmt import format_moment, format_time
from posh_cli.output.text import visible

_MAX_REASONS = 3


def print_lines(lines: Iterable[str]) -> None:
    """Print lines, with those that are not indented as bold headings."""
    for line in lines:
        typer.echo(typer.style(visible(line).rstrip(), bold=not line.startswith(" ")))


def overview_lines(plan: str, overview: Overview, why: Why, units: int) -> Iterator[str]:
    """Yield a whole match's explanation. `units` is the number that it sums over, or 0 for one agent."""
    whose = f" of {sentences.units_text(units)}" if units else ""
    idle = f", in {sentences.percent(overview.idle_ticks / overview.ticks)} of which no drive fired"
    yield f"{plan}: {overview.ticks:,} ticks{whose}{idle if overview.idle_ticks else ''}"
    yield ""
    yield "How often each fired"
    yield from _columns(
        [
            (
                one.name,
                f"{one.fired:,}" if one.fired else "never",
                _span(one.first, one.last),
                f"in {sentences.units_text(one.unit_count)}" if one.unit_count else "",
            )
            for one in overview.elements
        ],
        right={1},
    )
    if never := [one for one in overview.elements if not one.fired]:
        yield ""
        yield "What never fired"
        yield from (f"  {sentences.headline(why.explain(one.name))}" for one in never)
    yield ""
    failing = [one for one in overview.actions if one.failed]
    yield "Actions that failed" if failing else "No action failed."
    for action in failing:
        yield from _action_lines(action)


def element_lines(found: Explanation) -> Iterator[str]:
    """Yield the explanation of one drive or element."""
    yield sentences.headline(found)
    yield ""
    yield f"Of {found.ticks:,} ticks"
    rows = [
        (sentences.percent(one.share), sentences.cause_text(one.cause), _span(one.first, one.last))
        for one in found.shares
    ]
    yield from _columns(rows, right={0})
    if found.clauses:
        yield ""
        yield "Its trigger"
    clauses = []
    for one in found.clauses:
        held = f"held in {one.held:,} of {one.read:,} readings" if one.read else "never read"
        miss = one.closest
        near = miss and f"nearest miss {sentences.value_text(miss.value)}, {sentences.moment_text(miss)}"
        clauses.append((one.clause.text, held, near or ""))
    yield from _columns(clauses)


def trace_lines(plan: str, trace: TickTrace, *, alone: bool, last: bool = False) -> Iterator[str]:
    """Yield one tick's steps. `alone` is for only one element's verdict, and `last` for a unit's last."""
    when = format_moment(trace.seconds)
    if alone:
        yield f"{trace.verdicts[0].element} at {when}: {sentences.verdict_text(trace.verdicts[0], trace)}."
        yield ""
    yield f"{plan} at {when}, tick {trace.number:,}{', its last' if last else ''}"
    rows = []
    for name, steps in groupby(trace.steps, _subject):
        for at, step in enumerate(steps):
            mark = {True: "yes", False: "no", None: ""}[step.held if step.kind == "sensed" else None]
            rows.append(("" if at else name, mark, sentences.step_text(step, trace)))
    yield from _columns(rows)
    if trace.outcome is None:
        yield "  Then a primitive raised, which ended the match."
    elif trace.outcome == "lost":
        yield "  No drive was ready."
    elif not alone and (passed := [one for one in trace.verdicts if one.cause.status == "outranked"]):
        drive = next(step.name for step in trace.steps if step.kind == "fired")
        if names := [one.element for one in passed if one.cause.by == drive and not one.cause.via]:
            yield f"  Outranked, and not read: {', '.join(names)}."


def _subject(step: TraceStep) -> str:
    if step.goal:
        return f"goal of {step.goal}"
    return step.element or (step.name if step.kind in ("fired", "chosen", "waiting", "spent") else "")


def _action_lines(action: ActionRecord) -> Iterator[str]:
    yield f"  {action.name} failed {action.failed:,} of {action.calls:,} times"
    rows = [
        (f"{one.count:,}", one.reason or "no reason was given", _span(one.first, one.last))
        for one in action.reasons[:_MAX_REASONS]
    ]
    if rest := action.reasons[_MAX_REASONS:]:
        rows.append((f"{sum(one.count for one in rest):,}", "other reasons, which --json lists", ""))
    yield from (f"  {line}" for line in _columns(rows, right={0}))


def _span(first: float | None, last: float | None) -> str:
    if first is None or last is None:
        return ""
    start, end = format_time(first), format_time(last)
    return f"at {start}" if start == end else f"{start} to {end}"


def _columns(rows: Sequence[tuple[str, ...]], right: Iterable[int] = ()) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            cell.rjust(widths[at]) if at in right else cell.ljust(widths[at]) for at, cell in enumerate(row)
        )
        yield "  " + "  ".join(cells)
