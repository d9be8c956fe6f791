"""Reads one line of an opening as phrases, such as "12 hatch at the natural" or "go gas until 100"."""

import re
from dataclasses import dataclass, field
from typing import Literal

from behaviours.rts.openings.files import Line
from behaviours.rts.openings.words import EXPANSION_WORDS, PLACE_WORDS, Lexicon, words_in
from behaviours.rts.terrain.places import Place
from posh.diagnostics import nearest_name

Verb = Literal["make", "cancel", "wait", "scout", "attack", "gas", "gas_until", "trick", "ignore", "mark"]

_REMARK = re.compile(r"\([^()]*\)?|\[[^][]*\]?")
_CLAUSE_END = re.compile(
    r"[,;&>\u2192]|\+(?!\d)|\.(?=\s)|\b(?:and|then)\b|(?<=[^\W\d])\s+[-\u2013\u2014]+\s", re.I
)
_TOKEN = re.compile(
    r"(?P<time>\d{1,2}:\d\d)(?!\d)"
    r"|(?P<level>\+\d)(?!\d)"
    r"|(?P<word>\d(?:st|nd|rd|th)\b|u[-_ ]?238)"
    r"|(?P<times>\d+)\s*[x\u00d7*](?![^\W\d_]|\*)|(?:\bx|[\u00d7*])\s*(?P<after>\d+)(?![\d/])(?=\W*$|\s+[^\W\d])"
    r"|(?P<percent>\d+)\s*%"
    r"|(?P<number>\d+)(?:\s*/\s*(?P<total>\d+)|(?P<range>[-\u2013~]\d+))?"
    r"|(?P<letters>[^\W\d_]+(?:['\u2019]s)?)|(?P<at>@)|(?P<mark>[-\u2013\u2014:|\t=.)])",
    re.IGNORECASE,
)
_LONGEST_NAME = 6  # in words
_FINISHED = frozenset(words_in("finishes finished finish done completes complete completed pops ready"))
_WHEN = frozenset(("when", "once", "after"))
_FILLERS = (
    _FINISHED
    | _WHEN
    | frozenset(
        words_in(
            "a an the your my another more one extra new next first second third fourth fifth 1st 2nd 3rd 4th "
            "5th build make train morph research start get take add place warp upgrade to of go asap now level "
            "lvl as soon is are it has immediately"
        )
    )
)
_NUMBERS = {
    "two": 2,
    "three": 3,
    "four": 4,
    "five": 5,
    "six": 6,
    "eight": 8,
    "ten": 10,
    "twelve": 12,
    "double": 2,
}
_PREPOSITIONS = ("at", "in", "on", "near", "by", "inside", "@")
_BEFORE_AN_ITEM = ("proxy", "macro", "natural", "nat", "main", "wall", "ramp", "center")
_WORKERS = r"(?:(?:all )?(?:the |your )?(?:drone|scv|probe|worker)s? )"
_COMMANDS: list[tuple[str, Verb, int | None]] = [
    (rf"(?:go |send )?(?:a |an |one )?{_WORKERS}?(?:to )?scout(?:ing)?(?: .*)?", "scout", None),
    (r"(?:go )?(?:gas until|mine|gather) (\d+)(?: gas)?", "gas_until", None),
    (
        rf"(?:pull|take|remove) (?:\d )?{_WORKERS}?(?:off|from|out of) (?:of )?gas (?:at|after) (\d+)(?: gas)?",
        "gas_until",
        None,
    ),
    (rf"(?:pull|take|remove) ([12]) {_WORKERS}?(?:off|from|out of) (?:of )?gas", "gas", -1),
    (
        rf"(?:go )?stop (?:mining )?gas|(?:pull |take |remove )?(?:3 )?{_WORKERS}?(?:off|from|out of) (?:of )?gas",
        "gas",
        0,
    ),
    (rf"(?:put |send |leave |keep )?(\d+) {_WORKERS}?(?:back )?(?:on|in|to|into|onto) gas", "gas", None),
    (
        rf"(?:go )?(?:start|resume) (?:mining )?gas|(?:put |send )?{_WORKERS}?(?:back )?(?:on|to|onto) gas",
        "gas",
        None,
    ),
    (r"(?:go |do )?(?:the )?(?:extractor|gas) trick(?: (?:drone|zergling|ling)s?)?", "trick", None),
    (r"go aggressive|(?:go )?attack(?: with .*)?|push|move out|all in", "attack", None),
    (
        r"go (?:defensive|steal gas|(?:pull|release|post|unpost) workers?|nonadaptive|queue barrier|away|lift|land"
        r"|prepare proxy)\b.*|(?:transfer|maynard|rally|lift|float|cut|pause|constant|keep making|continue)\b.*",
        "ignore",
        None,
    ),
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
    count: int | None = None  # or a command's amount
    in_orders: bool = False  # the count is "3 x" or "3 pairs", which may be of eggs
    in_pairs: bool = False
    place: Place | None = None
    expands: bool = False
    says: str = ""


@dataclass
class UnknownWordError(Exception):
    """Part of a line cannot be read."""

    start: int
    end: int
    message: str
    nearest: str | None = None


class LineReader:
    """Reads the phrases of lines. `skipped` has the remarks that it could make nothing of."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def read(self, line: Line) -> list[Phrase]:
        """Return a line's phrases. Raises UnknownWordError if it has a word that means nothing here."""
        text = re.sub(r"^\W*?[-*+\u2022\u2013]\s|\*\*", lambda found: " " * len(found[0]), line.text)
        if re.fullmatch(r"\s*\[[^][]*[,][^][]*\]\W*", text):  # a list with no quotes
            text = text.replace("[", " ").replace("]", " ")
        remarks = [Line(line.start + found.start(), found[0]) for found in _REMARK.finditer(text)]
        text = _REMARK.sub(lambda found: " " * len(found[0]), text)
        phrases: list[Phrase] = []
        start, dashed = 0, False
        for end in (*_CLAUSE_END.finditer(text), None):
            clause = Line(line.start + start, text[start : end.start() if end else None])
            try:
                self._read_clause(clause, phrases)
            except UnknownWordError as error:
                # After an item, a dash may bring in a remark. One word alone is more likely a slip.
                made = any(phrase.verb == "make" for phrase in phrases)
                if not (dashed and made and len(words_in(clause.text)) > 1) or re.match(
                    r"\W*\d", clause.text
                ):
                    raise error from None
                phrases.append(Phrase(clause.start, line.start + len(text), "ignore"))
                break
            if end:
                start, dashed = end.end(), end[0].strip()[0] in "-\u2013\u2014"
        for remark in remarks:
            self._read_remark(remark, phrases)
        return sorted(phrases, key=lambda phrase: phrase.start)

    def _read_remark(self, remark: Line, phrases: list[Phrase]) -> None:
        """Take a place, a count or a command from a remark in brackets, and pass over anything else."""
        before = [one for one in phrases if one.verb == "make" and one.start < remark.start]
        words = [word for word in words_in(remark.text) if word not in ("the", "your", "my")]
        if command := _command(" ".join(words), remark):
            phrases += [command] * (command.verb not in ("ignore", "attack"))
        elif before and (count := re.fullmatch(r"x? ?(\d{1,3}) ?x?", " ".join(words))):
            before[-1].count = int(count[1])
        elif before:
            starts = [0, *(place + 1 for place, word in enumerate(words) if word in _PREPOSITIONS)]
            for start in starts:
                length, place = _place_at(words, start)
                if length and (start or length == len(words) or words[0] == "proxy"):
                    before[-1].place, before[-1].expands = place, place is None
                    break

    def _read_clause(self, clause: Line, phrases: list[Phrase]) -> None:
        tokens = [token for token in _TOKEN.finditer(clause.text) if not token["time"]]
        words = [
            "".join(words_in(token[0])) if token["letters"] or token["word"] else token[0] for token in tokens
        ]
        pending, at, awaits = Phrase(0, 0), 0, not (_FINISHED | _WHEN).isdisjoint(words)
        while at < len(tokens):
            token, word, rest = tokens[at], words[at], words[at + 1 :]
            start, end = clause.start + token.start(), clause.start + token.end()
            pending.start = pending.start or start
            tail = " ".join(words_in(clause.text[token.start() :]))
            is_bare_number = (
                token["number"] and not pending.supply and not token["total"] and int(token["number"]) > 3
            )
            if not (is_bare_number or token["level"] or pending.says) and (
                token["letters"] or token["number"]
            ):
                if command := _command(tail, Line(start, clause.text[token.start() :])):
                    command.supply, command.says = pending.supply or pending.number, tail
                    if command.verb == "gas" and command.count == 0 and pending.verb == "gas_until":
                        command.verb, command.count = "gas_until", pending.count
                    phrases.append(command)
                    return
            at += 1
            if token["number"]:
                at += _read_number(
                    token, rest, pending, is_after_at=words[at - 2 : at - 1] in (["@"], ["at"])
                )
                if pending.verb == "mark":  # as in "pool at 9"
                    pending.verb = "make"
                    if phrases and not rest[1:] and pending.start != clause.start + tokens[0].start():
                        phrases[-1].supply, pending = pending.supply, Phrase(0, 0)
            elif token["after"] and phrases and phrases[-1].start >= clause.start:
                phrases[-1].count, phrases[-1].in_orders, pending = int(token["after"]), True, Phrase(0, 0)
            elif token["times"] or token["after"]:
                pending.supply, pending.number = pending.supply or pending.number, None
                pending.count, pending.in_orders = int(token["times"] or token["after"]), True
            elif token["percent"]:
                pending.verb, pending.count = "wait", int(token["percent"])
            elif token["level"]:
                pending.says = word
                if not any(map(str.isalpha, rest)):
                    phrases.append(self._item(pending, self._lexicon.look_up(["attack"]), end))
                    pending = Phrase(0, 0)
            elif token["mark"]:
                pending.supply, pending.number = pending.supply or pending.number, None
            elif word in ("pair", "pairs", "set", "sets"):
                pending.count, pending.number, pending.in_pairs = (
                    pending.count or pending.number or 1,
                    None,
                    True,
                )
            elif word in _PREPOSITIONS or word == "@":
                skipped = next((n for n, one in enumerate(rest) if one not in ("the", "your", "my")), 0)
                length, place = _place_at(rest, skipped)
                is_ours = phrases and not pending.number and not pending.supply
                if length:
                    target = phrases[-1] if is_ours else pending
                    target.place, target.expands, at = place, place is None, at + skipped + length
                    pending = Phrase(0, 0) if is_ours else pending
                elif is_ours and phrases[-1].start >= clause.start and rest[:1] and rest[skipped].isalpha():
                    span = clause.start + tokens[at + skipped].start(), clause.start + tokens[-1].end()
                    nearest = nearest_name(" ".join(rest[skipped:]), PLACE_WORDS)
                    raise UnknownWordError(*span, "there is no place called", nearest)
            elif word == "cancel":
                pending.verb = "cancel"
            elif word in _NUMBERS:
                pending.supply, pending.number, pending.count = (
                    pending.supply or pending.number,
                    None,
                    _NUMBERS[word],
                )
            elif length := self._name_length(words, at - 1):
                if awaits and pending.verb == "make" and _is_awaited(words, at - 1, length):
                    pending.verb, pending.count = "wait", 100
                pending.expands |= word in EXPANSION_WORDS and length == 1
                at += length - 1
                found = self._lexicon.look_up(words[at - length : at])
                phrases.append(self._item(pending, found, clause.start + tokens[at - 1].end()))
                pending = Phrase(0, 0)
            elif word in _BEFORE_AN_ITEM:
                names_follow = any(self._name_length(words, one) for one in range(at, len(words)))
                if not names_follow and phrases and phrases[-1].start >= clause.start:
                    phrases[-1].place, pending = PLACE_WORDS[word], Phrase(0, 0)
                    continue
                pending.place = PLACE_WORDS[word]
                if not names_follow and pending.place == "natural":
                    phrases.append(self._item(pending, self._lexicon.look_up(["expand"]), end))
                    pending = Phrase(0, 0)
            elif word not in _FILLERS:
                raise self._unknown(words, tokens, at - 1, clause.start)
        if (supply := pending.supply or pending.number) is not None:
            phrases.append(
                Phrase(pending.start, clause.start + len(clause.text.rstrip()), "mark", supply=supply)
            )
        elif pending.verb == "gas_until":
            phrases.append(Phrase(pending.start, clause.start + len(clause.text.rstrip()), "mark"))

    def _item(self, phrase: Phrase, found: tuple[list[str], bool], end: int) -> Phrase:
        if phrase.verb == "gas_until":  # as in "@100 gas speed", where `make` waits for the gas by itself
            phrase.verb = "make"
            phrase.count = phrase.count if phrase.in_orders or phrase.in_pairs else None
        (phrase.meanings, phrase.plural), phrase.end = found, end
        return phrase

    def _name_length(self, words: list[str], start: int) -> int:
        """Return the number of words in the longest name that starts here, or 0."""
        for length in range(min(_LONGEST_NAME, len(words) - start), 0, -1):
            name = words[start : start + length]
            if name[-1].isalnum() and name[0].isalnum() and self._lexicon.look_up(name)[0]:
                return length
        return 0

    def _unknown(
        self, words: list[str], tokens: list[re.Match[str]], at: int, offset: int
    ) -> UnknownWordError:
        """Return the error for a word, with the nearest name to it, or to it and the word on either side."""
        known = [*self._lexicon.spellings, "scout", "cancel", "proxy", "natural"]
        spans = [(at - 1, at + 1), (at, at + 2), (at, at + 1)]
        for first, last in spans:
            part = words[first:last] if first >= 0 and last <= len(words) else []
            nearest = part and all(map(str.isalpha, part)) and nearest_name(" ".join(part), known)
            if nearest and (len(part) == 1 or " " in nearest):
                span = offset + tokens[first].start(), offset + tokens[last - 1].end()
                return UnknownWordError(*span, "unknown word", nearest)
        return UnknownWordError(offset + tokens[at].start(), offset + tokens[at].end(), "unknown word")


def _read_number(token: re.Match[str], rest: list[str], pending: Phrase, *, is_after_at: bool) -> int:
    """Put a number into the phrase that is being read, and return how many more words went with it."""
    number, unit = int(token["number"]), rest[0] if rest else ""
    if unit in ("minerals", "mineral", "mins", "min", "m") or (
        unit in ("gas", "g") and (number >= 50 or is_after_at) and number % 5 == 0 and number > 20
    ):
        if unit.startswith("g"):
            pending.verb, pending.count = "gas_until", number
        return 1
    names_supply = unit in ("psi", "food", "pop") or (
        unit == "supply"
        and any(map(str.isalpha, rest[1:]))
        and not "".join(rest[1:2]).startswith(("depot", "at"))
    )
    if pending.supply or pending.number or pending.verb == "gas_until":
        pending.supply, pending.number = pending.supply or pending.number, None
        pending.count, pending.verb = number, "make" if pending.verb == "gas_until" else pending.verb
    elif token["total"] or token["range"] or names_supply or is_after_at:
        pending.supply, pending.total = number, int(token["total"]) if token["total"] else None
        pending.verb = "mark" if is_after_at and pending.verb == "make" else pending.verb
    else:
        pending.number = number
    return int(names_supply or (is_after_at and unit == "supply" and not rest[1:]))


def _is_awaited(words: list[str], start: int, length: int) -> bool:
    """Return whether an item is one to wait for, as the pool is in "when the pool is done"."""
    before = [word for word in words[:start] if word not in ("the", "your", "my")][-1:]
    after = [word for word in words[start + length :] if word not in ("is", "are", "has")][:1]
    return not (_WHEN.isdisjoint(before) and _FINISHED.isdisjoint(after))


def _place_at(words: list[str], start: int) -> tuple[int, Place | None]:
    """Return the number of words in the longest name of a place that starts here, and that place."""
    for length in (3, 2, 1):
        if start + length <= len(words) and (name := " ".join(words[start : start + length])) in PLACE_WORDS:
            return length, PLACE_WORDS[name]
    return 0, None


def _command(words: str, line: Line) -> Phrase | None:
    """Return the command that some words are, if they are one."""
    for pattern, verb, amount in _COMMANDS:
        if found := re.fullmatch(pattern, words):
            given = int(found[1]) if found.lastindex else None
            count = 3 - given if amount == -1 and given else amount if given is None else given
            return Phrase(line.start, line.start + len(line.text.rstrip()), verb, count=count, says=words)
    return None
