"""Names the numbers of a plan as `posh tune --only` takes them. Unlike tuning, it loads no library."""

from collections.abc import Iterator

from posh import Plan
from posh.plan.arguments import definition_signature, pair_arguments
from posh.plan.model import ActionPattern, Collection, Definition, Node, Step, Value
from posh.plan.structure import calls_of, constants_of, definitions_of, owners_in_play
from posh.plan.traversal import calls_in, conditions_of, leaves, vars_of


def number_names(plan: Plan) -> dict[Node, str]:
    """Return the name that selects each number which the plan can change, by its node."""
    names: dict[object, str] = {one.value: f"${name}" for name, one in constants_of(plan).items()}
    definitions = definitions_of(plan)
    for form in owners_in_play(plan):
        if form.span.file:
            continue
        if not isinstance(form, Collection):
            defaults = (var for var in vars_of(form) if isinstance(var.default, Value))
            names |= {var.default: f"{form.name.text}.{var.variable.name}" for var in defaults}
        called = dict(calls_of(form, definitions))
        for owner, step in owned_steps(form):
            names |= {test.value: f"{owner}.{test.sense.text}" for test in leaves([step])}
            for call in calls_in([step]):
                names |= {one.value: f"{owner}.{call.text}" for one in call.arguments}
                if call in called:
                    pairs = pair_arguments(call, definition_signature(called[call]))
                    names |= {one.value: f"{owner}.{call.text}.{to.name}" for one, to in pairs if to}
    return {
        node: name
        for node, name in names.items()
        if isinstance(node, Value) and type(node.value) in (int, float)
    }


def owned_steps(form: Definition | Collection) -> Iterator[tuple[str, Step]]:
    """Yield a form's steps, conditions and targets, each after the name of what it belongs to."""
    title = (form.label if isinstance(form, Collection) else form.name).text
    if isinstance(form, ActionPattern):
        yield from ((title, step) for step in form.steps)
        return
    yield from ((title, test) for test in conditions_of(form.goal))
    for group in form.groups:
        for member in group.members:
            yield from ((member.label.text, step) for step in (*conditions_of(member.trigger), member.target))
