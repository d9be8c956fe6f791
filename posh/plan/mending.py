"""Finds the fewest changes that would make a text's tokens fit the grammar.

A parser notices a lost bracket late, often at the end of the file. So this is a beam search over the
grammar's states, in which every change has a price, and so has every line whose indentation disagrees with
its brackets. The grammar narrows a mistake down to a few places, and the indentation picks among them.
"""

from collections import defaultdict
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from heapq import nsmallest
from typing import Literal, NamedTuple

from lark import Token

from posh.plan.automaton import Automaton
from posh.plan.source import Source
from posh.plan.syntax import DEFINING, END, closers, span_of

KEYWORDS = ("TRIGGER", "GOAL", "ELEMENTS", "DRIVES", "AP", "C", "RDC", "SRDC", "SDC", "DC", "DOCUMENTATION")

# Brackets are what people lose most, so they are the cheapest thing to suppose wrong.
_INSERT = {"CLOSE": 100, "OPEN": 101, "WORD": 125, "NUMBER": 130} | dict.fromkeys(KEYWORDS[:7], 135)
_DELETE_BRACKET = 102
_DELETE_ATOM = 140
_DELETE_LIST, _PER_TOKEN = 170, 10
_REPLACE, _RESPELL = 150, 70
_MISALIGNED = 6

_BEAM, _WIDTH = 260, 40
_MAX_INSERTED = 8
_MAX_EFFORT = 600_000  # paths extended: a few seconds


@dataclass(frozen=True, slots=True)
class Edit:
    """Insert `terminal` before token `index`, read that token as `terminal`, or delete up to token `last`."""

    kind: Literal["insert", "replace", "delete"]
    index: int
    terminal: str = ""
    last: int = 0


_Opened = tuple[int | None, "_Opened"] | None
_Edits = tuple[Edit, "_Edits"] | None


class _Path(NamedTuple):
    """`opened` and `edits` are linked lists, newest first, so that paths share their pasts."""

    cost: int
    opened: _Opened
    edits: _Edits


class Mender:
    def __init__(self, tokens: list[Token], source: Source) -> None:
        self._tokens = tokens
        self._closers = closers(tokens)
        self._automaton = Automaton()
        self._layout = _layout(tokens, source)
        self._arrivals: defaultdict[int, dict[int, _Path]] = defaultdict(dict)

    def first_refused(self) -> int:
        """The index of the first token that the grammar refuses, or the number of tokens if it wants more."""
        return self._run(Automaton.START, 0, len(self._tokens))[1]

    def edits(self) -> list[Edit] | None:
        """The cheapest changes, in order, or None if the text is too far gone to search."""
        self._arrivals[0][Automaton.START] = _Path(0, None, None)
        effort, index = 0, 0
        while index < len(self._tokens):
            paths = self._arrivals.pop(index, {})
            if skip := self._skip_sound_definition(paths, index):
                index = skip
                continue
            paths = self._with_insertions(paths, index, _BEAM)
            effort += len(paths)
            if effort > _MAX_EFFORT:
                return None
            for state, path in paths.items():
                self._extend(state, path, index)
            index += 1
        endings = self._with_insertions(self._arrivals[index], index, 200 * _MAX_INSERTED)
        whole = [path for state, path in endings.items() if self._automaton.after(state, END) is not None]
        if not whole:
            return None
        edits, link = [], min(whole, key=lambda path: path.cost).edits
        while link:
            edit, link = link
            edits.append(edit)
        return edits[::-1]

    def _run(self, state: int, start: int, stop: int) -> tuple[int, int]:
        for index in range(start, stop):
            following = self._automaton.after(state, self._tokens[index].type)
            if following is None:
                return state, index
            state = following
        return state, stop

    def _skip_sound_definition(self, paths: dict[int, _Path], index: int) -> int | None:
        """Pass over a definition that parses and is followed by another. Most of a large plan is such."""
        stop = self._closers.get(index, index) + 1
        if not (paths and self._starts_definition(index) and self._starts_definition(stop)):
            return None
        state, path = min(paths.items(), key=lambda item: item[1].cost)
        # Directly inside the plan's bracket: deeper down, `(c ...` is an element that is labelled c.
        if path.opened is None or path.opened[1] is not None:
            return None
        state, reached = self._run(state, index, stop)
        if reached < stop:
            return None
        self._offer(stop, state, path)
        return stop

    def _starts_definition(self, index: int) -> bool:
        pair = self._tokens[index : index + 2]
        return len(pair) == 2 and pair[0].type == "OPEN" and pair[1].type in DEFINING

    def _with_insertions(self, paths: dict[int, _Path], index: int, beam: int) -> dict[int, _Path]:
        if not paths:
            return paths
        limit = min(path.cost for path in paths.values()) + beam
        fresh = paths = {state: path for state, path in paths.items() if path.cost <= limit}
        for _ in range(_MAX_INSERTED):
            found: dict[int, _Path] = {}
            for state, path in fresh.items():
                for terminal, price in _INSERT.items():
                    # A run of closing brackets is lost at one stroke, as when a line is deleted.
                    again = (
                        terminal == "CLOSE"
                        and path.edits
                        and path.edits[0] == Edit("insert", index, terminal)
                    )
                    cost = path.cost + (price // 2 if again else price)
                    if cost > limit:
                        break
                    following = self._automaton.after(state, terminal)
                    if following is None:
                        continue
                    # On a tie the later insertion wins: things are more often left off an end.
                    rival, earlier = found.get(following), paths.get(following)
                    if (rival is None or cost < rival.cost) and (earlier is None or cost <= earlier.cost):
                        edits = (Edit("insert", index, terminal), path.edits)
                        found[following] = _Path(cost, _reopened(path.opened, terminal, None), edits)
            if not found:
                break
            paths, fresh = paths | found, found
        if index < len(self._tokens) and len(paths) > _WIDTH:
            return dict(nsmallest(_WIDTH, paths.items(), key=lambda item: item[1].cost))
        return paths

    def _extend(self, state: int, path: _Path, index: int) -> None:
        token, after = self._tokens[index], self._automaton.after
        cost = path.cost + self._misalignment(path.opened, index)
        if (following := after(state, token.type)) is not None:
            self._offer(
                index + 1, following, _Path(cost, _reopened(path.opened, token.type, index), path.edits)
            )

        def change(price: int, edit: Edit, state: int) -> None:
            self._offer(max(edit.last, index) + 1, state, _Path(price, path.opened, (edit, path.edits)))

        deletion = Edit("delete", index, last=index)
        if token.type == "CLOSE":
            change(path.cost + _DELETE_BRACKET, deletion, state)
        elif token.type == "OPEN":
            change(cost + _DELETE_BRACKET, deletion, state)
            if last := self._closers.get(index):
                change(
                    cost + _DELETE_LIST + _PER_TOKEN * (last - index), Edit("delete", index, last=last), state
                )
        else:
            change(cost + _DELETE_ATOM, deletion, state)
            # Where any word will do, a keyword would be only a name.
            keywords = KEYWORDS if following is None or after(state, "NIL") is None else ()
            for terminal in ("WORD", "NUMBER", *keywords):
                if terminal != token.type and (replaced := after(state, terminal)) is not None:
                    price = _RESPELL if is_misspelling(token[:20].upper(), terminal) else _REPLACE
                    change(cost + price, Edit("replace", index, terminal), replaced)

    def _offer(self, index: int, state: int, path: _Path) -> None:
        arrivals = self._arrivals[index]
        if state not in arrivals or path.cost < arrivals[state].cost:
            arrivals[state] = path

    def _misalignment(self, opened: _Opened, index: int) -> int:
        """A line starts to the right of the line that opened its list, and `)` starts one under its `(`."""
        column, indent = self._layout[index]
        if column != indent or opened is None or opened[0] is None:
            return 0
        if self._tokens[index].type == "CLOSE":
            return 0 if column in self._layout[opened[0]] else _MISALIGNED
        return 0 if column > self._layout[opened[0]][1] else _MISALIGNED


@lru_cache(maxsize=4096)
def is_misspelling(word: str, terminal: str) -> bool:
    return terminal in KEYWORDS and SequenceMatcher(None, word, terminal).ratio() >= 0.66


def _reopened(opened: _Opened, terminal: str, index: int | None) -> _Opened:
    if terminal == "OPEN":
        return index, opened
    return opened[1] if opened and terminal == "CLOSE" else opened


def _layout(tokens: list[Token], source: Source) -> list[tuple[int, int]]:
    """Each token's column, and that of the first token on its line. A tab counts as four columns."""
    layout, line, indent, first = [], 0, 0, 0
    for token in tokens:
        span = span_of(source, token)
        if span.line != line:
            line, first = span.line, span.column
            indent = len(source.line(line)[: first - 1].expandtabs(4))
        layout.append((indent + span.column - first, indent))
    return layout
