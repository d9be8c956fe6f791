"""`Transport`, the tabs under the plan in Debug mode."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from abode.debugger.model.target import DebugTarget
from abode.debugger.model.typed_calls import sentence_of, typed_call
from abode.debugger.panels import bottom_panels
from abode.debugger.panels.bottom_panels import NameField
from abode.debugger.review.curves import CurvesPanel
from abode.debugger.timeline.event_list import EventList
from abode.debugger.timeline.view import Timeline
from abode.style import widgets
from posh.world import SetupError

_TABS = "Timeline", "Events", "Breakpoints", "Console", "Runs", "Curves"


class Transport(QWidget):
    """Tabs for the timeline, the events, the breakpoints, the console, the runs and a review's curves."""

    changed = Signal()

    def __init__(self, target: DebugTarget) -> None:
        super().__init__()
        self._target, self._playback = target, target.playback
        self.timeline, self.runs = Timeline(target), bottom_panels.RunsPanel(target)
        self.breakpoints = bottom_panels.BreakpointsPanel(target)
        self.console = bottom_panels.ConsolePanel(target)
        self.events, self.curves = EventList(), CurvesPanel()
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        widgets.set_properties(self.tabs, focusPolicy=Qt.FocusPolicy.NoFocus, objectName="panel_tabs")
        self._panels = QStackedWidget()
        for panel in self.timeline, self.events, self.breakpoints, self.console, self.runs, self.curves:
            self._panels.addWidget(panel)
            self.tabs.addTab("")
        self.plot = NameField("Plot a sense", "Plot a sense", lambda: target.primitive_names("sense"))
        self.plot.setMaximumWidth(190)
        bar, tools = QWidget(minimumHeight=36), (self.timeline.key, self.plot, self.events.filter)
        widgets.row(bar, self.tabs, None, *tools, margins=(8, 2), spacing=4)
        widgets.column(widgets.panel(self), bar, self._panels)
        self.tabs.currentChanged.connect(self._on_tab_changed)
        self.curves.time_chosen.connect(self.timeline.seek)
        self.plot.returnPressed.connect(self._plot)
        self.runs.picked.connect(self._show_run)
        self.breakpoints.changed.connect(self.changed)
        self.events.filter.hide()

    def open(self, panel: QWidget) -> None:
        """Show the tab of one of the panels."""
        self.tabs.setCurrentIndex(self._panels.indexOf(panel))

    def set_reviewing(self, reviewing: bool) -> None:
        """Add and open the tab of the curves, or take it away."""
        was_open = self._panels.currentWidget() is self.curves
        widgets.set_tab_visible(self.tabs, self._panels.indexOf(self.curves), reviewing)
        if reviewing or was_open:
            self.open(self.curves if reviewing else self.timeline)

    def follow_playhead(self) -> None:
        self.timeline.follow_playhead()
        if self._panels.currentWidget() is self.events:
            self.events.show_time(self._playback.seconds)

    def refresh(self) -> None:
        """Update the contents of every tab."""
        for panel in self.timeline, self.breakpoints, self.console, self.runs:
            panel.refresh()
        if self._panels.currentWidget() is self.events:
            self.events.show_markers(self.timeline.axis.markers)
        counts = {"Breakpoints": len(self._playback.breakpoints), "Runs": len(self._playback.session.runs)}
        for index, title in enumerate(_TABS):
            if self.tabs.tabText(index) != (
                text := f"{title}  {counts[title]}" if counts.get(title) else title
            ):
                self.tabs.setTabText(index, text)

    def _on_tab_changed(self, index: int) -> None:
        self._panels.setCurrentIndex(index)
        shown = self._panels.currentWidget()
        self.timeline.key.setVisible(shown is self.timeline)
        self.plot.setVisible(shown is self.timeline)
        self.events.filter.setVisible(shown is self.events)
        if shown is self.events:
            self.refresh()
            self.follow_playhead()

    def _show_run(self, row: int) -> None:
        self._playback.show(self._playback.session.runs[row])
        self.changed.emit()

    def _plot(self) -> None:
        try:
            name = typed_call(self._target, self.plot.text(), "sense")
        except SetupError as error:
            self._target.page.notified.emit(sentence_of(error))
            return
        self.plot.clear()
        if (self._target.player, name) not in self._playback.plotted:
            self.timeline.toggle_plot(name)
