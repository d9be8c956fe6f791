"""One player of a match: its agent, or one for each of its units, and their behaviours."""

from collections.abc import Callable
from functools import partial
from operator import index

from posh import Behaviour, Library, Plan, PlanError, compat, parse_plan
from posh.compat.host import Host
from posh.diagnostics import Diagnostic, Report, has_errors
from posh.engine.compiler import compile_plan
from posh.library.library import MergedLibrary
from posh.library.loading.tracebacks import culprit
from posh.plan.resolver import Vocabulary
from posh.plan.syntax.parameters import check_parameters
from posh.source import Source
from posh.world import NONE, SetupError, World
from posh_arena.libraries import load_libraries
from posh_arena.match.faults import Fault, fault_of, is_built_in
from posh_arena.match.instrumentation import FailedAction, Function, InstrumentedAgent
from posh_arena.match.model import Call, Intervention, Match, Swap
from posh_arena.match.plan_cache import parse_cached

_IDS = range(2**31)  # what a frame's rows can hold


class PlayerController:
    """Whatever a player's own code raises becomes its `fault`, and goes no further.

    If `per_unit`, `agents` are keyed by their units' ids, and `agent` is None. If not, `agent` is number 0.
    """

    def __init__(self, match: Match, world: World, player: int, warn: Callable[[Diagnostic], object]) -> None:
        self.fault: Fault | None = None
        self.agents: dict[int, InstrumentedAgent] = {}
        self.per_unit = world.units(player) is not None
        self.upkeep: Callable[[], object] = partial(world.upkeep, player)
        self.note_unit: Callable[[int], object] | None = None  # told whose code runs next, or NONE
        self.unit_hooks: list[Callable[[int], object]] = []  # told whose code runs next, or NONE
        self._match, self._world, self._player, self._warn = match, world, player, warn
        self._hosts: dict[int, Host] = {}
        self._hooks: list[Callable[[int, InstrumentedAgent], object]] = []
        self._units: list[int] = []
        entrant, rules = match.contenders[player], match.setup.rules
        self._plan = parse_cached(entrant.text, entrant.file)
        self._found = load_libraries(type(world), entrant.libraries, rules).own if entrant.libraries else []
        self._kinds = world.library_for(rules)
        self._doing = "a behaviour"
        self._started = False
        if not self.per_unit:
            self._enlist(0)
        elif self._muster() and not self.agents:
            self._check(self._plan)
        self._started = True
        self.agent = None if self.per_unit else self.agents.get(0)

    def for_each_agent(self, callback: Callable[[int, InstrumentedAgent], object]) -> None:
        """Call it with each agent and its number: now, and for one that comes later before its first tick."""
        self._hooks.append(callback)
        for number, agent in self.agents.items():
            callback(number, agent)

    def wrap_upkeep(self, wrapper: Callable[[Function], Function]) -> None:
        """From the next turn, call what `wrapper` makes of the player's upkeep, which precedes its ticks."""
        self.upkeep = wrapper(self.upkeep)

    def take_turn(self, now_ms: int) -> bool:
        """False for a fault."""
        agent = self.agent
        if agent is None:
            return self._muster() and self._tick_units(now_ms)
        try:
            self.upkeep()
            if self._hosts:
                self._hosts[0].check()
            agent.tick(now_ms)
        except (Exception, SystemExit) as error:
            self._blame(error, 0)
            return False
        return True

    def undergo(self, intervention: Intervention) -> tuple[bool, str]:
        """Whether it worked, and if not, why. Only an action that raises is a fault."""
        if self.per_unit and not self._muster():
            assert self.fault
            return False, self.fault.message
        try:
            if isinstance(intervention, Swap):
                self._swap(parse_plan(intervention.text, intervention.file))
                return True, ""
            if isinstance(intervention, Call):
                return self._call(intervention.agent, intervention.action)
            self._world.take_reason(self._player)
            worked = bool(self._world.order(self._player, intervention.order))
            reason = self._world.take_reason(self._player)
        except PlanError as error:
            return False, str(next(one for one in error.diagnostics if one.severity == "error"))
        except SetupError as error:
            return False, str(error)
        return worked, "" if worked else reason

    def leave(self) -> None:
        for number in list(self._hosts):
            self._dismiss(number)

    def _tick_units(self, now_ms: int) -> bool:
        agents, hosts, hooks, unit = self.agents, self._hosts, self.unit_hooks, None
        if self.note_unit:
            hooks = [*hooks, self.note_unit]
        try:
            self.upkeep()
            for unit in self._units:
                for hook in hooks:
                    hook(unit)
                if hosts:
                    hosts[unit].check()
                agents[unit].tick(now_ms)
        except (Exception, SystemExit) as error:
            self._blame(error, unit)
        for hook in hooks:
            hook(NONE)
        return self.fault is None

    def _muster(self) -> bool:
        """Bring the agents into line with the world's list of units. False for a fault."""
        listed = self._world.units(self._player)
        try:
            units = list(map(index, listed))  # type: ignore[arg-type]
        except TypeError:
            raise self._bad_list(listed) from None
        if units == self._units:
            return True
        present = set(units)
        if len(present) < len(units) or not all(unit in _IDS for unit in units):
            raise self._bad_list(units)
        self._units = units
        for unit in [unit for unit in self.agents if unit not in present]:
            del self.agents[unit]
            self._dismiss(unit)
        for unit in units:
            if unit not in self.agents and not self.fault:
                self._enlist(unit)
        return self.fault is None

    def _bad_list(self, listed: object) -> SetupError:
        wanted = "different whole numbers, from 0 up, as a player's units"
        return SetupError(f"the world '{self._match.world}' must always list {wanted}, not {listed!r:.200}")

    def _enlist(self, number: int) -> None:
        seed = self._match.setup.seed * self._world.players + self._player
        if self.per_unit:
            seed = seed * len(_IDS) + number
        try:
            base = [self._made(kind, number, [], seed) for kind in self._kinds]
            own = [
                one if isinstance(one, Library) else self._made(one, number, base, seed)
                for one in self._found
            ]
            if number in self._hosts:
                self._hosts[number].prepare()
            agent = InstrumentedAgent(
                self._plan,
                MergedLibrary(base, own),
                take_reason=partial(self._world.take_reason, self._player),
                built_in_world=is_built_in(type(self._world)),
                seed=seed,
                on_warning=self._warn,
            )
        except (Exception, SystemExit) as error:
            if isinstance(error, PlanError) and not self._started:
                raise
            self._blame(error, number)
            return
        finally:
            self._doing = "a behaviour"
        self.agents[number] = agent
        for hook in self._hooks:
            hook(number, agent)

    def _dismiss(self, number: int) -> None:
        try:
            if host := self._hosts.pop(number, None):
                host.exitPrepare()
        except (Exception, SystemExit) as error:
            self._blame(error, number)

    def _swap(self, plan: Plan) -> None:
        if not self.agents:
            self._check(plan)
        try:
            for agent in self.agents.values():
                agent.swap(plan)
        except PlanError:  # a world may give one unit a behaviour with more primitives than another's
            for agent in self.agents.values():
                if agent.plan is plan:
                    agent.swap(self._plan)
            raise
        self._plan = plan

    def _check(self, plan: Plan) -> None:
        """Raise the PlanError that an agent would, when there is none yet to ask."""
        libraries = self._match.contenders[self._player].libraries
        known = load_libraries(type(self._world), libraries, self._match.setup.rules).catalogue
        compile_plan(plan, Vocabulary(frozenset(known.senses), frozenset(known.actions)), False)
        report = Report(Source(plan.text, plan.file))
        check_parameters(plan, known.parameters or {}, report)
        if has_errors(report.diagnostics):
            raise PlanError(report.diagnostics)

    def _call(self, number: int, name: str) -> tuple[bool, str]:
        if number not in self.agents:
            return False, f"the player has no unit {number} now"
        agent = self.agents[number]
        action = agent.action(name)
        try:
            result = action()
            return bool(result), result.reason if isinstance(result, FailedAction) else ""
        except (Exception, SystemExit) as error:
            unit = number if self.per_unit else None
            self.fault = fault_of(error, self._world, f"the action '{name}'", unit)
            return False, self.fault.message

    def _made(self, kind: type[Behaviour], number: int, base: list[Behaviour], seed: int) -> Behaviour:
        self._doing = f"making {kind.__name__}"
        if issubclass(kind, compat.Behaviour):
            if number not in self._hosts:
                # `getWorld` must give the player's view, since the world itself holds what is hidden.
                view = next((vars(one)["player"] for one in base if "player" in vars(one)), None)
                self._hosts[number] = Host(view, seed, base)
            return self._hosts[number].make(kind)
        if self.per_unit:
            return self._world.unit_behaviour(kind, self._player, number)
        return self._world.behaviour(kind, self._player)

    def _blame(self, error: BaseException, number: int | None) -> None:
        if isinstance(error, SystemExit) and number in self.agents:
            error = self.agents[number].blame(error) or error
        unit = number if self.per_unit else None
        self.fault = self.fault or fault_of(error, self._world, culprit(error) or self._doing, unit)
