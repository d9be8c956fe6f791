"""The shipped scenarios, and the outline of a scenario that the toolkit builds a match from."""

from pathlib import Path

from behaviours.rts.scenario.format import Scenario
from posh.plan.used_files import SHIPPED_FOLDER
from posh.world.scenario import ScenarioOutline, ScenarioSide

_IDLE_PLAN = """\
; world: rts
;
; The scenario gives this side no plan, so it only follows its orders.
(
  (RDC scripted (goal ((game_over)))
    (drives
      ((follow-orders (trigger ()) idle))
    )
  )
)
"""


def shipped_scenarios() -> dict[str, Path]:
    """Return the file of each shipped scenario, by its name."""
    return {file.stem: file for file in sorted(SHIPPED_FOLDER.glob("scenarios/*.toml"))}


def outline_of(scenario: Scenario, default_seconds: float) -> ScenarioOutline:
    """Return a scenario's outline. With no limit of its own, it lasts for `default_seconds`."""
    start = scenario.seconds(None)
    limit = start + default_seconds if scenario.limit is None else scenario.seconds(scenario.limit)
    sides = tuple(
        ScenarioSide(side.plan, side.race, ("missing-building",) if side.units or side.upgrades else ())
        for side in scenario.players
    )
    return ScenarioOutline(sides, _IDLE_PLAN, scenario.map, start, limit)
