"""How the debugger shows the duel world."""

from posh.world import InputFile, View


def view_for(rules: InputFile | None) -> View:
    return View(terrain="rooms")
