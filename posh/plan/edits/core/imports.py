"""What a plan gets from the files that it uses, and which names those files need."""

from collections.abc import Iterable, Iterator

from posh.plan.model import ActionPattern, Constant, Definition, Name, Plan, Use
from posh.plan.reader import read_plan
from posh.plan.structure import declared_name
from posh.plan.variables import variables_in


def offered_by(plan: Plan, uses: Iterable[Use]) -> Plan:
    """A plan that has only these of a plan's uses. So it imports even what the plan's own names hide."""
    forms = " ".join(plan.text[use.span.start : use.span.end] for use in uses)
    return read_plan(f"; lap: 2\n({forms})", plan.file, plan.used_texts)[0] or plan


def names_needed_by(node: Definition | Constant) -> Iterator[str]:
    """The names in a definition that may refer to other definitions, and the `$names` of its constants."""
    if isinstance(node, Constant):
        return
    if isinstance(node, ActionPattern):
        yield from (one.text for one in node.steps if isinstance(one, Name) and one.text != node.name.text)
    else:
        yield from (element.target.text for element in node.elements)
    yield from (f"${one.name}" for one, is_parameter in variables_in(node) if not is_parameter)


def file_with(plan: Plan, name: str) -> str | None:
    """The key of a used file that has or needs a definition or a `$constant` of this name, or None."""
    offered = offered_by(plan, plan.uses).imported if plan.uses else ()
    return next(
        (one.span.file for one in offered if name in (declared_name(one), *names_needed_by(one))), None
    )
