"""How the debugger shows the duel."""

from posh.world import View

VIEW = View(
    terrain="rooms",
    controls="avatar",
    buttons={"Attack": "attack", "Stop": "stop", "Release": "release"},
)
