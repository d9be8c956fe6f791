"""`MinigameWorld`, the base class of the worlds that are minigames of the RTS simulator.

The simulator and the RTS's adapter are imported only to play, so that checking a plan is quick.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from behaviours.built_in import BuiltInWorld, as_setup_error
from behaviours.minigames.base import UnitBehaviour, UnitContext
from behaviours.minigames.view import minigame_view
from posh import Behaviour
from posh.messages import Network
from posh.world import COLUMNS, NONE, Event, Frame, InputFile, Setup, SetupError, Snapshot, View
from sim.rts.geometry import FRAME_MS, STEP_FRAMES
from sim.rts.minigames.settings import MinigameConfig, MinigameSettings, load

if TYPE_CHECKING:
    from behaviours.rts.adapter.frames import FrameBuilder
    from sim.rts.minigames.base import Minigame, UnitView

GameT = TypeVar("GameT", bound="Minigame")

MINIGAME_FOLDERS = ("behaviours/minigames", "behaviours/rts/adapter", "sim/rts")


class MinigameWorld(BuiltInWorld, Generic[GameT]):
    """A world in which each unit of one kind runs the plan."""

    settings: ClassVar[type[MinigameSettings]]
    agent_kind: ClassVar[str]  # the kind of unit that runs the plan
    base: ClassVar[type[UnitBehaviour[Any]]]  # the base class of those units' behaviours
    verbs: ClassVar[tuple[str, ...]]  # the RTS's manual orders that it takes

    def __init__(self, setup: Setup) -> None:
        config = self._config(setup.rules)
        with as_setup_error():
            self.game = self._new_game(config, setup.seed)
        self.map_name = self.game.state.map.name
        self._networks = [Network(config.settings.radio_range_tiles) for _ in range(self.players)]
        self._contexts: list[dict[int, UnitContext]] = [{} for _ in range(self.players)]
        self._dead: list[UnitContext] = []
        for player, network in enumerate(self._networks):
            for unit in self.game.ids(player, self.agent_kind):
                view = self._view(unit)
                radio = network.join(unit, partial(getattr, view, "place"))
                self._contexts[player][unit] = UnitContext(view, radio)

    @abstractmethod
    def _new_game(self, config: MinigameConfig[Any], seed: int) -> GameT: ...

    @abstractmethod
    def _view(self, unit: int) -> UnitView: ...

    @classmethod
    def view_for(cls, rules: InputFile | None) -> View:
        return minigame_view(cls._config(rules).rules)

    @classmethod
    def _config(cls, rules: InputFile | None) -> MinigameConfig[Any]:
        with as_setup_error():
            return load(cls.settings) if rules is None else load(cls.settings, rules.file, rules.data)

    @classmethod
    def library_for(cls, rules: InputFile | None) -> Sequence[type[Behaviour]]:
        if rules is not None:
            cls._config(rules)  # so that a mistake shows before anything slow is loaded
        return cls.library

    @classmethod
    def prepare(cls, say: Callable[[str], None]) -> None:
        from behaviours.rts.adapter import warmup

        warmup.load(warmup.DEFAULT_MAP, say)

    def units(self, player: int) -> Sequence[int]:
        return list(self._contexts[player])

    def behaviour(self, kind: type[Behaviour], player: int) -> Behaviour:
        raise SetupError("in this world a behaviour belongs to one unit, and is made by unit_behaviour")

    def unit_behaviour(self, kind: type[Behaviour], player: int, unit: int) -> Behaviour:
        if issubclass(kind, UnitBehaviour) and not issubclass(kind, self.base):
            raise SetupError(f"{kind.__name__} is for another world; here, subclass {self.base.__name__}")
        return self._contexts[player][unit].behaviours.add(kind)

    def upkeep(self, player: int) -> None:
        step = self.game.state.frame // STEP_FRAMES
        for context in self._contexts[player].values():
            context.behaviours.update(step)

    def _advance(self) -> None:
        self.game.step()
        state = self.game.state
        for player, contexts, network in zip(state.players, self._contexts, self._networks, strict=False):
            if len(player.slots[self.agent_kind]) != len(contexts):
                for unit in [unit for unit in contexts if state.units.slot_of(unit) is None]:
                    self._dead.append(contexts.pop(unit))
                    network.leave(unit)
            network.deliver()

    @property
    def now_ms(self) -> int:
        return self.game.state.frame * FRAME_MS

    def _add_event(self, player: int, text: str) -> None:
        self._events.append(Event(self.now_ms // 100 / 10, player, text))

    def state_hash(self) -> str:
        return self.game.state_hash()

    def frame(self) -> Frame:
        return self.snapshot().frame(self.now_ms / 1000)

    def snapshot(self) -> Snapshot:
        taken = self._frame_builder.take(tuple(map(self.figures, range(self.players))))
        rows, owner = taken.rows.copy(), COLUMNS.index("owner")
        rows[:, COLUMNS.index("seen_by")] = NONE
        rows[rows[:, owner] >= self.players, owner] = NONE
        return Snapshot(taken.terrain, rows, taken.looks, taken.states, taken.figures, areas=taken.areas)

    @cached_property
    def _frame_builder(self) -> FrameBuilder:
        from behaviours.rts.adapter.frames import FrameBuilder

        return FrameBuilder(self.game.state)

    def take_reason(self, player: int) -> str:
        view = self.game.players[player]
        reason, view.refusal = view.refusal, ""
        return reason

    def order(self, player: int, order: Mapping[str, Any]) -> bool:
        """Give a manual order. The units ignore their plans until it is done, or they are told to stop."""
        from behaviours.rts.adapter.manual_orders import give_order

        if order.get("do") not in self.verbs:
            raise SetupError(f"this world's orders are {', '.join(self.verbs)}, not {order.get('do')!r}")
        accepted = give_order(self.game.players[player], order)
        if accepted:
            self.game.commandeer(order["units"])
        return accepted

    def close(self) -> None:
        """Break the cycles among behaviours and radios, which would keep the game's arrays in memory."""
        for contexts, network in zip(self._contexts, self._networks, strict=True):
            for unit, context in contexts.items():
                network.leave(unit)
                context.close()
        for context in self._dead:
            context.close()
