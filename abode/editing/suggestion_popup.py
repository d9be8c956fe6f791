"""The list of completions that floats by a field, under the signature of any call that is being typed."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QListWidget, QWidget

from abode.language.completion import Completion
from abode.style import widgets
from abode.style.theme import width_of

_VISIBLE_SUGGESTIONS = 7
_PADDING = 3


class SuggestionPopup(QFrame):
    """The completion list. It floats in the window, and never takes the focus from the field."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setObjectName("completions")
        self.hint = widgets.as_code(widgets.label(name="signature", wraps=True))
        self.hint.setTextFormat(Qt.TextFormat.RichText)
        self.list = widgets.as_code(QListWidget())
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._detail = widgets.label(name="hint", wraps=True)
        self._detail.setMargin(4)
        self.completion = Completion(0, 0, [], False)
        widgets.column(self, self.hint, self.list, self._detail, margins=(_PADDING, _PADDING))
        self.list.currentRowChanged.connect(self._describe)

    def show_completion(self, completion: Completion, field: QWidget) -> None:
        """Show suggestions below a field, or above it if there is no room."""
        self.completion = completion
        self.hint.setText(completion.hint)
        self.hint.setVisible(bool(completion.hint))
        self.list.clear()
        self.list.addItems([one.text for one in completion.suggestions])
        self.list.setVisible(bool(completion.suggestions))
        self.show()
        self.list.setFixedHeight(self.list.sizeHintForRow(0) * min(self.list.count(), _VISIBLE_SUGGESTIONS))
        widest = max((width_of(one.text, "code") for one in completion.suggestions), default=0)
        self.setFixedWidth(max(min(field.width(), 420), int(widest) + 36, 380 if completion.hint else 0))
        self.list.setCurrentRow(0 if completion.confident else -1)
        self._describe(0)
        window, corner = self.window(), field.mapTo(self.window(), QPoint(0, field.height() + 2))
        fits_below = corner.y() + self.height() + 40 <= window.height()
        y = corner.y() if fits_below else corner.y() - field.height() - self.height() - 4
        self.move(max(0, min(corner.x(), window.width() - self.width() - 4)), y)
        self.raise_()

    def _describe(self, row: int) -> None:
        offered = self.completion.suggestions
        self._detail.setText(offered[row].detail if 0 <= row < len(offered) else "")
        self._detail.setVisible(bool(self._detail.text()))
        edges = 2 * _PADDING + 2
        labels = (one.heightForWidth(self.width() - edges) for one in (self.hint, self._detail) if one.text())
        self.setFixedHeight(self.list.height() + sum(labels) + edges)
