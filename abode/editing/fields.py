"""The editable fields of each kind of item, shared by the inspector and the inline editor."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from abode.diagram.index import ItemIndex, name_of
from abode.diagram.scene import Part
from abode.language.completion import NameKinds
from posh.plan import edits
from posh.plan.edits import Address, Edit, EditError, Item, Kind
from posh.plan.model import ActionPattern, Competence, Drive, Element, Plan

Write = Callable[[Plan, Address, str], Edit]

_NEW = re.compile(r"new\s+(competence|pattern)\s+(.+)")


@dataclass(frozen=True, slots=True)
class Field:
    """One editable property of an item. `part` is the place on a card where it is edited."""

    caption: str
    read: Callable[[ItemIndex, Item], str]
    write: Write
    part: Part = "name"
    placeholder: str = ""
    completes: NameKinds | None = None
    multiline: bool = False  # it may have several lines
    start: str = field(default="", compare=False)  # what to begin typing with, in place of its value

    def starting(self, text: str) -> "Field":
        """The same field, opened with `text` already typed."""
        return replace(self, start=text)

    @property
    def label(self) -> str:
        """The name of its edit in the Undo command."""
        return f"edit of “{self.caption}”"


def _clause(index: ItemIndex, item: Item) -> str:
    return index.clause_text(item.node)


def _target(index: ItemIndex, item: Item) -> str:
    return index.clause_text(item.node.target)


def _period(index: ItemIndex, item: Item) -> str:
    node = item.node
    if isinstance(node, (Competence, ActionPattern)):
        return edits.show_period(node.timeout)
    return edits.show_period(node.period) if isinstance(node, Drive) else ""


def _tries(index: ItemIndex, item: Item) -> str:
    return str(item.node.limit or "") if isinstance(item.node, Element) else ""


def _set_tries(plan: Plan, address: Address, text: str) -> Edit:
    number = re.fullmatch(r"([1-9][0-9]{0,8})?(?:\s*tr(?:y|ies))?", text)
    if not number:
        raise EditError("give a whole number from 1 up, or leave it empty for no limit")
    return edits.set_retries(plan, address, int(number[1]) if number[1] else None)


def _or_new(write: Write) -> Write:
    """Let `new competence NAME` or `new pattern NAME` make the definition, and then use it."""

    def writing(plan: Plan, address: Address, text: str) -> Edit:
        if not (wanted := _NEW.fullmatch(text)):
            return write(plan, address, text)
        made = (edits.add_competence if wanted[1] == "competence" else edits.add_pattern)(plan, wanted[2])
        return replace(write(made.plan, address, wanted[2]), selected=made.selected)

    return writing


def _documentation(part: int, caption: str) -> Field:
    def write(plan: Plan, address: Address, text: str) -> Edit:
        parts = list(edits.documentation_of(plan))
        parts[part] = text
        return replace(edits.set_documentation(plan, *parts), selected=None)

    def read(index: ItemIndex, item: Item) -> str:
        return edits.documentation_of(index.plan)[part] if index.plan else ""

    return Field(caption, read, write, multiline=part == 2)


def _rename(plan: Plan, address: Address, text: str) -> Edit:
    if address.kind == "constant":
        return edits.rename_constant(plan, address.name, text)
    return edits.set_label(plan, address, text)


def _set_value(plan: Plan, address: Address, text: str) -> Edit:
    return edits.set_constant(plan, address.name, text)


def _parameters(index: ItemIndex, item: Item) -> str:
    return edits.show_parameters(item.node)


NAME = Field("Name", lambda index, item: name_of(item), _rename)
VALUE = Field("Value", lambda index, item: edits.show_operand(item.node.value), _set_value, "detail")
PARAMETERS = Field("Parameters", _parameters, edits.set_parameters, "detail", "none; or $kind, $n=12")
TRIGGER = Field("When", ItemIndex.guard_text, edits.set_guard, "trigger", "always", "senses")
GOAL = Field("Until", ItemIndex.guard_text, edits.set_guard, "trigger", "no goal", "senses")
DOES = Field("Does", _target, _or_new(edits.set_target), "target", "", "targets")
PERIOD = Field("At most every", _period, edits.set_period, "limit", "no limit; or 0.5 s, 2 min")
TIME_OUT = Field("Time-out (kept for other tools)", _period, edits.set_period, "limit", "none")
TRIES = Field("Tries", _tries, _set_tries, "limit", "no limit")
NOTE = Field("Note", lambda _, item: item.note, edits.set_note, "note", "Why is this here?", multiline=True)
STEP = Field("Step", _clause, _or_new(edits.set_clause), "name", "an action, or a test", "steps")
CLAUSE = Field("Test", _clause, edits.set_clause, "clause", "", "senses")
DOCUMENTATION = _documentation(0, "Title"), _documentation(1, "Author"), _documentation(2, "About this plan")
OF_ITEMS = (
    NAME,
    PARAMETERS,
    VALUE,
    STEP,
    TRIGGER,
    GOAL,
    DOES,
    PERIOD,
    TRIES,
    NOTE,
    TIME_OUT,
)  # in the inspector's order

FIELDS: dict[Kind, tuple[Field, ...]] = {
    "collection": (NAME, GOAL, NOTE),
    "drive": (NAME, TRIGGER, DOES, PERIOD, NOTE),
    "element": (NAME, TRIGGER, DOES, TRIES, NOTE),
    "competence": (NAME, PARAMETERS, GOAL, NOTE, TIME_OUT),
    "pattern": (NAME, PARAMETERS, NOTE, TIME_OUT),
    "step": (STEP,),
    "clause": (CLAUSE,),
    "constant": (NAME, VALUE, NOTE),
    "use": (NOTE,),
}

# The fields that Enter steps through when an item has just been added.
NEW_ITEM_FIELDS: dict[Kind, tuple[Field, ...]] = {
    "drive": (NAME, TRIGGER, DOES, PERIOD),
    "element": (NAME, TRIGGER, DOES),
    "competence": (NAME, GOAL),
    "pattern": (NAME,),
    "step": (STEP,),
}


def field_at(kind: Kind, part: Part) -> Field | None:
    """The field that is edited at a part of a card, if there is one."""
    return next((one for one in FIELDS.get(kind, ()) if one.part == part), None)


def prompt(caption: str, text: str, write: Write, completes: NameKinds | None = None) -> Field:
    """A field for a question that is asked once, such as a new name."""
    return Field(caption, lambda index, item: text, write, completes=completes)
