"""The operations that change a plan, applied to the selection."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

from PySide6.QtCore import QObject, Signal

from abode.diagram.index import (
    DECLARATIONS,
    DEFINITIONS,
    file_of,
    file_title,
    name_of,
    owner_of,
    target_of,
    within_file,
)
from abode.document.view_state import ViewState
from abode.editing import fields
from abode.editing.fields import Field
from abode.language.completion import NameKinds
from posh.diagnostics import Diagnostic, PlanError
from posh.plan import edits
from posh.plan.edits import COLLECTION, Address, Edit, EditError, Place
from posh.plan.model import Plan

Change = Callable[[Plan], Edit]
ItemEdit = Callable[[Plan, Address], Edit]

_MAX_NOTES = 3


def as_sentence(error: Exception | str) -> str:
    """An error's message with a capital letter and a full stop. A name keeps its case."""
    text = str(error)
    if not text.startswith("yaPOSH"):
        text = text[:1].upper() + text[1:]
    return text.removesuffix(".") + ("" if text.endswith("?") else ".")


def describe_problem(problem: Diagnostic, *, in_source: bool = False) -> str:
    """A diagnostic as a sentence. For the diagram, it quotes tests as they are typed there."""
    message = problem.message if in_source else problem.infix_message or problem.message
    shows_fix = problem.fix and (in_source or not problem.source_only_fix)
    return as_sentence(f"{message}; {problem.fix}" if shows_fix else message)


def for_each(edit: ItemEdit, addresses: Sequence[Address]) -> Change:
    """A change that applies one edit to each address in order."""

    def change(plan: Plan) -> Edit:
        done = Edit((), plan, None)
        for address in addresses:
            done = edit(done.plan, address)
        return done

    return change


class Editor(QObject):
    """Applies edits to a document as undo steps, and asks for the fields that new items need."""

    refused = Signal(str)  # why an edit was not made
    remarked = Signal(str)  # what was guessed or left out in one that was
    input_requested = Signal(object, object)  # fields to fill in, and their undo group

    def __init__(self, state: ViewState) -> None:
        super().__init__(state)
        self.view_state = state

    def perform(self, label: str, change: Change, undo_group: object = None) -> None:
        """Apply a change as an undo step called `label`. Raises EditError, and then nothing changes."""
        plan = self.view_state.document.current_plan()
        if plan is None:
            raise EditError("the source has errors; fix them, or undo, before editing the diagram")
        self.view_state.document.apply(label, change(plan), self.view_state.address, undo_group)

    def attempt(self, label: str, change: Change, undo_group: object = None) -> bool:
        """Like `perform`, but a failure is reported through `refused`, and returns False."""
        try:
            self.perform(label, change, undo_group)
        except EditError as error:
            self.refused.emit(as_sentence(error))
            return False
        return True

    def refuses(self, address: Address | None) -> bool:
        """Whether an item is in a used file, and so cannot be edited here. If it is, the user is told."""
        if key := file_of(address):
            self.refused.emit(f"This is part of {file_title(key)}. Press F12 to open that file and edit it.")
        return bool(key)

    def write(
        self,
        field: Field,
        address: Address,
        text: str,
        undo_group: object = None,
        constants: Mapping[str, str] | None = None,
    ) -> None:
        """Set a field of an item from typed text, after adding any new `constants` that it needs.

        Raises EditError if the text is not valid.
        """
        state, was = self.view_state, self.view_state.address

        def change(plan: Plan) -> Edit:
            for name, value in (constants or {}).items():
                plan = edits.add_constant(plan, name, value).plan
            edit = field.write(plan, address, text if field.multiline else text.strip())
            now = edit.selected
            if now and now != address and now.kind == address.kind:
                state.folds.follow_rename(address, now)
                state.focus = now if state.focus == address else state.focus
            if owner_of(was or COLLECTION) != owner_of(address) or was is None:
                return replace(edit, selected=None)  # the user has selected something else
            return replace(edit, selected=owner_of(now)) if now and address.kind != "clause" else edit

        self.perform(field.label, change, undo_group)

    def ask(self, *wanted: Field, undo_group: object = None) -> None:
        """Have the user fill in some fields of the selected item."""
        if not self.refuses(self.view_state.address):
            self.input_requested.emit(wanted, undo_group)

    def add(
        self, label: str, change: Change, skip: Sequence[Field] = (), first: Sequence[Field] = ()
    ) -> None:
        """Add an item, and lead the user through its fields. It is all one undo step."""
        undo_group = object()
        if self.attempt(label, change, undo_group) and self.view_state.address:
            wanted = fields.NEW_ITEM_FIELDS[self.view_state.address.kind]
            self.ask(*first, *(one for one in wanted if one not in skip), undo_group=undo_group)

    def add_drive(self, place: Place | None = None, target: str = "") -> None:
        """Add a drive: by default after the one that holds the selection, or else last."""
        rows = self.view_state.row
        while place is None and rows:
            place = Place(rows.item.address, "after") if rows.kind == "drive" else None
            rows = rows.parent
        self._add_member("drive", place or Place(COLLECTION), target)

    def add_inside(self, place: Place | None = None, target: str = "") -> None:
        """Add an element or a step: by default at `insertion_place`."""
        place = place or self.insertion_place()
        if place is None:
            self.refused.emit("Select a competence or a pattern to add to.")
        elif self.refuses(place.anchor):
            return
        elif place.anchor.kind in ("pattern", "step"):
            self.add("new step", lambda plan: edits.add_step(plan, place, target or "idle"))
        else:
            self._add_member("element", place, target)

    def insertion_place(self) -> Place | None:
        """Where a new element or step goes: after the selected one, or last in the definition."""
        row = self.view_state.row
        if row is None:
            return None
        if row.kind in ("element", "step"):
            return Place(row.item.address, "after")
        container = row.target.definition if row.target else row.item
        return Place(container.address) if container and container.kind in DEFINITIONS else None

    def _add_member(self, kind: str, place: Place, target: str) -> None:
        unfinished = self._unfinished(target)
        does = target if target and not unfinished else "idle"

        def change(plan: Plan) -> Edit:
            label = edits.fresh_name(plan, f"do-{target.replace('_', '-')}" if target else f"new-{kind}")
            if kind == "drive":
                return edits.add_drive(plan, label, does, place=place)
            return edits.add_element(plan, place, label, does)

        first = [fields.DOES.starting(unfinished)] if unfinished else []
        self.add(f"new {kind}", change, [fields.DOES] if target else [], first)

    def _unfinished(self, name: str) -> str:
        """How a use of a name starts if it needs arguments or a threshold, and otherwise nothing."""
        if any(one.required for one in self.view_state.vocabulary.signature_of(name).parameters):
            return f"{name}()"
        entry = self.view_state.libraries.by_name.get(name)
        return f"{name} >= " if entry and entry.kind == "sense" and entry.is_number else ""

    def add_definition(self, kind: Literal["competence", "pattern"]) -> None:
        add = edits.add_competence if kind == "competence" else edits.add_pattern
        self.add(f"new {kind}", lambda plan: add(plan, edits.fresh_name(plan, f"new-{kind}")))

    def add_test(self, place: Place, sense: str) -> None:
        """Add a test of a sense. If it needs arguments or a threshold, the field opens for them."""
        state, owner, unfinished = self.view_state, owner_of(place.anchor), self._unfinished(sense)
        item, field = state.locate(owner), fields.field_at(owner.kind, "trigger")
        if owner.kind in ("pattern", "step"):
            self.add_call(place, sense)
        elif unfinished and item and field:
            state.reveal(owner)
            so_far = state.index.guard_text(item, among_others=True)
            self.ask(field.starting(" and ".join(filter(None, [so_far, unfinished]))))
        else:
            self.attempt("new test", lambda plan: edits.add_clause(plan, place, sense))

    def set_target(self, address: Address, name: str) -> None:
        """Make a drive or an element call `name`. If it needs arguments, the field opens for them."""
        if unfinished := self._unfinished(name):
            self.view_state.reveal(address)
            self.ask(fields.DOES.starting(unfinished))
        else:
            self.attempt(fields.DOES.label, lambda plan: edits.set_target(plan, address, name))

    def insert_name(self, name: str, *, is_sense: bool) -> None:
        """Put a name from the library into the selected item."""
        selected = self.view_state.address
        selected = None if selected and selected.kind in DECLARATIONS else selected
        address = owner_of(selected or COLLECTION)
        place = Place(address, "after" if address.kind == "step" else "last")
        if self.refuses(address):
            return
        if is_sense and selected is None:
            self.refused.emit("Select the drive or element that should test it.")
        elif is_sense:
            self.add_test(place, name)
        elif address.kind in ("drive", "element"):
            self.set_target(address, name)
        else:
            self.add_call(place, name)

    def add_call(self, place: Place, name: str) -> None:
        """Add a drive, an element or a step that calls `name`."""
        if place.anchor.kind in ("collection", "drive"):
            self.add_drive(place, name)
        elif place.anchor.kind not in ("pattern", "step"):
            self.add_inside(place, name)
        elif unfinished := self._unfinished(name):
            self.view_state.reveal(place.anchor)
            step = fields.prompt(
                "New step", "", lambda plan, _, text: edits.add_step(plan, place, text), "steps"
            )
            self.ask(step.starting(unfinished))
        else:
            self.attempt("new step", lambda plan: edits.add_step(plan, place, name))

    def on_selection(self, label: str, edit: ItemEdit, *, top_first: bool = False, keep: bool = True) -> None:
        """Apply an edit to every selected item, as one undo step, and `keep` them selected.

        It goes from the bottom up unless `top_first`, so that later items of the same name keep their
        addresses.
        """
        chosen, others = self.view_state.selection, len(self.view_state.also_selected)
        if self.attempt(label, for_each(edit, chosen if top_first else chosen[::-1])) and others and keep:
            self._select_run(chosen)

    def _select_run(self, chosen: Sequence[Address]) -> None:
        self.view_state.reveal(chosen[0])
        parent = self.view_state.row.parent if self.view_state.row else None
        for row in parent.children if parent else ():
            if row.item.address == chosen[-1]:
                self.view_state.extend_to(row)

    def delete(self, label: str = "delete") -> None:
        self.on_selection(label, edits.delete, keep=False)

    def duplicate(self) -> None:
        self.on_selection("duplicate", edits.duplicate)

    def join_below(self) -> None:
        self.on_selection("change of priority", partial(edits.join_group, below=True))

    def toggle_mute(self) -> None:
        muting = not (self.view_state.item and self.view_state.item.muted)

        def toggle(plan: Plan, address: Address) -> Edit:
            item = edits.locate(plan, address)
            if item and item.muted == muting:
                return Edit((), plan, address)
            return (edits.mute if muting else edits.unmute)(plan, address)

        self.on_selection("mute" if muting else "unmute", toggle)

    def toggle_guard_mute(self) -> None:
        """Mute or unmute the trigger or goal of the selected row."""
        item = self.view_state.row.item if self.view_state.row else None
        if item and (guard := item.guard):
            label, toggle = ("unmute", edits.unmute) if guard.muted else ("mute", edits.mute)
            self.attempt(label, lambda plan: replace(toggle(plan, guard.address), selected=item.address))

    def toggle_once(self) -> None:
        once = not (self.view_state.row and self.view_state.row.once)
        self.on_selection("change of “once”", lambda plan, address: edits.set_once(plan, address, once))

    def move(self, *, up: bool) -> None:
        self.on_selection("move", edits.move_up if up else edits.move_down, top_first=up)

    def move_sideways(self, *, right: bool) -> None:
        """Reorder a step or a clause, or move a drive or an element into or out of a priority group."""
        if self.view_state.address and self.view_state.address.kind in ("step", "clause"):
            self.move(up=not right)
        elif right:
            self.on_selection("change of priority", edits.join_group, top_first=True)
        else:
            self.on_selection("change of priority", edits.leave_group)

    def subject(self) -> str:
        """The name that the selection defines, calls or tests."""
        item = self.view_state.item
        return "" if item is None or item.kind == "collection" else target_of(item) or name_of(item)

    def rename_everywhere(self) -> None:
        """Ask for a new name for the selection's `subject`, and replace every use of it."""
        old, definitions = self.subject(), self.view_state.index.definitions

        if old in definitions and self.refuses(definitions[old].address):
            return

        def write(plan: Plan, address: Address, new: str) -> Edit:
            edit = edits.rename(plan, old, new)
            if renamed := self.view_state.index.definitions.get(old):
                self.view_state.folds.follow_rename(renamed.address, replace(renamed.address, name=new))
            return replace(edit, selected=address) if edits.locate(edit.plan, address) else edit

        completes: NameKinds | None = None if old in definitions else "primitives"
        self.ask(fields.prompt(f"Rename {old} everywhere", old, write, completes))

    def extract(self) -> None:
        """Ask for a name, and move the selected rows into a new competence."""
        chosen = [owner_of(address) for address in self.view_state.selection]
        asked = fields.prompt(
            "Name of the new competence", "", lambda p, _, name: edits.extract_competence(p, chosen, name)
        )
        self.ask(asked)

    def copy(self) -> list[str]:
        """The text of each selected item, with the definitions that it needs."""
        state = self.view_state
        plan = state.index.plan
        try:
            return [edits.copy(plan, within_file(one), state.file) for one in state.selection] if plan else []
        except EditError as error:
            self.refused.emit(as_sentence(error))
            return []

    def paste(self, pieces: Sequence[str]) -> None:
        """Insert copied pieces at the selection, as one undo step. A world's notation becomes a pattern."""
        notes: list[Diagnostic] = []

        def change(plan: Plan) -> Edit:
            done = Edit((), plan, self.view_state.address)
            for piece in pieces:
                try:
                    done = edits.paste(done.plan, piece, done.selected)
                except EditError:
                    if not (converted := self._pattern_from(piece)):
                        raise
                    done = edits.paste(done.plan, f"; lap piece 2: pattern\n{converted[0]}", done.selected)
                    notes.extend(converted[1])
            return done

        if not self.refuses(self.view_state.address) and self.attempt("paste", change) and notes:
            self.remarked.emit(" ".join(as_sentence(note.message) for note in notes[:_MAX_NOTES]))

    def _pattern_from(self, text: str) -> tuple[str, list[Diagnostic]] | None:
        try:
            return self.view_state.libraries.pattern_from(text)
        except PlanError as error:
            first = error.diagnostics[0]
            raise EditError(f"line {first.line} of what was pasted: {describe_problem(first)}") from None

    def set_world(self, world: str | None) -> None:
        """Name a world in the plan's header, or with None leave the editor to guess it."""
        self.view_state.libraries.forget_world()
        self.attempt("choice of world", lambda plan: replace(edits.set_world(plan, world), selected=None))
        self.view_state.libraries.use(self.view_state.libraries.files, None)
