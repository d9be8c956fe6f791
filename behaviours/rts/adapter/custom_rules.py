"""Which primitives each family has.

Irregular names are those of the BOD StarCraft bots, whose plans use them.
"""

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.macro import construction as buildings
from behaviours.rts.macro import production as units
from behaviours.rts.macro import research
from behaviours.rts.macro.construction import Construction
from behaviours.rts.macro.production import Production
from behaviours.rts.macro.research import Research
from sim.rts.rules.model import Rules


def _words(text: str) -> dict[str, str]:
    """`word` or `word=thing`, separated by spaces."""
    return {entry.partition("=")[0]: entry.rpartition("=")[2] for entry in text.split()}


def complete_library() -> None:
    """Add the families' members to the behaviours that offer them."""
    _zerg()
    _terran()
    _protoss()


def _zerg() -> None:
    units.spawn.add(Production, "spawn_{}", _words("drone overlord hydralisk mutalisk ultralisk"))
    units.spawn_pair.add(Production, "spawn_{}", _words("zerglings=zergling scourge"))
    units.morph.add(Production, "spawn_{}", _words("lurker guardian"))
    units.count.add(
        Production,
        "{}_count",
        _words("larvae=larva zergling hydralisk lurker mutalisk scourge guardian ultralisk"),
    )

    tech = _words("spawning_pool hydralisk_den spire queens_nest ultralisk_cavern")
    buildings.build.add(Construction, "build_{}", tech | _words("evolution_chamber creep_colony"))
    morphs = _words("lair hive greater_spire")
    buildings.morph.add(
        Construction, "upgrade_to_{}", morphs | _words("sunken=sunken_colony spore=spore_colony")
    )
    buildings.has.add(Construction, "has_{}", tech | morphs)
    buildings.has_completed.add(Construction, "has_completed_{}", tech | morphs)
    buildings.count.add(
        Construction, "{}_count", _words("sunken=sunken_colony evo_chamber=evolution_chamber")
    )
    buildings.completed_count.add(
        Construction, "{}_count", _words("spore=spore_colony completed_evo_chamber=evolution_chamber")
    )

    early = _words(
        "zergling_speed=metabolic_boost hydralisk_speed=muscular_augments hydralisk_range=grooved_spines "
        "overlord_speed=pneumatized_carapace"
    )
    late = _words(
        "overlord_sight=antennae zergling_atk_spd=adrenal_glands ultralisk_armor=chitinous_plating "
        "ultralisk_speed=anabolic_synthesis"
    )
    research.start.add(Research, "upgrade_{}", early | late)
    research.start.add(Research, "research_{}", ["lurker_aspect"])
    research.ordered.add(Research, "has_{}", early | _words("lurker_aspect"))
    research.done.add(Research, "has_{}", late | _words("completed_lurker_aspect=lurker_aspect"))
    ground = _words("melee=zerg_melee_attacks ranged=zerg_missile_attacks carapace=zerg_carapace")
    shell = _words("flyer_carapace=zerg_flyer_carapace")
    research.next_level.add(
        Research, "zerg_upgrade_{}", ground | shell | _words("flyer_attacks=zerg_flyer_attacks")
    )
    research.level.add(Research, "zerg_{}_level", ground | shell | _words("flyer_attack=zerg_flyer_attacks"))
    research.under_way.add(Research, "currently_upgrading_{}", ground)


def _terran() -> None:
    army = _words("marine firebat medic vulture siege_tank goliath wraith")
    units.train.add(Production, "train_{}", army | _words("SCV=scv"))
    units.count.add(Production, "{}_count", army)

    built = _words(
        "supply_depot barracks academy engineering_bay bunker missile_turret missle_turret=missile_turret "
        "factory armory starport science_facility"
    )
    addons = _words("comsat=comsat_station machine_shop control_tower")
    buildings.build.add(Construction, "build_{}", built)
    buildings.add_on.add(Construction, "addon_{}", addons)
    buildings.count.add(Construction, "{}_count", built | addons)
    buildings.completed_count.add(Construction, "completed_{}_count", built | addons)
    buildings.has_free.add(Construction, "have_free_{}", _words("academy bay=engineering_bay"))
    buildings.free_count.add(
        Construction, "free_{}_count", _words("command_center barracks factory starport")
    )

    upgrades = _words(
        "marine_range=u_238_shells medic_energy=caduceus_reactor vulture_speed=ion_thrusters "
        "goliath_range=charon_boosters wraith_energy=apollo_reactor"
    )
    abilities = _words("stimpack=stim_packs siege_mode=tank_siege_mode wraith_cloak=cloaking_field")
    levelled = _words(
        "infantry_weapons=terran_infantry_weapons infantry_armor=terran_infantry_armor "
        "vehicle_weapons=terran_vehicle_weapons vehicle_armor=terran_vehicle_plating "
        "ship_weapons=terran_ship_weapons ship_armor=terran_ship_plating"
    )
    _research(upgrades, abilities, levelled)


def _protoss() -> None:
    army = _words("zealot dragoon dark_templar templar=high_templar corsair")
    units.train.add(Production, "train_{}", army | _words("probe observer"))
    units.merge.add(Production, "train_{}", ["archon"])
    units.count.add(Production, "{}_count", army | _words("archon"))
    buildings.count.add(Production, "{}_count", ["observer"])

    built = _words(
        "pylon gateway forge photon_cannon cybernetics_core citadel=citadel_of_adun "
        "templar_archive=templar_archives robotics_facility observatory stargate fleet_beacon"
    )
    buildings.build.add(Construction, "build_{}", built)
    buildings.count.add(Construction, "{}_count", built)
    buildings.completed_count.add(Construction, "completed_{}_count", built)
    buildings.free_count.add(
        Construction, "free_{}_count", _words("nexus gateway forge robotics_facility stargate")
    )

    upgrades = _words(
        "zealot_speed=leg_enhancements dragoon_range=singularity_charge templar_energy=khaydarin_amulet "
        "observer_speed=gravitic_boosters observer_sight=sensor_array"
    )
    levelled = {
        word: f"protoss_{word}"
        for word in ("ground_weapons", "ground_armor", "air_weapons", "air_armor", "plasma_shields")
    }
    _research(upgrades, _words("psionic_storm"), levelled)


def _research(upgrades: dict[str, str], abilities: dict[str, str], levelled: dict[str, str]) -> None:
    research.start.add(Research, "upgrade_{}", upgrades)
    research.start.add(Research, "research_{}", abilities)
    research.done.add(Research, "has_{}", upgrades | abilities)
    research.next_level.add(Research, "upgrade_{}", levelled)
    research.level.add(Research, "{}_level", levelled)


def additions(rules: Rules, standard: Rules) -> type[RtsBehaviour]:
    """A behaviour with primitives for whatever a user's rules add."""

    class Additions(RtsBehaviour):
        """What the rules file adds."""

    for name, kind in rules.units.items():
        if name in standard.units or kind.made_by is None or kind.mode_of:
            continue
        if kind.role != "building":
            spawned = kind.how == "morph"
            (units.morph if spawned else units.train).add(
                Additions, "spawn_{}" if spawned else "train_{}", [name]
            )
            units.count.add(Additions, "{}_count", [name])
            continue
        if rules.units[kind.made_by].role == "worker":
            buildings.build.add(Additions, "build_{}", [name])
        elif kind.how == "addon":
            buildings.add_on.add(Additions, "addon_{}", [name])
        else:
            buildings.morph.add(Additions, "upgrade_to_{}", [name])
        buildings.count.add(Additions, "{}_count", [name])
        buildings.completed_count.add(Additions, "completed_{}_count", [name])
    added = [name for name in rules.upgrades if name not in standard.upgrades]
    research.next_level.add(Additions, "upgrade_{}", added)
    research.level.add(Additions, "{}_level", added)
    return Additions
