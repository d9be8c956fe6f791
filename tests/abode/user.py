"""A simulated user. Keys and clicks go to the window, as the system's would, and Qt routes them."""

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit, QListView, QMenu, QWidget

from abode.app.window import Window
from abode.settings import SettingsStore
from posh import parse_plan

LEFT, NONE, SHIFT = (
    Qt.MouseButton.LeftButton,
    Qt.KeyboardModifier.NoModifier,
    Qt.KeyboardModifier.ShiftModifier,
)

SAMPLE = """\
; world: rts
(
  (AP two-overlords (spawn_overlord spawn_overlord))
  (C supply (goal ((supply_available 4 >)))
    (elements
      ((many (trigger ((mineral_count 200 >))) two-overlords))
      ((one (trigger ((mineral_count 100 >=))) spawn_overlord))))
  (RDC life (goal ((game_over)))
    (drives
      ; Leave once the army is big enough.
      ((strike (trigger ((force_size 70 >=) (is_attacking 0 =))) attack (seconds 0.5)))
      ((keep-supply (trigger ((supply_available 2 <=))) supply (seconds 1)))
      ((spare-supply (trigger ((mineral_count 900 >))) supply (seconds 9)))
      ((drones (trigger ((drone_count 9 <))) spawn_drone (seconds 2)))
      ((rest (trigger ()) idle)))))
"""
FOLDED = ["life", "strike", "keep-supply", "spare-supply", "drones", "rest"]  # the sample's rows
RECURSIVE = """(
  (C again (goal ((done))) (elements ((more (trigger ((ready))) again))))
  (C island (goal ((done))) (elements ((hop (trigger ((ready))) isle))))
  (C isle (goal ((done))) (elements ((back (trigger ((ready))) island))))
  (RDC life (goal ((done))) (drives ((first (trigger ((ready))) again) (second (trigger ((set))) go)))))
"""


class User:
    def __init__(self, qtbot, folder, size):
        self.qtbot, self.folder = qtbot, folder
        self.store = SettingsStore(folder / "store")
        self.asked = []
        self._answers = []
        self._answering = QTimer(interval=5)
        self._answering.timeout.connect(self._answer)
        self._answering.start()
        self.window = Window(self.store)
        self.window.resize(*size)
        self.window.start()
        self.window.workspace.show_current()
        self.activate()

    def activate(self):
        self.window.activateWindow()
        self.until(lambda: QApplication.activeWindow() is self.window)

    def leave(self):
        self._answering.stop()
        for page in self.window.workspace.pages:
            page.release()
        self.window.hide()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    @property
    def page(self):
        return self.window.workspace.page

    @property
    def text(self):
        return self.page.document.text

    @property
    def plan(self):
        return parse_plan(self.text)

    @property
    def selected(self):
        return self.page.view_state.row.name if self.page.view_state.row else None

    @property
    def shown(self):
        return [card.row.name for card in self.page.canvas.scene.cards.values()]

    @property
    def status(self):
        return self.window.statusBar().currentMessage()

    @property
    def problems(self):
        listed = self.page.problems.problems
        return [listed.item(row).text() for row in range(listed.count())]

    def ranks(self):
        return [[drive.label.text for drive in group.members] for group in self.plan.collection.groups]

    def open(self, content, name="plan.lap"):
        path = self.folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        self.window.workspace.open(path)
        QApplication.processEvents()
        return path

    def until(self, condition, seconds=20):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=seconds * 1000)

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            target = QApplication.activePopupWidget() or self.window
            QTest.keyClick(target.windowHandle(), combination.key(), combination.keyboardModifiers())
            self._settle()

    def type(self, text):
        """A newline is Enter."""
        for char in text:
            if char == "\n":
                self.press("Return")
            elif char.isascii() and char.isprintable():
                QTest.keyClick(self.window.windowHandle(), char)
            else:  # QTest knows no keys for it
                QApplication.sendEvent(
                    QApplication.focusWidget(), QKeyEvent(QEvent.Type.KeyPress, 0, NONE, char)
                )
        self._settle()

    def retype(self, text):
        self.press("Ctrl+A", "Del")
        self.type(text)

    def retype_threshold(self, new):
        """In the source of the sample plan, replace the 70."""
        self.press("Ctrl+4", "Ctrl+F")
        self.type("70")
        self.press("Esc")
        self.type(new)

    def card(self, name, nth=0):
        return [card for card in self.page.canvas.scene.cards.values() if card.row.name == name][nth]

    def at(self, name, part="name", nth=0, height=None):
        """The point in the window of a part of a row, or of a share of the row's height."""
        canvas, card = self.page.canvas, self.card(name, nth)
        point = card.spot(part).rect.center()
        if height is not None:
            point.setY(card.rect.top() + height * card.rect.height())
        return canvas.viewport().mapTo(self.window, canvas.transform.map(point).toPoint())

    def line(self, view, item):
        view.scrollToItem(item)
        return view.viewport().mapTo(self.window, view.visualItemRect(item).center())

    def in_library(self, name):
        self.press("Ctrl+K")
        self.type(name)
        assert self.page.library.current.text == name
        return self.line(self.page.library.tree, self.page.library.tree.currentItem())

    def _point(self, where):
        if isinstance(where, QWidget):
            assert where.isVisible()
            return where.mapTo(self.window, where.rect().center())
        return self.at(where) if isinstance(where, str) else where

    def click(self, where, modifier=NONE):
        QTest.mouseClick(self.window.windowHandle(), LEFT, modifier, self._point(where))
        self._settle()

    def double_click(self, where):
        QTest.mouseDClick(self.window.windowHandle(), LEFT, NONE, self._point(where))
        self._settle()

    def drag(self, start, end, *meanwhile):
        handle, start, end = self.window.windowHandle(), self._point(start), self._point(end)
        QTest.mousePress(handle, LEFT, NONE, start)
        for point in start + QPoint(15, 0), (start + end) / 2, end:
            QTest.mouseMove(handle, point)
        self.press(*meanwhile)
        QTest.mouseRelease(handle, LEFT, NONE, end)
        self._settle()

    def push(self, text):
        buttons = self.window.findChildren(QAbstractButton)
        self.click(
            next(one for one in buttons if one.isVisible() and one.text().replace("&", "").startswith(text))
        )

    def menu(self, *titles):
        menu = self.window.menuBar()
        for title in titles:
            action = next(one for one in menu.actions() if one.text().replace("&", "").startswith(title))
            assert action.isEnabled()
            text = action.text()
            QTest.mouseClick(menu, LEFT, NONE, menu.actionGeometry(action).center())
            # With action.menu(), PySide 6.9 would take the menu over and then delete it.
            menus = self.window.findChildren(QMenu)
            if menu := next((one for one in menus if one.title() == text), None):
                self.until(menu.isVisible)
        self._settle()

    def will_answer(self, *answers):
        """For the dialogs to come: a button's text, or a file's path."""
        self._answers += answers

    def _settle(self):
        QApplication.processEvents()
        # Offscreen, there is no window manager to take the focus back from a closed menu or dialog.
        active = QApplication.activePopupWidget() or QApplication.activeWindow()
        if self.window.isVisible() and not (active and active.isVisible()):
            self.activate()

    def _answer(self):
        dialog = QApplication.activeModalWidget()
        if dialog is None:
            return
        if not self._answers:
            dialog.reject()
            raise AssertionError(f"nobody expected the dialog {dialog.windowTitle()!r}")
        answer = self._answers.pop(0)
        if isinstance(dialog, QFileDialog):
            self.asked.append(dialog.windowTitle())
            dialog.findChild(QListView, "listView").clearSelection()
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(answer))
            dialog.accept()
        else:
            self.asked.append(dialog.text())
            QTest.mouseClick(next(one for one in dialog.buttons() if one.text() == answer), LEFT)
