"""One player of a match: its behaviours and its agent."""

from collections.abc import Callable

from behaviours.world import World
from posh import Agent, Behaviour, Library, PlanError, compat, parse_plan
from posh.compat.host import Host
from posh.library.frames import culprit
from posh.library.layers import laid_over
from posh.plan.diagnostics import Diagnostic
from posh_arena.faults import Fault, fault_of
from posh_arena.libraries import layers_for
from posh_arena.match import Match


class Seat:
    """Whatever a player's own code raises becomes its `fault`, and goes no further."""

    def __init__(self, match: Match, world: World, player: int, warn: Callable[[Diagnostic], object]) -> None:
        self.fault: Fault | None = None
        self.agent: Agent | None = None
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
            self.agent = Agent(plan, laid_over(base, own), seed=seed, on_warning=warn)
        except PlanError:
            raise
        except (Exception, SystemExit) as error:
            self._blame(error)
        self._doing = "a behaviour"

    def take_turn(self, now_ms: int) -> bool:
        """False for a fault."""
        assert self.agent is not None
        try:
            self._world.upkeep(self._player)
            if self._host:
                self._host.check()
            self.agent.tick(now_ms)
        except (Exception, SystemExit) as error:
            self._blame(self.agent.blame(error) or error if isinstance(error, SystemExit) else error)
            return False
        return True

    def leave(self) -> None:
        try:
            if self._host:
                self._host.exitPrepare()
        except (Exception, SystemExit) as error:
            self._blame(error)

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
