"""Reading a user's TOML file, so that a mistake names the file, the key and the cause."""

import codecs
import re
import tomllib
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

Shape = TypeVar("Shape")

MOST_BYTES = 4_000_000
_TYPE_WORDS = {
    "int": "a whole number",
    "float": "a number",
    "str": "text in quotes",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
}
# What word processors and web pages put in place of plain spaces and quotes.
_TYPOGRAPHY = str.maketrans("\u00a0\u202f\u201c\u201d\u2018\u2019\u2212", "  \"\"''-")


class FileError(ValueError):
    """A rules file or a map is at fault."""

    def __init__(self, file: str, *problems: tuple[str, str]) -> None:
        super().__init__("\n".join(f"{file}: {key}{': ' if key else ''}{cause}" for key, cause in problems))


def suggest(word: str, known: Iterable[str]) -> str:
    near = get_close_matches(word.lower(), sorted(known), 1)
    return f"; did you mean '{near[0]}'?" if near else ""


def read_tables(file: str, data: bytes) -> dict[str, Any]:
    """A file with no `version` is taken to be of version 1."""
    if len(data) > MOST_BYTES:
        raise FileError(file, ("", f"it is larger than the limit of {MOST_BYTES:,} bytes"))
    text = _decode(data).translate(_TYPOGRAPHY).replace("\r\n", "\n").replace("\r", "\n")
    try:
        tables = tomllib.loads(text)
    except RecursionError:
        raise FileError(file, ("", "its lists are nested too deeply")) from None
    except ValueError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1].strip()[:80] if place else ""
        hint = "; write a decimal point, not a comma" if re.search(r"=\s*\d+,\d", line) else ""
        raise FileError(
            file, ("", f"it is not valid TOML: {error}{line and f' in {line!r}'}{hint}")
        ) from None
    version = tables.setdefault("version", 1)
    if type(version) is int and version > 1:
        raise FileError(
            file, ("version", f"this is format {version}, and this posh reads up to 1; upgrade it")
        )
    return tables


def convert(file: str, table: object, shape: type[Shape], key: str = "") -> Shape:
    """Check a table, whose place in the file is `key`, against its shape."""
    try:
        return msgspec.convert(table, shape)
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `$")
        key = (key + path.rstrip("`")).lstrip(".")
        if found := re.fullmatch(
            r"Object (contains unknown|missing required) field `(.*)`", cause, re.DOTALL
        ):
            key = f"{key}.{found[2]}".lstrip(".")
            unknown = f"there is no such key{suggest(found[2], _keys_in(inspect.type_info(shape)))}"
            cause = unknown if found[1] == "contains unknown" else "this key is needed"
        cause = re.sub(r"`(\w+)(?: \| null)?`", lambda name: _TYPE_WORDS.get(name[1], name[1]), cause)
        raise FileError(file, (key, cause[0].lower() + cause[1:].replace("enum value", "choice"))) from None


def _keys_in(shape: object) -> set[str]:
    if isinstance(shape, inspect.StructType):
        return {key for field in shape.fields for key in {field.name} | _keys_in(field.type)}
    if isinstance(shape, inspect.UnionType):
        return {key for member in shape.types for key in _keys_in(member)}
    return _keys_in(shape.item_type) if isinstance(shape, inspect.CollectionType) else set()


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")
