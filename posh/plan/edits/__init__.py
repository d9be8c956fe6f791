"""Every edit of a plan, as a pure function. THE BODIES ARE BEING FILLED IN; THE SIGNATURES ARE FINAL.

An edit returns an Edit (patches, the new plan, the address to select) or raises EditError.
"""
# ruff: noqa
# mypy: ignore-errors

from collections.abc import Sequence
from dataclasses import dataclass

from posh.plan.edits.addresses import COLLECTION, Address, Kind, Place, Where
from posh.plan.edits.patches import Edit, EditError, Patch, apply, invert
from posh.plan.model import Condition, Guard, Name, Node, Period, Plan
from posh.plan.source import Span


class Item:
    """One row for the editor to draw, live or muted."""

    address: Address
    kind: Kind
    node: Node  # Collection, Drive, Competence, Element, ActionPattern, Name | Condition, Guard; muted too
    muted: bool  # also true inside a muted item
    rank: int  # from 0; drives or elements of one priority group share it; muted ones count
    note: str  # the `;` lines above it
    parent: "Item | None"
    guard: "Item | None"  # its trigger or goal, whose children are the clauses
    children: "tuple[Item, ...]"  # drives, elements, steps or clauses, in order, muted ones among them


@dataclass(frozen=True)
class Use:
    address: Address  # the drive, element, step or clause
    span: Span
    muted: bool


# Looking
def outline(plan: Plan) -> tuple[Item, ...]: "The definitions and the collection, in file order."
def locate(plan: Plan, address: Address) -> Item | None: ...
def address_of(plan: Plan, node: Node) -> Address | None: "Of the innermost item that holds the node."
def address_at(plan: Plan, offset: int) -> Address | None: "Of the innermost item at an offset in the text."
def muted_items(plan: Plan) -> tuple[Item, ...]: "Those that `unmute` takes."
def find_uses(plan: Plan, name: str) -> tuple[Use, ...]: "Of a definition or a primitive."
def documentation_of(plan: Plan) -> tuple[str, str, str]: "Title, author, notes."
def fresh_name(plan: Plan, wanted: str) -> str: "`wanted`, or `wanted-2`..., unused as any name or label."

# Typed text. The parsers raise EditError with a column, so they can check a field as it is typed.
def parse_guard(text: str) -> tuple[object, ...]: "`force_size >= 70 and not is_attacking`; '' is no clauses."
def parse_period(text: str) -> object | None: "`0.5 s`, `2 min`, `10 hz`; '' is none."
def show_guard(guard: Guard | None) -> str: ...
def show_clause(clause: Condition | Name) -> str: "A clause or a step."
def show_period(period: Period | None) -> str: ...

# Adding. With no place, a drive goes last.
def new_plan(world: str | None = None, title: str = "") -> Plan: "With an empty collection."
def add_drive(plan: Plan, label: str, target: str = "idle", trigger: str = "", period: str = "", place: Place | None = None) -> Edit: ...
def add_element(plan: Plan, place: Place, label: str, target: str = "idle", trigger: str = "", retries: int | None = None) -> Edit: ...
def add_step(plan: Plan, place: Place, text: str) -> Edit: "An action's name, or one typed clause."
def add_clause(plan: Plan, place: Place, text: str) -> Edit: "The anchor may also be the trigger's or goal's owner."
def add_competence(plan: Plan, name: str, goal: str = "") -> Edit: ...
def add_pattern(plan: Plan, name: str, steps: Sequence[str] = ("idle",)) -> Edit: ...

# Any item
def delete(plan: Plan, address: Address) -> Edit: ...
def duplicate(plan: Plan, address: Address) -> Edit: ...
def mute(plan: Plan, address: Address) -> Edit: ...
def unmute(plan: Plan, address: Address) -> Edit: ...
def move(plan: Plan, address: Address, place: Place) -> Edit: "Also to another parent."
def move_up(plan: Plan, address: Address) -> Edit: "Past one rank or sibling; from a group's edge, out of it. At the top, no patches."
def move_down(plan: Plan, address: Address) -> Edit: ...
def join_group(plan: Plan, address: Address, below: bool = False) -> Edit: "Share the rank above, or below."
def leave_group(plan: Plan, address: Address) -> Edit: "Take a rank of its own, next to the group."

# Fields
def set_label(plan: Plan, address: Address, label: str) -> Edit: "Of a drive, an element or the collection; renames a definition."
def set_target(plan: Plan, address: Address, target: str) -> Edit: ...
def set_guard(plan: Plan, address: Address, text: str) -> Edit: "A trigger or a goal, by its own address or its owner's."
def set_clause(plan: Plan, address: Address, text: str) -> Edit: "Retype one clause or step."
def set_period(plan: Plan, address: Address, text: str) -> Edit: "A drive's period, or a definition's time-out."
def set_retries(plan: Plan, address: Address, retries: int | None) -> Edit: ...
def set_note(plan: Plan, address: Address, text: str) -> Edit: ...
def set_documentation(plan: Plan, title: str, author: str, notes: str) -> Edit: ...
def set_kind(plan: Plan, kind: str) -> Edit: "DC, RDC, SDC or SRDC."
def set_world(plan: Plan, world: str | None) -> Edit: ...

# Refactoring
def rename(plan: Plan, old: str, new: str) -> Edit: "A definition and its uses, or every use of a primitive."
def extract_competence(plan: Plan, addresses: Sequence[Address], name: str) -> Edit: "From neighbouring drives or elements."
def copy(plan: Plan, address: Address) -> str: "For the clipboard, with the definitions that it depends on."
def paste(plan: Plan, text: str, at: Address | Place | None = None) -> Edit: "An address is the selection: it goes after or into that."
