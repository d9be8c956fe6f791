"""Makes new plans and adds items, with every time-out, goal and trigger, as the Java ABODE needs."""

from collections.abc import Sequence

from posh.diagnostics import quoted
from posh.plan.edits.core.addresses import COLLECTION, Address, Kind, Place
from posh.plan.edits.core.scope import accept, validate_call
from posh.plan.edits.core.transaction import Edit, Transaction
from posh.plan.edits.errors import EditError
from posh.plan.edits.guards import typed_steps
from posh.plan.edits.infix.parser import parse_guard, parse_target
from posh.plan.edits.infix.periods import parse_period
from posh.plan.edits.infix.validation import validate_name, validate_string
from posh.plan.edits.infix.writer import Writer
from posh.plan.edits.insert import empty_form, insert, insert_definition, resolve
from posh.plan.edits.references import validate_not_defined
from posh.plan.edits.text.fragments import Fragment
from posh.plan.edits.text.lines import indent_step
from posh.plan.model import Name, Plan, Step
from posh.plan.notation import spell
from posh.plan.reader import parse_plan

TIME_OUT = "(minutes 1)"
_MAX_MEMBER_WIDTH = 100


def new_plan(world: str | None = None, title: str = "") -> Plan:
    """A plan with no drives yet. It loads, with a warning that it can never act.

    It is in version 1, which the old tools can read, until an edit needs more.
    """
    header = ["; lap: 1", *([f"; world: {validate_name(world)}"] if world else [])]
    documentation = f'  (documentation "{validate_string(title)}" "" "")'
    collection = ["  (RDC life (goal ())", "    (drives", "    )", "  )"]
    return parse_plan("\n".join([*header, "(", documentation, "", *collection, ")", ""]))


def add_drive(
    plan: Plan,
    label: str,
    target: str = "idle",
    trigger: str = "",
    period: str = "",
    place: Place | None = None,
) -> Edit:
    """Add a drive at `place`, or else last. A plan with no collection gets one."""
    tx, duration = Transaction(plan), parse_period(period)
    fragment = _typed_member(tx, COLLECTION, label, target, trigger, duration.lap if duration else "")
    return _add(tx, place or Place(COLLECTION), "drive", fragment)


def add_element(
    plan: Plan, place: Place, label: str, target: str = "idle", trigger: str = "", retries: int | None = None
) -> Edit:
    """Add an element to a competence. `trigger` is in infix form."""
    tx = Transaction(plan)
    fragment = _typed_member(tx, place.anchor, label, target, trigger, retries_token(retries))
    return _add(tx, place, "element", fragment)


def add_step(plan: Plan, place: Place, text: str) -> Edit:
    """Add a step to a pattern. `text` is a name, a call or a condition."""
    tx = Transaction(plan)
    return _add(tx, place, "step", Fragment(_steps(tx, text, place.anchor)))


def add_clause(plan: Plan, place: Place, text: str) -> Edit:
    """Add a clause. The place's anchor may be a clause, a trigger or goal, or the owner of one."""
    tx = Transaction(plan)
    return _add(tx, place, "clause", Fragment(_steps(tx, text, place.anchor)))


def add_competence(plan: Plan, name: str, goal: str = "") -> Edit:
    """Add a competence with no elements. Whatever already has this name as a target will lead to it."""
    tx, name = Transaction(plan), validate_name(name)
    validate_not_defined(plan, name)
    clauses = accept(tx, parse_guard(goal), Address("competence", name))
    head = f"C {name} {TIME_OUT} (goal ({Writer(tx.plan).listed(clauses)}))"
    insert_definition(tx, "competence", empty_form(tx, head, "elements"))
    return tx.commit(Address("competence", name))


def add_pattern(plan: Plan, name: str, steps: Sequence[str] = ("idle",)) -> Edit:
    """Add an action pattern. Each step is a name, a call or a condition."""
    tx, name = Transaction(plan), validate_name(name)
    validate_not_defined(plan, name)
    address = Address("pattern", name)
    body = " ".join(_steps(tx, text, address) for text in steps or ["idle"])
    insert_definition(tx, "pattern", Fragment(f"(AP {name} {TIME_OUT} ({body}))"))
    return tx.commit(address)


def typed_target(tx: Transaction, text: str, address: Address) -> Name:
    """Read and accept the text of a target for the item at an address."""
    target = parse_target(text)
    validate_call(tx.plan, target, text)
    accept(tx, [target], address)
    return target


def _typed_member(tx: Transaction, at: Address, label: str, target: str, trigger: str, last: str) -> Fragment:
    call = typed_target(tx, target, at)
    return member_fragment(tx, label, spell(call), accept(tx, parse_guard(trigger), at), last)


def member_fragment(tx: Transaction, label: str, target: str, trigger: Sequence[Step], last: str) -> Fragment:
    """The text of a new drive or element. `last` is its period or retry count, or blank."""
    start = f"({validate_name(label)} (trigger ({Writer(tx.plan).listed(trigger)}))"
    end = f"{target} {last}".rstrip() + ")"
    wide = len(start) + len(end) >= _MAX_MEMBER_WIDTH
    return Fragment(start + (tx.newline + indent_step(tx.text) if wide else " ") + end)


def retries_token(retries: int | None) -> str:
    """A retry count as it is written. No limit is blank, as older engines disagree about 0 and -1."""
    if retries is not None and retries < 0:
        raise EditError(
            f"retries cannot be negative, as {quoted(str(retries))} is; leave it out for no limit"
        )
    return str(retries or "")


def _steps(tx: Transaction, text: str, address: Address) -> str:
    steps = typed_steps(tx, text, address)
    return Writer(tx.plan).listed(steps)


def _add(tx: Transaction, place: Place, kind: Kind, fragment: Fragment) -> Edit:
    point = resolve(tx, place, kind)
    if point.kind != kind:
        raise EditError(f"only {point.kind}s can go there")
    return tx.commit_at(insert(tx, point, fragment)[0], kind)
