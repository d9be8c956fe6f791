"""What a world tells the toolkit of a scenario, whose format is otherwise its own."""

from msgspec import Struct


class ScenarioSide(Struct, frozen=True):
    """A player of a scenario. `plan` is a shipped plan's name, or a path from the scenario's folder."""

    plan: str | None = None
    race: str | None = None
    ignored_warnings: tuple[str, ...] = ()  # the codes of checks that assume the usual start


class ScenarioOutline(Struct, frozen=True):
    """What a scenario says of its match. `idle_plan` is the text that a side with no plan runs."""

    sides: tuple[ScenarioSide, ...]
    idle_plan: str
    map: str | None = None  # a name, or a path as for a plan
    start_seconds: float = 0
    limit_seconds: float | None = None
