"""How the debugger shows the duel."""

from posh.world import InputFile, View

VIEW = View(
    terrain="rooms",
    controls="avatar",
    buttons={"Attack": "attack", "Stop": "stop", "Release": "release"},
)


def view_for(rules: InputFile | None) -> View:
    return VIEW
