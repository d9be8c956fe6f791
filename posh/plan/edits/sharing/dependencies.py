"""What a part of a plan depends on, and whether two plans mean the same by a name."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import fields
from itertools import zip_longest
from typing import Any

from posh.diagnostics import quoted
from posh.plan.edits.core.imports import names_needed_by, offered_by
from posh.plan.edits.core.items import Item, outline
from posh.plan.edits.errors import EditError
from posh.plan.edits.infix.printer import show_operand
from posh.plan.edits.references import declarations_in, names_needed, stem_of
from posh.plan.model import Condition, Constant, Definition, Guard, Name, Node, Period, Plan, Value, Variable
from posh.plan.notation import definition_key, spell
from posh.plan.structure import declared_name

Declared = Definition | Constant


def declared_in(plan: Plan) -> dict[str, Declared]:
    """The definitions and constants that are in force in a plan, its own or imported, by name."""
    return {declared_name(one): one for one in (*plan.imported, *plan.constants, *plan.definitions)}


def names_reached(plan: Plan, names: Iterable[str], through_files: bool = True) -> set[str]:
    """These names, and those that their definitions need, however indirectly."""
    own, imported = declarations_in(plan), {declared_name(one): one for one in plan.imported}
    found = set(names)
    waiting = list(found)
    while waiting:
        name = waiting.pop()
        if name in imported:
            fresh = set(names_needed_by(imported[name]) if through_files else ()) - found
        else:
            fresh = names_needed(own[name]) - found if name in own else set()
        found |= fresh
        waiting += fresh
    return found


def dependencies_of(plan: Plan, item: Item) -> list[Item]:
    """The definitions, constants and uses that an item depends on, directly or not, in file order."""
    names = names_reached(plan, names_needed(item))
    imported = names.intersection(map(declared_name, plan.imported))
    found = {one for name, one in declarations_in(plan).items() if name in names - imported}
    found.update(uses_offering(plan, imported))
    return [other for other in outline(plan) if other in found and other is not item]


def uses_offering(plan: Plan, names: set[str]) -> list[Item]:
    """The uses whose files give any of these names."""
    uses = [item for item in outline(plan) if item.kind == "use" and not item.muted] if names else []
    return [use for use in uses if not names.isdisjoint(declared_in(offered_by(plan, [use.node])))]


def meaning_of(node: Declared | None) -> Hashable:
    """A key that is equal for two definitions that run alike, or two constants of one value."""
    return node and (spell(node.value) if isinstance(node, Constant) else definition_key(node))


def validate_same_meanings(before: Plan, after: Plan, whose: str) -> None:
    """Raise EditError if a name that `before` needs means something else in `after`, called `whose`."""
    old, new = declared_in(before), declared_in(after)
    needed = names_reached(before, (name for item in outline(before) for name in names_needed(item)))
    for name in sorted(needed & new.keys()):
        if meaning_of(old.get(name)) != meaning_of(now := new[name]):
            was = f"another {old[name].noun}" if name in old else "an action"
            where = f" of {quoted(now.span.file)}" if now.span.file else ""
            problem = f"in {whose}, {quoted(name)} is {was}, and would become the {now.noun}{where}"
            raise EditError(f"{problem}; rename one of them first")


def counterparts(theirs: Mapping[str, Declared], ours: Mapping[str, Declared]) -> dict[str, str]:
    """Our name for each of their definitions and constants that we already have, with all that it needs.

    Ours may have been numbered, as `forage-2` is when an earlier paste finds `forage` taken.
    """
    found: dict[str, str] = {}
    for name in reversed(list(theirs)):
        family = sorted((one for one in ours if stem_of(one) == stem_of(name)), key=lambda one: one != name)
        matches = (_matched(name, candidate, theirs, ours, found) for candidate in family)
        found = next(filter(None, matches), found)
    return found


def _matched(
    name: str,
    candidate: str,
    theirs: Mapping[str, Declared],
    ours: Mapping[str, Declared],
    known: dict[str, str],
) -> dict[str, str] | None:
    """The `known` pairs of names, with those that make their `name` our `candidate`, or None if none do."""
    pairs, waiting = dict(known), [(name, candidate)]
    while waiting:
        one, other = waiting.pop()
        if one in pairs or one not in theirs:
            if pairs.get(one, one) != other:
                return None
            continue
        if other not in ours or other in pairs.values() or _shape(theirs[one]) != _shape(ours[other]):
            return None
        pairs[one] = other
        waiting += zip_longest(names_needed_by(theirs[one]), names_needed_by(ours[other]), fillvalue="")
    return pairs


def _shape(node: Declared) -> Any:
    """All that a definition says, but for its layout, its notes and the numbering of the names it needs."""
    numbered = {name: stem_of(name) for name in (declared_name(node), *names_needed_by(node))}

    def shape(part: Any) -> Any:
        match part:
            case tuple():
                return [shape(each) for each in part if getattr(each, "members", True)]
            case Guard():
                return shape(part.conditions) or None
            case Period():
                return part.length or None
            case Condition():
                value = part.value
                return [
                    shape(part.sense),
                    part.symbol,
                    show_operand(value) if isinstance(value, Value) else shape(value),
                ]
            case Name():
                return [numbered.get(part.text, part.text), shape(part.arguments)]
            case Variable():
                return numbered.get(spell(part), spell(part))
            case Value():
                return spell(part)
            case Node():
                said = (
                    key.name for key in fields(part) if key.name not in ("span", "body", "note", "retries")
                )
                return [
                    type(part),
                    getattr(part, "limit", None),
                    *(shape(getattr(part, key)) for key in said),
                ]
        return part

    return shape(node)
