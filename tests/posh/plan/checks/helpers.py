"""A typed behaviour and plan builders for the tests of the checks."""

from typing import Literal

from posh import Behaviour, action, parse_plan, sense
from posh.plan.checks import check_plan
from tests.support.scripted_agent import plan_text


class Typed(Behaviour):
    @sense
    def flag(self) -> bool: ...

    @sense
    def count(self) -> int: ...

    @sense
    def level(self) -> "float | None": ...

    @sense
    def colour(self) -> Literal["red", "green"]: ...

    @sense
    def anything(self): ...

    @action
    def a(self): ...


def warnings_of(drives, definitions="", catalogue=None, **options):
    found = check_plan(parse_plan(plan_text(drives, definitions, **options)), catalogue)
    assert all(each.fix and each.severity == "warning" for each in found)
    return found


def codes(*arguments, **options):
    return [each.code for each in warnings_of(*arguments, **options)]


def ranked(*triggers):
    return [f"(m{n} (trigger ({trigger})) a{n})" for n, trigger in enumerate(triggers)]


def competence(members, goal=""):
    return f"(C job (goal ({goal})) (elements {' '.join(f'({member})' for member in members)}))"
