"""How the debugger shows the scenario world."""

from posh.world import InputFile, View


def view_for(rules: InputFile | None) -> View:
    return View(terrain="battlefield")
