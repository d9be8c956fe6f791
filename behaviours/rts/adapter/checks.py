"""The RTS's own checks of a plan: its race, its tech tree, and mechanics that are not simulated."""

from collections import Counter
from collections.abc import Iterator

from behaviours.rts.allocator import ARMY
from behaviours.rts.primitives.factories import (
    ANY_DEPOT,
    ANY_REFINERY,
    race_of_method,
    thing_of,
    with_article,
)
from behaviours.rts.primitives.unsupported import UNSUPPORTED
from posh import Plan
from posh.diagnostics import Diagnostic, Report, did_you_mean
from posh.library import Catalogue
from posh.plan.expansion import expand
from posh.plan.model import Name, Value
from posh.plan.notation import spell
from posh.plan.structure import calls_of, definitions_of, reachable
from posh.plan.traversal import calls_in, steps_in
from sim.rts.rules.model import Rules

DEFAULT_RACE = "zerg"
_SQUAD_PRIMITIVES = "assign", "send", "hold", "harass", "drop", "squad_size"


def race_of(plan: Plan, catalogue: Catalogue, rules: Rules) -> str:
    """Return the race of most of the actions that the plan can reach."""
    races = Counter(race for _, race in _races(expand(plan).plan, catalogue, rules))
    return races.most_common(1)[0][0] if races else DEFAULT_RACE


def check(plan: Plan, catalogue: Catalogue, rules: Rules, race: str | None) -> list[Diagnostic]:
    """Return the diagnostics for a plan that plays as `race`, or as its own race if that is None."""
    report, plan = Report(plan.source), expand(plan).plan
    for name in _reachable_names(plan):
        if name.text in UNSUPPORTED:
            message = f"'{name.text}' is known, but the simulator does not have {UNSUPPORTED[name.text]}"
            fix = "remove it, or offer it in a library of your own"
            report.error(name.span, "not-simulated", message, fix)
    _check_squads(plan, catalogue, report)
    playing = race or race_of(plan, catalogue, rules)
    foreign = [(name, other) for name, other in _races(plan, catalogue, rules) if other != playing]
    for name, other in foreign:
        message = f"'{spell(name)}' is a {other.title()} action, and this plan plays {playing.title()}"
        fix = f"use only {playing.title()} actions" if race is None else f"play it as {other}, or remove this"
        report.add("error" if race is None else "warning", name.span, "mixed-races", message, fix)
    if not foreign:
        _check_tech_tree(plan, catalogue, rules, playing, report)
    return report.diagnostics


def _check_squads(plan: Plan, catalogue: Catalogue, report: Report) -> None:
    names = _reachable_names(plan)
    if any(name.text not in catalogue.actions and name.text not in catalogue.senses for name in names):
        return  # an action from a user's library might assign to any squad
    calls = [(name, _first_word(name, "squad")) for name in names if name.text in _SQUAD_PRIMITIVES]
    known = dict.fromkeys([ARMY, *(squad for name, squad in calls if squad and name.text == "assign")])
    for name, squad in calls:
        if squad and squad not in known:
            fix = did_you_mean(squad, known) or "call assign for it somewhere"
            report.warning(name.span, "empty-squad", f"no unit is ever assigned to the squad '{squad}'", fix)


def _check_tech_tree(plan: Plan, catalogue: Catalogue, rules: Rules, race: str, report: Report) -> None:
    names = list(_reachable_names(plan, actions_only=True))
    if any(name.text not in catalogue.actions and name.text not in catalogue.senses for name in names):
        return  # an action from a user's library might build anything
    start = rules.races[race]
    general = {ANY_DEPOT: start.depot, ANY_REFINERY: start.refinery}
    made: dict[str, Name] = {}
    automatic: set[str] = set()
    for name in names:
        if name.text in catalogue.actions and (product := thing_of(catalogue.actions[name.text].function)):
            made.setdefault(general.get(product, product), name)
    # `make` orders whatever its item needs.
    for item in filter(None, (_item_of(name, rules) for name in names)):
        automatic.update(_all_needs(rules, race, item))
    available = {
        *made,
        *automatic,
        start.depot,
        *start.start_units,
        *([start.larvae.kind] if start.larvae else []),
    }
    builders = {
        general.get(subject, subject): primitive.name
        for primitive in reversed(list(catalogue.actions.values()))
        if (subject := thing_of(primitive.function))
    }
    for product, name in made.items():
        needs = _needs(rules, race, product, available)
        if missing := [needed for needed in needs if needed not in available]:
            words = [one if one in rules.upgrades else with_article(one) for one in missing]
            lacking = " and ".join(words).replace("_", " ")
            message = f"'{name.text}' needs {lacking}, which the plan never makes"
            calls = ", ".join(builders[one] for one in missing if one in builders)
            report.warning(name.span, "missing-building", message, f"call {calls} somewhere")


def _needs(rules: Rules, race: str, product: str, available: set[str]) -> list[str]:
    """Return all of a product's prerequisites, earliest first; or none, if its direct ones are available."""
    if available.issuperset(_direct_needs(rules, race, product)):
        return []
    import networkx as nx  # slow to import, and a sound plan has no need of it

    tree: nx.DiGraph[str] = nx.DiGraph()
    for name in (*rules.units, *rules.upgrades):
        if name == product or name not in available:
            tree.add_edges_from((name, needed) for needed in _direct_needs(rules, race, name))
    return list(nx.dfs_postorder_nodes(tree, product))


def _all_needs(rules: Rules, race: str, item: str) -> set[str]:
    """Return an item and all its prerequisites."""
    found, waiting = set(), [item, rules.races[race].supplier]
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += _direct_needs(rules, race, name)
    return found


def _item_of(call: Name, rules: Rules) -> str | None:
    """Return the item of a call of `make`, if it is one of the rules'."""
    item = _first_word(call, "item") if call.text == "make" else None
    return item if item in rules.units or item in rules.upgrades else None


def _first_word(call: Name, keyword: str) -> str | None:
    """Return what a call gives for its first parameter, whose name is `keyword`."""
    for place, argument in enumerate(call.arguments):
        is_first = argument.keyword.text == keyword if argument.keyword else place == 0
        if is_first and isinstance(argument.value, Value):
            return str(argument.value.value)
    return None


def _direct_needs(rules: Rules, race: str, product: str) -> list[str]:
    kind = rules.units.get(product)
    price = kind or rules.upgrades[product]
    maker = kind.made_by if kind else rules.upgrades[product].researched_at
    needs = [*price.requires, *([maker] if maker else [])]
    if price.gas:
        needs.append(rules.races[race].refinery)
    if kind and kind.needs_power:
        needs += [name for name, other in rules.units.items() if other.gives_power][:1]
    return needs


def _races(plan: Plan, catalogue: Catalogue, rules: Rules) -> Iterator[tuple[Name, str]]:
    for name in _reachable_names(plan, actions_only=True):
        action, item = catalogue.actions.get(name.text), _item_of(name, rules)
        if race := rules.race_of(item) if item else action and race_of_method(action.function, rules):
            yield name, race


def _reachable_names(plan: Plan, *, actions_only: bool = False) -> list[Name]:
    """Return the uses of primitives that a drive can reach, in the order of the files."""
    definitions = definitions_of(plan)
    found: list[Name] = []
    for owner in (plan.collection, *reachable(plan)) if plan.collection else ():
        others = {call for call, _ in calls_of(owner, definitions)}
        steps = (step for step in steps_in(owner) if isinstance(step, Name) or not actions_only)
        found += (name for name in calls_in(steps) if name not in others)
    return sorted(found, key=lambda name: (name.span.file, name.span.start))
