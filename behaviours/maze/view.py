"""How the debugger shows the maze."""

from posh.world import View

VIEW = View(
    terrain="maze",
    controls="avatar",
    hint="Right-click to drive there.",
    buttons={
        "Left": "turn_left",
        "Right": "turn_right",
        "Faster": "speed_up",
        "Slower": "slow_down",
        "Stop": "stop",
        "Release": "release",
    },
)
