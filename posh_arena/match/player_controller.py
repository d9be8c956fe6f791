"""The controller of one player of a match: its agent, or one for each of its units."""

from collections.abc import Callable
from functools import partial
from operator import index

from posh import Behaviour, Library, Plan, PlanError, compat
from posh.compat.host import BehaviourHost
from posh.diagnostics import Diagnostic
from posh.engine.binding import Function
from posh.engine.compiler import compile_plan
from posh.library.library import MergedLibrary
from posh.library.loading.tracebacks import user_function
from posh.parameters import validate_parameters
from posh.plan.resolver import vocabulary_from
from posh.world import NONE, SetupError, World
from posh_arena.faults import Fault, fault_of, is_built_in
from posh_arena.libraries import load_libraries
from posh_arena.match.instrumentation import FailedAction, InstrumentedAgent
from posh_arena.match.model import Call, Intervention, Match, Swap

_UNIT_IDS = range(2**31)  # what a frame's rows can hold


class PlayerController:
    """Makes and ticks one player's agents. Whatever the player's own code raises becomes its `fault`.

    If `per_unit`, `agents` are keyed by their units' ids, and `agent` is None. If not, `agent` is number 0.
    Each of `unit_hooks` is called with a unit's id before its tick, and with NONE after the last.
    """

    def __init__(
        self,
        match: Match,
        world: World,
        player: int,
        warn: Callable[[Diagnostic], object],
        on_fault: Callable[[BaseException], object] | None = None,
    ) -> None:
        self._on_fault = on_fault
        self.fault: Fault | None = None
        self.agents: dict[int, InstrumentedAgent] = {}
        self._opponent = match.setup.opponent(player)  # such a side has no behaviours, and its agent idles
        self.per_unit = not self._opponent and world.units(player) is not None
        self._upkeep: Callable[[], object] = _no_upkeep if self._opponent else partial(world.upkeep, player)
        self.unit_hooks: list[Callable[[int], object]] = []
        self._match, self._world, self._player, self._warn = match, world, player, warn
        self._hosts: dict[int, BehaviourHost] = {}
        self._agent_hooks: list[Callable[[int, InstrumentedAgent], object]] = []
        self._units: list[int] = []
        contender, rules = match.contenders[player], match.setup.rules
        self._plan = contender.plan()
        libraries = contender.libraries
        loaded = load_libraries(type(world), libraries, rules) if libraries else None
        self._user_providers, self.modules = (loaded.own, loaded.modules) if loaded else ([], [])
        self._world_kinds = () if self._opponent else world.library_for(rules)
        self._name_sets = world.name_sets(rules)
        self._activity = "a behaviour"
        self._has_calls = False
        self._started = False
        if not self.per_unit:
            self._create_agent(0)
        elif self._sync_agents() and not self.agents:
            self._check_plan(self._plan)
        self._started = True
        self.agent: InstrumentedAgent | None = None if self.per_unit else self.agents.get(0)

    def for_each_agent(self, callback: Callable[[int, InstrumentedAgent], object]) -> None:
        """Call `callback(number, agent)` for each agent now, and for each later one before its first tick."""
        self._agent_hooks.append(callback)
        for number, agent in self.agents.items():
            callback(number, agent)

    def clear_agent_hooks(self) -> None:
        """Stop calling all that `for_each_agent` was given."""
        self._agent_hooks.clear()

    def wrap_upkeep(self, wrapper: Callable[[Function], Function]) -> None:
        """From the next turn, call what `wrapper` makes of the player's upkeep, which precedes its ticks."""
        self._upkeep = wrapper(self._upkeep)

    def take_turn(self, now_ms: int) -> bool:
        """Run the player's upkeep, and tick its agents. Return False if there was a fault."""
        agent = self.agent
        if agent is None:
            return self._sync_agents() and self._tick_units(now_ms)
        try:
            self._upkeep()
            if self._hosts:
                self._hosts[0].check()
            agent.tick(now_ms)
        except BaseException as error:
            self._record_fault(error, 0)
            return False
        return True

    def apply(self, intervention: Intervention) -> tuple[bool, str]:
        """Apply an intervention. Return whether it worked and, if not, why. A raising action is a fault."""
        if self._opponent:
            return False, f"{self._opponent} is one of the world's own opponents, and takes no plan or orders"
        if self.per_unit and not self._sync_agents():
            assert self.fault
            return False, self.fault.message
        try:
            if isinstance(intervention, Swap):
                self._swap(intervention.plan())
                return True, ""
            if isinstance(intervention, Call):
                return self._call_action(intervention.agent, intervention.action)
            self._world.take_reason(self._player)
            worked = bool(self._world.order(self._player, intervention.order))
            reason = self._world.take_reason(self._player)
        except PlanError as error:
            return False, str(next(one for one in error.diagnostics if one.severity == "error"))
        except SetupError as error:
            return False, str(error)
        return worked, "" if worked else reason

    def finish(self) -> None:
        """Halt the running actions, and tell any jyPOSH behaviours that the match is over."""
        for number in self.agents | self._hosts:
            self._finish_agent(number)

    def close(self) -> None:
        """Halt what is still running, and drop the agents and hooks, whose cycles keep the world alive."""
        for number, agent in self.agents.items():
            self._attempt(agent.close, number)
            agent.release()
        self.agent, self.agents, self._agent_hooks, self.unit_hooks = None, {}, [], []
        self._upkeep = partial(self._world.upkeep, self._player)

    def _tick_units(self, now_ms: int) -> bool:
        agents, hosts, hooks, unit = self.agents, self._hosts, self.unit_hooks, None
        try:
            self._upkeep()
            for unit in self._units:
                for hook in hooks:
                    hook(unit)
                if hosts:
                    hosts[unit].check()
                agents[unit].tick(now_ms)
        except BaseException as error:
            self._record_fault(error, unit)
        for hook in hooks:
            hook(NONE)
        return self.fault is None

    def _sync_agents(self) -> bool:
        """Bring the agents into line with the world's list of units. Return False for a fault."""
        listed = self._world.units(self._player)
        try:
            units = list(map(index, listed))  # type: ignore[arg-type]
        except TypeError:
            raise self._unit_list_error(listed) from None
        if units == self._units:
            return True
        present = set(units)
        if len(present) < len(units) or not all(unit in _UNIT_IDS for unit in units):
            raise self._unit_list_error(units)
        self._units = units
        for unit in [unit for unit in self.agents if unit not in present]:
            self._finish_agent(unit)
            self.agents.pop(unit).release()
        for unit in units:
            if unit not in self.agents and not self.fault:
                self._create_agent(unit)
        return self.fault is None

    def _unit_list_error(self, listed: object) -> SetupError:
        wanted = "different whole numbers, from 0 up, as a player's units"
        return SetupError(f"the world '{self._match.world}' must always list {wanted}, not {listed!r:.200}")

    def _create_agent(self, number: int) -> None:
        seed = self._match.setup.seed * self._world.players + self._player
        if self.per_unit:
            seed = seed * len(_UNIT_IDS) + number
        try:
            base = [self._create_behaviour(kind, number, [], seed) for kind in self._world_kinds]
            own = [
                one if isinstance(one, Library) else self._create_behaviour(one, number, base, seed)
                for one in self._user_providers
            ]
            if number in self._hosts:
                self._hosts[number].prepare()
            library, take_reason = MergedLibrary(base, own), partial(self._world.take_reason, self._player)
            built_in = is_built_in(type(self._world))
            agent = InstrumentedAgent(
                self._plan, library, take_reason, built_in, seed, self._warn, self._name_sets
            )
        except BaseException as error:
            if isinstance(error, PlanError) and not self._started:
                raise
            self._record_fault(error, number)
            return
        finally:
            self._activity = "a behaviour"
        if self._match.setup.scenario and not self._started and self._world.now_ms > 0:
            agent.skip_openings()  # the scenario's clock says that they are over
        self.agents[number] = agent
        for hook in self._agent_hooks:
            hook(number, agent)

    def _finish_agent(self, number: int) -> None:
        if agent := self.agents.get(number):
            self._attempt(agent.close, number)
        if host := self._hosts.pop(number, None):
            self._attempt(host.exitPrepare, number)

    def _attempt(self, function: Function, number: int) -> None:
        try:
            function()
        except BaseException as error:
            self._record_fault(error, number)

    def _swap(self, plan: Plan) -> None:
        if self._player in self._match.setup.planless:
            raise SetupError("this side only follows the scenario's orders, so it has no plan to replace")
        if not self.agents:
            self._check_plan(plan)
        try:
            for agent in self.agents.values():
                agent.swap(plan)
        except PlanError:  # a world may give one unit a behaviour with more primitives than another's
            for agent in self.agents.values():
                if agent.plan is plan:
                    agent.swap(self._plan)
            raise
        self._plan = plan

    def _check_plan(self, plan: Plan) -> None:
        """Raise the PlanError that an agent would, when there is none yet to ask."""
        libraries = self._match.contenders[self._player].libraries
        known = load_libraries(type(self._world), libraries, self._match.setup.rules).catalogue
        compile_plan(plan, vocabulary_from(known))
        validate_parameters(plan, known.parameters or {})

    def _call_action(self, number: int, name: str) -> tuple[bool, str]:
        if number not in self.agents:
            return False, f"the player has no unit {number} now"
        action = self.agents[number].action(name)
        if not self._has_calls:  # so that other matches pay nothing for it
            self._has_calls = True
            self._upkeep = partial(self._carry_on_calls, self._upkeep)
        try:
            result = action()
            return bool(result), result.reason if isinstance(result, FailedAction) else ""
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            unit = number if self.per_unit else None
            self.fault = fault_of(error, self._world, f"the action '{name}'", unit)
            return False, self.fault.message

    def _carry_on_calls(self, upkeep: Function) -> None:
        upkeep()
        for agent in self.agents.values():
            agent.carry_on()

    def _create_behaviour(
        self, kind: type[Behaviour], number: int, base: list[Behaviour], seed: int
    ) -> Behaviour:
        self._activity = f"making {kind.__name__}"
        if issubclass(kind, compat.Behaviour):
            if number not in self._hosts:
                # `getWorld` must give the player's view, since the world itself holds what is hidden.
                view = next((vars(one)["player"] for one in base if "player" in vars(one)), None)
                self._hosts[number] = BehaviourHost(view, seed, base)
            return self._hosts[number].make(kind)
        if self.per_unit:
            return self._world.unit_behaviour(kind, self._player, number)
        return self._world.behaviour(kind, self._player)

    def _record_fault(self, error: BaseException, number: int | None) -> None:
        """Make an error the player's fault, unless it has one already. Ctrl-C is raised again."""
        if isinstance(error, KeyboardInterrupt):
            raise error
        if not isinstance(error, Exception) and number in self.agents:
            error = self.agents[number].blame(error) or error
        if self._on_fault and not self.fault:
            self._on_fault(error)
        unit = number if self.per_unit else None
        self.fault = self.fault or fault_of(error, self._world, user_function(error) or self._activity, unit)


def _no_upkeep() -> None:
    """Stand in for the upkeep of a side that has no behaviours."""
