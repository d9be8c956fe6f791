"""The names of the BOD StarCraft bots' primitives for mechanics that the simulator lacks."""

_NAMES = {
    "defilers": (
        "build_defiler_mound spawn_defiler upgrade_defiler_energy research_plague research_consume "
        "has_defiler_mound has_completed_defiler_mound has_defiler_energy has_plague has_consume"
    ),
    "queens": (
        "infest_command_center spawn_queen spawn_infested_terran upgrade_queen_energy research_ensnare "
        "research_broodlings has_queen_energy has_ensnare has_broodlings"
    ),
    "devourers": ("spawn_devourer"),
    "nydus canals": ("build_nydus_canal_start build_nydus_canal_end"),
    "ghosts or nuclear missiles": (
        "addon_nuke_silo addon_covert_ops train_ghost upgrade_ghost_sight upgrade_ghost_energy "
        "research_ghost_cloak research_lockdown nuke_silo_count completed_nuke_silo_count "
        "covert_ops_count completed_covert_ops_count has_ghost_sight has_ghost_energy has_ghost_cloak "
        "has_lockdown"
    ),
    "battlecruisers": (
        "addon_physics_lab train_battlecruiser upgrade_battlecruiser_energy research_yamato_gun "
        "physics_lab_count completed_physics_lab_count has_battlecruiser_energy has_yamato_gun"
    ),
    "science vessels": (
        "train_science_vessel upgrade_sci_vessel_energy research_emp research_irradiate "
        "has_sci_vessel_energy has_emp has_irradiate"
    ),
    "valkyries": ("train_valkyrie"),
    "medics' spells other than healing": ("research_restoration research_flare has_restoration has_flare"),
    "arbiters": (
        "build_arbiter_tribunal train_arbiter upgrade_arbiter_energy research_recall "
        "research_stasis_field arbiter_tribunal_count completed_arbiter_tribunal_count has_arbiter_energy "
        "has_recall has_stasis_field"
    ),
    "scouts, the Protoss aircraft": (
        "train_scout upgrade_scout_sight upgrade_scout_speed has_scout_sight has_scout_speed"
    ),
    "dark archons": (
        "train_dark_archon upgrade_dark_archon_energy research_maelstrom research_mind_control "
        "has_dark_archon_energy has_maelstrom has_mind_control"
    ),
    "shield batteries": ("build_shield_battery shield_battery_count completed_shield_battery_count"),
    "disruption web": (
        "upgrade_corsair_energy research_disruption_web has_corsair_energy has_disruption_web"
    ),
    "hallucination": ("research_hallucination has_hallucination"),
}

UNSUPPORTED = {name: mechanic for mechanic, names in _NAMES.items() for name in names.split()}
