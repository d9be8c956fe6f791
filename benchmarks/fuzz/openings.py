"""Damaged openings, in the players' notation and in the bots'."""

import re
from pathlib import Path
from random import Random

from .common import play, posh, saved

_OPENINGS = [
    "9 overlord\n12 hatch (nat)\n11 pool\n10 gas\n6 lings\n@100 gas speed\noff gas\n@100% pool: den\n",
    "# Siege\n- 9/10 depot @ wall\n- 11 rax + scout\n- 12 gas, 16 fact, shop\n- 2 tanks then expand\n",
    "8 pylon > 10/12 gate > 13 zealot x2\n15 gas\n17 core\nwhen the core is done, 3 goons\nattack\n",
    "9 pool, extractor trick, 9 ovie, 3 pairs of lings, mine 100 gas, macro hatch, +1, 2 sunks\n",
    '["4 x drone", "overlord", "hatchery @ natural", "go scout", "spawning pool", "3 x zergling"]',
    '{"Rush": {"Race": "Protoss", // a note\n "OpeningBuildOrder": ["Probe", "Pylon", "Zealot",]}}',
]
_PLAIN_WORDS = """
0 -1 200 201 1e9 9.5 ٣ ² x x0 x999 @ @0 @9999 % / // # - + > , : | ( ) [ ] { } " ' \\ null true at and then
when done cancel go gas off on mine proxy wall nat third expand trick scout attack larva egg scarab nuke
archon lurker hive comsat mines battlecruiser arbiter storm +3 armour
"""
_WORDS = [
    *_PLAIN_WORDS.split(),
    *("9" * 5000, "[" * 2000, "\n", "\n\n# Another\n", "\0", "\x1b[2J", "\xa0", "\u2028", "\U0001f41d"),
]
_WORD = re.compile(r"\w+|\W")


def try_opening(random: Random) -> bool:
    """Import one damaged opening, and play the start of its plan. Returns whether it could be read."""
    words, others = (_WORD.findall(text) for text in random.sample(_OPENINGS, 2))
    for _ in range(random.choice([1, 1, 2, 3, 8])):
        at, there = random.randrange(len(words)), random.randrange(len(others))
        pieces = [""], [random.choice(_WORDS), " "], [random.choice(words)], others[there : there + 6]
        words[at : at + random.choice([0, 1, 1, 4])] = random.choice(pieces)
    Path("case.txt").write_bytes(saved(random, "".join(words)))
    Path("case.lap").unlink(missing_ok=True)
    if posh("import", "case.txt", "-o", "case.lap", *random.choice([[], ["--from", "opening"]])) != 0:
        return False
    assert posh("check", "case.lap") == posh("fmt", "--check", "case.lap") == 0, "the plan is not clean"
    assert play("case.lap", "passive", limit_seconds=random.choice([10, 10, 240])), (
        "the plan cannot be played"
    )
    return True
