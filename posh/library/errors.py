"""The error for an unusable library, and the hiding of private module names in messages."""

import re

USER_MODULE_PREFIX = "_posh_user_"  # a user's modules run under this and a digest


def unprefixed(text: str) -> str:
    """Return the text without the private prefix of any user's module that it names."""
    return re.sub(rf"{USER_MODULE_PREFIX}[0-9a-f]+\.?", "", text)


class LibraryError(ValueError):
    """The error raised when the given behaviours or functions cannot serve as a library."""

    def __str__(self) -> str:
        return unprefixed(super().__str__())
