"""Spells yaPOSH's names and values in the .lap language."""

import math
import re
import sys
from collections import Counter
from collections.abc import Iterable

from posh.plan.syntax.calls import OPERATORS
from posh.plan.syntax.lexer import Token
from posh.values import spell_value

_POGAMUT = "cz.cuni.amis.pogamut.sposh.executor"
BUILT_IN = {f"{_POGAMUT}.Succeed": "succeed", f"{_POGAMUT}.Fail": "fail", f"{_POGAMUT}.DoNothing": "idle"}
_ESCAPE = re.compile(r"\\(?:u+(?P<hex>[0-9a-fA-F]{4})|(?P<octal>[0-3][0-7]{2}|[0-7]{1,2})|(?P<mark>.))")
_MARKS = {"b": "\b", "t": "\t", "n": "\n", "f": "\f", "r": "\r"}
# A .lap string has no escapes, so it cannot hold the first, and no text file holds the second.
_UNWRITABLE = str.maketrans({'"': "'", "\0": " "})


def plain_names(names: Iterable[str]) -> dict[str, str]:
    """A distinct name with no dots for each of these: its last part, or more where that would clash."""
    written = sorted(dict.fromkeys(names), key=lambda name: "." in name)
    endings = Counter(ending for name in written for ending in _endings(name))
    plain: dict[str, str] = {}
    taken: set[str] = set()
    for name in written:
        own = _endings(name)
        chosen = BUILT_IN.get(name) or next((ending for ending in own if endings[ending] == 1), own[-1])
        while chosen in taken or chosen.lower() in (*OPERATORS, "nil"):
            chosen += "_"
        taken.add(chosen)
        plain[name] = chosen
    return plain


def _endings(name: str) -> list[str]:
    """`c`, `b_c` and `a_b_c` for `a.b.c`. Few names need more than their last parts."""
    parts = name.split(".")
    return ["_".join(parts[-count:]) for count in range(1, min(len(parts), 8) + 1)]


def string_value(token: Token) -> str:
    """The text that a string with Java's escapes stands for."""

    def unescaped(escape: re.Match[str]) -> str:
        if mark := escape["mark"]:
            return _MARKS.get(mark, mark)
        return chr(int(escape["hex"], 16) if escape["hex"] else int(escape["octal"], 8))

    # Java writes a character past U+FFFF as two escapes.
    return _ESCAPE.sub(unescaped, token[1:-1]).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def spell_literal(token: Token) -> str:
    """A value as a .lap plan gives it. An enum becomes the word that is its last part."""
    if token.kind == "STRING":
        return f'"{string_value(token).translate(_UNWRITABLE)}"'
    if token.kind == "ENUM":
        return spell_value(token[1:].rpartition(".")[2])
    if token.kind in ("INT", "FLOAT") and (len(token) > 400 or math.isinf(float(token))):
        return repr(max(-sys.float_info.max, min(float(token), sys.float_info.max)))
    return token.lower()
