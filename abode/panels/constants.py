"""The table of a plan's constants, with those that it gets from the files that it uses."""

from dataclasses import replace

from PySide6.QtCore import QAbstractItemModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from abode.diagram.index import file_of, file_title, name_of
from abode.editing.editor import Change, Editor, as_sentence
from abode.style import widgets
from abode.style.theme import font
from abode.style.widgets import ENTER, ModelIndex
from posh.plan import edits
from posh.plan.edits import EditError, Item

NAME, VALUE, ORIGIN, USED_BY, NOTE = range(5)
_HEADINGS = ("Name", "Value", "Set in", "Used by", "Note")
_WIDTHS = (170, 120, 280, 300)


class _CellDelegate(QStyledItemDelegate):
    """Edits a cell in a line of text, and hands what was typed to the panel instead of to the table."""

    typed = Signal(str, int, str)  # the constant's name, the column and the text

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: ModelIndex) -> QWidget:
        return widgets.set_properties(widgets.as_code(QLineEdit(parent)), objectName="cell")

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: ModelIndex) -> None:
        if isinstance(editor, QLineEdit) and editor.text().strip() != index.data():
            self.typed.emit(index.sibling(index.row(), NAME).data(), index.column(), editor.text().strip())


class ConstantsPanel(QWidget):
    """Lists the constants, and lets the user add, change, rename and remove them."""

    uses_requested = Signal(str)

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor, self._state = editor, editor.view_state
        self._group: object = None  # the undo group of a constant that is being added
        self.table = table = widgets.set_properties(
            QTreeWidget(), rootIsDecorated=False, uniformRowHeights=True
        )
        table.setAccessibleName("Constants")
        table.setHeaderLabels(_HEADINGS)
        table.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        table.setItemDelegate(delegate := _CellDelegate(table))
        table.header().setSectionResizeMode(NOTE, QHeaderView.ResizeMode.Stretch)
        for column, width in enumerate(_WIDTHS):
            table.setColumnWidth(column, width)
        self.error_label = widgets.label(name="error", wraps=True)
        self.remove_button = widgets.button("Remove", self.remove, tip="Its value is written in its places")
        self._uses_button = widgets.button("Find uses", self._request_uses)
        buttons, middle = QWidget(), QWidget()
        add_button = widgets.button("Add", self.add)
        widgets.column(buttons, add_button, self.remove_button, self._uses_button, None, spacing=4)
        for button in add_button, self.remove_button, self._uses_button:
            button.setFixedWidth(92)
        widgets.column(middle, table, self.error_label, spacing=3)
        widgets.row(self, middle, buttons)
        self.error_label.hide()
        # The edit refills the table, which must wait until the cell's editor has closed.
        delegate.typed.connect(self._write, Qt.ConnectionType.QueuedConnection)
        table.itemDoubleClicked.connect(lambda line, column: self._begin(column))
        table.currentItemChanged.connect(self._enable_buttons)
        self._state.document.plan_changed.connect(self._fill)

    @property
    def current(self) -> Item | None:
        """The highlighted constant, if there is one."""
        line = self.table.currentItem()
        return self._state.index.constants.get(line.text(NAME)) if line else None

    def add(self) -> None:
        """Add a constant, and have the user name it. Its value is asked for next."""
        taken = self._state.index.constants
        name = next(one for n in range(1, len(taken) + 2) if (one := f"$new-{n}") not in taken)
        self._group = object()
        if self._perform("new constant", lambda plan: edits.add_constant(plan, name, "0"), name):
            self._edit(NAME)

    def remove(self) -> None:
        """Remove the highlighted constant, or the plan's own setting of one that a used file has."""
        self._group = None
        if (item := self.current) and not file_of(item.address):
            self._perform(
                "removal of a constant", lambda plan: edits.remove_constant(plan, name_of(item)), ""
            )

    def showEvent(self, event: QShowEvent) -> None:
        self._fill()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.table.state() == QTreeWidget.State.EditingState:
            return
        if event.key() in ENTER:
            self._begin(VALUE)
        elif event.key() == Qt.Key.Key_F2:
            self._begin(NAME)
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.remove()

    def _begin(self, column: int) -> None:
        self._group = None
        self._edit(column)

    def _edit(self, column: int) -> None:
        item = self.current
        if item is None or column == ORIGIN:
            return
        if column == USED_BY:
            self._request_uses()
        elif column != VALUE and (key := file_of(item.address)):
            self._show_error(f"{name_of(item)} belongs to {file_title(key)}. Only its value can be set here.")
        elif line := self.table.currentItem():
            self.table.editItem(line, column)

    def _write(self, name: str, column: int, text: str) -> None:
        item, is_new = self._state.index.constants.get(name), column == NAME and self._group is not None
        if item is None:
            return
        if column == NAME:
            renamed = f"${text.removeprefix('$')}"
            done = self._perform("renaming", lambda plan: edits.rename_constant(plan, name, text), renamed)
        elif column == VALUE:
            done = self._perform(f"change of {name}", lambda plan: edits.set_constant(plan, name, text), name)
        else:
            done = self._perform(
                "edit of “Note”", lambda plan: edits.set_note(plan, item.address, text), name
            )
        if not done or is_new:
            self._edit(VALUE if done else column)
            if not done and isinstance(cell := self.table.focusWidget(), QLineEdit):
                cell.setText(text)
        else:
            self._group = None

    def _perform(self, label: str, change: Change, then_select: str) -> bool:
        try:
            self._editor.perform(label, lambda plan: replace(change(plan), selected=None), self._group)
        except EditError as error:
            self._show_error(as_sentence(error))
            return False
        for line in self.table.findItems(then_select, Qt.MatchFlag.MatchExactly) if then_select else ():
            self.table.setCurrentItem(line)
        return True

    def _show_error(self, why: str) -> None:
        self.error_label.setText(why)
        self.error_label.setVisible(bool(why))

    def _request_uses(self) -> None:
        if item := self.current:
            self.uses_requested.emit(name_of(item))

    def _enable_buttons(self) -> None:
        item = self.current
        self.remove_button.setEnabled(item is not None and not file_of(item.address))
        self._uses_button.setEnabled(item is not None)

    def _fill(self) -> None:
        index, table = self._state.index, self.table
        row = table.currentIndex().row()
        self._show_error("")
        self.setEnabled(not self._state.document.broken)
        table.clear()
        for name, item in index.constants.items() if self.isVisible() else ():  # finding their users is slow
            users = dict.fromkeys(
                name_of(one.parent if one.kind == "step" and one.parent else one)
                for one in index.users_of(name)
            )
            cells = (
                name,
                edits.show_operand(item.node.value),
                self._origin(item),
                ", ".join(users) or "nothing",
            )
            line = QTreeWidgetItem(table, [*cells, " ".join(item.note.split())])
            line.setFlags(line.flags() | Qt.ItemFlag.ItemIsEditable)
            for column in NAME, VALUE:
                line.setFont(column, font("code"))
        if line_now := table.topLevelItem(min(row, table.topLevelItemCount() - 1)):
            table.setCurrentItem(line_now)
        self._enable_buttons()

    def _origin(self, item: Item) -> str:
        if key := file_of(item.address):
            return file_title(key)
        for other in self._state.index.offered.values():
            if other.kind == "constant" and name_of(other) == name_of(item):
                theirs = edits.show_operand(other.node.value)
                return f"this plan, in place of {theirs} in {file_title(file_of(other.address))}"
        return "this plan"
