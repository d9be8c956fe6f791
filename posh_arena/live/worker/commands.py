"""Carries out the debugger's commands inside its worker process."""

import gc
from contextlib import closing

from posh import PlanError
from posh.library.loading.tracebacks import summary
from posh.world import SetupError
from posh_arena.live import protocol
from posh_arena.live.worker.checkpoints import Checkpoints
from posh_arena.live.worker.live_match import SETUP_SECONDS, LiveMatch
from posh_arena.match.build import build_match
from posh_arena.match.model import Match
from posh_arena.registry import installed_world
from posh_arena.workers.child import Connection
from posh_arena.workers.matches import prepare_world


def serve(connection: Connection) -> None:
    """Answer the debugger's commands until it ends."""
    handler = _CommandHandler(connection)
    with closing(handler):
        while True:
            handler.answer(connection.receive())


class _CommandHandler:
    """Carries out one command at a time, on the match that it holds."""

    def __init__(self, connection: Connection) -> None:
        self._send, self._watchdog = connection.send, connection.watchdog
        self._live: LiveMatch | None = None
        self._checkpoints: Checkpoints[LiveMatch] = Checkpoints()

    def answer(self, command: protocol.WorkerCommand) -> None:
        """Carry out a command, and reply `Done`."""
        message = ""
        try:
            self._execute(command)
        except PlanError as error:
            message = str(next(one for one in error.diagnostics if one.severity == "error"))
        except SetupError as error:
            message = str(error)
        except (Exception, SystemExit) as error:
            message = summary(error)
        self._watchdog.cancel()
        self._send(protocol.Done(message))

    def close(self) -> None:
        """Close the current match, if there is one."""
        if self._live:
            self._live.close()

    def _execute(self, command: protocol.WorkerCommand) -> None:
        match command:
            case protocol.WarmUp(world):
                if world:
                    installed_world(world).prepare(self._notify)
                gc.freeze()  # numba's objects would make every collection slow
            case protocol.Start(source, until):
                self._watchdog.begin_setup(SETUP_SECONDS)
                wanted = source if isinstance(source, Match) else build_match(source)
                self._watchdog.cancel()
                if checkpoint := self._checkpoints.latest(wanted, until):
                    started = checkpoint.resume(wanted)
                else:
                    prepare_world(wanted, self._notify)
                    started = LiveMatch(wanted, self._watchdog, self._send, self._checkpoints)
                self.close()
                self._live = started
                self._live.advance(until)
            case protocol.Advance(until, breakpoints, agents) if self._live:
                self._live.advance(until, breakpoints, agents)
            case protocol.Intervene(intervention) if self._live:
                self._live.intervene(intervention)
            case protocol.SampleSenses(senses) if self._live:
                self._live.sample_senses(senses)

    def _notify(self, reason: str) -> None:
        self._send(protocol.Waiting(reason))
