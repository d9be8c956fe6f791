"""Lays out the explanations that `posh why` prints."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter

import typer

from posh.timefmt import format_moment, format_time
from posh_arena.explain import sentences
from posh_arena.explain.results import (
    ActionRecord,
    Cause,
    ClauseRecord,
    Explanation,
    Overview,
    ReasonCount,
    TickTrace,
    TraceStep,
)
from posh_arena.explain.values import value_text
from posh_arena.explain.why import Why
from posh_arena.recording import Recording
from posh_arena.recording.reader import TimedMark
from posh_cli.output.text import visible

_MAX_REASONS = 3
_MAX_NOTES = 8
_MAX_COLUMN = 70  # characters; a longer cell pushes on only its own row
_MAX_TICKS = 6  # that share a time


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
                sentences.results_text(one),
            )
            for one in overview.elements
        ],
        right={1},
    )
    if overview.hold_ups:
        yield ""
        yield "What held back the drives below it"
        yield from (f"  {sentences.hold_up_text(one)}" for one in overview.hold_ups)
    if never := [one for one in overview.elements if not one.fired]:
        yield ""
        yield "What never fired"
        yield from (f"  {sentences.headline(why.explain(one.name))}" for one in never)
    yield ""
    failing = [one for one in overview.actions if one.failed]
    yield "Actions that failed" if failing else "No action failed."
    for action in failing:
        yield f"  {action.name} failed {action.failed:,} of {action.calls:,} times"
        yield from _reason_lines(action.reasons, lambda reason: reason or "no reason was given")
    if lasting := [one for one in overview.actions if one.running]:
        yield ""
        yield "Actions that took time"
    for action in sorted(lasting, key=lambda one: -one.running):
        yield from _lasting_lines(action)


def note_lines(notes: Iterable[TimedMark]) -> Iterator[str]:
    """Yield the commonest notes, if there are any. Those that differ only in their numbers count as one."""
    alike: defaultdict[str, list[TimedMark]] = defaultdict(list)
    for one in notes:
        alike[one.topic].append(one)
    common = sorted(alike.values(), key=len, reverse=True)
    rows = [
        (f"{len(one):,}", one[-1].text, _span(one[0].seconds, one[-1].seconds)) for one in common[:_MAX_NOTES]
    ]
    if rest := common[_MAX_NOTES:]:
        rows.append((f"{sum(map(len, rest)):,}", "other notes, which --at shows in their ticks", ""))
    if rows:
        yield from ("", "Notes", *_columns(rows, right={0}))


def stop_lines(recording: Recording, player: int) -> Iterator[str]:
    """Yield the player's fault, or whatever else cut the recording short, if anything did."""
    fault = recording.result.players[player].fault if recording.result else None
    if cause := fault.message if fault else recording.problem:
        yield from ("", "Why it stopped", *(f"  {line}" for line in cause.splitlines()))


def element_lines(found: Explanation) -> Iterator[str]:
    """Yield the explanation of one drive or element."""
    yield sentences.headline(found)
    if results := sentences.results_text(found.element):
        yield f"  Of those: {results}."
    if found.held_back_by and found.element.fired:
        yield f"  {sentences.hold_up_text(found.held_back_by)}"
    yield ""
    yield f"Of {found.ticks:,} ticks"
    rows: list[tuple[str, ...]] = [
        (sentences.percent(one.share), sentences.cause_text(one.cause), _span(one.first, one.last))
        for one in found.shares
    ]
    yield from _columns(rows, right={0})
    if found.clauses:
        yield ""
        yield "Its trigger"
    rows = []
    for one in found.clauses:
        rows += [_clause_row(one, ""), *(_clause_row(branch, "  ") for branch in one.branches)]
    yield from _columns(rows)


def moment_lines(plan: str, trace: TickTrace, why: Why, last: int | None) -> Iterator[str]:
    """Yield the steps of a tick, after those of the earlier ones that share its time."""
    first = max(trace.same_time[0], trace.number - _MAX_TICKS + 1)
    if first > trace.same_time[0]:
        yield f"Ticks {trace.same_time[0]:,} to {first - 1:,} have this time too. To see one, give --tick N."
        yield ""
    for number in range(first, trace.number):
        yield from trace_lines(plan, why.tick(number), alone=False, last=last)
        yield ""
    yield from trace_lines(plan, trace, alone=False, last=last)


def trace_lines(plan: str, trace: TickTrace, *, alone: bool, last: int | None) -> Iterator[str]:
    """Yield one tick's steps. `alone` is for only one element's verdict, and `last` is a unit's last tick."""
    when = format_moment(trace.seconds)
    if alone:
        yield f"{trace.verdicts[0].element} at {when}: {sentences.verdict_text(trace.verdicts[0], trace)}."
        yield ""
    yield f"{plan} at {when}, tick {trace.number:,}{', its last' if trace.number == last else ''}"
    rows = []
    for name, steps in groupby(trace.steps, _subject):
        own = [row for _, run in groupby(steps, attrgetter("within")) for row in _rows([*run], trace)]
        rows += [("" if at else name, *row) for at, row in enumerate(own)]
    yield from _columns(rows)
    yield from (f"  Note: {text}" for text in trace.notes)
    if trace.outcome is None:
        yield "  Then a primitive raised."
    elif trace.outcome == "lost":
        yield "  No drive was ready."
    elif not alone:
        passed = Cause("outranked", trace.drive or "")
        if names := [one.element for one in trace.verdicts if one.cause == passed]:
            yield f"  Outranked, and not read: {', '.join(names)}."
        if trace.held_back:
            stuck = sentences.stuck_now_text(trace)
            yield f"  {trace.drive} has no period, so it holds them back while {stuck}."
    if trace.progress and not alone:
        yield ""
        yield "Under way"
        yield from _columns(
            [
                (one.drive, one.pattern or "", sentences.progress_text(one, trace.seconds))
                for one in trace.progress
            ]
        )


def _rows(steps: Sequence[TraceStep], trace: TickTrace) -> Iterator[tuple[str, str]]:
    """Yield the marks and words of some steps. Those that are one clause's branches go under that clause."""
    rows = []
    for step in steps:
        rows.append((_mark(step), sentences.step_text(step, trace)))
        rows += [("-", f"{text} was not read") for text in step.skipped]
    if clause := steps[0].within:
        yield _mark(steps[-1]), clause  # reading stops at the branch that decides it
        rows = [("", f"{mark:<3}  {words}") for mark, words in rows]
    yield from rows


def _mark(step: TraceStep) -> str:
    return {True: "yes", False: "no", None: ""}[step.held if step.kind == "sensed" else None]


def _subject(step: TraceStep) -> str:
    if step.goal:
        return f"goal of {step.goal}"
    named = step.kind in ("fired", "chosen", "waiting", "spent", "done")
    return step.element or step.drive or (step.name if named else "")


def _clause_row(record: ClauseRecord, indent: str) -> tuple[str, str, str]:
    clause, near = record.clause, ""
    if miss := record.closest:
        against = f" against {value_text(miss.other, miss.value)}" if clause.other else ""
        value = sentences.reading_text(clause, miss.value, miss.other)
        near = f"nearest miss {value}{against}, {sentences.moment_text(miss)}"
    held = f"held in {record.held:,} of {record.read:,} readings" if record.read else "never read"
    return indent + clause.text, held, near


def _lasting_lines(action: ActionRecord) -> Iterator[str]:
    calls = "once" if action.calls == 1 else f"{action.calls:,} times"
    firings = f"{action.running:,} firing{'' if action.running == 1 else 's'}"
    yield f"  {action.name} was called {calls}, and ran on after {firings}"
    yield from _reason_lines([one for one in action.waits if one.reason], "waiting: {}".format)
    yield from _reason_lines(action.halts, lambda cause: f"halted, as {sentences.halt_text(cause)}")


def _reason_lines(reasons: Sequence[ReasonCount], words: Callable[[str], str]) -> Iterator[str]:
    rows = [
        (f"{one.count:,}", words(one.reason), _span(one.first, one.last)) for one in reasons[:_MAX_REASONS]
    ]
    if rest := reasons[_MAX_REASONS:]:
        rows.append((f"{sum(one.count for one in rest):,}", "other reasons, which --json lists", ""))
    yield from (f"  {line}" for line in _columns(rows, right={0}))


def _span(first: float | None, last: float | None) -> str:
    if first is None or last is None:
        return ""
    start, end = format_time(first), format_time(last)
    return f"at {start}" if start == end else f"{start} to {end}"


def _columns(rows: Sequence[tuple[str, ...]], right: Iterable[int] = ()) -> Iterator[str]:
    lengths = ([len(cell) for cell in column] for column in zip(*rows, strict=True))
    widths = [max([one for one in column if one <= _MAX_COLUMN], default=0) for column in lengths]
    for row in rows:
        cells = (
            cell.rjust(widths[at]) if at in right else cell.ljust(widths[at]) for at, cell in enumerate(row)
        )
        yield "  " + "  ".join(cell for cell in cells if cell)
