"""The colours of the worlds on the RTS simulator. Terrain is keyed by its letter in a map file."""

CREEP = ",*&"  # on each level, from the lowest

BATTLEFIELD_COLOURS = {
    "#": "#14161a",  # wall
    ".": "#39422f",  # low ground
    "^": "#5a6346",  # high ground
    "-": "#5c5238",  # the foot of a ramp
    "=": "#75694a",  # the top of a ramp
    CREEP[0]: "#47345a",
    CREEP[1]: "#624878",
    "mineral_field": "#6fdcf2",
}
RTS_COLOURS = BATTLEFIELD_COLOURS | {
    "@": "#7c8560",  # the third level
    "+": "#8f825c",  # the top of a ramp to it
    CREEP[2]: "#7d5f94",
    "0": "#3d3b34",  # rough ground, on each level
    "1": "#5b584c",
    "2": "#7a7666",
    "vespene_geyser": "#59c96b",
    "rocks": "#9a8f80",
    "critter": "#c9a66b",
}
