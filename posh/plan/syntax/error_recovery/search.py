"""Finds the fewest changes that would make a text's tokens fit the grammar.

A parser notices a lost bracket late, often at the end of the file. So this is a beam search over the
grammar's states, in which every change has a cost, and so has every line whose indentation disagrees with
its brackets. The grammar narrows a mistake down to a few places, and the indentation picks among them.
"""

from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache, lru_cache
from heapq import nsmallest
from typing import Literal, NamedTuple

from lark import Token

from posh.plan.syntax.error_recovery.indentation import LayoutCosts, OpenBrackets
from posh.plan.syntax.error_recovery.parser_states import Automaton, automaton
from posh.plan.syntax.parser import END, matching_brackets
from posh.source import Source

KEYWORDS = ("TRIGGER", "GOAL", "ELEMENTS", "DRIVES", "AP", "C", "RDC", "SRDC", "SDC", "DC", "DOCUMENTATION")

# Brackets are the commonest mistake, so they are the cheapest to repair.
_INSERT = {"CLOSE": 100, "OPEN": 102, "WORD": 125, "NUMBER": 130} | dict.fromkeys(KEYWORDS[:7], 135)
_DELETE_BRACKET = 101
_DELETE_ATOM = 140
_DELETE_LIST, _PER_TOKEN = 170, 10
_REPLACE, _FIX_SPELLING = 150, 70

_BEAM_COST, _BEAM_WIDTH = 260, 40
_MAX_INSERTED = 8
_MAX_EFFORT = 200_000  # paths extended: a second or two
_DEFINITION_DEPTH, _GROUP_DEPTH = 1, 3


class Repair(NamedTuple):
    """A change to the tokens: insert `terminal` before `at`, read `at` as it, or delete `at` to `last`."""

    kind: Literal["insert", "replace", "delete"]
    at: int
    terminal: str = ""
    last: int = 0


_Repairs = tuple[Repair, "_Repairs"] | None


class _Path(NamedTuple):
    """One candidate in the search. Its linked lists run newest first, so that paths share their tails."""

    cost: int
    opened: OpenBrackets
    repairs: _Repairs


class RepairSearch:
    """A beam search for the cheapest repairs that make some tokens fit the grammar."""

    def __init__(self, tokens: list[Token], source: Source) -> None:
        self._tokens = tokens
        self._closers = matching_brackets(tokens)
        self._automaton = automaton()
        self._layout = LayoutCosts(tokens, source)
        self._paths_at: defaultdict[int, dict[int, _Path]] = defaultdict(dict)

    def first_rejected(self) -> int:
        """The index of the first token that the grammar rejects, or their number if it needs more."""
        return self._run(Automaton.START, 0, len(self._tokens))[1]

    def repairs(self) -> list[Repair] | None:
        """The cheapest repairs, in order, or None if the text is too damaged to search."""
        self._paths_at[0][Automaton.START] = _Path(0, None, None)
        effort, index = 0, 0
        while index < len(self._tokens):
            paths = self._paths_at.pop(index, {})
            if skip := self._skip_valid_list(paths, index):
                index = skip
                continue
            paths = self._with_insertions(paths, index, _BEAM_COST)
            effort += len(paths)
            if effort > _MAX_EFFORT:
                return None
            limit = min((path.cost for path in paths.values()), default=0) + _BEAM_COST
            for state, path in paths.items():
                self._extend(state, path, index, limit)
            index += 1
        endings = self._with_insertions(self._paths_at[index], index, 200 * _MAX_INSERTED)
        whole = [path for state, path in endings.items() if self._automaton.after(state, END) is not None]
        if not whole:
            return None
        repairs, link = [], min(whole, key=lambda path: path.cost).repairs
        while link:
            repair, link = link
            repairs.append(repair)
        return repairs[::-1]

    def _run(self, state: int, start: int, stop: int) -> tuple[int, int]:
        for index in range(start, stop):
            following = self._automaton.after(state, self._tokens[index].type)
            if following is None:
                return state, index
            state = following
        return state, stop

    def _skip_valid_list(self, paths: dict[int, _Path], index: int) -> int | None:
        """Skip a definition or group if both it and the next one parse, as most of a large plan does."""
        if not paths or index not in self._closers or self._closers[index] + 1 not in self._closers:
            return None
        state, path = min(paths.items(), key=lambda item: item[1].cost)
        depth, opened = 0, path.opened
        while opened:
            depth, opened = depth + 1, opened[1]
        if depth not in (_DEFINITION_DEPTH, _GROUP_DEPTH):
            return None
        stop = self._closers[index] + 1
        margin = self._closers[stop] + 1
        if self._run(state, index, margin)[1] < margin:
            return None
        self._keep_if_cheapest(stop, self._run(state, index, stop)[0], path)
        return stop

    def _with_insertions(self, paths: dict[int, _Path], index: int, beam: int) -> dict[int, _Path]:
        if not paths:
            return paths
        limit = min(path.cost for path in paths.values()) + beam
        fresh = paths = {state: path for state, path in paths.items() if path.cost <= limit}
        for _ in range(_MAX_INSERTED):
            found: dict[int, _Path] = {}
            for state, path in fresh.items():
                for terminal, step_cost, following in _insertions(state):
                    # A run of closing brackets is often lost together, as when a line is deleted.
                    again = (
                        terminal == "CLOSE"
                        and path.repairs
                        and path.repairs[0] == ("insert", index, terminal, 0)
                    )
                    cost = path.cost + (step_cost // 2 if again else step_cost)
                    if cost > limit:
                        break
                    # On a tie the later insertion wins: things are more often left off an end.
                    other, earlier = found.get(following), paths.get(following)
                    if (other is None or cost < other.cost) and (earlier is None or cost <= earlier.cost):
                        repairs = (Repair("insert", index, terminal), path.repairs)
                        found[following] = _Path(cost, _brackets_after(path.opened, terminal, None), repairs)
            if not found:
                break
            paths, fresh = paths | found, found
        if index < len(self._tokens) and len(paths) > _BEAM_WIDTH:
            return dict(nsmallest(_BEAM_WIDTH, paths.items(), key=lambda item: item[1].cost))
        return paths

    def _extend(self, state: int, path: _Path, index: int, limit: int) -> None:
        token, after = self._tokens[index], self._automaton.after
        cost = path.cost + self._layout.cost(path.opened, index)
        if (following := after(state, token.type)) is not None:
            self._keep_if_cheapest(
                index + 1,
                following,
                _Path(cost, _brackets_after(path.opened, token.type, index), path.repairs),
            )

        if token.type == "CLOSE":
            cost = path.cost  # a bracket that is deleted need not line up
        for step_cost, repair, following in self._changes(state, index):
            # A whole list is exempt from the limit, and competes with the other paths at its end.
            if cost + step_cost <= limit or repair.last > index:
                self._keep_if_cheapest(
                    repair.last + 1, following, _Path(cost + step_cost, path.opened, (repair, path.repairs))
                )

    def _changes(self, state: int, index: int) -> Iterator[tuple[int, Repair, int]]:
        """The ways to delete or replace a token, each with its cost and the state that it leads to."""
        token = self._tokens[index]
        bracket = token.type in ("OPEN", "CLOSE")
        yield _DELETE_BRACKET if bracket else _DELETE_ATOM, Repair("delete", index, last=index), state
        if last := self._closers.get(index):
            yield _DELETE_LIST + _PER_TOKEN * (last - index), Repair("delete", index, last=last), state
        if not bracket:
            for terminal, following in _replacements(state, token.type):
                step_cost = _FIX_SPELLING if is_misspelling(token[:20].upper(), terminal) else _REPLACE
                yield step_cost, Repair("replace", index, terminal, index), following

    def _keep_if_cheapest(self, index: int, state: int, path: _Path) -> None:
        arrivals = self._paths_at[index]
        if state not in arrivals or path.cost < arrivals[state].cost:
            arrivals[state] = path


@cache
def _insertions(state: int) -> list[tuple[str, int, int]]:
    """What could be inserted here, cheapest first, with its cost and the state that it leads to."""
    after = automaton().after
    return [
        (kind, step_cost, then)
        for kind, step_cost in _INSERT.items()
        if (then := after(state, kind)) is not None
    ]


@cache
def _replacements(state: int, found: str) -> list[tuple[str, int]]:
    """What a word could be read as here, other than what it is, with the state that each leads to."""
    after = automaton().after
    # Where any word will do, a keyword would be only a name.
    keywords = KEYWORDS if after(state, found) is None or after(state, "NIL") is None else ()
    others = [kind for kind in ("WORD", "NUMBER", *keywords) if kind != found]
    return [(kind, then) for kind in others if (then := after(state, kind)) is not None]


@lru_cache(maxsize=4096)
def is_misspelling(word: str, terminal: str) -> bool:
    """Whether `terminal` is a keyword, and `word`, in capitals, is close to it."""
    return terminal in KEYWORDS and SequenceMatcher(None, word, terminal).ratio() >= 0.66


def _brackets_after(opened: OpenBrackets, terminal: str, index: int | None) -> OpenBrackets:
    if terminal == "OPEN":
        return index, opened
    return opened[1] if opened and terminal == "CLOSE" else opened
