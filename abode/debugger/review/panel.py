"""The panel beside the map in Review mode."""

from collections.abc import Mapping, Sequence
from time import monotonic
from urllib.parse import parse_qsl

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QStackedWidget, QTabBar, QTextBrowser, QWidget

from abode.debugger.model.target import DebugTarget
from abode.debugger.panels.match_panel import action_button
from abode.style import widgets
from abode.style.theme import Theme, font
from posh.world.review import Interval
from posh_arena.recording import RecordingError
from posh_arena.review.api import review_match
from posh_arena.review.page.sections import SECTION_TITLES, sections_of
from posh_arena.review.results import Review

_NO_MATCH = "Press F5 to play this plan, or open a recording. The review says what cost it most, and why."
_TIME_SHARE = 15  # reviewing a run that grows while it is paused may take one part in this many of the time


class ReviewPanel(QWidget):
    """The findings, fights and build orders of the run in view. `shaded` has the times of the chosen one."""

    reviewed = Signal(object)  # the new `Review`, or None
    time_chosen = Signal(float)
    place_chosen = Signal(float, float)
    whole_map_chosen = Signal()  # by a finding that has no place

    def __init__(self, target: DebugTarget, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._target = target
        self.review: Review | None = None
        self.shaded: Sequence[Interval] = ()
        self._subject: object = None  # the run and the player that were last reviewed
        self._progress: object = None
        self._due = 0.0
        self.summary = widgets.label(_NO_MATCH, "clock", wraps=True)
        self.hint = widgets.label("Pause the match to bring this up to date.", "hint", wraps=True)
        self.save = action_button(actions["page"], "Save as a page…")
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        widgets.set_properties(self.tabs, objectName="panel_tabs", accessibleName="Parts of the review")
        self.sections = {name: QTextBrowser(openLinks=False) for name in SECTION_TITLES}
        pages, bar = QStackedWidget(), QWidget()
        for name, view in self.sections.items():
            view.setFont(font("text"))  # which has no ligatures
            view.setAccessibleName(SECTION_TITLES[name])
            view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            view.anchorClicked.connect(self.follow_link)
            pages.addWidget(view)
            self.tabs.addTab(SECTION_TITLES[name])
        self.tabs.currentChanged.connect(pages.setCurrentIndex)
        widgets.row(bar, self.tabs, None, self.save, spacing=0)
        layout = widgets.column(widgets.panel(self), self.summary, self.hint, bar, margins=(10, 8), spacing=6)
        layout.addWidget(pages, 1)
        self.hint.hide()
        self._show()

    def set_theme(self, theme: Theme) -> None:
        sheet = f"""
            a {{ color: {theme["accent"].name()}; text-decoration: none }}
            .soft {{ color: {theme["soft"].name()} }}
            code {{ font-family: "{font("code").family()}"; font-size: 12px }}
            h3 {{ font-size: medium; margin: 12px 0 3px 0 }}
            p {{ margin: 0 0 5px 0 }}
            td, th {{ font-size: 12px; padding: 1px 2px }}
        """
        for view in self.sections.values():
            view.document().setDefaultStyleSheet(sheet)
        self._show()

    def catch_up(self) -> None:
        """Review the run if it is another, or has grown and is not playing. Call it at every frame."""
        run, player, now = self._target.run, self._target.player, monotonic()
        progress = run and (run.recording.seconds, run.over)
        is_new, has_grown = (run, player) != self._subject, progress != self._progress
        waits = bool(run and not run.over and self._target.playback.playing)
        self.hint.setVisible(waits and has_grown)
        if not (is_new or (has_grown and not waits and (now >= self._due or (run and run.over)))):
            return
        self._subject, self._progress, self.shaded = (run, player), progress, ()
        try:
            self.review = review_match(run.recording, player) if run else None
            self.summary.setText(self.review.summary if self.review else _NO_MATCH)
        except RecordingError as error:
            self.review = None
            self.summary.setText(f"There is no review: {error}.")
        self._show(keep_place=not is_new)
        self.reviewed.emit(self.review)
        self._due = now + _TIME_SHARE * (monotonic() - now)

    def follow_link(self, url: QUrl) -> None:
        """Go to the moment, the element and the place that one of the review's links names."""
        query = dict(parse_qsl(url.fragment(QUrl.ComponentFormattingOption.FullyEncoded)))
        self.shaded = ()
        if self.review and "finding" in query:
            self.shaded = self.review.findings[int(query["finding"])].intervals
        elif self.review and "fight" in query:
            fight = self.review.fights[int(query["fight"])]
            self.shaded = ((fight.start, fight.end),)
        if "element" in query:
            self._target.reveal(query["element"])
        self.time_chosen.emit(float(query["t"]))
        if "x" in query:
            self.place_chosen.emit(float(query["x"]), float(query["y"]))
        elif "finding" in query:
            self.whole_map_chosen.emit()

    def _show(self, *, keep_place: bool = True) -> None:
        sections = sections_of(self.review) if self.review else {}
        for index, (name, view) in enumerate(self.sections.items()):
            place = view.verticalScrollBar().value() if keep_place else 0
            view.setHtml(sections.get(name, ""))
            view.verticalScrollBar().setValue(place)
            widgets.set_tab_visible(self.tabs, index, name in sections or not index)
        self.save.setEnabled(self.review is not None)
