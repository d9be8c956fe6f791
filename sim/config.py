"""The reader of users' TOML files, for every world. An error names the file, the key and the cause."""

import codecs
import re
import tomllib
from collections.abc import Iterable
from datetime import time
from difflib import get_close_matches
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

Shape = TypeVar("Shape")
KeyProblem = tuple[str, str]  # a key, or "" for the whole file, and what is wrong with it

MAX_BYTES = 4_000_000
MAX_DEPTH = 20  # the shipped files nest 5 deep

_UNICODE = ("ascii", "utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_TOO_DEEP = f"its tables and lists are nested more than {MAX_DEPTH} deep"
_BACKSLASH = "in double quotes a backslash starts an escape, so write a path with / or in single quotes"
_CONTROL = re.compile(r"[\0-\x1f]")  # no name or path holds these, but "bots\new.lap" does

# What word processors and web pages put in place of plain spaces, quotes and minus signs.
_DOUBLE, _SINGLE = '"\u201c\u201d\u201e', "'\u2018\u2019"
_PLAIN = str.maketrans("\u00a0\u2009\u202f\u3000\u2212\u2013", "    --", "\u200b\ufeff\x1a")
_TOKEN = re.compile(
    rf"(?P<comment>#.*)|[{_DOUBLE}](?P<double>(?:\\.|[^{_DOUBLE}\\\n])*+)[{_DOUBLE}]"
    rf"|[{_SINGLE}](?P<single>[^\n]*?)[{_SINGLE}](?!\w)|\b(?i:true|false)\b|[^\w\t\n -~]"
)
# tomllib's time for a dotted key grows with the square of its length.
_LONG_KEY = re.compile(
    rf"""(?:^|[{{,])[ \t\[]*+(?:(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){{{MAX_DEPTH}}}""",
    re.MULTILINE,
)
_QUOTES = "put text and times in quotes"
_SYNTAX_HINTS = {
    r'=.*"[^"]*\\|^"[^"]*\\': _BACKSLASH,
    r"=\s*-?\d+,\d": "write a decimal point, not a comma, and thousands with no separator",
    r"=\s*\[?\s*(?:\d+:\d|(?!true|false|inf|nan)[^\W\d])": _QUOTES,
    r"\{[^}]*$": "keep all that is between { and } on one line",
    r"=\s*\(": "write a list in square brackets, as in [59, 64]",
    r"^\[\w+\]$": "a table that is given more than once needs double brackets, as in [[players]]",
}
_TYPE_WORDS = {
    "int": "a whole number",
    "float": "a number",
    "str": "text in quotes",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
}


class FileError(ValueError):
    """A mistake in a TOML file. Its text has a line for each problem."""

    def __init__(self, file: str, *problems: KeyProblem) -> None:
        super().__init__("\n".join(": ".join(filter(None, (file, *problem))) for problem in problems))
        self.problems = problems


class MissingKeyError(FileError):
    """A table lacks a key that has no default."""


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of a message that offers the nearest of the `known` words, or "" if none is near."""
    near = get_close_matches(word.lower(), sorted(known), 1)
    return f"; did you mean '{near[0]}'?" if near else ""


def read_tables(file: str, data: bytes, *, only_names: bool = False, newest: int = 1) -> dict[str, Any]:
    """Parses the contents of a file. Raises FileError if they are not TOML, or are past a limit.

    Keys come in lower case, and so does all text if it is `only_names`. A missing `version` is 1, and
    one above `newest` is refused.
    """
    if len(data) > MAX_BYTES:
        raise FileError(file, ("", f"it is larger than the limit of {MAX_BYTES:,} bytes"))

    def normalise(value: object, key: str, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise FileError(file, ("", _TOO_DEEP))
        if isinstance(value, dict):
            table = {}
            for name, entry in value.items():
                path = f"{key}.{name}" if depth else name
                if name.lower() in table:
                    raise FileError(file, (path, "this key is given twice, as capitals do not count"))
                table[name.lower()] = normalise(entry, path, depth + 1)
            return table
        if isinstance(value, list):
            return [normalise(entry, f"{key}[{index}]", depth + 1) for index, entry in enumerate(value)]
        if isinstance(value, time):  # from Python 3.15, `limit = 20:00` is valid TOML, for 8 p.m.
            raise FileError(file, (key, f"this reads as a time of day; {_QUOTES}"))
        if isinstance(value, str) and _CONTROL.search(value):
            raise FileError(file, (key, f"{value[:80]!r} has a control character; {_BACKSLASH}"))
        return value.lower() if only_names and isinstance(value, str) else value

    tables: dict[str, Any] = normalise(_parse(file, _decode(data)), "", 0)
    version = tables.setdefault("version", 1)
    if type(version) is int and version > newest:
        cause = f"this is format {version}, and this posh reads up to {newest}; upgrade it"
        raise FileError(file, ("version", cause))
    return tables


def convert(file: str, table: object, shape: type[Shape], key: str = "") -> Shape:
    """Converts the table at `key` to the type `shape`. Raises FileError if it does not fit."""
    try:
        return msgspec.convert(table, shape)
    except msgspec.ValidationError as error:  # it has no fields, so the path and the cause come from its text
        cause, _, path = str(error).partition(" - at `$")
    key = (key + path.rstrip("`")).lstrip(".")
    if found := re.fullmatch(r"Object (contains unknown|missing required) field `(.*)`", cause, re.DOTALL):
        key = f"{key}.{found[2]}".lstrip(".")
        if found[1] == "missing required":
            raise MissingKeyError(file, (key, "this key is needed"))
        hint = suggest(found[2], _keys_in(inspect.type_info(shape)))
        raise FileError(file, (key, f"there is no such key{hint}"))
    cause = re.sub(r"(`int(?: \| null)?`), got `float`", r"\1, written with no decimal point", cause)
    cause = re.sub(r"`(\w+)(?: \| null)?`", lambda name: _TYPE_WORDS.get(name[1], name[1]), cause)
    raise FileError(file, (key, cause[0].lower() + cause[1:].replace("enum value", "choice")))


def _decode(data: bytes) -> str:
    import chardet  # slow to load, and a match on the shipped rules and maps has no need of it

    data = data.removeprefix(codecs.BOM_UTF8)
    found = chardet.detect(
        data, max_bytes=MAX_BYTES, include_encodings=_UNICODE, no_match_encoding=None, compat_names=False
    )
    return data.decode(found["encoding"] or "cp1252", "replace")


def _parse(file: str, text: str) -> dict[str, Any]:
    """Valid TOML is taken as it stands, so a name keeps its curly apostrophe. Other text is made plain."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    try:
        return _loads(file, text)
    except tomllib.TOMLDecodeError:
        text = _TOKEN.sub(_plain, text)
    try:
        return _loads(file, text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))  # it has no `lineno` before Python 3.14
        line = (text.split("\n")[int(place[1]) - 1] if place else text.rpartition("\n")[2]).strip()[:200]
        hint = next((f"; {hint}" for sign, hint in _SYNTAX_HINTS.items() if re.search(sign, line)), "")
        quoted = f" in {line[:80]!r}" if line else ""
        raise FileError(file, ("", f"it is not valid TOML: {error}{quoted}{hint}")) from None


def _loads(file: str, text: str) -> dict[str, Any]:
    if _LONG_KEY.search(text):
        raise FileError(file, ("", _TOO_DEEP))
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise FileError(file, ("", _TOO_DEEP)) from None
    except tomllib.TOMLDecodeError:
        raise
    except ValueError:
        raise FileError(file, ("", "it has a number with thousands of digits")) from None


def _plain(token: re.Match[str]) -> str:
    """The token with straight quotes, plain spaces and minus signs, and `true` or `false` in lower case."""
    match token.lastgroup:
        case "comment":
            return ""
        case "double":
            return f'"{token["double"]}"'
        case "single":
            return f"'{token['single']}'"
    return token[0].lower().translate(_PLAIN)


def _keys_in(shape: object) -> set[str]:
    if isinstance(shape, inspect.StructType):
        return {key for field in shape.fields for key in {field.name} | _keys_in(field.type)}
    if isinstance(shape, inspect.UnionType):
        return {key for member in shape.types for key in _keys_in(member)}
    return _keys_in(shape.item_type) if isinstance(shape, inspect.CollectionType) else set()
