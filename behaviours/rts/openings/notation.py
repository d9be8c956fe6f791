"""Reads one line of an opening as phrases, such as "12 hatch at the natural" or "go gas until 100"."""

import re

from behaviours.rts.openings.files import Line
from behaviours.rts.openings.phrases import Phrase, UnknownWordError, command_in
from behaviours.rts.openings.words import EXPANSION_WORDS, PLACE_WORDS, Lexicon, place_at, words_in
from posh.diagnostics import nearest_name

_DASHES = "-\u2013\u2014"
_BULLET = re.compile(rf"^\W*?[{_DASHES}*+\u2022]\s|\*\*")
_BARE_LIST = re.compile(r"\s*\[[^][,]*,[^][]*\]\W*")
_REMARK = re.compile(r"\((?:[^()]|\([^()]*+\))*+\)?|\[[^][]*\]?")
_CLAUSE_END = re.compile(
    rf"[,;&>\u2192]|\+(?!\d)|(?<!\d)\.(?=\s)|\b(?:and|then)\b|(?<=[^\W\d])\s+[{_DASHES}]+\s", re.IGNORECASE
)
_TOKEN = re.compile(
    r"(?P<time>\d{1,2}:\d\d)(?!\d)"
    r"|(?P<level>\+\d)(?!\d)"
    r"|(?P<word>\d(?:st|nd|rd|th)\b|u[-_ ]?238|(?!x\d|x\s+\d)[^\W\d_]+(?:['\u2019]s)?)"
    r"|(?P<times>\d{1,9})(?:x|\s*(?:x\b|[\u00d7*]))|[x\u00d7*]\s*(?P<after>\d{1,9})"
    r"|(?P<percent>\d{1,9})\s*%"
    r"|(?P<number>\d{1,9})(?:\.5\b)?(?:\s*/\s*(?P<total>\d{1,9})|(?P<range>[-\u2013~]\d+))?"
    rf"|(?P<at>@)|(?P<mark>[{_DASHES}:|\t=.)])",
    re.IGNORECASE,
)
_LONGEST_NAME, _LONGEST_COMMAND = 6, 24  # in words
_ARTICLES = ("the", "your", "my")
_FINISHED = frozenset(words_in("finishes finished finish done completes complete completed pops ready"))
_WHEN = frozenset(("when", "once", "after"))
_FILLERS = {
    *_ARTICLES,
    *_FINISHED,
    *_WHEN,
    *words_in("a an another more extra new next first second third fourth fifth 1st 2nd 3rd 4th 5th"),
    *words_in("build make train morph research start get take add place warp upgrade go"),
    *words_in("to into of asap now level lvl as soon possible is are it has immediately"),
}
_NUMBERS = dict(zip(words_in("one two three four five six seven eight nine ten"), range(1, 11), strict=True))
_PREPOSITIONS = ("at", "in", "on", "near", "by", "inside", "@")
_BESIDE_AN_ITEM = ("proxy", "macro", "natural", "nat", "main", "wall", "ramp", "center")
_LEAST_GAS = 25  # "12 gas" is a refinery at 12 supply, and "100 gas" is an amount


def read_line(line: Line, lexicon: Lexicon) -> list[Phrase]:
    """Return a line's phrases. Raises UnknownWordError if it has a word that means nothing here."""
    text = _BULLET.sub(_blank, line.text)
    if _BARE_LIST.fullmatch(text):
        text = text.replace("[", " ").replace("]", " ")
    remarks = [Line(line.start + found.start(), found[0]) for found in _REMARK.finditer(text)]
    text = _REMARK.sub(_blank, text)
    phrases: list[Phrase] = []
    start, dashed = 0, False
    for end in (*_CLAUSE_END.finditer(text), None):
        clause = Line(line.start + start, text[start : end.start() if end else None])
        try:
            phrases += _Clause(clause, lexicon, phrases[-1] if phrases else None).read()
        except UnknownWordError:
            # After an item, a dash may bring in a remark. One word, or a number, is more likely a slip.
            is_prose = len(words_in(clause.text)) > 1 and not re.match(r"\W*\d", clause.text)
            if not (dashed and phrases and is_prose):
                raise
            phrases.append(Phrase(clause.start, line.start + len(text), "ignore"))
            break
        if end:
            start, dashed = end.end(), end[0].strip()[0] in _DASHES
    for remark in remarks:
        _read_remark(remark, phrases)
    return sorted(phrases, key=lambda phrase: phrase.start)


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _read_remark(remark: Line, phrases: list[Phrase]) -> None:
    """Take a place, a count or a command from a remark in brackets, and pass over anything else."""
    before = [one for one in phrases if one.verb == "make" and one.start < remark.start]
    words = [word for word in words_in(remark.text) if word not in _ARTICLES]
    if command := command_in(remark):
        phrases += [command] * (command.verb not in ("ignore", "attack"))
    elif before and (count := re.fullmatch(r"x? ?(\d{1,3}) ?x?", " ".join(words))):
        last = before[-1]
        if count[0].isdigit() and not (last.supply or last.number or last.is_timed):
            last.number = int(count[1])  # "pylon (8)" is "8 pylon"
        else:
            last.count = int(count[1])
    elif before:
        for start in (0, *(place + 1 for place, word in enumerate(words) if word in _PREPOSITIONS)):
            length, place = place_at(words, start)
            if length and (start or length == len(words) or words[0] == "proxy"):
                before[-1].place, before[-1].expands = place, place is None
                break


class _Clause:
    """Reads the words between two commas. Numbers and places gather in a phrase until an item ends it."""

    def __init__(self, clause: Line, lexicon: Lexicon, previous: Phrase | None) -> None:
        self._clause, self._lexicon, self._previous = clause, lexicon, previous
        self._tokens = [token for token in _TOKEN.finditer(clause.text) if not token["time"]]
        self._words = ["".join(words_in(one[0])) if one["word"] else one[0] for one in self._tokens]
        self._at = 0  # the next token
        self._phrases: list[Phrase] = []
        self._next = Phrase(-1, -1)
        self._gas: int | None = None  # the 100 of "@100 gas"

    def read(self) -> list[Phrase]:
        while self._at < len(self._tokens):
            token, phrase = self._tokens[self._at], self._next
            if phrase.start < 0:
                phrase.start = self._clause.start + token.start()
            if self._read_command():
                return self._phrases
            self._at += 1
            if token["number"]:
                self._read_number(token)
            elif token["times"] or token["after"]:
                self._read_times(token)
            elif token["percent"]:
                phrase.verb, phrase.count = "wait", int(token["percent"])
            elif token["level"]:
                phrase.level = int(token["level"])
                if not any(map(str.isalpha, self._words[self._at :])):
                    self._end_phrase(["attack"])
            elif token["mark"]:
                self._number_is_supply()
            else:
                self._read_word(self._words[self._at - 1])
        if (supply := self._next.supply or self._next.number) is not None:
            if self._phrases and not self._phrases[-1].supply:  # as in "pool at 9"
                self._phrases[-1].supply = supply
            else:
                self._phrases.append(Phrase(self._next.start, self._end(), "supply", supply=supply))
        return self._phrases

    def _read_command(self) -> bool:
        """Read the rest of the clause as a command, if it is one."""
        token, phrase = self._tokens[self._at], self._next
        is_amount = token["number"] and not token["total"] and (phrase.supply or int(token["number"]) <= 3)
        if (
            phrase.level
            or not (token["word"] or is_amount)
            or len(self._tokens) - self._at > _LONGEST_COMMAND
        ):
            return False
        command = command_in(Line(self._clause.start + token.start(), self._clause.text[token.start() :]))
        if command:
            command.supply = phrase.supply or phrase.number
            if self._gas and (command.verb, command.count) == ("gas", 0):
                command.verb, command.count = "gas_until", self._gas
            self._phrases.append(command)
        return command is not None

    def _read_number(self, token: re.Match[str]) -> None:
        number, phrase, (unit, *rest) = int(token["number"]), self._next, self._words[self._at :] or [""]
        is_after_at = self._at > 1 and self._words[self._at - 2] in ("@", "at", "on")
        is_gas = unit in ("gas", "g") and number >= _LEAST_GAS and not number % _LEAST_GAS
        if unit in ("minerals", "mineral", "mins", "min", "m") or (is_gas and (is_after_at or number > 50)):
            self._gas = number if is_gas else self._gas  # `make` waits for the money by itself
            self._at += 1
            phrase.is_timed = True
            return
        goes_on = (
            any(map(str.isalpha, rest)) and not rest[0].startswith("depot") and rest[0] not in _PREPOSITIONS
        )
        names_supply = unit in ("psi", "food", "pop") or (
            unit == "supply" and (goes_on or (is_after_at and not rest))
        )
        self._at += names_supply
        if phrase.supply or phrase.number or phrase.is_timed:
            self._number_is_supply()
            phrase.count = number
        elif token["total"] or token["range"] or names_supply or is_after_at:
            phrase.supply, phrase.total = number, int(token["total"]) if token["total"] else None
        else:
            phrase.number = number

    def _read_times(self, token: re.Match[str]) -> None:
        if token["after"] and self._phrases:
            phrase, self._next = self._phrases[-1], Phrase(-1, -1)
        else:
            phrase = self._next
            self._number_is_supply()
        phrase.count, phrase.in_orders = int(token["times"] or token["after"]), True

    def _read_word(self, word: str) -> None:
        phrase, at = self._next, self._at - 1
        if word in _PREPOSITIONS:
            self._read_place()
        elif length := self._name_length(at):
            if phrase.verb == "make" and self._is_awaited(at, length):
                phrase.verb, phrase.count = "wait", 100
            phrase.expands |= word in EXPANSION_WORDS and length == 1
            self._at = at + length
            self._end_phrase(self._words[at : self._at])
        elif word in ("pair", "pairs", "set", "sets"):
            phrase.count, phrase.number, phrase.in_pairs = phrase.count or phrase.number or 1, None, True
        elif word == "cancel":
            phrase.verb = "cancel"
        elif word in _NUMBERS or word == "double":
            self._number_is_supply()
            phrase.count = _NUMBERS.get(word, 2)
        elif word in _BESIDE_AN_ITEM:
            self._read_bare_place(word)
        elif word not in _FILLERS:
            raise self._unknown(at)

    def _read_place(self) -> None:
        """Read what follows a preposition, if it is a place."""
        words, phrase = self._words, self._next
        start = self._at + (words[self._at : self._at + 1] in ([one] for one in _ARTICLES))
        length, place = place_at(words, start)
        last = self._phrases[-1] if self._phrases else None
        if length:
            stands_alone = start + length == len(words) and not (phrase.supply or phrase.number)
            target = last or (stands_alone and self._previous) or phrase
            target.place, target.expands, self._at = place, place is None, start + length
            self._next = phrase if target is phrase else Phrase(-1, -1)
        elif last and start < len(words) and words[start].isalpha():
            offset, nearest = self._clause.start + self._tokens[start].start(), " ".join(words[start:])
            raise UnknownWordError(offset, self._end(), "unknown place", nearest_name(nearest, PLACE_WORDS))

    def _read_bare_place(self, word: str) -> None:
        """Read the place in "proxy rax" or "hatch nat". Alone, "natural" is the expansion there."""
        item_follows = any(map(self._name_length, range(self._at, len(self._words))))
        last = self._phrases[-1] if self._phrases else None
        if not (item_follows or last or self._next.supply or self._next.number or word.startswith("nat")):
            last = self._previous
        if last and not item_follows and not self._next.number:
            last.place, self._next = PLACE_WORDS[word], Phrase(-1, -1)
        elif item_follows or word.startswith("nat"):
            self._next.place = PLACE_WORDS[word]
            if not item_follows:
                self._end_phrase(["expand"])
        else:
            raise self._unknown(self._at - 1)

    def _number_is_supply(self) -> None:
        phrase = self._next
        phrase.supply, phrase.number = phrase.supply or phrase.number, None

    def _end_phrase(self, name: list[str]) -> None:
        phrase, self._next = self._next, Phrase(-1, -1, is_timed=self._next.verb == "wait")
        phrase.meanings, phrase.plural = self._lexicon.look_up(name)
        phrase.end = self._clause.start + self._tokens[self._at - 1].end()
        self._phrases.append(phrase)

    def _end(self) -> int:
        return self._clause.start + self._tokens[-1].end()

    def _name_length(self, start: int) -> int:
        """Return the number of tokens in the longest name that starts here, or 0."""
        for length in range(min(_LONGEST_NAME, len(self._words) - start), 0, -1):
            name = self._words[start : start + length]
            if name[-1].isalnum() and name[0].isalnum() and self._lexicon.look_up(name)[0]:
                return length
        return 0

    def _is_awaited(self, start: int, length: int) -> bool:
        """Return whether an item is one to wait for, as the pool is in "when the pool is done"."""
        before = [word for word in self._words[:start] if word not in _ARTICLES][-1:]
        after = [word for word in self._words[start + length :] if word not in ("is", "are", "has")][:1]
        return not (_WHEN.isdisjoint(before) and _FINISHED.isdisjoint(after))

    def _unknown(self, at: int) -> UnknownWordError:
        """Return the error for a word, with the name that is nearest to it, or to it and its neighbour."""
        known = [*self._lexicon.spellings, "scout", "cancel", "proxy", "natural"]
        for first, last in ((at, at + 1), (at - 1, at), (at, at)):
            part = self._words[first : last + 1] if first >= 0 and last < len(self._words) else []
            nearest = nearest_name(" ".join(part), known) if part and all(map(str.isalpha, part)) else None
            if first == last or (nearest and " " in nearest):
                break
        start, end = self._tokens[first].start(), self._tokens[last].end()
        return UnknownWordError(self._clause.start + start, self._clause.start + end, "unknown word", nearest)
