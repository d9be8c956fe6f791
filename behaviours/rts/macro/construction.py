"""Primitives for starting, morphing and counting buildings."""

from collections.abc import Callable

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.macro.building.builders import Builders
from behaviours.rts.macro.economy import Economy
from behaviours.rts.macro.production import TRAIN
from behaviours.rts.primitives import senses
from behaviours.rts.primitives.factories import ANY_REFINERY, PrimitiveFactory, makes, with_primitives
from behaviours.rts.terrain.places import PLACES, Place
from posh import action, sense
from posh.diagnostics import did_you_mean
from sim.rts.geometry import TILE_PX, Point, Tile


def _build(name: str) -> Callable[[RtsBehaviour], bool]:
    def method(self: RtsBehaviour) -> bool:
        return self.peer(Construction).build(name)

    return method


BUILD = PrimitiveFactory(action, _build, "build_{}", "Send a worker to build {a}.")
MORPH_BUILDING = TRAIN._replace(pattern="upgrade_to_{}", description="Morph a finished building into {a}.")
ADD_ON = TRAIN._replace(pattern="addon_{}", description="Add {a} to a building that is free and has none.")

_PRIMITIVES = {
    BUILD: (
        "build_spawning_pool build_hydralisk_den build_spire build_queens_nest build_ultralisk_cavern "
        "build_evolution_chamber build_creep_colony build_supply_depot build_barracks build_academy "
        "build_engineering_bay build_bunker build_missile_turret build_missle_turret=missile_turret "
        "build_factory build_armory build_starport build_science_facility build_pylon build_gateway "
        "build_forge build_photon_cannon build_cybernetics_core build_citadel=citadel_of_adun "
        "build_templar_archive=templar_archives build_robotics_facility build_observatory build_stargate "
        "build_robotics_support_bay build_fleet_beacon build_defiler_mound build_shield_battery "
        "build_arbiter_tribunal"
    ),
    MORPH_BUILDING: (
        "upgrade_to_lair upgrade_to_hive upgrade_to_greater_spire upgrade_to_sunken=sunken_colony "
        "upgrade_to_spore=spore_colony"
    ),
    ADD_ON: (
        "addon_comsat=comsat_station addon_machine_shop addon_control_tower addon_covert_ops "
        "addon_physics_lab"
    ),
    senses.TOTAL_COUNT: (
        "sunken_count=sunken_colony evo_chamber_count=evolution_chamber supply_depot_count barracks_count "
        "academy_count engineering_bay_count bunker_count missile_turret_count "
        "missle_turret_count=missile_turret factory_count armory_count starport_count science_facility_count "
        "comsat_count=comsat_station machine_shop_count control_tower_count pylon_count gateway_count "
        "forge_count photon_cannon_count cybernetics_core_count citadel_count=citadel_of_adun "
        "templar_archive_count=templar_archives robotics_facility_count robotics_support_bay_count "
        "observatory_count stargate_count fleet_beacon_count covert_ops_count physics_lab_count "
        "shield_battery_count arbiter_tribunal_count"
    ),
    senses.COMPLETED_COUNT: (
        "spore_count=spore_colony completed_evo_chamber_count=evolution_chamber completed_supply_depot_count "
        "completed_barracks_count completed_academy_count completed_engineering_bay_count "
        "completed_bunker_count completed_missile_turret_count completed_missle_turret_count=missile_turret "
        "completed_factory_count completed_armory_count completed_starport_count "
        "completed_science_facility_count completed_comsat_count=comsat_station completed_machine_shop_count "
        "completed_control_tower_count completed_pylon_count completed_gateway_count completed_forge_count "
        "completed_photon_cannon_count completed_cybernetics_core_count "
        "completed_citadel_count=citadel_of_adun completed_templar_archive_count=templar_archives "
        "completed_robotics_facility_count completed_robotics_support_bay_count completed_observatory_count "
        "completed_stargate_count completed_fleet_beacon_count completed_covert_ops_count "
        "completed_physics_lab_count completed_shield_battery_count completed_arbiter_tribunal_count"
    ),
    senses.FREE_COUNT: (
        "free_command_center_count free_barracks_count free_factory_count free_starport_count "
        "free_nexus_count free_gateway_count free_forge_count free_robotics_facility_count "
        "free_stargate_count"
    ),
    senses.HAS: (
        "has_spawning_pool has_hydralisk_den has_spire has_queens_nest has_ultralisk_cavern has_lair "
        "has_hive has_greater_spire has_defiler_mound"
    ),
    senses.HAS_FREE: "have_free_academy have_free_bay=engineering_bay",
    senses.HAS_COMPLETED: (
        "has_completed_spawning_pool has_completed_hydralisk_den has_completed_spire "
        "has_completed_queens_nest has_completed_ultralisk_cavern has_completed_lair has_completed_hive "
        "has_completed_greater_spire has_completed_defiler_mound"
    ),
}


@with_primitives(_PRIMITIVES)
class Construction(RtsBehaviour):
    """Buildings. One exists from the moment that its worker starts it, not from the order."""

    def build(self, kind: str, tile: Tile | None = None, *, near: Place | Point | None = None) -> bool:
        """Send a worker to start a building, with its top left at `tile`, or else on a site that suits it.

        That site is `near` a named place or a point in pixels, if one is given. Returns whether the order was
        accepted. Raises KeyError if the rules have no such `kind`, and ValueError for an unknown place. While
        a worker is on its way, another order for the same kind is refused: a plan cannot yet see the
        building, so it will ask again, and would otherwise get two.
        """
        builders = self.peer(Builders)
        if builders.ordered(kind):
            return self.refuse(f"a worker is already on its way to build the {kind}")
        near = self._checked(near)
        if not self.peer(Economy).can_spend(kind):
            return False
        job = builders.plan(kind, near or ("main" if self.player.rules.units[kind].depot else None), tile)
        if job is None:
            return self.refuse(f"there is no site for the {kind}")
        if not (accepted := builders.order(job)):
            builders.drop(job)
        return accepted

    def _checked(self, near: Place | Point | None) -> Place | Point | None:
        if isinstance(near, str) and near not in PLACES:
            hint = did_you_mean(near, PLACES) or f"the places are {', '.join(PLACES)}"
            raise ValueError(f"there is no place called '{near}'; {hint}")
        if near is None or isinstance(near, str):
            return near
        game_map = self.player.map
        if not (0 <= near[0] < game_map.width * TILE_PX and 0 <= near[1] < game_map.height * TILE_PX):
            raise ValueError(f"{near} is off the map")
        return int(near[0]), int(near[1])

    def count(self, kind: str) -> int:
        """Return how many of a kind there are, finished or not. Raise KeyError for an unknown kind."""
        return self._counters.finished[kind] + self._counters.underway[kind]

    @action
    @makes(ANY_REFINERY)
    def build_extractor(self) -> bool:
        """Send a worker to build an extractor, refinery or assimilator on a free geyser at a base."""
        return self.build(self.player.race.refinery)

    @action
    @makes("hatchery")
    def build_macro_hatchery(self) -> bool:
        """Send a drone to build a hatchery inside one of the player's bases, for its larvae."""
        return self.build("hatchery")

    @sense
    def hatchery_count(self) -> int:
        """Hatcheries, lairs and hives, finished or not."""
        return self.count("hatchery") + self._counters.finished["lair"] + self._counters.finished["hive"]

    @sense
    def extractor_count(self) -> int:
        """Extractors, refineries or assimilators, finished or not."""
        return self.count(self.player.race.refinery)

    @sense
    def has_extractor(self) -> bool:
        """There is an extractor, refinery or assimilator, finished or not."""
        return self.extractor_count() > 0

    @sense
    def has_completed_extractor(self) -> bool:
        """There is a finished extractor, refinery or assimilator."""
        return self._counters.finished[self.player.race.refinery] > 0

    @sense
    def all_extractors_completed(self) -> bool:
        """No extractor, refinery or assimilator is unfinished. It is true when there are none."""
        return not self._counters.underway[self.player.race.refinery]

    @sense
    def colony_count(self) -> int:
        """Finished creep colonies, and sunken and spore colonies whether finished or morphing."""
        return sum(map(self.player.finished, ("creep_colony", "sunken_colony", "spore_colony")))

    @sense
    def creep_colony_count(self) -> int:
        """Finished creep colonies that are not being upgraded."""
        finished, underway = self._counters.finished, self._counters.underway
        return finished["creep_colony"] - underway["sunken_colony"] - underway["spore_colony"]

    @sense
    def unarmed_colony_count(self) -> int:
        """Creep colonies that are not being upgraded, finished or not."""
        return self.creep_colony_count() + self._counters.underway["creep_colony"]
