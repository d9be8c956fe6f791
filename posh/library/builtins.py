"""The primitives that every plan may use. A library may override any of them."""

from collections.abc import Callable


def _always() -> bool:
    """Always true."""
    return True


def _never() -> bool:
    """Always false."""
    return False


def _idle() -> bool:
    """Do nothing, and succeed."""
    return True


BUILT_IN_SENSES: dict[str, Callable[[], object]] = {
    "succeed": _always,
    "true": _always,
    "fail": _never,
    "false": _never,
}
BUILT_IN_ACTIONS: dict[str, Callable[[], object]] = {"idle": _idle}
