"""How the debugger shows the wumpus world."""

from posh.world import InputFile, View


def view_for(rules: InputFile | None) -> View:
    return View(terrain="cave")
