"""The Tune tab: a search of the plan's numbers, whose result arrives as one edit."""

from collections.abc import Iterable, Iterator

from PySide6.QtWidgets import QWidget

from abode.debugger.experiments.numbers import NumberList
from abode.debugger.experiments.report_view import ReportView, description_html, link, paragraph, table_html
from abode.debugger.experiments.run_bar import RunBar
from abode.debugger.experiments.setup import ExperimentSetup
from abode.style import widgets
from abode.style.tabs import Tabs
from abode.style.theme import Theme
from posh import Plan
from posh.diagnostics import has_errors
from posh_arena.experiments.client import Experiment
from posh_arena.experiments.protocol import Tune
from posh_arena.tournament.report.tables import counted
from posh_arena.tournament.schedule import DEFAULT_MATCHES
from posh_arena.tuning.merging import Merged, merge_tuned
from posh_arena.tuning.report import changes_table, describe_tuning
from posh_arena.tuning.task import (
    DEFAULT_CANDIDATE_MATCHES,
    SearchOptions,
    default_population,
    planned_matches,
)

_NO_NUMBERS = "The plan has no numbers to tune, such as the 9 of drone_count < 9."
_GENERATIONS = 10  # fewer than on the command line, since someone is waiting; more go on from where it ended


class TuneTab(QWidget):
    """Runs a tuning of the ticked numbers, shows how it goes, and puts what it finds into the plan."""

    def __init__(self, setup: ExperimentSetup) -> None:
        super().__init__()
        self._setup, self._page = setup, setup.page
        self._original: Plan | None = None  # as it was when the tuning began
        self._applied: Merged | None = None
        self.generations = setup.count_box("generations", "Generations to search", _GENERATIONS)
        self.matches = setup.count_box(
            "candidate_match_count", "Matches for each candidate and opponent", DEFAULT_CANDIDATE_MATCHES, 200
        )
        self.test_matches = setup.count_box(
            "test_match_count", "Matches for each opponent in the last test", DEFAULT_MATCHES
        )
        boxes = {self.generations: "generations", self.matches: "matches each", self.test_matches: "to test"}
        fields = (part for box, word in boxes.items() for part in (box, widgets.label(f"{word}  ", "hint")))
        self.bar = RunBar("Tune", self.start, *fields)
        self.numbers, self.report = NumberList(self._page.view_state), ReportView("The tuning's result")
        self.views = Tabs("Views of the tuning", {"Numbers": self.numbers, "Result": self.report})
        widgets.column(self, self.bar, spacing=8).addWidget(self.views, 1)
        for signal in self.numbers.changed, *(box.valueChanged for box in boxes):
            signal.connect(self._describe)
        self.numbers.refused.connect(self.bar.show_error)
        self.bar.updated.connect(self._show_report)
        self.bar.ended.connect(self._on_ended)
        self.report.link_followed.connect(self.apply)

    def start(self) -> None:
        """Tune the ticked numbers, unless the plan or the options have an error."""
        if config := self._setup.config(self.matches.value()):
            self.numbers.refresh()
            if only := [one.name for one in self.numbers.ticked]:
                options = SearchOptions(
                    only=only,
                    bounds=self.numbers.bounds,
                    generations=self.generations.value(),
                    test_matches=self.test_matches.value(),
                )
                self._original, self._applied = self._page.document.plan, None
                self.bar.run(Tune(config, options, self._page.store.cache_folder))
                self.views.show_page(self.report)

    def start_with(self, names: Iterable[str]) -> None:
        """Tune only the numbers that some names select. A tuning that is running goes on instead."""
        if self.bar.running:
            self.bar.show_error("A tuning is already running. Cancel it to start another.")
            return
        self.numbers.tick_only(names)
        if self.numbers.ticked:
            self.start()
        else:
            self.views.show_page(self.numbers)
            self.bar.show_error("The plan no longer has those numbers.")

    def refresh(self) -> None:
        """Follow a change to the plan or the options."""
        self.numbers.refresh()
        self._describe()
        self._show_report()

    def set_theme(self, theme: Theme) -> None:
        self.report.set_theme(theme)

    def apply(self) -> None:
        """Put the tuned numbers into the plan as it stands, as one edit."""
        page = self._page
        page.commit()
        page.document.current_plan()
        page.document.check()
        if (merged := self._merged()) and merged.applied:
            before, self._applied = page.document.text, merged
            page.versions.keep(before, "the tuning")
            page.document.replace_text("tuning", merged.text)
            message = f"The tuning changed {counted(len(merged.applied), 'number', 'numbers')}"
            left = f", and left {len(merged.skipped):,} that you had edited." if merged.skipped else "."
            page.change_notice.announce(message + left, before)
        self._show_report()

    def _merged(self) -> Merged | None:
        """Return the plan with the result in it, or None if there is no result or the plan has errors."""
        document, catalogue = self._page.document, self._page.view_state.libraries.catalogue
        result = self.bar.experiment.tuned if self.bar.experiment else None
        is_sound = document.is_current and not has_errors(document.problems)
        if not (result and catalogue and document.plan and is_sound):
            return None
        return merge_tuned(result.changes, self._original or result.plan, document.plan, catalogue)

    def _on_ended(self) -> None:
        result = self.bar.experiment.tuned if self.bar.experiment else None
        if result:
            self._page.notified.emit(f"The tuning of {self._page.file.title} has finished.")
            # It waits to be asked for while a field is being typed in, which an edit would close.
            if result.verdict != "worse" and not self._page.document.drafts:
                self.apply()
        self._describe()
        self._show_report()

    def _describe(self) -> None:
        words = "Tick the numbers to tune." if self.numbers.table.topLevelItemCount() else _NO_NUMBERS
        if size := sum(len(one.values) for one in self.numbers.ticked):
            counts = self.generations.value(), default_population(size), self.matches.value()
            total = planned_matches(*counts, self.test_matches.value()) * self._setup.opponent_count
            words = f"{counted(size, 'number', 'numbers')}, and about {total:,} matches"
        self.bar.describe("Tune", words, possible=size > 0)

    def _show_report(self) -> None:
        self.views.set_page_visible(self.report, self.bar.experiment is not None)
        if live := self.bar.experiment:
            self.report.show_html(self._report_of(live))

    def _report_of(self, live: Experiment) -> Iterator[str]:
        if result := live.tuned:
            yield description_html(describe_tuning(result))
            if result.changes:
                yield self._state_html()
                yield table_html(changes_table(result, "What it found"))
            yield paragraph("The search", "title")
        elif live.running:
            assert isinstance(live.command, Tune)
            yield paragraph("Tuning…", "headline")
            yield paragraph(f"It is searching {_listed(list(live.command.options['only']))}.")
            yield paragraph("You can go on editing. The numbers arrive as one edit, which can be undone.")
        else:
            yield paragraph(f"Stopped after {counted(live.done, 'match', 'matches')}", "headline")
            yield paragraph("The same tuning of the same plan goes on from here." * (not live.problem))
        yield from (paragraph(text, "soft") for text in live.notices)

    def _state_html(self) -> str:
        if (merged := self._merged()) is None:
            return paragraph("Its numbers can be put into the plan once that has no errors.", "worse")
        if merged.applied:
            return f"<p><b>{link('Put these numbers into the plan', apply=1)}</b></p>"
        if self._applied is None:
            return paragraph("You have edited all of these numbers since, so they stay as they are.", "soft")
        skipped = self._applied.skipped
        but = f", apart from what you had edited: {_listed(skipped)}" if skipped else ""
        return paragraph(f"These numbers have been put into the plan{but}.", "soft")


def _listed(names: list[str]) -> str:
    return counted(len(names), "number", "numbers") if names[8:] else ", ".join(names)
