"""`RunBar`: the button that starts and cancels an experiment, and its progress."""

from collections.abc import Callable

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QLabel, QProgressBar, QPushButton, QWidget

from abode.style import widgets
from posh.timefmt import format_time
from posh_arena.experiments.client import Experiment
from posh_arena.experiments.protocol import PlaySeries, Tune

_POLL_MS = 150
_MAX_ERROR_LINES = 6


class RunBar(QWidget):
    """Runs one `experiment` at a time. Its `fields` are beside the button, and any problem is beneath."""

    updated = Signal()  # the experiment has begun, or has news
    ended = Signal()  # it has finished, failed or been cancelled

    def __init__(self, verb: str, start: Callable[[], object], *fields: QWidget) -> None:
        super().__init__()
        self.experiment: Experiment | None = None
        self._verb, self._size, self._start = verb, "", start
        self.button = widgets.set_properties(
            QPushButton(verb), objectName="primary", small=True, minimumWidth=96
        )
        self.progress = widgets.set_properties(QProgressBar(), textVisible=False, maximumHeight=6, value=0)
        self.status, self.error = widgets.ElidedLabel("hint"), widgets.label(name="error", wraps=True)
        top, below = QWidget(), QWidget()
        self._fields = widgets.row(top, *fields, None, self.button)
        line = widgets.row(below, spacing=10)
        line.addWidget(self.status, 3)
        line.addWidget(self.progress, 2)
        widgets.column(self, top, below, self.error, spacing=5)
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)
        self.button.clicked.connect(lambda: self.stop() if self.running else self._start())
        self.show_error("")
        self._refresh()

    @property
    def running(self) -> bool:
        return bool(self.experiment and self.experiment.running)

    def stretch(self, field: QWidget) -> None:
        """Give one of the fields all the spare width."""
        self._fields.setStretchFactor(field, 1000)

    def describe(self, verb: str, size: str, *, possible: bool = True) -> None:
        """Say what the button would start, and how much play that is."""
        self._verb, self._size = verb, size
        self.button.setEnabled(possible or self.running)
        self._refresh()

    def run(self, command: PlaySeries | Tune) -> None:
        """Start an experiment, in place of any that is running."""
        self.stop()
        self.experiment = Experiment(command)
        self.show_error(self.experiment.problem)
        if self.running:
            self._timer.start()
        self._refresh()
        self.updated.emit()

    def stop(self) -> None:
        """Cancel the experiment, if it is running, and end its workers."""
        if self.experiment and self.running:
            self.experiment.stop()
            self._end()

    def show_error(self, message: str) -> None:
        self.error.setText("\n".join(message.splitlines()[:_MAX_ERROR_LINES]))
        self.error.setVisible(bool(message))

    def _poll(self) -> None:
        if self.experiment and self.experiment.update():
            self._refresh()
            self.updated.emit()
            if not self.running:
                self.show_error(self.experiment.problem)
                self._end()

    def _end(self) -> None:
        self._timer.stop()
        self._refresh()
        self.ended.emit()

    def _refresh(self) -> None:
        live = self.experiment if self.running else None
        self.button.setText("Cancel" if live else self._verb)
        self.progress.setVisible(live is not None)
        self.status.setText(_status_of(live) if live else self._size)
        if live:
            self.progress.setRange(0, live.total if live.done else 0)
            self.progress.setValue(live.done)


def field_label(text: str) -> QLabel:
    """Create the label that starts a row of fields, in line with those of the match options."""
    return widgets.set_properties(widgets.label(text, "hint"), minimumWidth=52)


def _status_of(live: Experiment) -> str:
    if live.done == live.reused:
        return live.notices[-1] if live.notices else "Starting…"
    left = live.seconds_left
    return f"{live.done:,} of {live.total:,} matches" + (f", about {format_time(left)} left" if left else "")
