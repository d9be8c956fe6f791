"""`play` and `start_match`: one match from Python, in one call or a step at a time."""

from collections.abc import Callable
from inspect import signature
from typing import Any, ParamSpec, TypeVar

from posh.diagnostics import Diagnostic
from posh.world import SetupError
from posh_arena.libraries import Libraries, PathLike
from posh_arena.match.build import build_match, log_warnings
from posh_arena.match.config import DEFAULT_SEED, ContenderLike, MatchConfig
from posh_arena.match.runner import Runner
from posh_arena.result import MatchResult
from posh_arena.running_match import RunningMatch

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def play(
    plan: ContenderLike | None = None,
    vs: ContenderLike | None = None,
    *,
    world: PathLike | None = None,
    map: PathLike | None = None,
    seed: int = DEFAULT_SEED,
    limit_seconds: float | None = None,
    libraries: Libraries = (),
    rules: PathLike | None = None,
    race: str | None = None,
    replay: PathLike | None = None,
    scenario: PathLike | None = None,
    vs_libraries: Libraries = (),
) -> MatchResult:
    """Play one match of `plan` against `vs`, and return its result.

    A plan is a `Plan`, a path, a shipped plan's name or a `Contender`. `libraries` and `race` are for the
    first plan, and `vs_libraries` for the second; a library is a file, a `Behaviour` class or a `Library`.
    `replay` is a file to record the match in. `scenario` is a scenario's file or name.
    What is left out is as the scenario says, or else the world's default.

    Raises PlanError for an error in a plan, and SetupError for one in anything else. A primitive that raises
    does not raise here: see `fault` in the player's result.
    """
    return start_match(**locals()).finish()


def _with_arguments_of(
    model: Callable[_Arguments, object],
) -> Callable[[Callable[..., _Result]], Callable[_Arguments, _Result]]:
    """Give a function that takes `**options` the parameters of `model`, for type checkers and for `help`."""

    def decorate(function: Callable[..., _Result]) -> Callable[_Arguments, _Result]:
        result = signature(function).return_annotation
        function.__dict__["__signature__"] = signature(model).replace(return_annotation=result)
        return function

    return decorate


@_with_arguments_of(play)
def start_match(
    plan: ContenderLike | None = None, vs: ContenderLike | None = None, **options: Any
) -> RunningMatch:
    """Set a match up from the arguments of `play`, and return it, to be stepped, copied and finished."""
    given = signature(play).bind(plan, vs, **options)
    given.apply_defaults()
    replay = given.arguments.pop("replay")
    if given.arguments["seed"] is None:  # a caller may expect a random seed, and would get the default one
        raise SetupError("the seed must be a whole number, not None")
    config = MatchConfig(**given.arguments)
    warnings: list[Diagnostic] = []
    match = RunningMatch(Runner(build_match(config, warnings.extend)), replay)
    log_warnings(warnings)
    return match
