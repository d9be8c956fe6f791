"""Colours the text of a plan."""

from PySide6.QtGui import QFont, QSyntaxHighlighter, QTextCharFormat, QTextDocument

from abode.document.text_offsets import utf16_length
from abode.language.highlighting import TOKEN
from abode.style.theme import Theme

_COLOURS = {
    "comment": "comment",
    "string": "action_ink",
    "punctuation": "soft",
    "competence": "competence",
    "pattern": "pattern",
    "collection": "warning",
    "section": "soft",
    "keyword": "element",
    "variable": "pattern",
    "literal": "accent",
    "argument": "soft",
}
_BOLD = ("competence", "pattern", "collection", "keyword")
_IN_STRING = 1
_MAX_LINE = 20_000  # the rest of a longer line stays plain


class Highlighter(QSyntaxHighlighter):
    """The syntax highlighter for `.lap` text."""

    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self._formats: dict[str, QTextCharFormat] = {}

    def set_theme(self, theme: Theme) -> None:
        for name, colour in _COLOURS.items():
            self._formats[name] = made = QTextCharFormat()
            made.setForeground(theme[colour])
            if name in _BOLD:
                made.setFontWeight(QFont.Weight.Bold)
        self.rehighlight()

    def highlightBlock(self, text: str) -> None:
        carried = int(self.previousBlockState() == _IN_STRING)
        line, state = f'"{text}' if carried else text, 0
        plain = line.isascii() or utf16_length(line) == len(line)
        for token in TOKEN.finditer(line, 0, _MAX_LINE):
            if token.lastgroup in self._formats:
                start, end = token.span() if plain else (utf16_length(line[:at]) for at in token.span())
                start = max(start - carried, 0)
                self.setFormat(start, end - carried - start, self._formats[token.lastgroup])
            state = int(token.lastgroup == "string" and token[0].count('"') == 1)
        self.setCurrentBlockState(state)
