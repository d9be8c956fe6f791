"""The Why panel, which explains why the selection did or did not fire: now, and in the whole match."""

import re
from html import escape
from secrets import token_hex
from urllib.parse import quote, unquote

from PySide6.QtCore import QUrl, Signal
from PySide6.QtWidgets import QTextBrowser

from abode.debugger.model.tick_state import TickState
from abode.style.theme import Theme
from posh.timefmt import format_time
from posh_arena.explain import sentences
from posh_arena.explain.why import Why
from posh_arena.live.run import Run
from posh_arena.recording import RecordingError

_MARK = token_hex(8)  # which no text from a recording can imitate
_TIME_MARK = re.compile(f"{_MARK}(.*?){_MARK}")
_NOT_RUN = "it was not in the plan that ran"
_MAX_SHARES, _MAX_LISTED = 4, 8


def _mark_time(seconds: float) -> str:
    """Wrap a time in marks that survive escaping, so that `_with_links` can make it a link."""
    return f"{_MARK}{seconds!r}{_MARK}"


def _with_links(sentence: str) -> str:
    def link(found: re.Match[str]) -> str:
        return f'<a href="time:{found[1]}">{format_time(float(found[1]))}</a>'

    return _TIME_MARK.sub(link, escape(sentence))


def _element_links(names: list[str]) -> str:
    links = [f'<a href="element:{quote(name, safe="")}">{escape(name)}</a>' for name in names[:_MAX_LISTED]]
    return ", ".join(links) + (f" and {len(names) - _MAX_LISTED} more" if len(names) > _MAX_LISTED else "")


class WhyPanel(QTextBrowser):
    """Explanations with links to times and elements. `obstacle` is the sense that blocked the selection."""

    time_chosen = Signal(float)
    element_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Why")
        self.document().setDocumentMargin(8)
        self.setMinimumHeight(48)
        self.obstacle: str | None = None
        self._whole_match = self._shown = ""
        self.anchorClicked.connect(self._on_link_clicked)

    def set_theme(self, theme: Theme) -> None:
        colours = f"a {{ color: {theme['accent'].name()} }} .soft {{ color: {theme['soft'].name()} }}"
        self.document().setDefaultStyleSheet(f"p {{ margin: 0 0 5px 0 }} {colours}")
        self._shown = ""

    def analyse(self, run: Run | None, player: int, element: str | None) -> None:
        """Work out the part about the whole match, which is slow. `show_tick` displays it."""
        self._whole_match, self.obstacle = "", None
        if run and run.ticks(player):
            lead = "<b>Whole match:</b>" if run.over else "<b>So far:</b>"
            why = run.why(player)
            text = self._explain_element(why, element) if element else self._explain_plan(why)
            self._whole_match = f"<p>{lead} {text}</p>"

    def show_tick(self, tick: TickState | None, element: str | None) -> None:
        """Explain an element, or else the plan, in one tick, above the last analysis."""
        now = "Press F5 to play this plan. Then select a drive to see why it fires, or why it does not."
        if self._whole_match and not tick:
            now = "<b>Now:</b> this unit is not in the match."
        elif tick and element:
            verdict = tick.verdicts.get(element)
            why = sentences.verdict_text(verdict, tick.trace) if verdict else _NOT_RUN
            succeeded = (
                verdict and verdict.cause.status == "fired" and tick.state(element).result == "succeeded"
            )
            why += f" → {tick.trail(element)}" if succeeded else "."
            now = f"<b>Now:</b> {escape(why)}"
        elif tick:
            now = f"<b>Now:</b> {escape(tick.summary())}"
        for note in tick.trace.notes[:_MAX_LISTED] if tick else ():
            now += f"<br><b>Note:</b> {escape(note)}"
        title = escape(f"WHY · {element or 'the plan'}".upper())
        heading = f'<p class="soft" style="font-size:11px"><b>{title}</b></p>'
        html = f"{heading}<p>{now}</p>{self._whole_match}"
        if html != self._shown:
            self._shown, place = html, self.verticalScrollBar().value()
            self.setHtml(html)
            self.verticalScrollBar().setValue(place)

    def _explain_element(self, why: Why, element: str) -> str:
        try:
            result = why.explain(element)
        except RecordingError:
            return "it has not been in a plan that ran."
        self.obstacle = result.obstacle.clause.sense if result.obstacle else None
        headline = sentences.headline(result, _mark_time).removeprefix(f"{element} ")
        top = result.shares[:_MAX_SHARES]
        shares = "; ".join(
            f"{sentences.cause_text(one.cause)}, {sentences.percent(one.share)}" for one in top
        )
        if ended := sentences.results_text(result.element):
            headline += f" Of those: {ended}."
        lines = [headline]
        if result.held_back_by and result.element.fired:
            lines.append(sentences.hold_up_text(result.held_back_by, _mark_time))
        text = "</p><p>".join(map(_with_links, lines))
        return f'{text}</p><p class="soft">Its ticks: {escape(shares)}.'

    def _explain_plan(self, why: Why) -> str:
        result = why.overview()
        never = [one.name for one in result.elements if not one.fired]
        lines = [f"never fired: {_element_links(never)}." if never else "every drive and element fired."]
        lines += [_with_links(sentences.hold_up_text(one, _mark_time)) for one in result.hold_ups[:2]]
        for action in [one for one in result.actions if one.failed][:3]:
            main = action.reasons[0]
            count = f"{action.name} failed {action.failed:,} of {action.calls:,} times"
            reason = f", such as at {_mark_time(main.last)}" + (f": {main.reason}" if main.reason else "")
            lines.append(_with_links(f"{count}{reason}."))
        return "</p><p>".join(lines)

    def _on_link_clicked(self, url: QUrl) -> None:
        kind, _, value = bytes(url.toEncoded().data()).decode().partition(":")
        if kind == "time":
            self.time_chosen.emit(float(value))
        else:
            self.element_chosen.emit(unquote(value))
