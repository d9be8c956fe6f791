"""The lifecycle that the behaviours of every built-in world share."""

from collections.abc import Callable
from math import gcd, lcm
from typing import Any, ClassVar, TypeVar, cast

from posh.library.behaviour import Behaviour, refuse
from posh.library.validation import construct

_Kind = TypeVar("_Kind", bound="WorldBehaviour")


class WorldBehaviour(Behaviour):
    """A behaviour that a world starts and updates. `player` is its view of the world, and takes orders."""

    world_name: ClassVar[str | None] = None
    """The world that the behaviour is written for."""
    update_steps: ClassVar[int | None] = None
    """How many steps pass between calls of `update`. With None, it is never called."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        # Where `update` is no hook, the empty one here must not hide the method of a later base class.
        if not cls.update_steps and cls.update is WorldBehaviour.update and hasattr(super(), "update"):
            cls.update = super().update  # type: ignore[method-assign, misc]

    def __init__(self, player: Any) -> None:
        """Keep `player` and call `start`. A world's base class sets its own attributes before this."""
        self.player = player
        self.start()

    def start(self) -> None:
        """Set up the behaviour's own state. It is called once, before the first tick."""

    def update(self) -> None:
        """Do what goes on without the plan. It is called before the tick, every `update_steps` steps."""

    def refuse(self, reason: str) -> bool:
        """Give the `reason` why the current action did nothing, and return False for it to return."""
        refuse(reason)
        if hasattr(self.player, "refusal"):  # a view that shows its last refusal shows this one too
            self.player.refusal = reason
        return False


class BehaviourSet:
    """Makes the behaviours of one player or unit on demand, each as `kind(*arguments)`, and updates them.

    `instances` is where to keep them by class, for a world whose behaviours look each other up there.
    """

    def __init__(
        self, base: type[WorldBehaviour], *arguments: object, instances: dict[Any, Any] | None = None
    ) -> None:
        self.instances = {} if instances is None else instances
        self._base, self._arguments = base, arguments
        self._updates: list[tuple[int, Callable[[], object]]] = []
        self._last_step = -1
        self._cycle = 1  # the steps after which the same updates are due again
        self._timetable: dict[int, list[Callable[[], object]]] = {}  # by a step's gcd with the cycle

    def get(self, kind: type[_Kind]) -> _Kind:
        """Return the one instance of `kind`, made if need be. Raises LibraryError if it cannot be made."""
        if kind not in self.instances:
            self.instances[kind] = construct(kind, *self._arguments)
        return cast(_Kind, self.instances[kind])

    def add(self, kind: type[Behaviour]) -> Behaviour:
        """Like `get`, and schedule its `update`. A class that is not of this world is made as `kind()`."""
        if not issubclass(kind, self._base):
            return construct(kind)
        behaviour = self.get(kind)
        self.schedule_update(behaviour)
        return behaviour

    def schedule_update(self, behaviour: WorldBehaviour) -> None:
        """Schedule a behaviour's `update`, if it has one of its own and `update_steps` is set."""
        if behaviour.update_steps and type(behaviour).update is not WorldBehaviour.update:
            self.schedule(behaviour.update, behaviour.update_steps)

    def schedule(self, update: Callable[[], object], steps: int = 1) -> None:
        """Call `update` every `steps` steps, after those scheduled before it. A repeat is ignored."""
        if (steps, update) not in self._updates:
            self._updates.append((steps, update))
            self._cycle, self._timetable = lcm(self._cycle, steps), {}

    def update(self, step: int = 0) -> None:
        """Call the updates that are due at this step, counted from 0, or were due at one that was skipped."""
        passed, self._last_step = max(step - self._last_step, 1), step
        due = self._timetable.get(phase := gcd(step, self._cycle)) if passed == 1 else None
        if due is None:
            due = [update for steps, update in self._updates if step % steps < passed]
            if passed == 1:
                self._timetable[phase] = due
        known = len(self._updates)
        for update in due:
            update()
        while known < len(self._updates):  # those that an update has added
            (steps, update), known = self._updates[known], known + 1
            if step % steps < passed:
                update()

    def clear(self) -> None:
        """Forget every behaviour, which breaks the reference cycles between them."""
        self.instances.clear()
        self._updates.clear()
        self._timetable.clear()
