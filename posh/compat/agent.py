"""jyPOSH's agent, for a library that has a world of its own."""

import os
import time
from collections.abc import Iterable
from threading import Event, Thread, current_thread

import posh
from posh.compat.behaviour import Behaviour
from posh.compat.host import Attributes, BehaviourHost
from posh.library.loading.overrides import LoadedLibraries
from posh.library.loading.sources import read_sources

_CODES = {posh.Outcome.FOLLOWED: 0, posh.Outcome.WON: 1, posh.Outcome.LOST: -1}


class Agent(BehaviourHost):
    """An agent with jyPOSH's interface. `engine` is the `posh.Agent` that runs its plan.

    `library` is a file, folder or module, or a list of behaviour classes. `attributes` are set once the
    behaviours are made, as in `{"Hunger.level": 3}`. `world` is what `getWorld` returns, and `hz` is the
    rate of its loop. Raises LibraryError for a wrong library or attribute, and PlanError for a wrong plan.
    """

    def __init__(
        self,
        library: str | os.PathLike[str] | Iterable[type[posh.Behaviour] | posh.Library],
        plan: posh.Plan | str | os.PathLike[str],
        attributes: Attributes | None = None,
        world: object = None,
        *,
        seed: int = 0,
        hz: float = 20,
    ) -> None:
        if not hz > 0:
            raise ValueError(f"hz must be above 0, not {hz!r}")
        super().__init__(world, seed)
        if isinstance(library, (str, os.PathLike)):
            library = LoadedLibraries((), [read_sources(library)]).own
        made = [self._create(one) for one in library]
        self.assignAttributes(attributes or {})
        self.engine = posh.Agent(
            plan if isinstance(plan, posh.Plan) else posh.load_plan(plan), made, seed=seed
        )
        self._period, self._started = 1 / hz, time.monotonic()
        self._stopped, self._paused = Event(), False
        self._thread: Thread | None = None

    def reset(self) -> bool:
        """Call the behaviours' `reset`, and return whether all are ready to run."""
        return all(behaviour.reset() for behaviour in self._behaviours)

    def followDrive(self, now_ms: float | None = None) -> int:
        """Tick once, by default on the wall clock. Return 0 if a drive fired, 1 if won, and -1 if lost."""
        return _CODES[
            self.engine.tick((time.monotonic() - self._started) * 1000 if now_ms is None else now_ms)
        ]

    def run(self) -> int:
        """Reset, tick until won, lost or stopped, and call `exitPrepare`. Returns the last tick's code.

        Raises LibraryError if a `reset` returns false or a `checkError` true.
        """
        self._stopped.clear()
        return self._loop()

    def startLoop(self) -> None:
        """Start `run` in a thread, unless it is already running."""
        if not self.loopStatus()[0]:
            self._stopped.clear()
            self._paused = False
            self._thread = Thread(target=self._loop, daemon=True)
            self._thread.start()

    def pauseLoop(self) -> None:
        """Pause the loop, or resume it if it is paused."""
        self._paused = not self._paused

    def stopLoop(self) -> None:
        """Stop the loop, and wait for its thread to end."""
        self._stopped.set()
        if self._thread and self._thread is not current_thread():
            self._thread.join()

    def loopStatus(self) -> tuple[bool, bool]:
        """Return whether the thread is running, and whether it is paused."""
        return bool(self._thread and self._thread.is_alive()), self._paused

    def exitPrepare(self) -> None:
        """Halt any running action, and call every behaviour's `exitPrepare`."""
        try:
            self.engine.close()
        finally:
            super().exitPrepare()

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name not in ("_stopped", "_thread")}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state, _stopped=Event(), _thread=None)  # a copy has no loop until it starts one

    def _loop(self) -> int:
        code = 0
        try:
            self.prepare()
            while not self._stopped.is_set():
                due = time.monotonic() + self._period
                if not self._paused:
                    self.check()
                    if code := self.followDrive():
                        break
                self._stopped.wait(due - time.monotonic())
        finally:
            self.exitPrepare()
        return code

    def _create(self, one: type[posh.Behaviour] | posh.Library) -> posh.Behaviour | posh.Library:
        if not isinstance(one, type):
            return one
        return self.make(one) if issubclass(one, Behaviour) else one()
