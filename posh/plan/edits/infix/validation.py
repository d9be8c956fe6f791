"""Validates typed names, notes and strings, so that whatever is accepted survives a save."""

import unicodedata

from posh.diagnostics import quoted
from posh.plan.edits.errors import EditError
from posh.plan.edits.text.lines import with_plain_breaks
from posh.plan.syntax.literals import is_name


def validate_name(typed: str, column: int = 1) -> str:
    """Return the name, stripped and in NFC. Raises EditError, with a column that counts from `column`."""
    name = unicodedata.normalize("NFC", typed.strip())
    column += len(typed) - len(typed.lstrip())
    if not name:
        raise EditError("a name cannot be empty", column)
    if name.lower() == "nil":
        raise EditError(f"{quoted(name)} means 'nothing' in a plan, so it cannot be a name", column)
    if is_name(name):
        return name
    if not name[0].isalpha():
        raise EditError(f"a name starts with a letter, not {quoted(name[0])}", column)
    at = next(at for at, char in enumerate(name) if not is_name(f"a{char}"))
    stray = "a space" if name[at].isspace() else quoted(name[at])
    raise EditError(f"a name cannot have {stray} in it; use letters, digits, '_' and '-'", column + at)


def validate_prose(typed: str) -> str:
    """Return the text with plain line breaks. Raises EditError for a control character."""
    for at, char in enumerate(typed):
        if unicodedata.category(char) in ("Cc", "Cs") and char not in "\t\r\n":
            raise EditError(f"U+{ord(char):04X} is not a printable character", at + 1)
    return with_plain_breaks(typed)


def validate_string(typed: str) -> str:
    """The same as `validate_prose`, but it also rejects `"`, since .lap strings have no escapes."""
    if '"' in typed:
        message = "a .lap string cannot hold a straight double quote; use ' or \u201c \u201d"
        raise EditError(message, typed.index('"') + 1)
    return validate_prose(typed)
