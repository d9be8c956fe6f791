"""Finds the muted forms of a plan and its files, so that a check can say why a name is unknown."""

import re
import unicodedata
from collections.abc import Iterator

from posh.diagnostics import Fix, quoted
from posh.plan.model import Plan
from posh.plan.syntax.lexer import tokenise
from posh.source import Source

_MARK = r"[;#]++~?"
_GAP = rf"(?:\s|{_MARK})"
_OPENING = re.compile(rf'{_MARK}[ \t]*+\({_GAP}*+(AP|C|const|use){_GAP}++("[^"]*"|[^\s();#]+)', re.IGNORECASE)
_NOUNS = {"ap": "pattern", "c": "competence", "const": "constant", "use": "use"}


class MutedNames:
    """The patterns, competences, constants and uses that are commented out. A constant's name has its `$`."""

    def __init__(self, plan: Plan) -> None:
        self._places: dict[str, tuple[str, str]] = {}
        self.use_fix: Fix | None = None  # for any unknown name, if a use is muted
        for source in (plan.source, *plan.used):
            for noun, name, line in _muted_forms(source):
                place = f"line {line}" + (f" of {source.file}" if source.key else "")
                if noun != "use":
                    self._places.setdefault(name, (noun, place))
                elif self.use_fix is None:
                    self.use_fix = Fix(f"if it comes from {name}, unmute the use of that on {place}")

    def problem(self, name: str) -> tuple[str, Fix] | None:
        """The message and the fix for a name that is unknown because it is muted, or else None."""
        if name not in self._places:
            return None
        noun, place = self._places[name]
        return f"the {noun} {quoted(name)} cannot be used, as it is muted", Fix(f"unmute it, on {place}")


def _muted_forms(source: Source) -> Iterator[tuple[str, str, int]]:
    """The noun, the name and the line of each muted form of one file."""
    depth = 0
    for token in tokenise(source.text) if _OPENING.search(source.text) else ():
        depth += (token == "(") - (token == ")")
        # Any deeper, `(c eat)` is a drive or an element that is labelled `c`.
        if depth == 1 and token.kind == "COMMENT" and (opening := _OPENING.match(source.text, token.start)):
            name = unicodedata.normalize("NFC", opening[2])
            yield _NOUNS[opening[1].lower()], name, source.span(token.start, token.end).line
