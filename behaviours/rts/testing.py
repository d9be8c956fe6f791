"""`Situation`, a small RTS game that is set up by hand, for testing a primitive."""

import os
from collections.abc import Callable, Iterable, Mapping
from numbers import Real

from behaviours.rts.base import Peer
from behaviours.rts.scenario.format import MAX_AMOUNT, Group, Order
from behaviours.rts.scenario.reader import can_be_given, health_problems, order_problems
from behaviours.rts.world import RtsWorld
from posh import Agent, Behaviour, Plan, RunningAction, load_plan
from posh.diagnostics import did_you_mean
from posh.library.library import MergedLibrary, callables_of
from posh.library.primitive import Kind
from posh.library.running import Running
from posh.library.validation import validate_hooks
from posh.plan.used_files import shipped_plans
from posh.world import Setup
from sim.config import KeyProblem, convert
from sim.rts.geometry import TILE_PX, Point, Tile, tile_of
from sim.rts.unit import Unit

_SPAWN_TILES = 5  # in front of the base


class Situation:
    """The start of an RTS match that is set up by hand, for testing primitives and plans.

    The player has `minerals` and `gas`. `units` and `enemies` count units, finished buildings and upgrades by
    name. The player has them beside its usual start, at its base. The enemy's units stand in front of that
    base, in sight; its buildings are at its own. `library` adds behaviours of your own: a class, or several.
    Nothing happens until `wait` or `run`. Raises ValueError for what cannot be added, and SetupError for an
    unknown map or race.
    """

    def __init__(
        self,
        *,
        minerals: int = 0,
        gas: int = 0,
        units: Mapping[str, int] | None = None,
        enemies: Mapping[str, int] | None = None,
        library: type[Behaviour] | Iterable[type[Behaviour]] = (),
        race: str = "zerg",
        enemy_race: str = "zerg",
        map: str | None = None,
        seed: int = 1,
    ) -> None:
        kinds = _classes(library)
        self._world = world = RtsWorld(Setup(seed, map, None, (race, enemy_race), planless=(1,)))
        self._script, self._seed = world.begin_script(seed), seed
        self.player = world.game.players[0]
        built_in = [world.behaviour(kind, 0) for kind in world.library]
        own = [world.behaviour(kind, 0) for kind in kinds]
        ours, theirs = callables_of(built_in), callables_of(own)
        self._primitives = {kind: ours[kind] | theirs[kind] for kind in ours}
        self._library = MergedLibrary(built_in, own)
        self._agent: Agent | None = None
        self._running: list[RunningAction] = []
        self.set_money(minerals, gas)
        for enemy, counts in ((False, units), (True, enemies)):
            for name, count in (counts or {}).items():
                for _ in range(_whole(count, f"the number of '{name}'")):
                    self.add(name, enemy=enemy)

    def sense(self, name: str, *arguments: object, **keywords: object) -> object:
        """Return the value of the sense with this name. Raise ValueError if there is none."""
        return self._find("sense", name)(*arguments, **keywords)

    def act(self, name: str, *arguments: object, **keywords: object) -> object:
        """Call an action, and return its result; `player.refusal` says why it failed.

        One that returns a `RunningAction`, as `make` does, is started, and `wait` carries it on.
        Raises ValueError if there is no action with this name.
        """
        result = self._find("action", name)(*arguments, **keywords)
        if not isinstance(result, RunningAction):
            return result
        result.start()
        if isinstance(first := result.tick(), Running):
            self._running.append(result)
        return first

    def wait(self, seconds: float) -> None:
        """Run the game for some seconds, with the `update` of the player's behaviours but no plan."""
        self._advance(seconds, None)

    def run(self, plan: Plan | str | os.PathLike[str], seconds: float) -> None:
        """Like `wait`, with a plan playing: a `Plan`, a path or a shipped plan's name. Raises PlanError.

        A later call carries the plan on, or hot swaps it if it is given another.
        """
        if not isinstance(plan, Plan):
            plan = load_plan(plan if os.path.isfile(plan) else shipped_plans().get(str(plan), plan))  # noqa: PTH113
        if self._agent is None:
            self._agent = Agent(plan, self._library, seed=self._seed)
        elif plan.text != self._agent.plan.text:
            self._agent.swap(plan)
        self._advance(seconds, self._agent)

    def peer(self, kind: type[Peer]) -> Peer:
        """Return the player's instance of a behaviour, to look at its state or to call its methods."""
        return self._world.peer(kind, 0)

    def order(
        self, do: str, at: tuple[float, float] | str | None = None, *, enemy: bool = False, **keys: object
    ) -> None:
        """Give one of a scenario's orders, with its keys. With `enemy`, it is for the other player.

        `at` is a place in pixels, or a place's name as that player would say it. From its first order, the
        enemy uses its units' abilities. Raises ValueError if the order is wrong or cannot be carried out.
        """
        if "time" in keys:
            raise ValueError("an order is given at once, so it takes no time; call wait first")
        tiles = at if at is None or isinstance(at, str) else [px / TILE_PX for px in self._on_map(at)]
        order = convert("", {"do": do, "at": tiles, **keys}, Order)
        _raise_first(order_problems(order, None, self.player.rules))
        for kind in self._world.library if enemy else ():
            self._world.behaviour(kind, 1)
        if problem := self._script.commanders[enemy].give(order):
            raise ValueError(f"cannot {do}: {problem}")

    def set_money(self, minerals: int, gas: int = 0) -> None:
        """Set the minerals and the gas that the player has. Raises ValueError for an impossible amount."""
        self._script.stages[0].set_money(_whole(minerals, "minerals"), _whole(gas, "gas"))

    def add(
        self,
        name: str,
        at: tuple[float, float] | None = None,
        *,
        enemy: bool = False,
        hp: int | None = None,
        shields: int | None = None,
        energy: int | None = None,
    ) -> Unit | None:
        """Add a unit or a finished building at no cost, and return it; or grant an upgrade, and return None.

        `at` is a place in pixels, which is otherwise chosen to suit. With `enemy`, it is the other player's.
        `hp`, `shields` and `energy` are otherwise those of a new one.
        Raises ValueError if the name is unknown, if the place is off the map, or if there is no room.
        """
        game, number = self._world.game, int(enemy)
        rules = game.state.rules
        if name in rules.upgrades:
            game.grant(number, name)
            return None
        kind = rules.units.get(name)
        if kind is None or not can_be_given(kind):
            known = [other for other, one in rules.units.items() if can_be_given(one) and not one.mode_of]
            known += rules.upgrades
            raise ValueError(f"cannot add '{name}'; {did_you_mean(name, known) or 'try ' + ', '.join(known)}")
        point = None if at is None else self._on_map(at)
        stage = self._script.stages[number]
        health = convert("", {"kind": name, "hp": hp, "shields": shields, "energy": energy}, Group)
        _raise_first(health_problems(health, kind))
        if kind.role == "building":
            unit_id = stage.add_building(name, tile_of(point) if point else self._site_for(name, number))
        else:
            unit_id = game.spawn(number, name, point or self._spawn_point(enemy))
        stage.set_health(unit_id, health)
        game.refresh_vision()
        return game.players[number].unit(unit_id)

    def remove(self, unit: Unit) -> None:
        """Destroy a unit or building of either player. Raise ValueError if it is not alive."""
        game = self._world.game
        slot = game.state.units.slot_of(unit.id)
        if slot is None or unit.owner is None:
            raise ValueError(f"the {unit.kind} is not a living unit or building")
        game.destroy(slot)
        game.refresh_vision()

    def _advance(self, seconds: float, agent: Agent | None) -> None:
        world = self._world
        until = world.now_ms + seconds * 1000
        while world.now_ms < until:
            world.upkeep(0)
            self._running = [action for action in self._running if isinstance(action.tick(), Running)]
            if agent:
                agent.tick(world.now_ms)
            world.upkeep(1)
            world.step()

    def _on_map(self, at: tuple[float, float]) -> Point:
        width, height = self.player.map.width * TILE_PX, self.player.map.height * TILE_PX
        try:
            x, y = at
            inside = 0 <= x < width and 0 <= y < height
        except (TypeError, ValueError):
            raise ValueError(f"at takes a place in pixels, such as (600, 400), not {at!r}") from None
        if not inside:
            raise ValueError(f"{at} is off the map, which is {width} by {height} pixels")
        return int(x), int(y)

    def _spawn_point(self, enemy: bool) -> Point:
        """A place in front of the player's base. The enemy's is further out, as far as the player sees."""
        stage, player = self._script.stages[0], self.player
        distances = range(_SPAWN_TILES + 2 * enemy, 0, -1)
        points = [stage.in_front_of(player.start, tiles) for tiles in distances]
        return next(filter(player.sees, points), points[0]) if enemy else points[0]

    def _site_for(self, name: str, number: int) -> Tile | None:
        from behaviours.rts.macro.building.placement import (
            Placement,  # loads numpy, which checking a plan must not
        )

        player = self._world.game.players[number]
        kind = player.rules.units[name]
        if kind.race != player.rules.race_of(player.race.worker):
            raise ValueError(f"for the {name}, pass {'enemy_race' if number else 'race'}={kind.race!r}")
        if kind.how != "addon":
            return self._world.peer(Placement, number).site_for(name, "main" if kind.depot else None)
        return self._script.stages[number].addon_site(name, player.start.centre)

    def _find(self, kind: Kind, name: str) -> Callable[..., object]:
        if name not in self._primitives[kind]:
            hint = did_you_mean(name, self._primitives[kind])
            raise ValueError(f"there is no {kind} called '{name}'" + (f"; {hint}" if hint else ""))
        return self._primitives[kind][name]


def _raise_first(problems: Iterable[KeyProblem]) -> None:
    for key, cause in problems:
        raise ValueError(f"{key}: {cause}")


def _whole(number: float, what: str) -> int:
    if not (isinstance(number, Real) and 0 <= number <= MAX_AMOUNT and number == int(number)):
        raise ValueError(f"{what} must be a whole number from 0 to {MAX_AMOUNT:,}, not {number!r}")
    return int(number)


def _classes(library: type[Behaviour] | Iterable[type[Behaviour]]) -> list[type[Behaviour]]:
    kinds = list(library) if isinstance(library, Iterable) and not isinstance(library, str) else [library]
    for kind in kinds:
        if not (isinstance(kind, type) and issubclass(kind, Behaviour)):
            raise TypeError(f"library takes a subclass of Behaviour, or several, not {kind!r}")
        validate_hooks(kind)
    return kinds
