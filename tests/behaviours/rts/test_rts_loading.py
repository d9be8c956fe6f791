"""What the RTS world imports to check a plan, and its colours."""

import subprocess
import sys

from behaviours.colours import RTS_COLOURS
from sim.rts.maps.model import LETTERS


def test_checking_a_plan_loads_nothing_that_only_a_match_needs(tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_text("version = 1\n[units.zergling]\nhp = 40\n")
    script = f"""
import sys
from posh_cli.main import app
app(["check", "zerg_standard", "--rules", {str(rules)!r}], standalone_mode=False)
print(sorted({{"numpy", "numba", "networkx", "PIL"}} & sys.modules.keys()))
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert result.stdout.splitlines() == ["zerg_standard: ok", "[]"]


def test_every_letter_of_a_map_has_a_colour():
    assert set(LETTERS) <= RTS_COLOURS.keys()
