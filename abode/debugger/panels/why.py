"""Why the selection did or did not fire: now, and in the whole match."""

import re
from html import escape
from urllib.parse import quote, unquote

from PySide6.QtCore import QUrl, Signal
from PySide6.QtWidgets import QTextBrowser

from abode.debugger.model.tick_state import Moment
from abode.style.theme import LIGHT
from posh_arena.explain import sentences
from posh_arena.explain.why import Why
from posh_arena.live.run import Run
from posh_arena.recording import RecordingError
from posh_arena.timefmt import format_time

_MOMENT = re.compile(r"\0([0-9][0-9.e+-]*)\0")
_SHARES, _LISTED = 4, 8


def _time(seconds: float) -> str:
    return f"\0{seconds!r}\0"


def _marked_up(sentence: str) -> str:
    def link(found: re.Match[str]) -> str:
        return f'<a href="time:{found[1]}">{format_time(float(found[1]))}</a>'

    return _MOMENT.sub(link, escape(sentence))


def _elements(names: list[str]) -> str:
    links = [f'<a href="element:{quote(name, safe="")}">{escape(name)}</a>' for name in names[:_LISTED]]
    return ", ".join(links) + (f" and {len(names) - _LISTED} more" if len(names) > _LISTED else "")


class WhyPanel(QTextBrowser):
    """`obstacle` is the sense that kept the element from firing, if one did."""

    time_chosen = Signal(float)
    element_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Why")
        self.theme = LIGHT
        self.obstacle: str | None = None
        self._whole = self._shown = ""
        self.anchorClicked.connect(self._follow)

    def study(self, run: Run | None, player: int, element: str | None) -> None:
        """Work out the part about the whole match, which is the slow one."""
        self._whole, self.obstacle = "", None
        if run and run.ticks(player):
            lead = "<b>Whole match:</b>" if run.over else "<b>So far:</b>"
            why = run.why(player)
            self._whole = f"<p>{lead} {self._element(why, element) if element else self._plan(why)}</p>"

    def tell(self, moment: Moment | None, element: str | None) -> None:
        now = "Press F5 to play this plan. Then select a drive to see why it fires, or why it does not."
        if self._whole and not moment:
            now = "<b>Now:</b> this unit is not in the match."
        elif moment and element:
            verdict = moment.verdicts.get(element)
            said = (
                sentences.verdict_text(verdict, moment.story)
                if verdict
                else "it was not in the plan that ran"
            )
            said += f" → {moment.trail(element)}" if moment.fired(element) else "."
            now = f"<b>Now:</b> {escape(said)}"
        elif moment:
            now = f"<b>Now:</b> {escape(moment.trail() or 'no drive was ready.')}"
        title = escape(f"WHY · {element or 'the plan'}".upper())
        html = f'<p style="color:{self._soft}; font-size:11px"><b>{title}</b></p><p>{now}</p>{self._whole}'
        if html != self._shown:
            self._shown, place = html, self.verticalScrollBar().value()
            link = self.theme["accent"].name()
            self.document().setDefaultStyleSheet(f"p {{ margin: 0 0 5px 0 }} a {{ color: {link} }}")
            self.setHtml(html)
            self.verticalScrollBar().setValue(place)

    @property
    def _soft(self) -> str:
        return self.theme["soft"].name()

    def _element(self, why: Why, element: str) -> str:
        try:
            found = why.explain(element)
        except RecordingError:
            return "it has not been in a plan that ran."
        self.obstacle = found.obstacle.clause.sense if found.obstacle else None
        headline = sentences.headline(found, _time).removeprefix(f"{element} ")
        shares = "; ".join(
            f"{sentences.cause_text(one.cause)}, {sentences.percent(one.share)}"
            for one in found.shares[:_SHARES]
        )
        return f'{_marked_up(headline)}</p><p style="color:{self._soft}">Its ticks: {escape(shares)}.'

    def _plan(self, why: Why) -> str:
        found = why.overview()
        never = [one.name for one in found.elements if not one.fired]
        lines = [f"never fired: {_elements(never)}." if never else "every drive and element fired."]
        for action in [one for one in found.actions if one.failed][:3]:
            main = action.reasons[0]
            count = f"{action.name} failed {action.failed:,} of {action.calls:,} times"
            reason = f", such as at {_time(main.last)}" + (f": {main.reason}" if main.reason else "")
            lines.append(_marked_up(f"{count}{reason}."))
        return "</p><p>".join(lines)

    def _follow(self, url: QUrl) -> None:
        kind, _, value = bytes(url.toEncoded().data()).decode().partition(":")
        if kind == "time":
            self.time_chosen.emit(float(value))
        else:
            self.element_chosen.emit(unquote(value))
