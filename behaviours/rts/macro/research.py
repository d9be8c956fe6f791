"""Primitives for researching upgrades."""

from collections.abc import Callable

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.macro.economy import Economy
from behaviours.rts.primitives import senses
from behaviours.rts.primitives.factories import PrimitiveFactory, with_primitives
from posh import action


def _research(name: str) -> Callable[[RtsBehaviour], bool]:
    def method(self: RtsBehaviour) -> bool:
        return self.peer(Research).research(name)

    return method


_WHERE = "at a finished building that is free."
RESEARCH = PrimitiveFactory(action, _research, "research_{}", "Research {}, " + _WHERE)
NEXT_LEVEL = PrimitiveFactory(action, _research, "upgrade_{}", "Research the next level of {}, " + _WHERE)

_PRIMITIVES = {
    NEXT_LEVEL: (
        "zerg_upgrade_melee=zerg_melee_attacks zerg_upgrade_ranged=zerg_missile_attacks "
        "zerg_upgrade_carapace=zerg_carapace zerg_upgrade_flyer_carapace=zerg_flyer_carapace "
        "zerg_upgrade_flyer_attacks=zerg_flyer_attacks upgrade_infantry_weapons=terran_infantry_weapons "
        "upgrade_infantry_armor=terran_infantry_armor upgrade_vehicle_weapons=terran_vehicle_weapons "
        "upgrade_vehicle_armor=terran_vehicle_plating upgrade_ship_weapons=terran_ship_weapons "
        "upgrade_ship_armor=terran_ship_plating upgrade_ground_weapons=protoss_ground_weapons "
        "upgrade_ground_armor=protoss_ground_armor upgrade_air_weapons=protoss_air_weapons "
        "upgrade_air_armor=protoss_air_armor upgrade_plasma_shields=protoss_plasma_shields"
    ),
    RESEARCH: (
        "upgrade_zergling_speed=metabolic_boost upgrade_hydralisk_speed=muscular_augments "
        "upgrade_hydralisk_range=grooved_spines upgrade_overlord_speed=pneumatized_carapace "
        "upgrade_overlord_sight=antennae upgrade_zergling_atk_spd=adrenal_glands "
        "upgrade_ultralisk_armor=chitinous_plating upgrade_ultralisk_speed=anabolic_synthesis "
        "research_lurker_aspect upgrade_marine_range=u_238_shells upgrade_medic_energy=caduceus_reactor "
        "upgrade_vulture_speed=ion_thrusters upgrade_goliath_range=charon_boosters "
        "upgrade_wraith_energy=apollo_reactor research_stimpack=stim_packs "
        "research_siege_mode=tank_siege_mode research_wraith_cloak=cloaking_field "
        "upgrade_zealot_speed=leg_enhancements upgrade_dragoon_range=singularity_charge "
        "upgrade_templar_energy=khaydarin_amulet upgrade_observer_speed=gravitic_boosters "
        "research_burrow=burrowing research_overlord_transport=ventral_sacs research_spider_mines "
        "upgrade_shuttle_speed=gravitic_drive upgrade_scarab_damage=scarab_damage "
        "upgrade_reaver_capacity=reaver_capacity upgrade_carrier_capacity=carrier_capacity "
        "upgrade_observer_sight=sensor_array research_psionic_storm upgrade_defiler_energy=metasynaptic_node "
        "upgrade_queen_energy=gamete_meiosis upgrade_ghost_sight=ocular_implants "
        "upgrade_ghost_energy=moebius_reactor upgrade_battlecruiser_energy=colossus_reactor "
        "upgrade_sci_vessel_energy=titan_reactor upgrade_arbiter_energy=khaydarin_core "
        "upgrade_scout_sight=apial_sensors upgrade_scout_speed=gravitic_thrusters "
        "upgrade_dark_archon_energy=argus_talisman upgrade_corsair_energy=argus_jewel research_plague "
        "research_consume research_ensnare research_broodlings=spawn_broodlings "
        "research_ghost_cloak=personnel_cloaking research_lockdown research_yamato_gun "
        "research_emp=emp_shockwave research_irradiate research_restoration research_flare=optical_flare "
        "research_recall research_stasis_field research_maelstrom research_disruption_web"
    ),
    senses.RESEARCH_BEGUN: (
        "has_zergling_speed=metabolic_boost has_hydralisk_speed=muscular_augments "
        "has_hydralisk_range=grooved_spines has_overlord_speed=pneumatized_carapace has_lurker_aspect"
    ),
    senses.RESEARCH_DONE: (
        "has_overlord_sight=antennae has_zergling_atk_spd=adrenal_glands "
        "has_ultralisk_armor=chitinous_plating has_ultralisk_speed=anabolic_synthesis "
        "has_completed_lurker_aspect=lurker_aspect has_marine_range=u_238_shells "
        "has_medic_energy=caduceus_reactor has_vulture_speed=ion_thrusters has_goliath_range=charon_boosters "
        "has_wraith_energy=apollo_reactor has_stimpack=stim_packs has_siege_mode=tank_siege_mode "
        "has_wraith_cloak=cloaking_field has_zealot_speed=leg_enhancements "
        "has_dragoon_range=singularity_charge has_templar_energy=khaydarin_amulet has_burrow=burrowing "
        "has_overlord_transport=ventral_sacs has_spider_mines has_scarab_damage "
        "has_shuttle_speed=gravitic_drive has_reaver_capacity has_carrier_capacity "
        "has_observer_speed=gravitic_boosters has_observer_sight=sensor_array has_psionic_storm "
        "has_defiler_energy=metasynaptic_node has_queen_energy=gamete_meiosis "
        "has_ghost_sight=ocular_implants has_ghost_energy=moebius_reactor "
        "has_battlecruiser_energy=colossus_reactor has_sci_vessel_energy=titan_reactor "
        "has_arbiter_energy=khaydarin_core has_scout_sight=apial_sensors has_scout_speed=gravitic_thrusters "
        "has_dark_archon_energy=argus_talisman has_corsair_energy=argus_jewel has_plague has_consume "
        "has_ensnare has_broodlings=spawn_broodlings has_ghost_cloak=personnel_cloaking has_lockdown "
        "has_yamato_gun has_emp=emp_shockwave has_irradiate has_restoration has_flare=optical_flare "
        "has_recall has_stasis_field has_maelstrom has_disruption_web"
    ),
    senses.UPGRADING: (
        "currently_upgrading_melee=zerg_melee_attacks currently_upgrading_ranged=zerg_missile_attacks "
        "currently_upgrading_carapace=zerg_carapace"
    ),
    senses.LEVEL: (
        "zerg_melee_level=zerg_melee_attacks zerg_ranged_level=zerg_missile_attacks zerg_carapace_level "
        "zerg_flyer_carapace_level zerg_flyer_attack_level=zerg_flyer_attacks "
        "infantry_weapons_level=terran_infantry_weapons infantry_armor_level=terran_infantry_armor "
        "vehicle_weapons_level=terran_vehicle_weapons vehicle_armor_level=terran_vehicle_plating "
        "ship_weapons_level=terran_ship_weapons ship_armor_level=terran_ship_plating "
        "ground_weapons_level=protoss_ground_weapons ground_armor_level=protoss_ground_armor "
        "air_weapons_level=protoss_air_weapons air_armor_level=protoss_air_armor "
        "plasma_shields_level=protoss_plasma_shields"
    ),
}


@with_primitives(_PRIMITIVES)
class Research(RtsBehaviour):
    """Upgrades of all races. Levels go from 0 to 3."""

    def research(self, upgrade: str) -> bool:
        """Start an upgrade, with money that is not promised elsewhere.

        Returns whether the order was accepted. Raises KeyError if the rules have no such `upgrade`.
        """
        return self.peer(Economy).can_spend(upgrade) and self.player.research(upgrade)
