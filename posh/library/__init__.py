"""Behaviours, and the senses and actions that they offer to plans."""

from posh.library.behaviour import Behaviour, action, sense
from posh.library.catalogue import Catalogue, catalogue_of
from posh.library.errors import LibraryError
from posh.library.latch import Latch
from posh.library.library import Library
from posh.library.primitive import Primitive
from posh.library.signature import Names

__all__ = [
    "Behaviour",
    "Catalogue",
    "Latch",
    "Library",
    "LibraryError",
    "Names",
    "Primitive",
    "action",
    "catalogue_of",
    "sense",
]
