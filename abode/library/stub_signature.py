"""Works out a missing primitive's parameters and return type from the ways in which a plan calls it."""

import keyword
from collections import defaultdict
from itertools import count

from posh.plan.expansion import expand
from posh.plan.model import Argument, Name, Plan, Value, Variable
from posh.plan.traversal import calls_in, conditions_in, owners_in, steps_in

_NAMES = {"str": "name", "int": "number", "float": "number", "bool": "flag"}
_DEFAULTS = {"str": '""', "int": "0", "float": "0.0", "bool": "False"}


def return_type(plan: Plan, name: str) -> str:
    """The annotation that suits what a plan compares a sense with. For an action it is `bool`."""
    tests = [one for one in conditions_in(expand(plan).plan) if name in (sense.text for sense in one.senses)]
    values = [one.value.value for one in tests if isinstance(one.value, Value)]
    if any(isinstance(value, str) for value in values):
        return "str"
    # A test against 0 alone is how the language says "not".
    ordered = any(one.symbol not in ("==", "!=") for one in tests)
    return "float" if ordered or any(type(value) in (int, float) and value for value in values) else "bool"


def parameters(plan: Plan, name: str) -> list[str]:
    """Python parameters, after `self`, that take the arguments of every call of a name in a plan."""
    calls = _calls(expand(plan).plan, name)
    slots: dict[int | str, list[Argument]] = defaultdict(list)
    for call in calls:
        for position, argument in enumerate(call.arguments):
            slots[argument.keyword.text if argument.keyword else position].append(argument)
    variables = {
        position: argument.value.name.replace("-", "_")
        for call in _calls(plan, name)
        for position, argument in enumerate(call.arguments)
        if isinstance(argument.value, Variable) and not argument.keyword
    }
    taken = {"self", *(slot for slot in slots if isinstance(slot, str))}
    made, optional = [], False
    for slot in sorted(slots, key=lambda slot: (isinstance(slot, str), len(calls) - len(slots[slot]))):
        kind = _type_of(slots[slot])
        if isinstance(slot, int):
            stem = variables.get(slot) or _NAMES.get(kind, "value")
            names = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
            taken.add(chosen := next(one for one in names if one not in taken and not keyword.iskeyword(one)))
        optional = optional or len(slots[slot]) < len(calls)
        default = f" = {_DEFAULTS.get(kind, 'None')}" if optional else ""
        made.append(f"{chosen if isinstance(slot, int) else slot}: {kind}{default}")
    return made


def _calls(plan: Plan, name: str) -> list[Name]:
    return [call for owner in owners_in(plan) for call in calls_in(steps_in(owner)) if call.text == name]


def _type_of(arguments: list[Argument]) -> str:
    kinds = {type(one.value.value).__name__ for one in arguments if isinstance(one.value, Value)}
    kinds -= {"int"} if "float" in kinds else set()
    return kinds.pop() if len(kinds) == 1 and "NoneType" not in kinds else "object"
