"""What one match is worth to a candidate: by its result, or by a user's function."""

import inspect
import math
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from numbers import Real
from statistics import fmean
from typing import NamedTuple

from msgspec import Struct

from posh.diagnostics import did_you_mean
from posh.library.loading.loader import Loader
from posh.library.loading.sources import read_sources
from posh.library.loading.tracebacks import format_traceback, summary
from posh.world import SetupError
from posh_arena.libraries import PathLike
from posh_arena.match.faults import user_errors
from posh_arena.result import MatchResult
from posh_arena.tournament.rows import Row

FitnessCallable = Callable[[MatchResult, int], float]
_USUAL_NAME = "fitness"
_POINTS = {"won": 1, "draw": 0, "lost": -1}


class MatchFitness(Struct, frozen=True, omit_defaults=True):
    """A match with a `fault` has no worth. It is held against the candidate, unless it is `excused`."""

    worth: float = 0.0
    margin: float = 0.0  # how near a win it was, to part candidates of equal worth
    fault: str = ""
    trace: str = ""
    excused: bool = False


class CandidateFitness(NamedTuple):
    """Candidates rank as these do."""

    soundness: float
    worth: float
    margin: float


def candidate_fitness(marks: list[MatchFitness]) -> CandidateFitness:
    sound = [mark for mark in marks if not mark.fault]
    soundness = -sum(bool(mark.fault) and not mark.excused for mark in marks) / len(marks)
    if not sound:
        return CandidateFitness(soundness, -math.inf, 0.0)
    return CandidateFitness(
        soundness, fmean(mark.worth for mark in sound), fmean(mark.margin for mark in sound)
    )


@dataclass(frozen=True)
class FitnessFunction:
    """With no `function`, it is the result. `identity` changes when the function does."""

    function: FitnessCallable | None = None
    identity: str = ""

    def mark(self, row: Row, result: MatchResult) -> MatchFitness:
        if row.outcome == "fault":
            theirs = not result.players[row.side].fault and any(one.fault for one in result.players)
            whose = f"the opponent {row.opponent}: " if theirs else ""
            return MatchFitness(fault=whose + row.reason, trace=row.trace, excused=theirs)
        if self.function:
            return _asked(self.function, result, row.side)
        ours, other = row.score or 0.0, row.opponent_score
        if other is None:
            return MatchFitness(ours)
        lead = (ours - other) / (abs(ours) + abs(other) or 1)
        return MatchFitness(float(row.outcome == "won"), _POINTS[row.outcome] + lead / 2)


def _asked(function: FitnessCallable, result: MatchResult, player: int) -> MatchFitness:
    try:
        worth: object = function(result, player)
        worth = worth.item() if hasattr(worth, "item") else worth  # numpy's
        if isinstance(worth, Real) and math.isfinite(worth):
            return MatchFitness(float(worth))
    except (Exception, SystemExit) as error:
        return MatchFitness(
            fault=_printable(f"the fitness function raised {summary(error)}"),
            trace=_printable(format_traceback(error)),
        )
    return MatchFitness(fault=f"the fitness function gave {worth!a:.60}, where a finite number is needed")


def _printable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def load_fitness(given: FitnessCallable | PathLike | None) -> FitnessFunction:
    """A function, or `FILE`, or `FILE:NAME`. A file is loaded as a library is."""
    if given is None:
        return FitnessFunction()
    found = FitnessFunction(given, _identity(given)) if callable(given) else _loaded(os.fspath(given))
    assert found.function is not None
    try:
        inspect.signature(found.function).bind(None, 0)
    except TypeError:
        raise SetupError(
            "a fitness function takes two arguments: write def fitness(result, player)"
        ) from None
    return found


def _loaded(given: str) -> FitnessFunction:
    file, _, name = given.rpartition(":")
    if not (file and name.isidentifier()):
        file, name = given, _USUAL_NAME
    with user_errors():
        code = read_sources(file)
        modules = Loader().load(code)
    functions = {key: one for module in modules for key, one in vars(module).items() if callable(one)}
    if name not in functions:
        hint = (
            did_you_mean(name, functions) or f"write def {name}(result, player), or name one as {file}:NAME"
        )
        raise SetupError(f"'{file}' has no function called '{name}'; {hint}")
    return FitnessFunction(functions[name], f"{code.digest}:{name}")


def _identity(function: object) -> str:
    """Its source, and the plain values that it reads from around it."""
    if isinstance(function, partial):
        return _identity(function.func) + _plain([*function.args, *function.keywords.values()])
    if not inspect.isfunction(function):
        method = function.__func__ if inspect.ismethod(function) else type(function).__call__
        state = getattr(getattr(function, "__self__", function), "__dict__", {})
        return (_identity(method) if inspect.isfunction(method) else "") + _plain([*state.values()])
    try:
        source = inspect.getsource(function)
    except OSError:
        source = function.__code__.co_code.hex() + _plain([*function.__code__.co_consts])
    around = inspect.getclosurevars(function)
    return source + _plain(
        [
            *(function.__defaults__ or ()),
            *around.nonlocals.values(),
            *(around.globals[name] for name in sorted(around.globals)),
        ]
    )


def _plain(values: list[object]) -> str:
    return repr([value for value in values if isinstance(value, int | float | str)])
