"""How a plan's definitions refer to each other, and the checks of that which need no library."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from posh.diagnostics import Report, quoted
from posh.plan.model import ActionPattern, Competence, Constant, Definition, Name, Owner, Plan
from posh.plan.traversal import owners_in, vars_of

# Splicing can double a pattern's length with every line, so a small file could fill the memory.
MAX_SPLICED_STEPS = 100_000

Definitions = Mapping[str, Definition]


def definitions_of(plan: Plan) -> dict[str, Definition]:
    """A plan's definitions by name, those of used files too. Of two with one name, the first is kept."""
    found = [*plan.definitions, *(one for one in plan.imported if not isinstance(one, Constant))]
    return {definition.name.text: definition for definition in reversed(found)}


def constants_of(plan: Plan) -> dict[str, Constant]:
    """A plan's constants by name, without the `$`, as `definitions_of` gives its definitions."""
    found = [*plan.constants, *(one for one in plan.imported if isinstance(one, Constant))]
    return {constant.variable.name: constant for constant in reversed(found)}


def variable_names(plan: Plan) -> frozenset[str]:
    """The names of a plan's constants and of all its definitions' parameters, without the `$`."""
    parameters = (var.variable.name for one in definitions_of(plan).values() for var in vars_of(one))
    return frozenset([*constants_of(plan), *parameters])


def declared_name(node: Definition | Constant) -> str:
    """The name of a definition, or that of a constant with its `$`."""
    return f"${node.variable.name}" if isinstance(node, Constant) else node.name.text


def definition_in(pattern: ActionPattern, step: object, definitions: Definitions) -> Definition | None:
    """The definition that a step names. A pattern's own name is the action, as in `(AP jump (jump))`."""
    if isinstance(step, Name) and step.text != pattern.name.text:
        return definitions.get(step.text)
    return None


def calls_of(owner: Owner, definitions: Definitions) -> Iterator[tuple[Name, Definition]]:
    """Each of an owner's targets or steps that names a definition, with that definition."""
    if isinstance(owner, ActionPattern):
        found = [
            (one, definition_in(owner, one, definitions)) for one in owner.steps if isinstance(one, Name)
        ]
    else:
        targets = (member.target for group in owner.groups for member in group.members)
        found = [(target, definitions.get(target.text)) for target in targets]
    return ((name, definition) for name, definition in found if definition)


def references(owner: Owner, definitions: Definitions) -> Iterator[Definition]:
    """The definitions that an owner has as targets or steps."""
    return (definition for _, definition in calls_of(owner, definitions))


def reachable(plan: Plan) -> set[Definition]:
    """The definitions that some drive can reach."""
    return _reached_from([plan.collection] if plan.collection else [], definitions_of(plan))


def owners_in_play(plan: Plan) -> list[Owner]:
    """A plan's own definitions and collection, and then the definitions of used files that they reach."""
    reached = _reached_from(owners_in(plan), definitions_of(plan)) if plan.imported else set()
    return [
        *owners_in(plan),
        *(one for one in plan.imported if not isinstance(one, Constant) and one in reached),
    ]


def _reached_from(owners: Iterable[Owner], definitions: Definitions) -> set[Definition]:
    found: set[Definition] = set()
    waiting = list(owners)
    while waiting:
        fresh = set(references(waiting.pop(), definitions)) - found
        found |= fresh
        waiting += fresh
    return found


def nesting_of(definitions: Definitions) -> dict[ActionPattern, list[ActionPattern]]:
    """Each pattern, with the patterns that it contains."""
    return {
        pattern: [inner for inner in references(pattern, definitions) if isinstance(inner, ActionPattern)]
        for pattern in definitions.values()
        if isinstance(pattern, ActionPattern)
    }


def check_duplicates(plan: Plan, report: Report) -> None:
    """Report the definitions and constants that one file has twice."""
    firsts: dict[str, Definition | Constant] = {}
    declared: tuple[Definition | Constant, ...] = (*plan.constants, *plan.definitions)
    for node in declared:
        if (first := firsts.setdefault(declared_name(node), node)) is not node:
            message = f"{quoted(declared_name(node))} is already defined, on line {first.span.line}"
            name = node.variable if isinstance(node, Constant) else node.name
            report.error(name.span, "duplicate-definition", message, "rename or remove one")


def check_structure(plan: Plan, report: Report) -> None:
    """Report patterns that contain each other or grow too long, and steps after a competence."""
    definitions = definitions_of(plan)
    nesting = nesting_of(definitions)
    try:
        order = list(TopologicalSorter(nesting).static_order())
    except CycleError:
        looping = _report_cycles(nesting, report)
        rest = {outer: [] if outer in looping else inner for outer, inner in nesting.items()}
        order = list(TopologicalSorter(rest).static_order())
    _check_splices(order, definitions, report)


def cycles(edges: list[tuple[Definition, Definition]]) -> Iterator[list[Definition]]:
    """Each set of definitions that lead to each other, in file order. One may lead to itself."""
    if not edges:
        return
    import networkx  # slow to import, and a valid plan never needs it

    graph: networkx.DiGraph[Definition] = networkx.DiGraph(edges)
    for members in networkx.strongly_connected_components(graph):
        first, *others = sorted(members, key=lambda one: (one.span.file, one.span.start))
        if others or graph.has_edge(first, first):
            yield [first, *others]


def _report_cycles(nesting: dict[ActionPattern, list[ActionPattern]], report: Report) -> set[Definition]:
    looping: set[Definition] = set()
    for patterns in cycles([(outer, inner) for outer, within in nesting.items() for inner in within]):
        looping.update(patterns)
        message = f"the action patterns {names_of(patterns, 5)} contain each other"
        report.error(patterns[0].name.span, "pattern-cycle", message, "use a competence to repeat")
    return looping


def names_of(definitions: Sequence[Definition], limit: int) -> str:
    """The quoted names of the first few definitions, and the number of the rest."""
    names = ", ".join(quoted(definition.name.text) for definition in definitions[:limit])
    return f"{names} and {len(definitions) - limit} more" if len(definitions) > limit else names


def _check_splices(inner_first: list[ActionPattern], definitions: Definitions, report: Report) -> None:
    lengths: dict[Definition | None, int] = {}
    endings: dict[Definition | None, Competence | None] = {}
    spliced = 0
    for pattern in inner_first:
        length, ending = 0, None
        for step in pattern.steps:
            inner = definition_in(pattern, step, definitions)
            ending = inner if isinstance(inner, Competence) else endings.get(inner)
            length += lengths.get(inner, 1)
            spliced += lengths.get(inner, 0)
            if inner and ending and step is not pattern.steps[-1]:
                what = "is" if inner is ending else f"ends with {quoted(ending.name.text)}, which is"
                message = f"{quoted(inner.name.text)} {what} a competence, so no step can follow it"
                fix = "move it to the end of the pattern"
                report.error(step.span, "competence-mid-pattern", message, fix)
        if spliced > MAX_SPLICED_STEPS:
            message = f"patterns within patterns add more than {MAX_SPLICED_STEPS:,} steps to the plan"
            report.error(pattern.name.span, "too-large", message, "use a competence to repeat")
            return
        lengths[pattern], endings[pattern] = length, ending
