"""The Tournament tab, and what the Compare tab shares with it: playing a series and showing its results."""

import time

from msgspec import structs
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from abode.debugger.experiments.matches import MatchList
from abode.debugger.experiments.picker import PlanPicker
from abode.debugger.experiments.report_view import ReportView, description_html, link, paragraph
from abode.debugger.experiments.run_bar import RunBar, field_label
from abode.debugger.experiments.setup import ExperimentSetup
from abode.debugger.experiments.summary import summary_html
from abode.style import widgets
from abode.style.tabs import Tabs
from abode.style.theme import Theme
from posh_arena.experiments.history import Series, SeriesKind
from posh_arena.experiments.protocol import PlaySeries
from posh_arena.match.config import Contender
from posh_arena.tournament.config import TournamentConfig
from posh_arena.tournament.report.tables import counted
from posh_arena.tournament.report.verdicts import Description
from posh_arena.tournament.schedule import DEFAULT_MATCHES

_TIME_SHARE = 10  # showing results as they come may take one part in this many of the time
_MAX_PAUSE_SECONDS = 2


class SeriesTab(QWidget):
    """The base of the tabs that play a series. `series` is the one in view, until another has results."""

    # The match, the player to follow, and the game time to play it to for a review, or 0 to watch it.
    match_chosen = Signal(object, int, float)
    completed = Signal(object)  # a `Series` whose matches have all been played

    def __init__(self, setup: ExperimentSetup, introduction: Description, *fields: QWidget) -> None:
        super().__init__()
        self.series: Series | None = None
        self._setup, self._page, self._introduction = setup, setup.page, introduction
        self._caption = ""  # of a series from the history
        self._due = 0.0
        self.bar = RunBar("", self.start, *fields)
        self.summary, self.match_list = ReportView("Summary"), MatchList()
        self.views = Tabs("Views of the results", {"Summary": self.summary, "Matches": self.match_list})
        widgets.column(self, self.bar, spacing=8).addWidget(self.views, 1)
        self.bar.updated.connect(self._on_updated)
        self.bar.ended.connect(self._on_ended)
        self.views.switched.connect(self._show_results)
        self.summary.link_followed.connect(self._follow_link)
        self.match_list.match_chosen.connect(self._open_match)

    def start(self) -> None:
        """Play the series that the fields describe, unless they or the plan have an error."""
        raise NotImplementedError

    def refresh(self) -> None:
        """Follow a change to the plan or the options."""
        self._show_results()

    def show_series(self, series: Series, caption: str) -> None:
        """Show an earlier series, in place of any that is playing."""
        self.bar.stop()
        self.series, self._caption = series, caption
        self.views.show_page(self.summary)
        self._show_results()

    def set_theme(self, theme: Theme) -> None:
        self.summary.set_theme(theme)
        self.match_list.chart.theme = self.match_list.model.theme = theme

    def _play(self, config: TournamentConfig | None, *, round_robin: bool) -> None:
        if config:
            self.views.show_page(self.summary)
            self.bar.run(PlaySeries(config, round_robin, self._page.store.cache_folder))

    def _on_updated(self) -> None:
        live = self.bar.experiment
        if not (live and live.schedule and live.rows and isinstance(live.command, PlaySeries)):
            return
        if not (self.series and self.series.rows is live.rows):
            kind: SeriesKind = "tournament" if live.command.round_robin else "comparison"
            self.series, self._caption, self._due = Series(kind, live.schedule, live.rows), "", 0.0
            self._setup.options.set_player_count(1 if live.schedule.solo else 2)
        if (now := time.monotonic()) >= self._due:
            self._show_results()
            self._due = now + min(_TIME_SHARE * (time.monotonic() - now), _MAX_PAUSE_SECONDS)

    def _on_ended(self) -> None:
        live, series = self.bar.experiment, self.series
        self.refresh()
        if live and series and series.rows is live.rows and len(series.rows) == series.schedule.total:
            self.completed.emit(series)

    def _show_results(self) -> None:
        series = self.series
        self.views.set_page_visible(self.match_list, series is not None)
        if series is None:
            self.summary.show_html([description_html(self._introduction)])
        elif self.views.page is self.match_list:
            self.match_list.show_series(series)
        elif self.views.page is self.summary:
            done, total = len(series.rows), series.schedule.total
            is_playing = self._is_live and self.bar.running
            state = "The results so far" if is_playing else f"Stopped after {done:,} of {total:,} matches"
            verdict, *rest = summary_html(series, state if done < total else "")
            self.summary.show_html([verdict, *self._remarks(series), *rest])

    @property
    def _is_live(self) -> bool:
        return bool(self.series and self.bar.experiment and self.series.rows is self.bar.experiment.rows)

    def _remarks(self, series: Series) -> list[str]:
        played, live = series.schedule.contenders[0], self.bar.experiment
        text, used = self._setup.target.plan_texts
        remarks = [self._caption]
        if (played.text, played.used) != (text, dict(used)):
            remarks.append("The plan has been edited since.")
        if live and not (self._is_live or self._caption):
            remarks.append("These are the results of the run before.")
        html = [paragraph(words, "soft")] if (words := " ".join(filter(None, remarks))) else []
        if live and live.reused and self._is_live and not live.running:
            reused = counted(live.reused, "match was", "matches were")
            again = link("Play them all again", again=1)
            html.append(f'<p class="soft">{reused} known from earlier runs. {again}</p>')
        return html

    def _follow_link(self, query: dict[str, str]) -> None:
        live = self.bar.experiment
        if "match" in query:
            self._open_match(int(query["match"]), True, query.get("plan"))
        elif "element" in query:
            self._setup.target.reveal(query["element"])
        elif "opponent" in query:
            self.views.show_page(self.match_list)
            self.match_list.show_opponent(query["opponent"])
        elif live and isinstance(live.command, PlaySeries):
            self.bar.run(structs.replace(live.command, reuse=False))

    def _open_match(self, number: int, to_review: bool, plan: str | None = None) -> None:
        """Where the plans play each other, the `plan` to follow may be listed as the opponent."""
        if self.series:
            schedule = self.series.schedule
            fixture = schedule.fixture(number)
            is_other = plan not in (None, schedule.name(fixture.plan))
            end = next(row.game_seconds for row in self.series.rows if row.number == number) + 1e-3
            self.match_chosen.emit(schedule.match(number), fixture.player ^ is_other, end * to_review)


class TournamentTab(SeriesTab):
    """Plays the page's plan and any `others` against the opponents, or against each other."""

    def __init__(self, setup: ExperimentSetup) -> None:
        options, file = setup.options, setup.page.file
        self.others = PlanPicker(
            "Other plans", options.plan_names, lambda: "no other plan", lambda: file.folder
        )
        self.round_robin = QCheckBox("each other")
        self.round_robin.setToolTip("The plans play each other, and not the opponents.")
        self.matches = setup.count_box("tournament_match_count", "Matches for each pairing", DEFAULT_MATCHES)
        introduction = Description(
            "How well does it play, and why does it lose?",
            [
                "A tournament plays this plan, and any others, against each opponent. It ranks them, and "
                "counts what the reviews of their losses find.",
                "The gauntlet is a field of opponents that each have one idea.",
            ],
        )
        fields = (
            field_label("with"),
            self.others,
            self.round_robin,
            self.matches,
            widgets.label("matches each", "hint"),
        )
        super().__init__(setup, introduction, *fields)
        self.bar.stretch(self.others)
        for signal in self.others.changed, self.round_robin.toggled, self.matches.valueChanged:
            signal.connect(self.refresh)

    def start(self) -> None:
        others = [Contender(one) for one in self.others.chosen]
        config = self._setup.config(self.matches.value(), others, has_opponents=not self._play_each_other)
        self._play(config, round_robin=True)

    def refresh(self) -> None:
        self.others.choose(self.others.chosen)
        self.round_robin.setVisible(bool(self.others.chosen) and self._setup.options.can_play_each_other)
        plans = 1 + len(self.others.chosen)
        pairings = plans * (plans - 1) // 2 if self._play_each_other else plans * self._setup.opponent_count
        self.bar.describe("Start", f"{counted(pairings * self.matches.value(), 'match', 'matches')} in all")
        super().refresh()

    @property
    def _play_each_other(self) -> bool:
        return self.round_robin.isChecked() and not self.round_robin.isHidden()
