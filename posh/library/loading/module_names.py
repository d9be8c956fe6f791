"""An old name, until its callers have moved."""

from posh.library.errors import unprefixed as unprefixed
