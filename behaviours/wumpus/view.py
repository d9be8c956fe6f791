"""How the debugger shows the Wumpus world."""

from posh.world import InputFile, View

VIEW = View(
    terrain="cave",
    controls="grid",
    buttons={
        "Left": "turn_left",
        "Forward": "forward",
        "Right": "turn_right",
        "Grab": "grab",
        "Shoot": "shoot",
        "Climb": "climb",
    },
)


def view_for(rules: InputFile | None) -> View:
    return VIEW
