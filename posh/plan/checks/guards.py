"""Checks of one trigger, goal or condition at a time."""

from collections.abc import Callable, Sequence

from posh.diagnostics import Fix, Report, quoted, source_fix
from posh.plan.checks.value_ranges import ValueRanges
from posh.plan.model import Condition, Guard, Node, Plan, conditions_in, guards_of


def check_guards(plan: Plan, ranges: ValueRanges, report: Report) -> None:
    """Report conditions that always or never hold, are repeated, or contradict each other."""
    for condition in conditions_in(plan):
        _check_comparison(condition, ranges, report)
    for role, guard in guards_of(plan):
        _check_repeats(role, guard, report)
        _check_contradiction(role, guard, ranges, report)


def _warn(report: Report, code: str, parts: Sequence[str | Condition], fix: str | Fix) -> None:
    """Warn at the first condition in `parts`, which make up the message in both notations."""

    def written(node: Node) -> str:
        return " ".join(report.source.text[node.span.start : node.span.end].split())

    def infix(test: Condition) -> str:
        return f"{test.sense.text} {test.symbol} {written(test.value)}" if test.value else test.sense.text

    def message(notation: Callable[[Condition], str]) -> str:
        return "".join(part if isinstance(part, str) else quoted(notation(part)) for part in parts)

    span = next(part.span for part in parts if isinstance(part, Condition))
    report.add("warning", span, code, message(written), fix, message(infix))


def condition_key(condition: Condition) -> tuple[object, ...]:
    """A key that is equal for two conditions that make the same test, however they are spelt."""
    test = (condition.symbol, condition.value.value) if condition.value else ()
    return (condition.sense.text, *test)


def _check_comparison(condition: Condition, ranges: ValueRanges, report: Report) -> None:
    name, value = condition.sense.text, condition.value
    # Old plans write (succeed 0) to mean "never", on purpose.
    if value is None or (name in ranges.built_in and value.value in (0, 1)):
        return
    classes, passing = ranges.classes[name], ranges.passing(condition)
    if passing not in (0, classes.possible):
        return
    fix: Fix | str
    if classes.description is None:
        cause, fix = "nothing is above or below nil", source_fix(f"write ({name} nil ==) or ({name} nil !=)")
    elif classes.description == "true or false" or name in ranges.built_in:
        cause = f"{quoted(name)} is true or false"
        fix = source_fix(f"write ({name}) for true or ({name} 0 =) for false, or use a sense that counts")
    else:
        cause, fix = f"{quoted(name)} is {classes.description}", "compare it with a value that it can have"
    verdict = f" {'always' if passing else 'never'} holds, because {cause}"
    _warn(report, "bad-comparison", [condition, verdict], fix)


def _check_repeats(role: str, guard: Guard, report: Report) -> None:
    seen = set()
    for condition in guard.conditions:
        if (key := condition_key(condition)) in seen:
            fix = "remove it, or test another sense"
            _warn(report, "duplicate-condition", [f"this {role} already tests ", condition], fix)
        seen.add(key)


def _check_contradiction(role: str, guard: Guard, ranges: ValueRanges, report: Report) -> None:
    left: dict[str, int] = {}
    for index, condition in enumerate(guard.conditions):
        sense, passing = condition.sense.text, ranges.passing(condition)
        if not passing:
            return  # intended, as (fail) is, or else reported as a bad comparison
        left[sense] = left.get(sense, -1) & passing
        if left[sense]:
            continue
        earlier = [other for other in guard.conditions[:index] if other.sense.text == sense]
        conflicting = [other for other in earlier if not ranges.passing(other) & passing][:1] or earlier
        message: list[str | Condition] = [f"this {role} can never hold: ", condition]
        for at, other in enumerate(conflicting[:3]):
            message += [" with " if at else " contradicts ", other]
        if role == "goal":
            fix = "all of a goal's conditions must hold at once, so change or remove one"
            _warn(report, "impossible-goal", message, fix)
        else:
            fix = "change or remove one; for 'either', give each a drive or element of its own"
            _warn(report, "contradictory-trigger", message, fix)
        return
