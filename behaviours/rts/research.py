"""Upgrades."""

from collections.abc import Callable

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.economy import Economy
from behaviours.rts.families import add_family
from posh import action, sense

# What plans call each upgrade, and what the rules do.
UPGRADES = {
    "zergling_speed": "metabolic_boost",
    "hydralisk_speed": "muscular_augments",
    "hydralisk_range": "grooved_spines",
    "overlord_speed": "pneumatized_carapace",
}


class Research(RtsBehaviour):
    def research(self, upgrade: str) -> bool:
        """Start an upgrade, with money that is not promised elsewhere."""
        return self.peer(Economy).can_spend(upgrade) and self.player.research(upgrade)


def _start(upgrade: str) -> Callable[[Research], bool]:
    def start(self: Research) -> bool:
        return self.research(upgrade)

    return start


def _ordered(upgrade: str) -> Callable[[Research], bool]:
    def ordered(self: Research) -> bool:
        return self.player.finished(upgrade) + self.player.underway(upgrade) > 0

    return ordered


add_family(
    Research,
    action,
    _start,
    "Research {}, at a finished building that is free.",
    {f"upgrade_{name}": upgrade for name, upgrade in UPGRADES.items()},
)
add_family(
    Research,
    sense,
    _ordered,
    "Research of {} has begun, or is finished.",
    {f"has_{name}": upgrade for name, upgrade in UPGRADES.items()},
)
