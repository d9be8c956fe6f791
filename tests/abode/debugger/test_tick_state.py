from abode.debugger.model.tick_state import TickState
from posh import parse_plan
from posh_arena import Why, play, read_recording

PLAN = """; world: wumpus
((AP spin (turn_left turn_left turn_right))
 (RDC life (drives ((dance (trigger ()) spin)))))
"""


def test_the_trail_names_a_pattern_once_however_many_steps_it_takes(tmp_path):
    play(parse_plan(PLAN), limit_seconds=2, replay=tmp_path / "spin.replay")
    tick = TickState(Why(read_recording(tmp_path / "spin.replay")), 0, 0)
    assert tick.trail().split("  →  ") == ["dance", "spin", "turn_left ✓", "turn_left ✓", "turn_right ✓"]
    assert tick.trail("dance").split("  →  ") == ["turn_left ✓", "turn_left ✓", "turn_right ✓"]
