"""How the debugger shows the Wumpus world."""

from posh.world import View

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
