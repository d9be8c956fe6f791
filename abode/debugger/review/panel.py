"""The panel beside the map in Review mode."""

from collections.abc import Mapping, Sequence
from functools import partial
from urllib.parse import parse_qsl

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QAction, QDesktopServices
from PySide6.QtWidgets import QStackedWidget, QTabBar, QTextBrowser, QWidget

from abode import dialogs
from abode.background import BackgroundTask
from abode.debugger.model.target import DebugTarget
from abode.debugger.review import jobs
from abode.style import widgets
from abode.style.theme import Theme, font
from posh.world.review import Interval
from posh_arena.live.background import Answer
from posh_arena.review.page.sections import SECTION_TITLES, sections_of
from posh_arena.review.results import Review

_NO_MATCH = "Press F5 to play this plan, or open a recording. The review says what cost it most, and why."
_WORKING = "Reviewing the match…"


class ReviewPanel(QWidget):
    """The findings, fights and build orders of the run in view. `shaded` has the times of the chosen one."""

    reviewed = Signal(object)  # the new `Review`, or None
    time_chosen = Signal(float)
    place_chosen = Signal(float, float)
    whole_map_chosen = Signal()  # by a finding that has no place
    tuning_requested = Signal(object)  # the names of a finding's numbers

    def __init__(self, target: DebugTarget, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._target = target
        self.review: Review | None = None
        self.shaded: Sequence[Interval] = ()
        self._subject: object = None  # the run and the player that were last reviewed
        self._progress: object = None
        self._reviewing, self._saving = BackgroundTask(self), BackgroundTask(self)
        self._reviewing.answered.connect(self._on_reviewed)
        self._saving.answered.connect(self._on_saved)
        for task in self._reviewing, self._saving:
            target.page.released.connect(task.close)
        self.summary = widgets.label(_NO_MATCH, "clock", wraps=True)
        self.hint = widgets.label("Pause the match to bring this up to date.", "hint", wraps=True)
        self.save = widgets.action_button(actions["page"], "Save as a page…")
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
        run, player = self._target.run, self._target.player
        progress = run and (run.recording.seconds, run.over)
        is_new, has_grown = (run, player) != self._subject, progress != self._progress
        waits = bool(run and not run.over and self._target.playback.playing)
        self.hint.setVisible(waits and has_grown)
        if not (is_new or (has_grown and not (waits or self._reviewing.busy))):
            return
        self._subject, self._progress = (run, player), progress
        if is_new:
            self._set_review(None, _WORKING if run else _NO_MATCH)
        if run:
            self._reviewing.call(jobs.review_of, list(run.recording.records), player)
        else:
            self._reviewing.close()

    def save_page(self) -> None:
        """Ask for a file, and write the review of the run in view to it as a web page."""
        page, run = self._target.page, self._target.run
        suggestion = (page.file.folder / page.file.title).with_suffix(".html")
        if self._saving.busy:
            page.notified.emit("The last page is still being saved.")
        elif run and (
            path := dialogs.file_to_write(page, "Save the review as a page", suggestion, dialogs.PAGES)
        ):
            page.notified.emit(f"Saving {path}…")
            self._saving.call(jobs.save_page, list(run.recording.records), self._target.player, path)

    def follow_link(self, url: QUrl) -> None:
        """Go to the moment, the element and the place that one of the review's links names."""
        query = dict(parse_qsl(url.fragment(QUrl.ComponentFormattingOption.FullyEncoded)))
        if self.review and "tune" in query:
            self.tuning_requested.emit(self.review.findings[int(query["tune"])].numbers)
            return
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

    def _on_reviewed(self, answer: Answer) -> None:
        review: Review | None = answer.value
        self._set_review(review, review.summary if review else f"There is no review: {answer.error}.")

    def _set_review(self, review: Review | None, summary: str) -> None:
        self.review, self.shaded = review, ()
        self.summary.setText(summary)
        self._show()
        self.reviewed.emit(review)

    def _on_saved(self, answer: Answer) -> None:
        page = self._target.page
        page.notified.emit("" if answer.error else f"Saved {answer.value[0]}.")
        if answer.error:
            page.notice.notify(f"Not saved: {answer.error}.")
            return
        path, size = answer.value
        page.notice.set_message(
            f"Saved {path.name} ({size / 1e6:.1f} MB). It opens in any browser, with no network.",
            ("Open it", partial(QDesktopServices.openUrl, QUrl.fromLocalFile(path))),
            ("&OK", lambda: page.notice.set_message("")),
        )

    def _show(self) -> None:
        sections = sections_of(self.review, can_tune=not self._target.is_own_loop) if self.review else {}
        for index, (name, view) in enumerate(self.sections.items()):
            place = view.verticalScrollBar().value()
            view.setHtml(sections.get(name, ""))
            view.verticalScrollBar().setValue(place)
            widgets.set_tab_visible(self.tabs, index, name in sections or not index)
        self.save.setEnabled(self.review is not None)
