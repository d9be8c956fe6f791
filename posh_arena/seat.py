"""One player of a match: its behaviours and its agent."""

from collections.abc import Callable
from functools import partial

from behaviours.world import SetupError, World
from posh import Behaviour, Library, PlanError, compat, parse_plan
from posh.compat.host import Host
from posh.library.frames import culprit
from posh.library.layers import laid_over
from posh.plan.diagnostics import Diagnostic
from posh_arena.faults import Fault, fault_of
from posh_arena.libraries import layers_for
from posh_arena.match import Call, Intervention, Match, Swap
from posh_arena.watched import WatchedAgent


class Seat:
    """Whatever a player's own code raises becomes its `fault`, and goes no further."""

    def __init__(self, match: Match, world: World, player: int, warn: Callable[[Diagnostic], object]) -> None:
        self.fault: Fault | None = None
        self.agent: WatchedAgent | None = None
        self.upkeep: Callable[[], object] = partial(world.upkeep, player)
        self._world, self._player = world, player
        self._host: Host | None = None
        entrant, rules = match.entrants[player], match.setup.rules
        plan, seed = parse_plan(entrant.text, entrant.file), match.setup.seed * world.players + player
        found = layers_for(type(world), entrant.libraries, rules).own if entrant.libraries else []
        kinds = world.library_for(rules)
        self._doing = "setting up"
        try:
            base = [self._made(kind, [], seed) for kind in kinds]
            own = [one if isinstance(one, Library) else self._made(one, base, seed) for one in found]
            if self._host:
                self._host.prepare()
            self.agent = WatchedAgent(
                plan, laid_over(base, own), partial(world.take_reason, player), seed, warn
            )
        except PlanError:
            raise
        except (Exception, SystemExit) as error:
            self._blame(error)
        self._doing = "a behaviour"

    def take_turn(self, now_ms: int) -> bool:
        """False for a fault."""
        assert self.agent is not None
        try:
            self.upkeep()
            if self._host:
                self._host.check()
            self.agent.tick(now_ms)
        except (Exception, SystemExit) as error:
            self._blame(self.agent.blame(error) or error if isinstance(error, SystemExit) else error)
            return False
        return True

    def undergo(self, intervention: Intervention) -> tuple[bool, str]:
        """Whether it worked, and if not, why. Only an action that raises is a fault."""
        assert self.agent is not None
        try:
            if isinstance(intervention, Swap):
                self.agent.swap(parse_plan(intervention.text, intervention.file))
                return True, ""
            if isinstance(intervention, Call):
                return self._call(self.agent, intervention.action)
            self._world.take_reason(self._player)
            worked = bool(self._world.order(self._player, intervention.order))
            reason = self._world.take_reason(self._player)
        except PlanError as error:
            return False, str(next(one for one in error.diagnostics if one.severity == "error"))
        except SetupError as error:
            return False, str(error)
        return worked, "" if worked else reason

    def leave(self) -> None:
        try:
            if self._host:
                self._host.exitPrepare()
        except (Exception, SystemExit) as error:
            self._blame(error)

    def _call(self, agent: WatchedAgent, name: str) -> tuple[bool, str]:
        action = agent.action(name)
        try:
            return (True, "") if action() else (False, agent.reason)
        except (Exception, SystemExit) as error:
            self.fault = fault_of(error, self._world.now_ms / 1000, f"the action '{name}'")
            return False, self.fault.message

    def _made(self, kind: type[Behaviour], base: list[Behaviour], seed: int) -> Behaviour:
        self._doing = f"making {kind.__name__}"
        if not issubclass(kind, compat.Behaviour):
            return self._world.behaviour(kind, self._player)
        # `getWorld` must give the player's view, since the world itself holds what is hidden.
        view = next((vars(one)["player"] for one in base if "player" in vars(one)), None)
        self._host = self._host or Host(view, seed, base)
        return self._host.make(kind)

    def _blame(self, error: BaseException) -> None:
        self.fault = self.fault or fault_of(error, self._world.now_ms / 1000, culprit(error) or self._doing)
