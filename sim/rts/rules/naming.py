"""What to say of a name that the rules lack."""

from functools import lru_cache

from sim.config import suggest
from sim.rts.rules.model import Rules


def unknown_name_message(wanted: str, name: str, rules: Rules) -> str:
    """`wanted` is "kind", "upgrade" or "kind or upgrade"."""
    if name in rules.upgrades:
        return f"'{name}' is an upgrade, not a kind"
    if name in rules.units:
        return f"'{name}' is a kind, not an upgrade"
    known = (*(rules.units if "kind" in wanted else ()), *(rules.upgrades if "upgrade" in wanted else ()))
    return f"there is no {wanted} called '{name}'{_suggestion(str(name), known)}"


@lru_cache(maxsize=64)
def _suggestion(name: str, known: tuple[str, ...]) -> str:
    """A plan may give the same refused order at every tick, and finding the nearest name is slow."""
    return suggest(name, known)
