"""`View`, a world's declaration of how the debugger should show it."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct, ValidationError, convert
from msgspec.structs import fields

from posh.world.setup import SetupError

TerrainStyle = Literal["plain", "battlefield", "maze", "rooms", "cave"]
ControlScheme = Literal["select", "rts", "avatar", "grid"]
Trait = Literal[
    "mobile", "attacks_ground", "attacks_air", "cloaked", "deployable", "deployed",
    "worker", "resource", "obstacle", "repairer", "repairable", "infantry", "bunker",
    "transport", "passenger", "mine_layer", "munition", "burrowed", "liftable", "lifted",
]  # fmt: skip


class View(Struct, frozen=True, kw_only=True):
    """How the debugger draws a world and turns clicks into its orders. A recording stores it.

    `terrain` is the style of the ground, and `speed` the multiple of real time at which playback starts.
    `controls` is what a right click means, and `hint` replaces the line that explains it. `buttons` maps
    each button's label to the `do` of its order. `traits` says what each kind of entity is and can do;
    a key such as "siege_tank:deployed" is for a kind in one state. Raises SetupError for a wrong value.
    """

    terrain: TerrainStyle = "plain"
    speed: Annotated[float, Meta(gt=0, le=1000)] = 2.0
    controls: ControlScheme = "select"
    hint: str = ""
    buttons: dict[str, str] = {}
    traits: dict[str, tuple[Trait, ...]] = {}
    tile_size: Annotated[float, Meta(ge=1e-6, le=1e6)] = 1.0  # in the units that primitives draw in

    def __post_init__(self) -> None:
        # Checked now, since a recording that stored a wrong value could not be read.
        choices = {"terrain": TerrainStyle, "controls": ControlScheme, "traits": Trait}
        for field in fields(self):
            try:
                convert(getattr(self, field.name), field.type)
            except ValidationError as error:
                names = ", ".join(get_args(choices.get(field.name)))
                hint = f"the choices are {names}" if names else None
                raise SetupError(f"the view's '{field.name}' is wrong: {error}", hint=hint) from None
