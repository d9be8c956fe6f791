"""`ReportView`, which shows an experiment's sentences and tables, and the HTML for those."""

from collections.abc import Callable, Iterable
from html import escape
from urllib.parse import parse_qsl, quote, urlencode

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QTextOption
from PySide6.QtWidgets import QTextBrowser

from abode.style.theme import Theme, font
from posh_arena.tournament.report.tables import TextTable
from posh_arena.tournament.report.verdicts import Description

CellMarkup = Callable[[int, int, str], str]  # a row, a column and the cell's text, to HTML
_SIGNS = {"better": "▲ ", "worse": "▼ ", "not yet known": ""}


class ReportView(QTextBrowser):
    """Shows HTML, and keeps its place when that changes."""

    link_followed = Signal(dict)  # the keywords of `link`, as text

    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self._html = ""
        self.setFont(font("text"))
        self.setAccessibleName(name)
        self.setWordWrapMode(QTextOption.WrapMode.WordWrap)  # so that a table does not split a name
        self.document().setDocumentMargin(1)
        self.anchorClicked.connect(self._on_anchor_clicked)

    def set_theme(self, theme: Theme) -> None:
        soft, good, error = (theme[role].name() for role in ("soft", "good", "error"))
        self.document().setDefaultStyleSheet(f"""
            a {{ color: {theme["accent"].name()}; text-decoration: none }}
            .soft, th {{ color: {soft} }} .better {{ color: {good} }} .worse {{ color: {error} }}
            .added {{ color: {good} }} .removed {{ color: {error} }}
            .changed, .moved {{ color: {theme["running"].name()} }}
            .headline {{ font-size: 17px; font-weight: 700; margin: 4px 0 6px 0 }}
            .title {{ font-weight: 700; margin: 14px 0 3px 0 }}
            code {{ font-family: "{font("code").family()}"; font-size: 12px }}
            p {{ margin: 0 0 4px 0 }}
            td, th {{ font-size: 12px; font-weight: normal; padding: 2px 4px }}
            td {{ border-top: 1px solid {theme["rule"].name()} }}
        """)
        self.setHtml(self._html)

    def show_html(self, parts: Iterable[str]) -> None:
        if (html := "".join(parts)) != self._html:
            self._html, place = html, self.verticalScrollBar().value()
            self.setHtml(html)
            self.verticalScrollBar().setValue(place)

    def _on_anchor_clicked(self, url: QUrl) -> None:
        self.link_followed.emit(dict(parse_qsl(url.fragment(QUrl.ComponentFormattingOption.FullyEncoded))))


def link(text: str, **query: object) -> str:
    """Return a link, whose keywords a `ReportView` gives back when it is followed."""
    return f'<a href="#{escape(urlencode(query, quote_via=quote))}">{escape(text)}</a>'


def styled(text: str, style: str) -> str:
    """Return some text in one of a `ReportView`'s styles."""
    return f'<span class="{style}">{escape(text)}</span>'


def paragraph(text: str, style: str = "") -> str:
    """Return some text as a paragraph, in one of a `ReportView`'s styles."""
    return f'<p class="{style}">{escape(text)}</p>'


def description_html(description: Description) -> str:
    """Return a headline, with a sign for the way that it points, and its sentences."""
    headline, lines, verdict = description
    sign = styled(_SIGNS[verdict], verdict)
    return f'<p class="headline">{sign}{escape(headline)}</p>' + "".join(map(paragraph, lines))


def table_html(table: TextTable, markup: CellMarkup = lambda row, column, text: escape(text)) -> str:
    """Return a table under its title."""

    def line(tag: str, cells: Iterable[str]) -> str:
        sides = ["left"] * table.name_columns + ["right"] * (len(table.header) - table.name_columns)
        level = "bottom" if tag == "th" else "top"
        tagged = (
            f'<{tag} align="{side}" valign="{level}">{cell}</{tag}>'
            for side, cell in zip(sides, cells, strict=True)
        )
        return f"<tr>{''.join(tagged)}</tr>"

    rows = (
        line("td", (markup(row, column, text) for column, text in enumerate(cells)))
        for row, cells in enumerate(table.rows)
    )
    body = line("th", map(escape, table.header)) + "".join(rows)
    title = paragraph(table.title, "title")
    return f'{title}<table width="99%" style="border-collapse: collapse">{body}</table>'
