"""Converts yaPOSH plans to version 2 of the language."""

from posh.plan.syntax.other_formats import is_yaposh
from posh.plan.yaposh.converter import Conversion, convert

__all__ = ["Conversion", "convert", "is_yaposh"]
