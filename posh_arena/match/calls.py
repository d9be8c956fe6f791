"""Reads a call of a primitive that is made by hand, outside any plan."""

from contextlib import suppress
from dataclasses import replace

from posh import PlanError, parse_plan
from posh.diagnostics import Report, did_you_mean, quoted
from posh.library.builtins import BUILT_IN_ACTIONS, BUILT_IN_SENSES
from posh.library.primitive import Kind
from posh.library.signature import NO_ARGUMENTS
from posh.plan.arguments import check_call
from posh.plan.model import Name
from posh.plan.resolver import Vocabulary
from posh.source import Source
from posh.world import SetupError

# The plan's reader is the one that knows how arguments are spelt, so they are read as part of a tiny plan.
_PLAN = "; lap: 2\n((DC by-hand (drives ((call call{})))))"


def read_call(text: str, kind: Kind, vocabulary: Vocabulary) -> Name:
    """Return the call that `text` spells, such as `make(drone, 2)`. Raises SetupError if it is wrong."""
    known = (
        vocabulary.senses.union(BUILT_IN_SENSES)
        if kind == "sense"
        else vocabulary.actions.union(BUILT_IN_ACTIONS)
    )
    name, bracket, rest = (text, "", "") if text in known else text.partition("(")
    if name not in known:
        hint = did_you_mean(name, known)
        raise SetupError(f"there is no {kind} called '{name}'" + (f"; {hint}" if hint else ""))
    source = Source(text, "<call>")
    call, source = (
        _parse(name, bracket + rest) if bracket else (Name(source.span(0, len(text)), name), source)
    )
    report = Report(source)
    signatures = (signature for *key, signature in vocabulary.signatures if key == [kind, name])
    check_call(call, next(signatures, NO_ARGUMENTS), report, "error", dict(vocabulary.name_sets))
    if report.diagnostics:
        raise SetupError(f"{report.diagnostics[0].message}; {report.diagnostics[0].fix}")
    return call


def _parse(name: str, arguments: str) -> tuple[Name, Source]:
    """Return the call that has these arguments in brackets, and the source that its spans are in."""
    with suppress(PlanError):
        plan = parse_plan(_PLAN.format(arguments), files={})
        target = plan.collection.drives[0].target if plan.collection else None
        if target and plan.source.excerpt(target.span) == f"call{arguments}".rstrip():
            return replace(target, text=name), plan.source
    raise SetupError(f"cannot read the call {quoted(name + arguments)}; write {name}(value, keyword=value)")
