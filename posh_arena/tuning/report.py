"""A tuning's result in words, the same in the terminal and in the editor."""

from posh_arena.tournament.report.tables import TextTable, counted, fault_rule, number, percent
from posh_arena.tournament.report.verdicts import Description, difference_text
from posh_arena.tuning.result import TuningResult
from posh_arena.tuning.space import plan_number

_MEASURES = {"win_rate": "Win rate", "score": "Mean score", "fitness": "Mean fitness"}
_UNCHANGED = "No gain: the search found nothing better than the plan as it is."
_VERDICTS = {
    "better": "The tuned plan is better.",
    "worse": "The tuned plan is worse: keep the old one.",
    "not yet known": "No gain is shown: the difference may be chance.",
}


def describe_tuning(result: TuningResult) -> Description:
    """Return the verdict on a tuned plan, and the sentences that give its gain."""
    formatter = percent if result.measure == "win_rate" else number
    played = counted(result.matches, "match", "matches")
    means = f"{formatter(result.before)} before, {formatter(result.after)} after"
    lines = [
        f"{_MEASURES[result.measure]} over {played} on unseen seeds: {means}.",
        f"Gain: {difference_text(result.gain, result.interval, formatter)}.",
    ]
    if result.faults_before or result.faults_after:
        faults = f"{result.faults_before:,} before, {result.faults_after:,} after"
        lines.append(f"Matches with a fault: {faults}. {fault_rule(result.measure)}")
    return Description(_VERDICTS[result.verdict] if result.changes else _UNCHANGED, lines, result.verdict)


def changes_table(result: TuningResult, title: str) -> TextTable:
    """Return the table of the numbers that a search changed."""
    rows = [
        [one.name, str(one.line or ""), format_value(one.before), format_value(one.after)]
        for one in result.changes
    ]
    return TextTable(title, 1, ["name", "line", "before", "after"], rows)


def format_value(value: float | list[float]) -> str:
    """Format a tunable's value. A row is given by its length."""
    return counted(len(value), "number", "numbers") if isinstance(value, list) else plan_number(value)
