"""A small world whose primitives take arguments, and plans of version 2 for it."""

from enum import Enum
from typing import Annotated, Literal

from posh import Behaviour, action, sense
from posh.library import Names
from posh_arena.registry import installed_world

Item = Annotated[str, Names("item")]


class Place(Enum):
    RAMP = "ramp"
    NATURAL = "natural"
    ENEMY_MAIN = "enemy_main"


class Swarm(Behaviour):
    @sense
    def count(self, item: Item) -> int:
        """How many we have, with those that are ordered."""
        return 0

    @sense
    def enemy_count(self, kind: Item) -> int:
        return 0

    @sense
    def threat_at(self, place: Place) -> int:
        return 0

    @sense
    def enemy_rushing(self) -> bool:
        return False

    @sense
    def is_attacking(self) -> bool:
        return False

    @sense
    def game_over(self) -> bool:
        return False

    @action
    def make(self, item: Item, n: int = 1, at: Place | None = None) -> bool:
        """Order some units or a building."""
        return True

    @action
    def send(self, squad: Literal["army", "raiders"], place: Place) -> bool:
        return True


class Hive(installed_world("wumpus")):
    library = (Swarm,)

    @classmethod
    def name_sets(cls, rules):
        return {"item": ["drone", "overlord", "spawning_pool", "sunken_colony", "zergling"]}


PLAIN = """\
; world: hive
(
  (RDC life (goal ((game_over)))
    (drives
      ((strike (trigger ((is_attacking))) idle (seconds 5)))
      ((rest (trigger ()) idle)))))
"""
DEFENCE = """\
; lap: 2
(
  ; Enough for an early rush.
  (const $sunkens 2)
  (C defend (goal ((threat_at(natural) 0 =)))
    (elements
      ((dig-in (trigger ((count(sunken_colony) $sunkens <))) make(sunken_colony, at=natural)))
      ((fall-back (trigger ()) send(army, ramp))))))
"""
MAIN = """\
; lap: 2
; world: hive
(
  (use "parts/defence.lap")
  (const $drones 24)
  (AP nine-pool
    (make(drone, 5) make(spawning_pool) (or (enemy_rushing) (count(drone) 9 >=)) make(zergling, 6)))
  (C keep vars($kind, $n=12) (goal ((count($kind) $n >=)))
    (elements ((more (trigger ()) make($kind)))))
  (RDC life (goal ((game_over)))
    (drives
      ((hold (trigger ((or (enemy_rushing) (threat_at(natural) 2 >=)))) defend (seconds 1)))
      ((strike
        (trigger ((not (is_attacking))
                  (or (count(zergling) enemy_count(zergling) >) (count(zergling) 40 >=))))
        send(army, enemy_main) (seconds 5)))
      ((opening (trigger ()) nine-pool once))
      ((workers (trigger ((count(drone) $drones <))) make(drone) (seconds 1)))
      ((army (trigger ()) keep(zergling, n=40))))))
"""
