"""Reads the calls and conditions that are typed into the debugger's fields."""

import re

from abode.debugger.model.target import DebugTarget
from posh.diagnostics import did_you_mean
from posh.library.primitive import Kind
from posh.plan.edits import EditError, parse_guard
from posh.plan.notation import spell
from posh.plan.resolver import vocabulary_from
from posh.plan.structure import constants_of
from posh.plan.traversal import calls_in
from posh.world import SetupError
from posh_arena.match.calls import read_call

_CONSTANT = re.compile(r'"[^"]*"|\$([\w-]+)')


def typed_call(target: DebugTarget, text: str, kind: Kind) -> str:
    """Return a call such as `count(drone)` in its standard spelling. Raises SetupError if it is wrong."""
    if kind == "sense" and target.run and text in target.run.tally(target.player).read:
        return text  # a recording's readings are there even if its library is not
    vocabulary = vocabulary_from(target.view_state.libraries.inventory.catalogue())
    return spell(read_call(_with_constants(target, text.strip()), kind, vocabulary))


def typed_condition(target: DebugTarget, text: str) -> str:
    """Return a condition with the values of any constants in it. Raises SetupError if it is wrong."""
    text = _with_constants(target, text.strip())
    try:
        conditions = parse_guard(text)
    except EditError as error:
        raise SetupError(str(error)) from None
    for call in calls_in(conditions):
        typed_call(target, spell(call), "sense")
    return text


def _with_constants(target: DebugTarget, text: str) -> str:
    plan = target.view_state.index.plan
    constants = constants_of(plan) if plan else {}

    def value_of(found: re.Match[str]) -> str:
        if (name := found[1]) is None:
            return found[0]
        if name not in constants:
            raise SetupError(f"the plan has no constant called '${name}'", hint=did_you_mean(name, constants))
        return spell(constants[name].value)

    return _CONSTANT.sub(value_of, text)


def sentence_of(error: SetupError) -> str:
    """Return an error's message as a sentence."""
    text = str(error)
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?")) else ".")
