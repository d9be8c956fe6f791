"""The Compare tab: the plan against another version of it, on the same seeds and sides."""

from html import escape
from itertools import starmap
from pathlib import Path

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QComboBox

from abode import dialogs
from abode.debugger.experiments.report_view import ReportView, link, styled
from abode.debugger.experiments.run_bar import field_label
from abode.debugger.experiments.series_tab import SeriesTab
from abode.debugger.experiments.setup import ExperimentSetup
from abode.diagram.changes import SIGNS
from abode.document.versions import Version
from abode.style import widgets
from abode.style.theme import Theme
from posh import Plan, PlanError, load_plan
from posh.plan.diff import Change
from posh.plan.edits import Address
from posh_arena.experiments.history import Entry, History
from posh_arena.match.config import Contender
from posh_arena.tournament.report.tables import counted
from posh_arena.tournament.report.verdicts import Description
from posh_arena.tournament.schedule import DEFAULT_MATCHES

_SAVED, _ALONE, _BROWSE = "the saved plan", "nothing: measure it alone", "A file…"
_MAX_ONE_LINE = 60  # characters of a change
_Source = Version | Path | str  # or one of those three
_INTRODUCTION = Description(
    "Is the edit better?",
    [
        "This plays the plan and another version of it on the same seeds and sides. Choose several "
        "opponents, or the gauntlet, to see what a fix has broken.",
        "A match that has been played before is not played again.",
    ],
)


class CompareTab(SeriesTab):
    """Compares the plan with a baseline, whose differences it lists and marks on the diagram.

    With no baseline, or one that is the same as the plan, it measures the plan alone.
    """

    def __init__(self, setup: ExperimentSetup, history: History) -> None:
        self.baseline = widgets.set_properties(
            QComboBox(minimumContentsLength=7), accessibleName="Compare with"
        )
        self.baseline.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.matches = setup.count_box("match_count", "Matches for each plan and opponent", DEFAULT_MATCHES)
        fields = field_label("with"), self.baseline, self.matches, widgets.label("matches each", "hint")
        super().__init__(setup, _INTRODUCTION, *fields)
        self.bar.stretch(self.baseline)
        self._history = history
        self._source: _Source = _SAVED
        self._sources: list[_Source] = []
        self._files: list[Path] = []
        self._places: list[Address] = []  # of the changes
        self._problem = ""  # why the baseline cannot be read
        self.changes = ReportView("Changes")
        self.views.add_page("Changes", self.changes)
        self.baseline.activated.connect(self._on_baseline_chosen)
        self.matches.valueChanged.connect(self.refresh)
        self.changes.link_followed.connect(self._reveal_change)

    def start(self) -> None:
        self._page.commit()
        other = self._read_baseline()
        if not self._problem:
            others = [other] if other else []
            self._play(self._setup.config(self.matches.value(), others), round_robin=not others)

    def compare_with(self, entry: Entry) -> None:
        """Make the plan of one of the history's entries the baseline."""
        self._source = _version_of(entry)
        self.refresh()

    def refresh(self) -> None:
        self._fill_baselines()
        other = self._read_baseline()
        total = self.matches.value() * self._setup.opponent_count * (2 if other else 1)
        size = f"{counted(total, 'match', 'matches')} in all"
        if not (other or self._problem or self._source == _ALONE):
            size += f". It is the same as {self._name}, so it is measured alone."
        self.bar.describe(
            "Compare" if other or self._problem else "Measure", size, possible=not self._problem
        )
        if other and isinstance(other.plan, Plan) and self.isVisible():
            self._page.versions.mark_from(self, other.plan)
        else:
            self._page.versions.unmark(self)
        self._list_changes()
        super().refresh()

    def set_theme(self, theme: Theme) -> None:
        super().set_theme(theme)
        self.changes.set_theme(theme)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._page.versions.unmark(self)

    @property
    def _name(self) -> str:
        source = self._source
        if isinstance(source, Version):
            return source.name
        return source.stem if isinstance(source, Path) else source

    def _read_baseline(self) -> Contender | None:
        """Return the baseline, unless there is none, it cannot be read, or it is the same as the plan."""
        source, (text, used), problem = self._source, self._setup.target.plan_texts, ""
        plan = None
        try:
            if isinstance(source, Path):
                plan = load_plan(source)
            elif isinstance(source, Version):
                plan = self._page.versions.read(source)
            elif source == _SAVED and self._page.file.saved_text.strip():
                plan = self._page.versions.read(Version(_SAVED, self._page.file.saved_text))
        except PlanError as error:
            first = next(one for one in error.diagnostics if one.severity == "error")
            problem = f"It cannot be compared with {self._name}: {first}"
        if problem != self._problem:
            self._problem = problem
            self.bar.show_error(problem)
        if plan is None or (plan.text, plan.used_texts) == (text, dict(used)):
            return None
        return Contender(plan, name=self._name)

    def _fill_baselines(self) -> None:
        texts: list[tuple[str, _Source]] = [(_SAVED, _SAVED), (_ALONE, _ALONE)]
        latest = {one.revision: one for one in self._history.entries}
        for _, entry in sorted(latest.items(), reverse=True):
            texts.append((f"version {entry.revision}: {entry.figure}", _version_of(entry)))
        texts += [(one.name, one) for one in self._page.versions.earlier]
        texts += [(one.name, one) for one in self._files]
        if all(source != self._source for _, source in texts):
            texts.append((self._name, self._source))
        texts.append((_BROWSE, _BROWSE))
        self._sources = [source for _, source in texts]
        if [text for text, _ in texts] != [self.baseline.itemText(at) for at in range(self.baseline.count())]:
            self.baseline.clear()
            self.baseline.addItems([text for text, _ in texts])
        self.baseline.setCurrentIndex(self._sources.index(self._source))

    def _on_baseline_chosen(self, index: int) -> None:
        if (source := self._sources[index]) != _BROWSE:
            self._source = source
        elif paths := dialogs.files_to_open(self, "Compare with", self._page.file.folder, dialogs.PLANS):
            self._source, self._files = paths[0], list(dict.fromkeys([*self._files, paths[0]]))
        self.refresh()

    def _list_changes(self) -> None:
        marks = self._page.versions.marks_of(self)
        changes, self._places = (marks.changes, marks.places) if marks else ([], [])
        self.changes.show_html(starmap(_change_html, enumerate(changes)))
        self.views.set_page_visible(self.changes, bool(changes), f"Changes ({len(changes):,})")

    def _reveal_change(self, query: dict[str, str]) -> None:
        self._page.view_state.reveal(self._places[int(query["change"])])


def _change_html(at: int, change: Change) -> str:
    detail = f"<code>{escape(change.detail)}</code>"
    if change.kind == "changed":
        old, new = styled(change.old or "(none)", "soft"), escape(change.new or "(none)")
        detail = f"<code>{old}{'<br>' if len(change.detail) > _MAX_ONE_LINE else ' '}→ {new}</code>"
    kind = styled(f"{SIGNS[change.kind]} {change.kind.capitalize()}", change.kind)
    return f'<p style="margin-top: 8px"><b>{kind}</b> {link(change.subject, change=at)}<br>{detail}</p>'


def _version_of(entry: Entry) -> Version:
    return Version(f"version {entry.revision}", entry.text, entry.used)
