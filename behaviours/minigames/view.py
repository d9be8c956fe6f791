"""How the debugger shows the minigames that are built on the RTS's simulator."""

from posh.world import View
from sim.rts.geometry import TILE_PX
from sim.rts.rules.model import Rules

_REFUSED = {"repairer", "infantry", "deployable"}  # the traits behind orders that no minigame takes


def minigame_view(rules: Rules) -> View:
    """Return the view of a minigame that is played by these rules."""
    from behaviours.rts.adapter.view import rts_view  # loads the RTS's library, which a check does not need

    traits = {
        kind: tuple(trait for trait in traits if trait not in _REFUSED)
        for kind, traits in rts_view(rules).traits.items()
    }
    return View(
        terrain="battlefield", controls="rts", buttons={"Stop": "stop"}, traits=traits, tile_size=TILE_PX
    )
