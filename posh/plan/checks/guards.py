"""Checks of one trigger, goal or condition at a time."""

from posh.diagnostics import Report, quoted
from posh.plan.checks.value_ranges import Readings, conditions_in, guards_of
from posh.plan.model import Condition, Guard, Node, Plan


def check_guards(plan: Plan, readings: Readings, report: Report) -> None:
    for condition in conditions_in(plan):
        _check_comparison(condition, readings, report)
    for role, guard in guards_of(plan):
        _check_repeats(role, guard, report)
        _check_contradiction(role, guard, readings, report)


def written(node: Node, report: Report) -> str:
    return quoted(" ".join(report.source.text[node.span.start : node.span.end].split()))


def condition_key(condition: Condition) -> tuple[object, ...]:
    """Equal for two conditions that make the same test, however they are spelt."""
    test = (condition.symbol, condition.value.value) if condition.value else ()
    return (condition.sense.text, *test)


def _check_comparison(condition: Condition, readings: Readings, report: Report) -> None:
    name, value = condition.sense.text, condition.value
    # Old plans write (succeed 0) to mean "never", on purpose.
    if value is None or (name in readings.fixed and value.value in (0, 1)):
        return
    scale, passing = readings.scales[name], readings.passing(condition)
    if passing not in (0, scale.possible):
        return
    verdict = f"{written(condition, report)} {'always' if passing else 'never'} holds"
    if scale.description is None:
        cause, fix = "nothing is above or below nil", f"write ({name} nil ==) or ({name} nil !=)"
    elif scale.description == "true or false" or name in readings.fixed:
        cause = f"{quoted(name)} is true or false"
        fix = f"write ({name}) for true or ({name} 0 =) for false, or use a sense that counts"
    else:
        cause, fix = f"{quoted(name)} is {scale.description}", "compare it with a value that it can have"
    report.warning(condition.span, "bad-comparison", f"{verdict}, because {cause}", fix)


def _check_repeats(role: str, guard: Guard, report: Report) -> None:
    seen = set()
    for condition in guard.conditions:
        if (key := condition_key(condition)) in seen:
            message = f"this {role} already tests {written(condition, report)}"
            report.warning(condition.span, "duplicate-condition", message, "remove it, or test another sense")
        seen.add(key)


def _check_contradiction(role: str, guard: Guard, readings: Readings, report: Report) -> None:
    left: dict[str, int] = {}
    for index, condition in enumerate(guard.conditions):
        sense, passing = condition.sense.text, readings.passing(condition)
        if not passing:
            return  # meant, as (fail) is, or else reported as a bad comparison
        left[sense] = left.get(sense, -1) & passing
        if left[sense]:
            continue
        earlier = [other for other in guard.conditions[:index] if other.sense.text == sense]
        rivals = [other for other in earlier if not readings.passing(other) & passing][:1] or earlier
        against = " with ".join(written(other, report) for other in rivals[:3])
        message = f"this {role} can never hold: {written(condition, report)} contradicts {against}"
        if role == "goal":
            fix = "all of a goal's conditions must hold at once, so change or remove one"
            report.warning(condition.span, "impossible-goal", message, fix)
        else:
            fix = "change or remove one; for 'either', give each a drive or element of its own"
            report.warning(condition.span, "contradictory-trigger", message, fix)
        return
