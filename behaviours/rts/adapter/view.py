"""How the debugger shows the rts world."""

from posh.world import InputFile, View


def view_for(rules: InputFile | None) -> View:
    return View(terrain="battlefield", speed=8.0)
