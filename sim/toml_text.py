"""TOML as people really save and type it."""

import codecs
import re
import tomllib
from typing import Any

MOST_DEPTH = 20  # the shipped files nest 5 deep
TOO_DEEP = f"its tables and lists are nested more than {MOST_DEPTH} deep"
BACKSLASH = "in double quotes a backslash starts an escape, so write a path with / or in single quotes"

# What word processors and web pages put in place of plain spaces, quotes and minus signs.
_DOUBLE, _SINGLE = '"\u201c\u201d\u201e', "'\u2018\u2019"
_PLAIN = str.maketrans("\u00a0\u2009\u202f\u3000\u2212\u2013", "    --", "\u200b\ufeff\x1a")
_PIECE = re.compile(
    rf"(?P<comment>#.*)|[{_DOUBLE}](?P<double>(?:\\.|[^{_DOUBLE}\\\n])*+)[{_DOUBLE}]"
    rf"|[{_SINGLE}](?P<single>[^\n]*?)[{_SINGLE}](?!\w)|(?P<truth>\b(?i:true|false)\b)|[^\w\t\n -~]"
)
# tomllib's time for a dotted key grows with the square of its length.
_LONG_KEY = re.compile(
    rf"""(?:^|[{{,])[ \t\[]*+(?:(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){{{MOST_DEPTH}}}""",
    re.MULTILINE,
)
_HINTS = {
    r'=.*"[^"]*\\|^"[^"]*\\': BACKSLASH,
    r"=\s*-?\d+,\d": "write a decimal point, not a comma, and thousands with no separator",
    r"=\s*\[?\s*(?:\d+:\d|(?!true|false|inf|nan)[^\W\d])": "put text and times in quotes",
}


def parse(data: bytes) -> dict[str, Any]:
    """Raises ValueError, with the cause. Valid TOML is taken as it stands, so a name keeps its apostrophe."""
    text = _decode(data).replace("\r\n", "\n").replace("\r", "\n")
    try:
        return _loads(text)
    except tomllib.TOMLDecodeError:
        text = _PIECE.sub(_plain, text)
    try:
        return _loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = (text.split("\n")[int(place[1]) - 1] if place else text.rpartition("\n")[2]).strip()[:200]
        hint = next((f"; {hint}" for sign, hint in _HINTS.items() if re.search(sign, line)), "")
        raise ValueError(f"it is not valid TOML: {error}{line and f' in {line[:80]!r}'}{hint}") from None


def _loads(text: str) -> dict[str, Any]:
    if _LONG_KEY.search(text):
        raise ValueError(TOO_DEEP)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError(TOO_DEEP) from None
    except tomllib.TOMLDecodeError:
        raise
    except ValueError:
        raise ValueError("it has a number with thousands of digits") from None


def _plain(piece: re.Match[str]) -> str:
    match piece.lastgroup:
        case "comment":
            return ""
        case "double":
            return f'"{piece["double"]}"'
        case "single":
            return f"'{piece['single']}'"
    return piece[0].lower().translate(_PLAIN)


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32", "replace")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if data[:2].count(0) == 1:  # with no mark, UTF-16 shows in its first character
        return data.decode("utf-16-le" if data[0] else "utf-16-be", "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")
