"""The library panel: every primitive and definition that the plan can use, to search and to drag."""

from PySide6.QtCore import QEvent, QModelIndex, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu, QTreeWidgetItem, QWidget

from abode.diagram.index import file_of, file_title
from abode.document.view_state import ViewState
from abode.editing.drops import LibraryName
from abode.language.vocabulary import describe, describe_item
from abode.library.introspection import LibraryInfo, PrimitiveInfo
from abode.panels.library_tree import LibraryTree, NameItem
from abode.style import keys, widgets
from abode.style.theme import Theme
from abode.style.widgets import ENTER

_MAX_ENTRIES_EXPANDED = 40  # a library with more primitives starts with its groups closed
_IN_PLAN = ("Competences of this plan", "Patterns of this plan")
_USED = ("Senses in use", "Actions in use")


class LibraryPanel(QWidget):
    """A searchable tree of names in groups, with a description of the current one."""

    dragged = Signal(object, QPoint)  # a LibraryName, and where it is on the screen
    dropped = Signal(bool)  # whether it was cancelled
    chosen = Signal(object)
    uses_requested = Signal(str)
    source_requested = Signal(str)
    dismissed = Signal()

    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self.search = QLineEdit(clearButtonEnabled=True)
        self.search.setPlaceholderText(f"Search the library  {keys.shown('Ctrl+K')}")
        self.tree = LibraryTree()
        self.about = widgets.label(name="hint", wraps=True)
        self.source = widgets.button("Open its source", self._request_source, tip="F12")
        self._state = state
        self._inventory: LibraryInfo | None = None
        self._plan_names: object = None
        self._other_races: set[str] = set()
        self._groups: list[tuple[QTreeWidgetItem, list[NameItem]]] = []
        self._opened: dict[str, bool] = dict.fromkeys(_USED, True)
        self._held: tuple[LibraryName, QPoint] | None = None
        self._dragging = self._filtering = False
        widgets.panel(self)
        widgets.column(self, self.search, self.tree, self.about, self.source, margins=(6, 10), spacing=8)
        # Room is kept for these, or the list would shift between the two clicks of a double click.
        self.about.setMinimumHeight(62)
        self.about.setAlignment(Qt.AlignmentFlag.AlignTop)
        policy = self.source.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.source.setSizePolicy(policy)
        self.search.setAccessibleName("Search the library")
        for watched in self.search, self.tree, self.tree.viewport():
            watched.installEventFilter(self)
        self.search.textChanged.connect(self._filter)
        self.tree.currentItemChanged.connect(self._describe)
        self.tree.itemClicked.connect(lambda line: line.setExpanded(not line.isExpanded()))
        self.tree.itemDoubleClicked.connect(self._choose)
        self.tree.itemExpanded.connect(self._remember_fold)
        self.tree.itemCollapsed.connect(self._remember_fold)
        state.libraries.changed.connect(self._fill)
        state.marks_changed.connect(self._fill)
        self._fill()

    @property
    def current(self) -> LibraryName | None:
        """The highlighted name, if there is one."""
        line = self.tree.currentItem()
        return line.name if isinstance(line, NameItem) else None

    def lines(self) -> list[NameItem]:
        """Every name's item, whether the search hides it or not."""
        return [line for _, lines in self._groups for line in lines]

    def take_focus(self) -> None:
        self.show()
        self.search.selectAll()
        self.search.setFocus()

    def set_theme(self, theme: Theme) -> None:
        self.tree.theme = theme
        self.tree.viewport().update()

    def _fill(self) -> None:
        state, inventory = self._state, self._state.libraries.inventory
        counts = state.index.name_counts
        defined = [
            (one.address, one.note, state.vocabulary.signature_of(name))
            for name, one in state.index.definitions.items()
        ]
        names = (counts.keys() & state.libraries.by_name.keys(), defined)
        if inventory is not self._inventory or names != self._plan_names:
            self._inventory, self._plan_names = inventory, names
            self._rebuild(inventory, names[0])
        for line in self.lines():
            line.uses = counts[line.name.text]
        self.tree.viewport().update()

    def _rebuild(self, inventory: LibraryInfo, used: set[str]) -> None:
        listed: dict[str, list[NameItem]] = {title: [] for title in (*_USED, *_IN_PLAN)}
        for name, item in sorted(self._state.index.definitions.items()):
            file = file_title(file_of(item.address))
            lines = listed.setdefault(f"From {file}" if file else _IN_PLAN[item.kind == "pattern"], [])
            lines.append(NameItem(name, describe_item(item), self._state.vocabulary.signature_of(name)))
        self._other_races = inventory.of_other_races(used)
        for entry in sorted(inventory.entries, key=self._rank):
            title = f"{entry.kind.title()}s · {entry.group or 'built in'}"
            if entry.race and entry.name in self._other_races:
                title = f"{entry.race.title()} {entry.kind}s"
            for heading in [title, _USED[entry.kind == "action"]] if entry.name in used else [title]:
                line = NameItem(entry.name, describe(entry), entry.signature, is_sense=entry.kind == "sense")
                listed.setdefault(heading, []).append(line)
        scrolled = self.tree.verticalScrollBar().value()
        self.tree.clear()
        self._groups = [(QTreeWidgetItem(self.tree, [key]), lines) for key, lines in listed.items() if lines]
        for group, lines in self._groups:
            lines.sort(key=lambda line: line.name)
            group.addChildren(list[QTreeWidgetItem](lines))
        self._filter()
        self.tree.doItemsLayout()
        self.tree.verticalScrollBar().setValue(scrolled)

    def _rank(self, entry: PrimitiveInfo) -> tuple[str, bool, bool, str]:
        race = entry.race if entry.race and entry.name in self._other_races else ""
        return race, entry.kind != "sense", not entry.group, entry.group

    def _filter(self) -> None:
        """Hide what does not match the search, and highlight the best match for Enter to take."""
        terms = self.search.text().lower().split()
        small = len(self._state.libraries.inventory.entries) < _MAX_ENTRIES_EXPANDED
        found: list[NameItem] = []
        self._filtering = True
        for group, lines in self._groups:
            title = group.text(0)
            shown = [line for line in lines if all(word in line.words for word in terms)]
            shown = [] if terms and title in _USED else shown
            wanted = set(map(id, shown))
            for line in lines:
                line.setHidden(id(line) not in wanted)
            group.setHidden(not shown)
            group.setExpanded(bool(terms) or self._opened.get(title, small))
            found += shown
        self._filtering = False
        if terms and found:
            whole = "_".join(terms)

            def rank(line: NameItem) -> tuple[bool, bool, bool, int]:
                name = line.name.text
                return name != whole, whole not in name, name in self._other_races, len(name)

            self.tree.setCurrentItem(min(found, key=rank))
        elif terms:
            self.tree.setCurrentIndex(QModelIndex())
        self._describe()

    def _remember_fold(self, group: QTreeWidgetItem) -> None:
        if not self._filtering and not self.search.text().strip():
            self._opened[group.text(0)] = group.isExpanded()

    def _describe(self) -> None:
        line, libraries = self.tree.currentItem(), self._state.libraries
        entry = libraries.by_name.get(self.current.text) if self.current else None
        if isinstance(line, NameItem):
            self.about.setText(f"{line.title}\n{line.about}")
        elif self.search.text().strip():
            self.about.setText("Nothing in the library matches.")
        elif any(entry.group for entry in libraries.inventory.entries):
            self.about.setText("Drag a name into the plan, or press Enter to use it in the selected item.")
        else:
            self.about.setText("Pick a world, or add a library, to see its senses and actions here.")
        self.source.setVisible(bool(entry and entry.location))

    def _choose(self) -> None:
        if self.current:
            self.chosen.emit(self.current)

    def _request_source(self) -> None:
        if self.current:
            self.source_requested.emit(self.current.text)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            return self._key(watched, event)
        if isinstance(event, QMouseEvent) and watched is self.tree.viewport():
            return self._mouse(event)
        if isinstance(event, QContextMenuEvent) and watched is not self.search and (name := self.current):
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction("Use in the selected item", self._choose)
            menu.addAction("Find uses", lambda: self.uses_requested.emit(name.text))
            menu.addAction("Open its source", self._request_source).setEnabled(self.source.isVisible())
            menu.popup(event.globalPos())
            return True
        return False

    def _key(self, watched: QObject, event: QKeyEvent) -> bool:
        if event.key() in ENTER:
            self._choose()
        elif event.key() == Qt.Key.Key_Escape and self._dragging:
            self._end_drag(cancelled=True)
        elif event.key() == Qt.Key.Key_Escape:
            self.search.clear()
            self.dismissed.emit()
        elif watched is self.search and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            QApplication.sendEvent(self.tree, QKeyEvent(event.type(), event.key(), event.modifiers()))
        else:
            return False
        return True

    def _mouse(self, event: QMouseEvent) -> bool:
        """Track a drag without QDrag, so that the diagram can treat it like a drag of its own rows."""
        point = event.position().toPoint()
        if event.type() == QEvent.Type.MouseButtonPress and event.button() == Qt.MouseButton.LeftButton:
            line = self.tree.itemAt(point)
            self._held = (line.name, point) if isinstance(line, NameItem) else None
        elif event.type() == QEvent.Type.MouseMove and self._held:
            distance = (point - self._held[1]).manhattanLength()
            if self._dragging or distance >= QApplication.startDragDistance():
                self._dragging = True
                self.tree.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
                self.dragged.emit(self._held[0], self.tree.viewport().mapToGlobal(point))
            return True
        elif event.type() == QEvent.Type.MouseButtonRelease:
            return self._end_drag(cancelled=False)
        return False

    def _end_drag(self, *, cancelled: bool) -> bool:
        was_dragging, self._dragging, self._held = self._dragging, False, None
        self.tree.viewport().unsetCursor()
        if was_dragging:
            self.dropped.emit(cancelled)
        return was_dragging
