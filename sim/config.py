"""Reading a user's TOML file, so that a mistake names the file, the key and the cause."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from sim import toml_text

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
_ESCAPED = re.compile(r"[\0-\x1f]")  # no name or path holds these, but "bots\new.lap" does


class FileError(ValueError):
    """A rules file or a map is at fault."""

    def __init__(self, file: str, *problems: tuple[str, str]) -> None:
        super().__init__("\n".join(f"{file}: {key}{': ' if key else ''}{cause}" for key, cause in problems))


def suggest(word: str, known: Iterable[str]) -> str:
    near = get_close_matches(word.lower(), sorted(known), 1)
    return f"; did you mean '{near[0]}'?" if near else ""


def read_tables(file: str, data: bytes, *, only_names: bool = False) -> dict[str, Any]:
    """Keys come in lower case, and so does text if it is `only_names`. With no `version`, it is 1."""
    if len(data) > MOST_BYTES:
        raise FileError(file, ("", f"it is larger than the limit of {MOST_BYTES:,} bytes"))
    try:
        parsed = toml_text.parse(data)
    except ValueError as error:
        raise FileError(file, ("", str(error))) from None

    def plain(value: object, place: str, depth: int) -> object:
        if depth > toml_text.MOST_DEPTH:
            raise FileError(file, ("", toml_text.TOO_DEEP))
        if isinstance(value, dict):
            return plain_table(value, f"{place}.", depth)
        if isinstance(value, list):
            return [plain(one, f"{place}[{at}]", depth + 1) for at, one in enumerate(value)]
        if isinstance(value, str) and _ESCAPED.search(value):
            raise FileError(file, (place, f"{value[:80]!r} has a control character; {toml_text.BACKSLASH}"))
        return value.lower() if only_names and isinstance(value, str) else value

    def plain_table(table: dict[str, object], prefix: str, depth: int) -> dict[str, Any]:
        lowered: dict[str, Any] = {}
        for key, value in table.items():
            if key.lower() in lowered:
                raise FileError(file, (prefix + key, "this key is given twice, as capitals do not count"))
            lowered[key.lower()] = plain(value, prefix + key, depth + 1)
        return lowered

    tables = plain_table(parsed, "", 0)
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
        cause = re.sub(r"(`int(?: \| null)?`), got `float`", r"\1, written with no decimal point", cause)
        cause = re.sub(r"`(\w+)(?: \| null)?`", lambda name: _TYPE_WORDS.get(name[1], name[1]), cause)
        raise FileError(file, (key, cause[0].lower() + cause[1:].replace("enum value", "choice"))) from None


def _keys_in(shape: object) -> set[str]:
    if isinstance(shape, inspect.StructType):
        return {key for field in shape.fields for key in {field.name} | _keys_in(field.type)}
    if isinstance(shape, inspect.UnionType):
        return {key for member in shape.types for key in _keys_in(member)}
    return _keys_in(shape.item_type) if isinstance(shape, inspect.CollectionType) else set()
