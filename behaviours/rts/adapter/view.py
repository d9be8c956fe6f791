"""How the debugger shows the RTS, and what it needs to know of each kind to give it orders."""

from posh.world import View
from posh.world.view import Trait
from sim.rts.rules.model import Kind, Rules


def rts_view(rules: Rules) -> View:
    """Return the view of a match that is played by these rules."""
    return View(
        terrain="battlefield",
        speed=8.0,  # a match opens with minutes in which little happens
        controls="rts",
        buttons={"Stop": "stop", "Deploy": "deploy", "Undeploy": "undeploy"},
        # A frame shows a deployed form as the kind that it is a mode of, in the state "deployed".
        traits={
            f"{kind.mode_of}:deployed" if kind.mode_of else name: _traits_of(kind)
            for name, kind in rules.units.items()
        },
    )


def _traits_of(kind: Kind) -> tuple[Trait, ...]:
    has: dict[Trait, object] = {
        "mobile": kind.speed,
        "attacks_ground": kind.ground_weapon,
        "attacks_air": kind.air_weapon,
        "cloaked": kind.cloaked and not kind.burrowed,  # what is burrowed is not drawn faint
        "deployable": kind.deploys_as and not kind.mode_of,
        "deployed": kind.deploys_as and kind.mode_of,
        "worker": kind.role == "worker",
        "resource": kind.role == "minerals" or kind.refinery,
        "obstacle": kind.role == "obstacle",
        "repairer": "repair" in kind.abilities,
        "repairable": kind.repairable,
        "infantry": kind.infantry,
        "bunker": kind.holds,
    }
    return tuple(trait for trait, value in has.items() if value)
