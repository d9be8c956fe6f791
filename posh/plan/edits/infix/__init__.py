"""The infix form, in which a designer types and reads conditions, calls and periods."""

from posh.plan.edits.infix.parser import parse_guard

__all__ = ["parse_guard"]
