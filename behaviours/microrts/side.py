"""`Side`: the state that one player's behaviours share, and the work that goes on without the plan."""

from random import Random

from behaviours.microrts.manual_orders import ManualOrders
from behaviours.microrts.mining import Mining
from behaviours.microrts.production import Production
from behaviours.microrts.squads import Squads
from behaviours.microrts.tactics import Tactics
from behaviours.microrts.terrain import Terrain
from sim.microrts.player import MicroRtsPlayer


class Side:
    """Turns the plan's standing orders into an action for each unit that is free."""

    def __init__(self, player: MicroRtsPlayer, seed: int) -> None:
        self.player, random = player, Random(f"{seed}:{player.number}")
        self.terrain = terrain = Terrain(player, random)
        self.tactics = tactics = Tactics(player, random)
        self.mining = Mining(player, terrain, tactics)
        self.production = Production(player, terrain, tactics, self.mining)
        self.squads = Squads(player, terrain, tactics, self.mining)
        self.manual = ManualOrders(player, terrain)
        self.update()

    def update(self) -> None:
        """Take in what the player now sees."""
        for part in self.terrain, self.mining, self.production, self.squads:
            part.update()

    def command(self) -> None:
        """Command every unit that the plan's own actions have left free in this cycle."""
        player = self.player
        self.tactics.update()
        squad_of = {one: squad for squad in self.squads.by_name.values() for one in squad.members}
        # Those who carry go first, and so have the right of way.
        for unit in sorted(filter(player.free, player.units.values()), key=lambda one: -one.resources):
            if unit.id in self.manual.orders:
                self.manual.command(unit)
            if not player.free(unit):
                continue
            if unit.id in self.production.jobs:
                self.production.command(unit)
            elif unit.id in self.mining.miners:
                self.mining.command(unit)
            elif unit.id in squad_of:
                self.squads.command(unit, squad_of[unit.id])
