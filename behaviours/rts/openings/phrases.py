"""One instruction of an opening as it is written, and the commands that are not items."""

import re
from dataclasses import dataclass, field
from typing import Literal

from behaviours.rts.openings.files import Line
from behaviours.rts.openings.words import words_in
from behaviours.rts.terrain.places import Place

Verb = Literal["make", "cancel", "wait", "supply", "scout", "attack", "gas", "gas_until", "trick", "ignore"]

_WORKERS = r"(?:(?:all )?(?:the |your )?(?:drone|scv|probe|worker)s? )?"
_PULL, _OFF_GAS = "(?:pull |take |remove )?", rf"{_WORKERS}(?:off|from|out of) (?:of )?gas"
_ON_GAS = rf"{_WORKERS}(?:back )?(?:on|in|to|into|onto) gas"
_BOTS_OWN = (
    "defensive|steal gas|(?:pull|release|post|unpost) workers?|nonadaptive|queue barrier|prepare proxy"
)
_PLAYERS_OWN = "transfer|maynard|rally|float|cut|pause|constant|constantly|keep making|continue"
# Each command's words, its verb, and its amount if the words give none.
_COMMANDS: list[tuple[re.Pattern[str], Verb, int | None]] = [
    (re.compile(rf"(?:go |send )?(?:an? |one |1 )?{_WORKERS}(?:to )?scout(?:ing)?(?: .*)?"), "scout", None),
    (re.compile(r"(?:go )?(?:gas until|mine|gather) (\d{1,5})(?: gas)?"), "gas_until", None),
    (re.compile(rf"{_PULL}(?:\d )?{_OFF_GAS} (?:at|after) (\d{{1,5}})(?: gas)?"), "gas_until", None),
    (re.compile(rf"{_PULL}(?:1|one) {_OFF_GAS}"), "gas", 2),
    (re.compile(rf"{_PULL}(?:2|two) {_OFF_GAS}"), "gas", 1),
    (re.compile(rf"(?:go )?stop (?:mining )?gas|{_PULL}(?:3 |three )?{_OFF_GAS}"), "gas", 0),
    (re.compile(rf"(?:put |send |leave |keep )?(\d{{1,2}}) {_ON_GAS}"), "gas", None),
    (re.compile(rf"(?:go )?(?:start|resume) (?:mining )?gas|(?:put |send )?{_ON_GAS}"), "gas", None),
    (
        re.compile(r"(?:go |do )?(?:the )?(?:extractor|gas) trick(?: (?:drone|zergling|ling)s?)?"),
        "trick",
        None,
    ),
    (re.compile(r"go aggressive|(?:go )?attack(?: with .*)?|push|move out|all in"), "attack", None),
    (re.compile(rf"(?:go (?:{_BOTS_OWN}|away)|(?:go )?(?:lift|land)|{_PLAYERS_OWN})\b.*"), "ignore", None),
]


@dataclass
class Phrase:
    """One instruction as it is written. The rest of the opening decides among its `meanings`."""

    start: int
    end: int
    verb: Verb = "make"
    meanings: list[str] = field(default_factory=list)
    plural: bool = False
    supply: int | None = None
    total: int | None = None  # the 17 of "10/17"
    number: int | None = None  # in front of an item, and so either the supply or a count
    count: int | None = None  # or a command's amount, or the percentage to wait for
    level: int | None = None  # the 1 of "+1"
    is_timed: bool = False  # by money or by a building, so that no number in it is the supply
    in_orders: bool = False  # the count is written "3 x", and so may be of eggs
    in_pairs: bool = False
    place: Place | None = None
    expands: bool = False
    words: str = ""  # of a command


@dataclass
class UnknownWordError(Exception):
    """Part of a line cannot be read."""

    start: int
    end: int
    message: str
    nearest: str | None = None


def command_in(line: Line) -> Phrase | None:
    """Return the command that a text is, such as "go scout" or "drones off gas", if it is one."""
    words = " ".join(words_in(line.text))
    for pattern, verb, amount in _COMMANDS:
        if found := pattern.fullmatch(words):
            count = int(found[1]) if found.lastindex else amount
            return Phrase(line.start, line.start + len(line.text.rstrip()), verb, count=count, words=words)
    return None
