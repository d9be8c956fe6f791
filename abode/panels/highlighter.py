"""Colours the text of a plan."""

import re

from PySide6.QtGui import QFont, QSyntaxHighlighter, QTextCharFormat, QTextDocument

from abode.document.text_offsets import utf16_length
from abode.style.theme import Theme

_END = r"(?![^\s()])"
# token: (its pattern, its colour, whether it is bold)
_TOKENS = {
    "comment": (r"[;#].*", "comment", False),
    "string": (r'"[^"]*"?', "action_ink", False),
    "punctuation": (r"[(),]", "soft", False),
    "competence": (rf"(?<=\()C{_END}", "competence", True),
    "pattern": (rf"(?<=\()AP{_END}", "pattern", True),
    "collection": (rf"(?<=\()S?R?DC{_END}", "warning", True),
    "section": (rf"(?<=\()(?:documentation|elements|drives|goal|trigger){_END}", "soft", False),
    "keyword": (
        rf"(?<=\()(?:const|use|or|and|not)(?=[\s(])|vars(?=\()|(?<=[\s)])once{_END}",
        "element",
        True,
    ),
    "variable": (r"\$[\w-]+", "pattern", False),
    "literal": (rf'[-+]?\.?\d[^\s()";#,]*|[<>=!]+{_END}', "accent", False),
    "argument": (r'[^\s()";#,=]+=(?!=)', "soft", False),
}
_TOKEN = re.compile(
    "|".join(f"(?P<{name}>{pattern})" for name, (pattern, _, _) in _TOKENS.items()) + r'|[^\s()";#,]+',
    re.IGNORECASE,
)
_IN_STRING = 1
_MAX_LINE = 20_000  # the rest of a longer line stays plain


class Highlighter(QSyntaxHighlighter):
    """The syntax highlighter for `.lap` text."""

    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self._formats: dict[str, QTextCharFormat] = {}

    def set_theme(self, theme: Theme) -> None:
        for name, (_, colour, bold) in _TOKENS.items():
            self._formats[name] = made = QTextCharFormat()
            made.setForeground(theme[colour])
            if bold:
                made.setFontWeight(QFont.Weight.Bold)
        self.rehighlight()

    def highlightBlock(self, text: str) -> None:
        carried = int(self.previousBlockState() == _IN_STRING)
        line, state = f'"{text}' if carried else text, 0
        plain = line.isascii() or utf16_length(line) == len(line)
        for token in _TOKEN.finditer(line, 0, _MAX_LINE):
            if token.lastgroup in self._formats:
                start, end = token.span() if plain else (utf16_length(line[:at]) for at in token.span())
                start = max(start - carried, 0)
                self.setFormat(start, end - carried - start, self._formats[token.lastgroup])
            state = int(token.lastgroup == "string" and token[0].count('"') == 1)
        self.setCurrentBlockState(state)
