"""The clipboard's format: writes a piece of a plan in it, and reads one back.

A piece on the clipboard is .lap text: a header line, the uses, constants and definitions that the piece
depends on, and then the piece. The header's number is the version of the language. The path of a use is a
full one, so that it holds in any folder. Text with no header, such as a drive from a file, can be read too.
"""

import re
from dataclasses import dataclass
from typing import Any

from posh.plan.edits.core.addresses import GUARDS, LISTED, Address
from posh.plan.edits.core.commented_out import WRAPPERS, Shape, only_form, read_wrapped
from posh.plan.edits.core.items import Item, outline
from posh.plan.edits.core.transaction import Transaction
from posh.plan.edits.errors import EditError
from posh.plan.edits.infix.validation import validate_prose
from posh.plan.edits.insert import ungrouped_fragment
from posh.plan.edits.references import unused_name
from posh.plan.edits.remove import detachable
from posh.plan.edits.sharing.dependencies import dependencies_of
from posh.plan.edits.sharing.uses import with_full_paths
from posh.plan.edits.text.lines import COMMENT, form_end, indent_step, tokens
from posh.plan.model import Plan
from posh.plan.reader import read_syntax
from posh.plan.syntax.header import NEWEST_VERSION

_HEADER = re.compile(r"\s*; lap piece ([0-9]{1,9}): (\w+)[^\S\n]*\n")
_SHAPES: dict[str, Shape] = {
    "use": "definition",
    "constant": "definition",
    "competence": "definition",
    "pattern": "definition",
    "drive": "drive",
    "element": "element",
    "step": "step",
    "clause": "clause",
    "trigger": "trigger",
    "goal": "goal",
}
_HEADERLESS_SHAPES: tuple[Shape, ...] = (
    "definition",
    "trigger",
    "goal",
    "drives",
    "elements",
    "drive",
    "element",
)
_DEFINING = re.compile(rf"(?:\s|{COMMENT})*+(?=\(\s*(?:AP|C|const|use)\s)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Piece:
    """A piece from the clipboard: `item`, in a `plan` that wraps it, after the forms that came with it.

    It is `whole` if those are all that it depends on, as they are when it has a header.
    """

    plan: Plan
    item: Item
    whole: bool

    @property
    def forms(self) -> list[Item]:
        """The uses, constants and definitions. The piece is among them if it is one."""
        return [item for item in outline(self.plan) if item is self.item or item is not self.item.root]


def copy(plan: Plan, address: Address, used: str = "") -> str:
    """The clipboard text for an item and all that it depends on. A muted one is copied unmuted.

    For an item of a file that the plan uses, `used` is that file's key, and the address is within the file.
    """
    tx = own = Transaction(plan)
    if used:
        tx = Transaction(read_syntax(plan.used_texts[used], str(own.files.path(used)))[0] or plan)
        tx.raise_version()
    item = tx.find(address, *LISTED, *GUARDS)
    if item.kind not in GUARDS:
        item = detachable(tx, address, even_alone=True)
    forms = [_plain_text(own, each) for each in dependencies_of(own.plan, item)]
    return f"; lap piece {plan.version}: {item.kind}\n" + "\n\n".join([*forms, _plain_text(tx, item)]) + "\n"


def _plain_text(tx: Transaction, item: Item) -> str:
    fragment = with_full_paths(tx, item, ungrouped_fragment(tx, item, item.kind))
    plain = fragment.unmuted().restyled(indent_step(tx.text), "  ", "\n")
    return plain.notes_at("") + plain.body + plain.trailer


def read_piece(text: str, version: int) -> Piece:
    """The piece in a text. With no header, it is read in this version of the language if it can be."""
    text = validate_prose(text)
    shapes, versions = (
        _HEADERLESS_SHAPES,
        sorted(range(1, NEWEST_VERSION + 1), key=lambda one: one != version),
    )
    if header := _HEADER.match(text):
        if int(header[1]) > NEWEST_VERSION:
            raise EditError("this piece was copied from a newer version of the editor")
        text, shapes = text[header.end() :], (_SHAPES[header[2]],) if header[2] in _SHAPES else ()
        versions = [int(header[1])]
    pieces = (_read_as(text, shape, one, bool(header)) for one in versions for shape in shapes)
    if piece := next(filter(None, pieces), None):
        return piece
    raise EditError("this is not a piece of a plan; copy a drive, an element, a step or a definition")


def _read_as(text: str, shape: Shape, version: int, whole: bool) -> Piece | None:
    split = len(text) if shape == "definition" else _end_of_definitions(text)
    before, after = WRAPPERS[shape]
    # The wrapper's own definition must not be confused with one of the piece's.
    before = before.replace(" x", " " + unused_name(text, "x"), 1)
    alone = read_wrapped(f"{before}\n{text[split:]}\n{after}", version)
    plan = alone and read_wrapped(f"(\n{text[:split]}\n{before[1:]}\n{text[split:]}\n{after}", version)
    if alone is None or plan is None or not outline(plan):
        return None
    last = outline(plan)[-1]
    if shape == "definition":
        is_stray = plan.collection or last.muted or any(tokens(plan.text, plan.span.end, len(plan.text)))
        return None if is_stray else Piece(plan, last, whole)
    item = only_form(alone, shape) and piece_in(plan, shape)
    if item and item.group_size == 1 and (whole or item.kind in GUARDS or item.guard):
        return Piece(plan, item, whole)
    return None


def _end_of_definitions(text: str) -> int:
    """Where the leading definitions end: before the last form at the latest, as a drive may be called `c`."""
    at = 0
    while (opening := _DEFINING.match(text, at)) and (end := form_end(text, opening.end())):
        if not any(tokens(text, end, len(text))):
            break
        at = end + len(text[end:].partition("\n")[0]) if re.match(r"[^\S\n]*[;#]", text[end:]) else end
    return at


def piece_in(plan: Plan, shape: str) -> Any:
    """The item of this shape or kind that the last form of a piece's plan wraps, if there is one."""
    wrapper = outline(plan)[-1]
    if shape in ("goal", "clause"):
        return (
            wrapper.guard if shape == "goal" else wrapper.guard and next(iter(wrapper.guard.children), None)
        )
    first = next(iter(wrapper.children), None)
    return first and first.guard if shape == "trigger" else first
