"""The colours of the worlds on the RTS simulator. Terrain is keyed by its letter in a map file."""

LOW_CREEP, HIGH_CREEP = ",", "*"

BATTLEFIELD_COLOURS = {
    "#": "#14161a",  # wall
    ".": "#39422f",  # low ground
    "^": "#5a6346",  # high ground
    "-": "#5c5238",  # the foot of a ramp
    "=": "#75694a",  # the top of a ramp
    LOW_CREEP: "#47345a",
    HIGH_CREEP: "#624878",
    "mineral_field": "#6fdcf2",
}
RTS_COLOURS = BATTLEFIELD_COLOURS | {"vespene_geyser": "#59c96b"}
