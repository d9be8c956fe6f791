"""The words that players use for units, buildings, upgrades and places."""

import re
from collections.abc import Iterator

from behaviours.rts.primitives.names import items_of
from behaviours.rts.terrain.places import Place
from sim.rts.rules.model import Rules

# Beside each item's own name. Where one word has several meanings for a race, the likelier comes first.
_SLANG = {
    "overlord": "ovie, ovi, ovy, ov, ol, lord, olord",
    "zergling": "ling, zling, speedling",
    "hydralisk": "hydra",
    "mutalisk": "muta",
    "ultralisk": "ultra",
    "lurker": "lurk",
    "hatchery": "hatch, hat",
    "spawning_pool": "pool, spawn pool",
    "evolution_chamber": "evo, evo chamber, chamber",
    "hydralisk_den": "den, hydra den",
    "queens_nest": "nest, qnest",
    "ultralisk_cavern": "cavern, ultra cavern, ultra den",
    "defiler_mound": "mound",
    "creep_colony": "creep, colony",
    "sunken_colony": "sunken, sunk",
    "spore_colony": "spore",
    "metabolic_boost": "speed, ling speed, zergling speed",
    "adrenal_glands": "adrenal, crack, crackling",
    "muscular_augments": "speed, hydra speed, hydralisk speed",
    "grooved_spines": "range, hydra range, hydralisk range",
    "lurker_aspect": "lurker upgrade, lurker tech, lurker research, aspect",
    "pneumatized_carapace": "overlord speed, ovie speed, ol speed, pneumatised carapace",
    "antennae": "overlord sight",
    "ventral_sacs": "drop, overlord drop, overlord transport",
    "burrowing": "burrow",
    "chitinous_plating": "ultra armor, ultralisk armor",
    "anabolic_synthesis": "ultra speed, ultralisk speed",
    "zerg_melee_attacks": "melee, attack, weapon",
    "zerg_missile_attacks": "missile, ranged attack, range attack",
    "zerg_carapace": "armor, ground carapace",
    "zerg_flyer_attacks": "air attack, air weapon, muta attack",
    "zerg_flyer_carapace": "air armor, air carapace, muta armor, muta carapace",
    "command_center": "cc",
    "supply_depot": "depot",
    "barracks": "rax, racks, barrack, raxx",
    "engineering_bay": "ebay, bay, eng bay, engi bay",
    "academy": "acad, aca",
    "missile_turret": "turret",
    "factory": "fact, fac, facto",
    "machine_shop": "shop, addon",
    "comsat_station": "comsat, scanner, scan",
    "starport": "port",
    "control_tower": "tower",
    "science_facility": "facility, sci fac, sci facility",
    "marine": "rine",
    "firebat": "bat",
    "vulture": "vult",
    "siege_tank": "tank, siege tank tank mode",
    "goliath": "gol, goli",
    "science_vessel": "vessel",
    "battlecruiser": "bc, cruiser",
    "valkyrie": "valk",
    "stim_packs": "stim",
    "u_238_shells": "range, marine range, u 238",
    "ion_thrusters": "speed, vulture speed",
    "tank_siege_mode": "siege, siege mode, siege tech",
    "spider_mines": "mine",
    "charon_boosters": "range, goliath range, charon",
    "cloaking_field": "cloak, wraith cloak",
    "terran_infantry_weapons": "attack, weapon, infantry attack",
    "terran_infantry_armor": "armor",
    "terran_vehicle_weapons": "attack, weapon, vehicle attack, mech attack, mech weapon",
    "terran_vehicle_plating": "armor, vehicle armor, mech armor",
    "terran_ship_weapons": "air attack, air weapon",
    "terran_ship_plating": "air armor, ship armor",
    "nexus": "nex, nexi, nexii",
    "assimilator": "assim",
    "gateway": "gate, gw",
    "cybernetics_core": "core, cyber, cyber core, cybernetics, cybernetic core, cy core",
    "photon_cannon": "cannon, canon, photon",
    "shield_battery": "battery",
    "citadel_of_adun": "citadel, adun",
    "templar_archives": "archives, archive",
    "robotics_facility": "robo, robotics, robo facility",
    "robotics_support_bay": "support bay, robo bay, bay",
    "fleet_beacon": "beacon",
    "arbiter_tribunal": "tribunal",
    "zealot": "zeal, lot, zlot, speedlot",
    "dragoon": "goon",
    "dark_templar": "dt",
    "high_templar": "ht, templar",
    "observer": "obs, ob",
    "corsair": "sair",
    "singularity_charge": "range, goon range, dragoon range",
    "leg_enhancements": "speed, legs, leg speed, zealot speed, zealot legs",
    "psionic_storm": "storm, psi storm",
    "khaydarin_amulet": "amulet",
    "gravitic_drive": "shuttle speed",
    "gravitic_boosters": "observer speed, obs speed",
    "protoss_ground_weapons": "attack, weapon, ground attack",
    "protoss_ground_armor": "armor",
    "protoss_air_weapons": "air attack",
    "protoss_plasma_shields": "shield",
}
# The words for the part that a kind plays, whatever the race.
EXPANSION_WORDS = ("expand", "expansion", "expo", "exp", "fe", "base")
_ROLES = {
    "worker": ("worker", "peon"),
    "refinery": ("gas", "geyser"),
    "supplier": ("supply",),
    "depot": EXPANSION_WORDS,
}
_SPELLINGS = {"armour": "armor", "centre": "center", "flier": "flyer"}

PLACE_WORDS: dict[str, Place | None] = {
    **dict.fromkeys(("main", "main base", "home", "macro", "in base", "inbase", "hidden tech"), "main"),
    **dict.fromkeys(("natural", "nat", "natural expansion", "natural expo", "front"), "natural"),
    **dict.fromkeys(("ramp", "wall", "wall in", "main ramp", "top of ramp"), "ramp"),
    **dict.fromkeys(("choke", "choke point", "natural choke"), "choke"),
    **dict.fromkeys(("third", "third base", "3rd", "3rd base"), "third"),
    **dict.fromkeys(("center", "middle", "mid", "proxy", "center of map", "middle of map"), "centre"),
    **dict.fromkeys(("enemy main", "enemy base"), "enemy_main"),
    **dict.fromkeys(("enemy natural", "enemy nat"), "enemy_natural"),
    "enemy ramp": "enemy_ramp",
    "enemy third": "enemy_third",
    # Steamhammer's kinds of expansion, which all become the next free base.
    **dict.fromkeys(("expo", "expansion", "min only", "gas only", "hidden", "anywhere"), None),
}


def words_in(text: str) -> list[str]:
    """Return the words of a name, in lower case and with one spelling."""
    words = re.findall(r"[^\W_]+", re.sub("['\u2019]", "", text.lower()))
    return [_SPELLINGS.get(word, word) for word in words]


def place_at(words: list[str], start: int) -> tuple[int, Place | None]:
    """Return the number of words in the longest name of a place that starts here, and that place."""
    for length in (4, 3, 2, 1):
        name = " ".join(word for word in words[start : start + length] if word != "the")
        if start + length <= len(words) and name in PLACE_WORDS:
            return length, PLACE_WORDS[name]
    return 0, None


class Lexicon:
    """Looks up what words may mean under some rules. Spaces, case and a race in front do not matter."""

    def __init__(self, rules: Rules) -> None:
        self._meanings: dict[str, list[str]] = {}
        self.spellings: list[str] = []
        """Every known name, for suggestions."""
        items = items_of(rules)
        for item in items:
            self._add(item, item)
        for item in items:
            race = rules.race_of(item) or ""
            self._add(item.removeprefix(f"{race}_"), item)
            self._add(f"{race} {item}", item, suggested=False)
        for item, slang in _SLANG.items():
            for word in slang.split(", ") if item in items else ():
                self._add(word, item)
                self._add(f"{rules.race_of(item)} {word}", item, suggested=False)
        for race_rules in rules.races.values():
            for role, words in _ROLES.items():
                for word in words:
                    self._add(word, getattr(race_rules, role))

    def look_up(self, words: list[str]) -> tuple[list[str], bool]:
        """Return the items that some words may mean, and whether the words are a plural."""
        key = "".join(filter(str.isalnum, words))
        for form in _singulars(key):
            if form in self._meanings:
                return self._meanings[form], form != key
        return self._meanings.get(f"{key}s", []), False

    def _add(self, name: str, item: str, *, suggested: bool = True) -> None:
        words = words_in(name)
        meanings = self._meanings.setdefault("".join(words), [])
        if item not in meanings:
            meanings.append(item)
        if suggested:
            self.spellings.append(" ".join(words))


def _singulars(word: str) -> Iterator[str]:
    yield word
    for ending, singular in (("s", ""), ("es", ""), ("ies", "y")):
        if word.endswith(ending):
            yield word.removesuffix(ending) + singular
