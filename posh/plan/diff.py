"""Says what changed between two plans, by element. Comments, notes, layout and spelling do not count."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby
from typing import Literal, TypeVar

from posh.plan.edits import COLLECTION, Address, show_parameters, show_period
from posh.plan.edits.core.addresses import Kind
from posh.plan.edits.core.imports import names_needed_by
from posh.plan.edits.infix.printer import show_literally
from posh.plan.model import (
    ActionPattern,
    Collection,
    Competence,
    Compound,
    Constant,
    Definition,
    Drive,
    Element,
    Guard,
    Name,
    Node,
    Owner,
    Period,
    Plan,
    Step,
)
from posh.plan.notation import definition_key, guard_key, spell, step_key
from posh.plan.structure import constants_of, declared_name, definitions_of, owners_in_play
from posh.plan.traversal import conditions_of, name_in, operands_in, steps_in
from posh.source import Span

_Part = TypeVar("_Part")
_Member = Drive | Element
# What can differ in an item, by the field's name: a key that is equal if the meaning is, and its text.
_Fields = dict[str, tuple[Hashable, str]]


@dataclass(frozen=True, slots=True)
class Change:
    """One difference between two plans.

    `address` is the item in the new plan, or in the old one if it was removed, and is None for the header.
    `field` is what "changed". `old` and `new` are its texts, or the item's own if that was added or removed,
    or its ranks if it moved. The spans are the item's in each plan, and say which used file it is in.
    """

    kind: Literal["added", "removed", "moved", "changed"]
    address: Address | None
    field: str = ""
    old: str = ""
    new: str = ""
    old_span: Span | None = None
    new_span: Span | None = None

    @property
    def element(self) -> str:
        """The item's name, after that of its definition if it is in one. The header has none."""
        if (address := self.address) is None:
            return ""
        within = f"{address.parent.name}/" if address.parent and address.parent.name else ""
        name = f"${address.name}" if address.kind == "constant" else address.name
        return within + name + (f"#{address.nth + 1}" if address.nth else "")

    @property
    def subject(self) -> str:
        """What has changed, as in `drive attack, trigger`, with the used file if it is in one."""
        span = self.new_span or self.old_span
        subject = f"{self.address.kind} {self.element}".strip() if self.address else "header"
        subject += f" (in {span.file.removeprefix('shipped:')})" if span and span.file else ""
        return f"{subject}, {self.field}" if self.field else subject

    @property
    def detail(self) -> str:
        """How it has changed, or what it is if it was added or removed."""
        if self.kind == "changed":
            return f"{self.old or '(none)'} -> {self.new or '(none)'}"
        if self.kind == "moved":
            return f"from place {self.old} to {self.new}"
        return self.old or self.new or "(empty)"


def diff_plans(old: Plan, new: Plan) -> list[Change]:
    """Return the changes to the header, the constants, the drives and the definitions, in that order.

    What a plan gets from a used file counts as its own, if either plan needs it.
    """
    wanted = dict.fromkeys([*_names_in_play(new), *_names_in_play(old)])
    before, after = _declared(old), _declared(new)
    changes = list(_changed(None, _header(old), _header(new)))
    for name in wanted:
        if name.startswith("$"):
            changes += _declaration(before.get(name), after.get(name))
    changes += _declaration(old.collection, new.collection)
    names = [name for name in wanted if not name.startswith("$")]
    olds, news = ([known[name] for name in names if name in known] for known in (before, after))
    for was, now in _pairs(olds, news, declared_name, _body_key):
        changes += _declaration(was, now)
    return changes


def _declared(plan: Plan) -> dict[str, Definition | Constant]:
    return {f"${name}": one for name, one in constants_of(plan).items()} | definitions_of(plan)


def _body_key(node: Definition | Constant) -> Hashable:
    return spell(node.value) if isinstance(node, Constant) else definition_key(node)


def _names_in_play(plan: Plan) -> Iterator[str]:
    yield from map(declared_name, plan.constants)
    for owner in owners_in_play(plan):
        if isinstance(owner, Collection):
            yield from (name for name in map(spell, operands_in(steps_in(owner))) if name.startswith("$"))
        else:
            yield owner.name.text
            yield from (name for name in names_needed_by(owner) if name.startswith("$"))


def _header(plan: Plan) -> _Fields:
    fields: _Fields = {"world": (plan.world, plan.world or "")}
    for setting in plan.parameters:
        values = tuple(number.value for number in setting.numbers)
        fields[f"parameter {setting.name.text}"] = values, " ".join(map(str, values))
    return fields


def _pairs(
    old: Sequence[_Part], new: Sequence[_Part], *keys: Callable[[_Part], Hashable]
) -> list[tuple[_Part | None, _Part | None]]:
    """Match up two lists by each key in turn. The new list's parts come first, and then those removed."""
    left, partners = dict(enumerate(old)), dict[int, _Part]()
    for key in keys:
        waiting: dict[Hashable, list[int]] = {}
        for at in reversed(left):
            waiting.setdefault(key(left[at]), []).append(at)
        for at, part in enumerate(new):
            if at not in partners and (alike := waiting.get(key(part))):
                partners[at] = left.pop(alike.pop())
    return [
        *((partners.get(at), part) for at, part in enumerate(new)),
        *((one, None) for one in left.values()),
    ]


def _declaration(old: Owner | Constant | None, new: Owner | Constant | None) -> Iterator[Change]:
    if old is not None and new is not None and type(old) is type(new):
        address = _address(new)
        yield from _changed(address, _fields(old), _fields(new), old, new)
        if not isinstance(old, Constant) and not isinstance(new, Constant):
            yield from _children(_rows(old), _rows(new))
        return
    if old:
        yield Change("removed", _address(old), old=_summary(old), old_span=old.span)
    if new:
        yield Change("added", _address(new), new=_summary(new), new_span=new.span)


def _address(node: Owner | Constant) -> Address:
    if isinstance(node, Collection):
        return COLLECTION
    return Address(node.noun, declared_name(node).removeprefix("$"))


def _summary(node: Owner | Constant) -> str:
    if isinstance(node, Constant):
        return spell(node.value)
    return ", ".join(row.text if isinstance(node, ActionPattern) else row.address.name for row in _rows(node))


def _fields(node: Owner | Constant) -> _Fields:
    if isinstance(node, Constant):
        return {"value": _plain(spell(node.value))}
    if isinstance(node, Collection):
        return {"name": _plain(node.label.text), "kind": _plain(node.kind.text), "goal": _guard(node.goal)}
    return {
        "name": _plain(node.name.text),
        "parameters": _plain(show_parameters(node)),
        "goal": _guard(node.goal if isinstance(node, Competence) else None),
        "time-out": _period(node.timeout),
    }


def _plain(text: str) -> tuple[Hashable, str]:
    return text, text


def _period(period: Period | None) -> tuple[Hashable, str]:
    return period.length if period else 0, show_period(period)


def _guard(guard: Guard | None) -> tuple[Hashable, str]:
    tests = conditions_of(guard)
    return guard_key(guard), show_literally(Compound(guard.span, "and", tests)) if guard and tests else ""


def _changed(
    address: Address | None, before: _Fields, after: _Fields, old: Node | None = None, new: Node | None = None
) -> Iterator[Change]:
    for field in after | before:
        (old_key, old_text), (new_key, new_text) = (one.get(field, (None, "")) for one in (before, after))
        if old_key != new_key:
            spans = old.span if old else None, new.span if new else None
            yield Change("changed", address, field, old_text, new_text, *spans)


@dataclass(frozen=True, slots=True, eq=False)
class _Row:
    """A drive, an element or a step. `rank` counts from 1, and is shared within a priority group."""

    address: Address
    node: Node
    rank: int
    call: Name | None
    fields: _Fields
    text: str

    @property
    def meaning(self) -> Hashable:
        """A key for all that it does, which leaves out its label."""
        keys = (key for field, (key, _) in self.fields.items() if field != "label")
        return self.call and spell(self.call), *keys


def _rows(owner: Owner) -> list[_Row]:
    seen: Counter[str] = Counter()

    def address(kind: Kind, name: str) -> Address:
        seen[name] += 1
        return Address(kind, name, seen[name] - 1, _address(owner))

    if isinstance(owner, ActionPattern):
        return [_step(address("step", _step_name(step)), step, at) for at, step in enumerate(owner.steps, 1)]
    groups: list[tuple[_Member, ...]] = [group.members for group in owner.groups if group.members]
    return [
        _member(address(one.noun, one.label.text), one, rank)
        for rank, members in enumerate(groups, 1)
        for one in members
    ]


def _step_name(step: Step) -> str:
    return step.operator if isinstance(step, Compound) else name_in(step).text


def _step(address: Address, step: Step, rank: int) -> _Row:
    if isinstance(step, Name):
        return _Row(address, step, rank, step, {}, spell(step))
    text = show_literally(step)
    return _Row(address, step, rank, None, {"test": (step_key(step), text)}, text)


def _member(address: Address, member: _Member, rank: int) -> _Row:
    fields = {"label": _plain(member.label.text), "trigger": _guard(member.trigger)}
    if isinstance(member, Drive):
        fields |= {"period": _period(member.period), "once": _plain("once" if member.once else "")}
    else:
        fields["retries"] = _plain(str(member.limit or ""))
    phrases = {"trigger": "when {}", "period": "period {}", "once": "{}", "retries": "retries {}"}
    words = [phrases[field].format(text) for field, (_, text) in fields.items() if text and field in phrases]
    return _Row(address, member, rank, member.target, fields, ", ".join([spell(member.target), *words]))


def _children(old: list[_Row], new: list[_Row]) -> Iterator[Change]:
    def name(row: _Row) -> str:
        return row.address.name

    def whole(row: _Row) -> Hashable:
        return name(row), row.meaning

    # Many steps share a name, so a step is matched by its place among the runs that have not changed.
    places: dict[_Row, Hashable] = {}
    runs = SequenceMatcher(None, list(map(whole, old)), list(map(whole, new))).get_opcodes()
    for at, (_, old_start, old_end, new_start, new_end) in enumerate(runs):
        for row in *old[old_start:old_end], *new[new_start:new_end]:
            places[row] = at if row.address.kind == "step" else None
    pairs = _pairs(
        old,
        new,
        lambda row: (places[row], whole(row)),
        whole,
        lambda row: (places[row], name(row)),
        lambda row: row.meaning,
    )
    moved, ranks = _moved([(was, now) for was, now in pairs if was and now]), _ranks(old) | _ranks(new)
    for was, now in pairs:
        if was and now:
            if now in moved:
                yield Change("moved", now.address, "", ranks[was], ranks[now], was.node.span, now.node.span)
            before, after = _call_fields(was.call, now.call)
            yield from _changed(now.address, was.fields | before, now.fields | after, was.node, now.node)
        elif was:
            yield Change("removed", was.address, old=was.text, old_span=was.node.span)
        elif now:
            yield Change("added", now.address, new=now.text, new_span=now.node.span)


def _call_fields(old: Name | None, new: Name | None) -> tuple[_Fields, _Fields]:
    """The fields of two calls: each of their arguments if they call the same thing, or else their targets."""
    is_same = old and new and old.text == new.text

    def fields(call: Name | None) -> _Fields:
        if call is None or not is_same:
            return {"target": _plain(spell(call) if call else "")}
        return {
            f"argument {one.keyword.text if one.keyword else at}": (spell(one.value), spell(call))
            for at, one in enumerate(call.arguments, 1)
        }

    before, after = fields(old), fields(new)
    for own, other, call in (before, after, old), (after, before, new):
        own |= {field: (None, spell(call)) for field in other if call and field not in own}
    return before, after


def _moved(pairs: list[tuple[_Row, _Row]]) -> set[_Row]:
    """The fewest new rows whose moves explain the new order, and those that joined or left a group."""
    # The rows that stay are a longest increasing subsequence of the old order.
    chains: list[tuple[_Row, _Row]] = []
    previous: dict[_Row, tuple[_Row, _Row] | None] = {}
    for was, now in pairs:
        at = bisect_left(chains, was.node.span.start, key=lambda pair: pair[0].node.span.start)
        previous[now] = chains[at - 1] if at else None
        chains[at : at + 1] = [(was, now)]
    moved, last = {now for _, now in pairs}, chains[-1] if chains else None
    while last:
        (was, now), last = last, previous[last[1]]
        if last is None or (last[0].rank == was.rank) == (last[1].rank == now.rank):
            moved.remove(now)
    return moved


def _ranks(rows: list[_Row]) -> dict[_Row, str]:
    """Each row's rank, which for a priority group says how many share it."""
    groups = (list(group) for _, group in groupby(rows, key=lambda row: row.rank))
    return {
        row: f"{row.rank} (in a group of {len(group)})" if group[1:] else str(row.rank)
        for group in groups
        for row in group
    }
