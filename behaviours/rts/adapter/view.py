"""How the debugger shows the RTS, and what it needs to know of each kind to give it orders."""

from posh.world import Look, View
from posh.world.view import Trait
from sim.rts.geometry import TILE_PX
from sim.rts.rules.forms import other_forms
from sim.rts.rules.model import Kind, Rules


def rts_view(rules: Rules) -> View:
    """Return the view of a match that is played by these rules."""
    forms = other_forms(rules)
    return View(
        tile_size=TILE_PX,
        terrain="battlefield",
        speed=8.0,  # a match opens with minutes in which little happens
        controls="rts",
        buttons={"Stop": "stop", "Deploy": "deploy", "Undeploy": "undeploy"}
        | {"Lift": "lift", "Land": "land", "Unload": "unload", "Lay mine": "lay_mine"},
        # A frame shows a deployed or lifted form as the kind that it is a mode of, in that state.
        traits={
            f"{kind.mode_of}:{fixed_state(kind)}" if kind.mode_of else name: _traits_of(
                rules, kind, forms[name]
            )
            for name, kind in rules.units.items()
        },
    )


def look_of(name: str, kind: Kind) -> Look:
    """Return the size and the shape that a frame gives a kind."""
    if any(kind.tiles):
        return Look(name, float(kind.tiles[0]), float(kind.tiles[1]), "box")
    width, height = kind.box_px
    return Look(name, width / TILE_PX, height / TILE_PX, "diamond" if kind.flies else "disc")


def fixed_state(kind: Kind) -> str | None:
    """Return the state that a frame always gives a kind, or None if it gives its order."""
    if kind.mode_of:
        return "lifted" if kind.lifted else "deployed"
    return None if kind.speed else ""


def _traits_of(rules: Rules, kind: Kind, other_form: str | None) -> tuple[Trait, ...]:
    if kind.role == "munition":  # it takes no orders
        return ("munition", "burrowed") if kind.burrowed else ("munition",)
    deploys = other_form and kind.role != "building"
    has: dict[Trait, object] = {
        "mobile": kind.speed,
        "attacks_ground": kind.ground_weapon,
        "attacks_air": kind.air_weapon,
        "cloaked": kind.cloaked and not kind.burrowed,
        "burrowed": kind.burrowed,
        "deployable": deploys and not kind.mode_of,
        "deployed": deploys and kind.mode_of,
        "liftable": other_form and any(kind.tiles),
        "lifted": kind.lifted,
        "worker": kind.role == "worker" and kind.speed,
        "resource": kind.role == "minerals" or kind.refinery,
        "obstacle": kind.role == "obstacle",
        "repairer": "repair" in kind.abilities,
        "repairable": kind.repairable,
        "infantry": kind.infantry,
        "bunker": kind.holds,
        "transport": kind.carries,
        "passenger": kind.places,
        "mine_layer": kind.munition and not rules.units[kind.munition].made_by,
    }
    return tuple(trait for trait, value in has.items() if value)
