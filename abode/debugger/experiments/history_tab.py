"""The History tab: a plan's earlier comparisons and tournaments."""

import time
from html import escape

from PySide6.QtCore import Signal

from abode.debugger.experiments.report_view import ReportView, description_html, link, paragraph, styled
from abode.debugger.model.target import DebugTarget
from posh_arena.experiments.history import Entry, History
from posh_arena.tournament.report.verdicts import Description

_EMPTY = Description(
    "Nothing has been measured yet",
    ["Each comparison and tournament that is played to its end is listed here, with the plan as it was."],
)


class HistoryTab(ReportView):
    """Lists a history, the latest first. An entry can be opened, compared with, or restored as an edit."""

    opened = Signal(object)  # an `Entry`
    baseline_chosen = Signal(object)

    def __init__(self, target: DebugTarget, history: History) -> None:
        super().__init__("History")
        self._target, self._history = target, history
        self._listed: list[Entry] = []
        self.link_followed.connect(self._follow_link)

    def refresh(self) -> None:
        """List the entries, and say which have the plan as it is now."""
        self._listed = self._history.entries[::-1]
        entries = [self._entry_html(at, entry) for at, entry in enumerate(self._listed)]
        self.show_html(entries or [description_html(_EMPTY)])

    def _entry_html(self, at: int, entry: Entry) -> str:
        text, used = self._target.plan_texts
        is_current = (entry.text, entry.used) == (text, dict(used))
        title = f"Version {entry.revision}: {entry.figure}"
        links = [link("Show the results", do="open", at=at)]
        if is_current:
            links.append(styled("This is the plan as it is now", "soft"))
        else:
            links += link("Compare with it", do="compare", at=at), link("Restore it", do="restore", at=at)
        outcome = f"<p>{styled(f'{when(entry)}, {entry.conditions}.', 'soft')} {escape(entry.outcome)}</p>"
        return f"{paragraph(title, 'title')}{outcome}<p>{' · '.join(links)}</p>"

    def _follow_link(self, query: dict[str, str]) -> None:
        actions = {"open": self.opened.emit, "compare": self.baseline_chosen.emit, "restore": self._restore}
        actions[query["do"]](self._listed[int(query["at"])])

    def _restore(self, entry: Entry) -> None:
        page = self._target.page
        page.commit()
        if (before := page.document.text) != entry.text:
            page.document.replace_text(f"return to version {entry.revision}", entry.text)
            page.change_notice.announce(f"This is version {entry.revision} again.", before)
        if dict(self._target.plan_texts.used) != entry.used:
            page.notice.notify("The files that it uses have changed since then, and stay as they are.")


def when(entry: Entry) -> str:
    """Return the day and the time at which an entry was played."""
    return time.strftime("%d %b at %H:%M", time.localtime(entry.time)).lstrip("0")
