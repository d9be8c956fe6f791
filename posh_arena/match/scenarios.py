"""Finds a scenario, and the plans and the map that it names."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from posh.diagnostics import did_you_mean
from posh.world import InputFile, SetupError, World
from posh.world.scenario import ScenarioOutline
from posh_arena.faults import user_errors
from posh_arena.libraries import PathLike
from posh_arena.registry import read_input_file


@dataclass(frozen=True)
class FoundScenario:
    """A scenario's file, and what its world makes of it."""

    source: InputFile
    outline: ScenarioOutline

    def beside(self, name: str, suffix: str) -> str:
        """Return a file that the scenario names, counted from its folder, or else a shipped thing's name."""
        path = Path(self.source.file).parent / name.replace("\\", "/")
        is_file = os.path.isfile(path) or name.lower().endswith(suffix)  # noqa: PTH113 (it never raises)
        return os.fspath(path) if is_file else name

    @contextmanager
    def blaming(self, key: str) -> Iterator[None]:
        """Put the scenario's file and a key before a SetupError from this block."""
        try:
            yield
        except SetupError as error:
            raise SetupError(f"{self.source.file}: {key}: {error.problem}", hint=error.hint) from None


def find_scenario(world: type[World], name: PathLike | InputFile, rules: InputFile | None) -> FoundScenario:
    """Read a scenario's file, or else a shipped scenario. Raises SetupError for a mistake in it."""
    with user_errors(world):
        source = name if isinstance(name, InputFile) else read_input_file(_path(world, name), "scenario")
        return FoundScenario(source, world.outline(source, rules))


def _path(world: type[World], name: PathLike) -> PathLike:
    if not isinstance(name, str | os.PathLike):
        raise SetupError(f"a scenario must be a path or a shipped scenario's name, not {name!r}")
    text, shipped = os.fspath(name), world.scenarios()
    if os.path.isfile(text):  # noqa: PTH113
        return name
    if text in shipped:
        return shipped[text]
    if os.path.isfile(f"{text}.toml"):  # noqa: PTH113
        hint = f"did you mean '{text}.toml'?"
    elif shipped and (text == Path(text).stem or text.removesuffix(".toml") in shipped):
        hint = did_you_mean(Path(text).stem, shipped) or f"the shipped scenarios are {', '.join(shipped)}"
    else:
        return name  # reading it will say what is wrong
    raise SetupError(f"'{text}' is neither a file nor a shipped scenario", hint=hint)
