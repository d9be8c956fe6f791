"""Look-ups by the name of a kind or an upgrade, and the error for a name that the rules lack."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NoReturn, TypeVar

from sim.config import suggest
from sim.rts.rules.model import Rules

Value = TypeVar("Value")


class UnknownNameError(KeyError):
    """A look-up was given a `name` that it lacks. Its text is the `advice`, with the nearest name."""

    def __init__(self, name: str, advice: str = "") -> None:
        super().__init__(name)
        self.name = name
        self.advice = advice

    def __str__(self) -> str:
        return self.advice


class NameTable(dict[str, Value]):
    """A dictionary by kind or upgrade, which raises UnknownNameError for any other key."""

    __slots__ = ("_rules",)

    def __init__(self, rules: Rules, items: Iterable[tuple[str, Value]]) -> None:
        super().__init__(items)
        self._rules = rules

    def __missing__(self, name: str) -> NoReturn:
        raise UnknownNameError(name, unknown_name_message("kind or upgrade", name, self._rules))


def unknown_name_message(wanted: str, name: str, rules: Rules) -> str:
    """Says why `name` is not what was `wanted`, which is "kind", "upgrade" or "kind or upgrade"."""
    if name in rules.upgrades:
        return f"'{name}' is an upgrade, not a kind"
    if name in rules.units:
        return f"'{name}' is a kind, not an upgrade"
    known = (*(rules.units if "kind" in wanted else ()), *(rules.upgrades if "upgrade" in wanted else ()))
    return f"there is no {wanted} called '{name}'{_suggestion(str(name), known)}"


@lru_cache(maxsize=64)
def _suggestion(name: str, known: tuple[str, ...]) -> str:
    """A cached `suggest`: a plan may repeat a refused order at every tick, and the search is slow."""
    return suggest(name, known)
