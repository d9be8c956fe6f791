"""`diagnose`: the general checks and a world's own, together."""

from dataclasses import replace

from posh import parse_plan
from posh.library import catalogue_of
from posh.plan.checks import check_plan
from posh.world import World
from posh_arena.checking import diagnose


def test_a_world_explains_a_missing_name_in_place_of_the_general_check():
    plan, catalogue = parse_plan("((RDC life (drives ((d (trigger (odd)) burrow)))))"), catalogue_of([])
    odd, burrow = check_plan(plan, catalogue)
    asked = []

    class Knowing(World):
        @classmethod
        def check(cls, plan, rules=None, race=None):
            asked.append((rules, race))
            return [replace(burrow, code="not-simulated")]

    assert diagnose(plan, Knowing, catalogue, race="zerg") == [odd, replace(burrow, code="not-simulated")]
    assert asked == [(None, "zerg")]
    assert diagnose(plan, None, None) == []
