"""Checks of one trigger, goal or condition at a time."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence

from posh.diagnostics import Fix, Report, quoted, source_fix
from posh.plan.checks.senses import Senses
from posh.plan.model import ActionPattern, Call, Compound, Condition, Expression, Owner, Value
from posh.plan.notation import spell, spell_infix, step_key
from posh.plan.traversal import guards_of, leaves, operands_in, steps_in, walk

_Message = Sequence[str | Expression]


def check_repeats(owner: Owner, report: Report) -> None:
    """Report a test that is written twice in one list. Constants that happen to be equal are no repeat."""
    lists: list[tuple[str, Sequence[Expression]]] = [(role, one.conditions) for role, one in guards_of(owner)]
    lists += [
        (quoted(one.operator), one.operands) for one in walk(steps_in(owner)) if isinstance(one, Compound)
    ]
    for role, conditions in lists:
        seen = set()
        for condition in conditions:
            if (key := step_key(condition)) in seen:
                fix = "remove it, or test another sense"
                _warn(report, "duplicate-condition", [f"this {role} already tests ", condition], fix)
            seen.add(key)


def check_guards(owner: Owner, senses: Senses, spellings: Mapping[str, str], report: Report) -> None:
    """Report an expanded owner's conditions that always or never hold, or that contradict each other.

    `spellings` says how to write each sense, constant and parameter where a bare word would be text.
    """
    for condition in leaves(steps_in(owner)):
        verdict = senses.verdict(condition)
        word = condition.value.value if isinstance(condition.value, Value) else None
        is_suspect = verdict is not None or condition.symbol not in ("==", "!=")
        if is_suspect and isinstance(word, str) and word in spellings:
            message = f" compares with the word {quoted(word)}, and not with the value of that name"
            _warn(report, "bad-comparison", [condition, message], f"write {quoted(spellings[word])}")
        elif verdict is not None:
            _report_decided(condition, verdict, senses, report)
        else:
            _check_float_equality(condition, senses, report)
    for role, guard in guards_of(owner):
        conditions = list(_conjuncts(guard.conditions))
        if not _check_contradiction(role, conditions, senses, report):
            _check_branches(conditions, senses, report)
    if isinstance(owner, ActionPattern):
        _check_branches([step for step in owner.steps if isinstance(step, Compound)], senses, report)


def _warn(report: Report, code: str, parts: _Message, fix: str | Fix) -> None:
    """Warn at the first condition in `parts`, which make up the message in both notations."""

    def as_written(test: Expression) -> str:
        # The value of a constant or a parameter is written elsewhere.
        spans = (operand.span for operand in operands_in([test]))
        is_whole = all(
            one.file == test.span.file and test.span.start < one.start < test.span.end for one in spans
        )
        return " ".join(report.source.excerpt(test.span).split()) if is_whole else spell(test)

    def message(notation: Callable[[Expression], str]) -> str:
        return "".join(part if isinstance(part, str) else quoted(notation(part)) for part in parts)

    span = next(part.span for part in parts if not isinstance(part, str))
    report.add("warning", span, code, message(as_written), fix, message(spell_infix))


def _report_decided(condition: Condition, verdict: bool, senses: Senses, report: Report) -> None:
    name, value = spell(condition.sense), condition.value
    # Old plans write (succeed 0) to mean "never", on purpose.
    if value is None or (name in senses.built_in and isinstance(value, Value) and value.value in (0, 1)):
        return
    description = senses.classes[name].description
    fix: Fix | str
    if not isinstance(value, Value):
        cause = "it compares a sense with itself" if spell(value) == name else "of what the two senses give"
        fix = "compare it with something else"
    elif description is None:
        cause, fix = "nothing is above or below nil", source_fix(f"write ({name} nil ==) or ({name} nil !=)")
    elif description == "true or false" or name in senses.built_in:
        cause = f"{quoted(name)} is true or false"
        fix = source_fix(f"write ({name}) for true or ({name} 0 =) for false, or use a sense that counts")
    else:
        cause, fix = f"{quoted(name)} is {description}", "compare it with a value that it can have"
    _warn(
        report,
        "bad-comparison",
        [condition, f" {'always' if verdict else 'never'} holds, because {cause}"],
        fix,
    )


def _check_float_equality(condition: Condition, senses: Senses, report: Report) -> None:
    """Whole numbers pass: floats hold them exactly, and a level that is clamped to 0 or 1 does equal that."""
    other = condition.value
    is_fraction = isinstance(other, Value) and isinstance(other.value, float) and not other.value.is_integer()
    is_exact = condition.symbol in ("==", "!=") and (is_fraction or isinstance(other, Call))
    if is_exact and all(senses.classes[spell(sense)].is_float for sense in condition.senses):
        message = " tests fractions for exact equality, which rounding can defeat: 0.1 + 0.2 is not 0.3"
        _warn(report, "float-equality", [condition, message], "test with >= or <=, or with both for a range")


def _conjuncts(conditions: Sequence[Expression]) -> Iterator[Expression]:
    for one in conditions:
        yield from _conjuncts(one.operands) if isinstance(one, Compound) and one.operator == "and" else [one]


def _check_branches(conditions: Sequence[Expression], senses: Senses, report: Report) -> None:
    """Report each `and` within these that can never hold, though the whole may."""
    for condition in conditions:
        if isinstance(condition, Compound):
            inner = (
                list(_conjuncts(condition.operands)) if condition.operator == "and" else condition.operands
            )
            if condition.operator != "and" or not _check_contradiction("'and'", inner, senses, report):
                _check_branches(inner, senses, report)


def _check_contradiction(role: str, conditions: Sequence[Expression], senses: Senses, report: Report) -> bool:
    """Report the first condition that cannot hold with those before it. Returns whether there is one."""
    formulas = [senses.formula([condition]) for condition in conditions]
    if report.is_full("warning") or senses.satisfiable(*formulas):
        return False
    # The whole is known to fail, even if the search would give up on it a second time.
    index = bisect_left(
        range(1, len(formulas)), True, key=lambda end: not senses.satisfiable(*formulas[:end])
    )
    condition, formula = conditions[index], formulas[index]
    message: list[str | Expression] = [f"this {role} can never hold: ", condition]
    if not senses.satisfiable(formula):
        if any(senses.verdict(leaf) is not None for leaf in leaves([condition])):
            return True  # intended, as (fail) is, or else reported as a bad comparison
        message.append(" contradicts itself")
    else:
        earlier, subjects = list(zip(conditions[:index], formulas, strict=False)), formula.subjects.keys()
        related = [(other, its) for other, its in earlier if subjects & its.subjects.keys()]
        if senses.satisfiable(formula, *(its for _, its in related)):
            related = earlier
        alone = next((other for other, its in related if not senses.satisfiable(formula, its)), None)
        for at, other in enumerate([alone] if alone else [other for other, _ in related[:3]]):
            message += [" with " if at else " contradicts ", other]
    if role == "goal":
        code, fix = "impossible-goal", "all of a goal's conditions must hold at once, so change or remove one"
    else:
        code = "contradictory-trigger" if role == "trigger" else "contradictory-condition"
        fix = "change or remove one; for 'either', join them with 'or'"
    _warn(report, code, message, fix)
    return True
