"""The burrowed and lifted forms of kinds, which are derived from `burrows` and `lifts`."""

from msgspec.structs import replace

from sim.rts.geometry import TILE_PX
from sim.rts.rules.model import Kind, Rules


def derived_forms(rules: Rules) -> dict[str, Kind]:
    """A kind for each burrowed or lifted form, by name.

    A kind may inherit a flag that does not suit it through `like`. It then has no such form.
    """
    forms = {}
    for name, kind in rules.units.items():
        if kind.deploys_as or kind.mode_of:
            continue
        if kind.burrows and kind.speed and not (kind.flies or kind.carries):
            forms[f"{name}_burrowed"] = _burrowed(rules, name, kind)
        elif kind.lifts and kind.role == "building" and not _is_tied_down(kind):
            forms[f"{name}_lifted"] = _lifted(rules, name, kind)
    return {name: form for name, form in forms.items() if name not in rules.units}


def other_forms(rules: Rules) -> dict[str, str | None]:
    """For each kind, what it becomes by sieging, burrowing or lifting off, or by undoing that."""
    derived = {kind.mode_of: name for name, kind in rules.units.items() if is_derived(kind)}
    return {name: kind.mode_of or kind.deploys_as or derived.get(name) for name, kind in rules.units.items()}


def is_derived(kind: Kind) -> bool:
    """Whether a kind is one of the `derived_forms`, and so in no file."""
    return (
        kind.mode_of is not None and not kind.deploys_as and (kind.lifted or (kind.burrows and kind.burrowed))
    )


def _is_tied_down(kind: Kind) -> bool:
    zerg_or_protoss = kind.makes_larvae or kind.spreads_creep or kind.gives_power or kind.needs_power
    return bool(zerg_or_protoss or kind.refinery or kind.holds or kind.how == "addon")


def _form(name: str, kind: Kind) -> Kind:
    return replace(kind, mode_of=name, ground_weapon=None, air_weapon=None, abilities=())


def _burrowed(rules: Rules, name: str, kind: Kind) -> Kind:
    return replace(
        _form(name, kind),
        speed=0,
        cloaked=True,
        burrowed=True,
        sight_px=min(kind.sight_px, rules.burrowing.sight_px),
        deploy_frames=rules.burrowing.frames,
        deploy_requires=rules.burrowing.requires,
    )


def _lifted(rules: Rules, name: str, kind: Kind) -> Kind:
    return replace(
        _form(name, kind),
        speed=rules.lifting.speed,
        flies=True,
        depot=False,
        tiles=(0, 0),
        box_px=(kind.tiles[0] * TILE_PX, kind.tiles[1] * TILE_PX),
    )
