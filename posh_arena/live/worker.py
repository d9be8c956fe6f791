"""The process that runs a user's code for the debugger. Its pipes carry pickles."""

import gc
import os
import pickle
import sys
import threading
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import BinaryIO

from plans import shipped
from posh import PlanError, load_plan
from posh.library.loading.tracebacks import summary
from posh.world import Setup, SetupError
from posh_arena.live import protocol
from posh_arena.live.build import match_for, schedule_for
from posh_arena.live.live_match import SETUP_SECONDS, LiveMatch
from posh_arena.live.protocol import Command, Done, Reply, Waiting
from posh_arena.match.model import Match
from posh_arena.tournament.execution import play_schedule
from posh_arena.workers.pool import open_pool
from posh_arena.workers.watchdog import Watch, prepare, watching


class _Worker:
    def __init__(self, replies: BinaryIO, watch: Watch) -> None:
        self._replies, self._watch = replies, watch
        self._host: LiveMatch | None = None

    def send(self, reply: Reply) -> None:
        pickle.dump(reply, self._replies)
        self._replies.flush()

    def answer(self, command: Command) -> None:
        refusal = ""
        try:
            self._obey(command)
        except PlanError as error:
            refusal = str(next(one for one in error.diagnostics if one.severity == "error"))
        except SetupError as error:
            refusal = str(error)
        except (Exception, SystemExit) as error:
            refusal = summary(error)
        self._watch.rest()
        self.send(Done(refusal))

    def _obey(self, command: Command) -> None:
        match command:
            case protocol.Warm(world):
                load_plan(next(iter(shipped().values())))  # for the grammar
                if world:
                    prepare(Match(world, Setup(), 0, ()), self._say)
                gc.freeze()  # numba's objects would make every collection slow
            case protocol.Start(source, until):
                self._watch.set_up(SETUP_SECONDS)
                wanted = source if isinstance(source, Match) else match_for(source)
                self._watch.rest()
                prepare(wanted, self._say)
                self._host = LiveMatch(wanted, self._watch, self.send)
                self._host.advance(until)
            case protocol.Compare():
                self._watch.set_up(SETUP_SECONDS)
                schedule = schedule_for(command)
                self._watch.rest()
                self.send(schedule)
                with open_pool(say=self._say) as pool:
                    play_schedule(schedule, pool, on_row=self.send, say=self._say)
            case protocol.Advance(until, breakpoints, agents) if self._host:
                self._host.advance(until, breakpoints, agents)
            case protocol.Intervene(intervention) if self._host:
                self._host.intervene(intervention)
            case protocol.Probe(senses) if self._host:
                self._host.probe(senses)

    def _say(self, reason: str) -> None:
        self.send(Waiting(reason))


def _listen(commands: BinaryIO, inbox: SimpleQueue[Command], notes: Path) -> None:
    """The pipe closes when the debugger ends, however it ends."""
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            inbox.put(pickle.load(commands))
    with suppress(OSError):
        notes.unlink()
    os._exit(0)


def main() -> None:
    notes, timeout = Path(sys.argv[1]), float(sys.argv[2])
    commands, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    inbox: SimpleQueue[Command] = SimpleQueue()
    threading.Thread(target=_listen, args=(commands, inbox, notes), daemon=True).start()
    with watching(notes, timeout) as watch, suppress(BrokenPipeError):
        worker = _Worker(replies, watch)
        while True:
            worker.answer(inbox.get())


if __name__ == "__main__":
    main()
