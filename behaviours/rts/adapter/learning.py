"""What the Gymnasium environment knows of the RTS: its default senses and actions, and when one can work."""

from behaviours.rts.primitives.factories import thing_of
from posh.library import Catalogue
from posh.plan.model import Name, Value

DEFAULT_SENSES = (
    "mineral_count",
    "gas_count",
    "shown_supply_used",
    "shown_supply_total",
    "squad_size(army)",
    "threat_at(main)",
    "threat_at(natural)",
)
# A worker, a source of supply, a depot, a building for soldiers, and a soldier.
_BASICS = {
    "zerg": ("drone", "overlord", "hatchery", "spawning_pool", "zergling"),
    "terran": ("scv", "supply_depot", "command_center", "barracks", "marine"),
    "protoss": ("probe", "pylon", "nexus", "gateway", "zealot"),
}


def default_senses(race: str) -> list[str]:
    """Return the senses that a learner of a race gets if it names none."""
    return [*DEFAULT_SENSES, *(f"count({item})" for item in _BASICS.get(race, ()))]


def default_actions(race: str) -> list[str]:
    """Return actions that are enough for a race to win a simple game."""
    makes = (f"make({item})" for item in _BASICS.get(race, ()))
    return ["idle", *makes, "hold(army, ramp)", "send(army, enemy_main)"]


def precondition(call: Name, catalogue: Catalogue) -> str:
    """Return the condition under which a call of an action can do something now, or "" if that is unknown."""
    action = catalogue.actions.get(call.text)
    given = {one.keyword and one.keyword.text: one.value for one in reversed(call.arguments)}
    first = given.get(None) or given.get("item") or given.get("squad")
    subject = first.value if isinstance(first, Value) else None
    if call.text in ("send", "harass", "drop") and subject:
        return f"squad_size({subject}) > 0"
    item = subject if call.text == "make" else thing_of(action and action.function)
    return f"can_start({item}) and can_afford({item})" if item in catalogue.name_sets["item"] else ""
