"""Fitness: what a match is worth to a candidate, by its result or by a user's function."""

import inspect
import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Real
from statistics import fmean
from typing import NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from posh.diagnostics import did_you_mean
from posh.fileio import storable_text
from posh.library.loading.loader import Loader
from posh.library.loading.sources import SourceBundle, read_sources
from posh.library.loading.tracebacks import format_traceback, summary
from posh.world import SetupError
from posh_arena.faults import user_errors
from posh_arena.libraries import PathLike
from posh_arena.result import MatchResult
from posh_arena.tournament.rows import Row, forfeit_score
from posh_arena.working_folder import WorkingFolder

FitnessCallable = Callable[[MatchResult, int], float]
_DEFAULT_NAME = "fitness"
_POINTS = {"won": 1, "draw": 0, "lost": -1}


class MatchFitness(Struct, frozen=True, omit_defaults=True):
    """A candidate's fitness in one match, as the journal stores it.

    A `fault` is the candidate's loss, unless it is `excused` as the opponent's or the world's. The match
    then has a value only if it is `awarded` to the candidate.
    """

    value: float = field(default=0.0, name="worth")
    margin: float = 0.0  # how near a win it was, which breaks ties between equal values
    fault: str = ""
    trace: str = ""
    excused: bool = False
    awarded: bool = False

    @property
    def is_forfeit(self) -> bool:
        """Whether the candidate lost by a fault of its own."""
        return bool(self.fault) and not self.excused

    @property
    def has_value(self) -> bool:
        """Whether `value` and `margin` mean anything."""
        return self.awarded or not self.fault


class CandidateFitness(NamedTuple):
    """A candidate's fitness over its matches. Candidates rank as these tuples do, the highest first."""

    reliability: float  # 0 less the share of matches in which it faulted
    value: float
    margin: float


def counted_values(
    candidates: Sequence[Sequence[MatchFitness]], *, of_rates: bool
) -> list[list[float | None]]:
    """Return what each candidate's matches count as: a forfeit is a loss, and None counts for nothing."""
    values = [one.value for matches in candidates for one in matches if one.has_value]
    loss = 0.0 if of_rates else forfeit_score(values) if values else None
    return [
        [one.value if one.has_value else loss if one.is_forfeit else None for one in matches]
        for matches in candidates
    ]


def candidate_fitnesses(
    candidates: Sequence[Sequence[MatchFitness]], *, of_rates: bool
) -> list[CandidateFitness]:
    """Return the mean of each candidate's matches. Its value is -inf if none has a value of its own."""
    found = []
    for matches, values in zip(candidates, counted_values(candidates, of_rates=of_rates), strict=True):
        reliability = -fmean(one.is_forfeit for one in matches)
        if margins := [one.margin for one in matches if one.has_value]:
            mean = fmean(value for value in values if value is not None)
            found.append(CandidateFitness(reliability, mean, fmean(margins)))
        else:
            found.append(CandidateFitness(reliability, -math.inf, 0.0))
    return found


@dataclass(frozen=True)
class FitnessFunction:
    """How a match is valued: by a user's `function`, or else by its result.

    `identity` changes when the function does, so that a search is not resumed with another.
    """

    function: FitnessCallable | None = None
    identity: str = ""
    code: SourceBundle | None = None  # if it is from a file

    def evaluate(self, row: Row, result: MatchResult) -> MatchFitness:
        """Return the candidate's fitness in a match. If the function raises, that is a fault."""
        if row.blame == "opponent":
            fault = MatchFitness(
                fault=f"the opponent {row.opponent}: {row.reason}", trace=row.trace, excused=True
            )
            if self.function and not result.state_hash:  # its worker died, so there are no figures to value
                return fault
            won = (
                _call(self.function, result, row.side) if self.function else MatchFitness(1.0, _POINTS["won"])
            )
            return fault if won.fault else replace(fault, value=won.value, margin=won.margin, awarded=True)
        if row.outcome == "fault":
            return MatchFitness(fault=row.reason, trace=row.trace, excused=not row.is_forfeit)
        if self.function:
            return _call(self.function, result, row.side)
        ours, other = row.score or 0.0, row.opponent_score
        if other is None:
            return MatchFitness(ours)
        lead = (ours - other) / (abs(ours) + abs(other) or 1)
        return MatchFitness(float(row.outcome == "won"), _POINTS[row.outcome] + lead / 2)


def _call(function: FitnessCallable, result: MatchResult, player: int) -> MatchFitness:
    try:
        with WorkingFolder().entered():
            value: object = function(result, player)
        value = value.item() if hasattr(value, "item") else value  # numpy's
        if isinstance(value, Real) and math.isfinite(value):
            return MatchFitness(float(value))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return MatchFitness(
            fault=storable_text(f"the fitness function raised {summary(error)}"),
            trace=storable_text(format_traceback(error)),
        )
    return MatchFitness(fault=f"the fitness function gave {value!a:.60}, where a finite number is needed")


def load_fitness(given: FitnessCallable | PathLike | None) -> FitnessFunction:
    """Return the fitness for a function, `FILE` or `FILE:NAME`. Raises SetupError if it is unusable."""
    if given is None:
        return FitnessFunction()
    found = FitnessFunction(given, _identity(given)) if callable(given) else _load_from_file(os.fspath(given))
    assert found.function is not None
    try:
        inspect.signature(found.function).bind(None, 0)
    except TypeError:
        raise SetupError(
            "a fitness function takes two arguments: write def fitness(result, player)"
        ) from None
    return found


def _load_from_file(given: str) -> FitnessFunction:
    file, _, name = given.rpartition(":")
    if not (file and name.isidentifier()):
        file, name = given, _DEFAULT_NAME
    with user_errors():
        code = read_sources(file)
        modules = Loader().load(code)
    functions = {key: one for module in modules for key, one in vars(module).items() if callable(one)}
    if name not in functions:
        hint = (
            did_you_mean(name, functions) or f"write def {name}(result, player), or name one as {file}:NAME"
        )
        raise SetupError(f"'{file}' has no function called '{name}'", hint=hint)
    return FitnessFunction(functions[name], f"{code.digest}:{name}", code)


def _identity(function: object) -> str:
    """Return a function's source, and the numbers and strings that it reads from around it."""
    # A digest of its file will not do: raising `generations` in the same script would refuse to resume, and a
    # changed closure would not. Journals store a digest of this text, so it cannot change.
    if isinstance(function, partial):
        return _identity(function.func) + _plain_values([*function.args, *function.keywords.values()])
    if not inspect.isfunction(function):
        method = function.__func__ if inspect.ismethod(function) else type(function).__call__
        state = getattr(getattr(function, "__self__", function), "__dict__", {})
        return (_identity(method) if inspect.isfunction(method) else "") + _plain_values([*state.values()])
    try:
        source = inspect.getsource(function)
    except OSError:
        source = function.__code__.co_code.hex() + _plain_values([*function.__code__.co_consts])
    around = inspect.getclosurevars(function)
    return source + _plain_values(
        [
            *(function.__defaults__ or ()),
            *around.nonlocals.values(),
            *(around.globals[name] for name in sorted(around.globals)),
        ]
    )


def _plain_values(values: list[object]) -> str:
    return repr([value for value in values if isinstance(value, int | float | str)])
