"""The Pygments lexer for plans, which Pygments finds by its entry point."""

from collections.abc import Iterator

from pygments.lexer import Lexer
from pygments.token import Token

from abode.language.highlighting import TOKEN

_TYPES = {
    "comment": Token.Comment.Single,
    "string": Token.String,
    "punctuation": Token.Punctuation,
    "competence": Token.Keyword.Declaration,
    "pattern": Token.Keyword.Declaration,
    "collection": Token.Keyword.Declaration,
    "section": Token.Name.Builtin,
    "keyword": Token.Keyword,
    "variable": Token.Name.Variable,
    "literal": Token.Number,
    "argument": Token.Name.Attribute,
    "name": Token.Name,
    "space": Token.Whitespace,
}


class LapLexer(Lexer):
    """Highlights POSH plans, in either version of the .lap language."""

    name = "POSH plan"
    aliases = ("lap",)  # "posh" is taken by PowerShell
    filenames = ("*.lap",)

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, object, str]]:
        for match in TOKEN.finditer(text):
            is_sign = match.lastgroup == "literal" and match[0][0] in "<>=!"
            yield match.start(), Token.Operator if is_sign else _TYPES[match.lastgroup or ""], match[0]
