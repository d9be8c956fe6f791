"""How the RTS is painted. Terrain goes by its letters in a map file, and creep has two more."""

LOW_CREEP, HIGH_CREEP = ",", "*"

COLOURS = {
    "#": "#14161a",  # wall
    ".": "#39422f",  # low ground
    "^": "#5a6346",  # high ground
    "-": "#5c5238",  # the foot of a ramp
    "=": "#75694a",  # the top of a ramp
    LOW_CREEP: "#47345a",
    HIGH_CREEP: "#624878",
    "mineral_field": "#6fdcf2",
    "vespene_geyser": "#59c96b",
}
