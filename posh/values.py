"""The values that a plan can give, and how it spells them."""

import re

Scalar = bool | int | float | str | None

_WORD = re.compile(r"(?!(?i:true|false|nil)\Z)[^\W\d_][\w-]*")


def spell_value(value: Scalar) -> str:
    """A value as a plan would give it: `6`, `0.5`, `zergling`, `"two words"`, `true` or `nil`."""
    if isinstance(value, str):
        return value if _WORD.fullmatch(value) else f'"{value}"'
    return "nil" if value is None else repr(value).lower()
