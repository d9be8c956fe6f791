"""`FollowedFile`, which keeps a debugger's run up to date with the file that a program is recording."""

from posh_arena.libraries import PathLike
from posh_arena.live.protocol import Progress
from posh_arena.live.session import DebugSession
from posh_arena.recording import Recording, RecordingError
from posh_arena.recording.own_loop.stream import Follower


class FollowedFile:
    """The file of a program's own loop. `run` is that of the program's latest start."""

    def __init__(self, session: DebugSession, path: PathLike, recording: Recording) -> None:
        self._session, self._follower = session, Follower(path, recording)
        self.run = session.add_run(recording, None, ", recorded")
        self._is_damaged = False

    def poll(self) -> bool:
        """Take in what the program has written, and return whether there was anything."""
        try:
            records = self._follower.poll()
            if self._follower.recording is not self.run.recording:
                self._change_run(self._follower.recording)
                return True
            if records and not self._is_damaged:
                self._add(records)
                return True
        except RecordingError as error:
            self._session.report_error(f"The recording cannot be followed: {error}.")
            self._is_damaged = True
            return True
        return False

    def _add(self, records: list[bytes]) -> None:
        recording = self.run.recording
        known = len(recording.interventions)
        self.run.add(Progress(records, {}))
        self.run.tally(0)  # so that damage shows now, and not while painting
        self._session.log_interventions(recording.interventions[known:])
        if recording.problem:
            self._session.report_error(f"The program stopped: {recording.problem}")

    def _change_run(self, recording: Recording) -> None:
        old, about = self.run, self.run.recording.header.own_loop
        if not (new := recording.header.own_loop):
            raise RecordingError(f"{recording.name} now holds a match, so open it again")
        self._is_damaged = False
        if about and new.token == about.token:  # the same run, without its oldest part
            self.run = self._session.replace_run(old, recording)
        else:
            self._session.clear_error()
            self.run = self._session.add_run(recording, None, ", recorded")
