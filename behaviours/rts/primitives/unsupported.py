"""The names of the BOD StarCraft bots' primitives for mechanics that the simulator lacks."""

_NAMES = {
    "infested command centres": "infest_command_center spawn_infested_terran",
    "nydus canals": "build_nydus_canal_start build_nydus_canal_end",
    "nuclear missiles": "addon_nuke_silo nuke_silo_count completed_nuke_silo_count",
    "mind control": "research_mind_control has_mind_control",
    "hallucination": "research_hallucination has_hallucination",
}

UNSUPPORTED = {name: mechanic for mechanic, names in _NAMES.items() for name in names.split()}
