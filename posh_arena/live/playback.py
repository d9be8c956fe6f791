"""A playhead over runs of a match. The worker is kept just ahead of it, so that an edit acts at once."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from math import inf

from msgspec.structs import replace

from posh.world import SetupError
from posh_arena.libraries import read_libraries
from posh_arena.live.breakpoints import Breakpoint
from posh_arena.live.protocol import Advance, Hit, Request
from posh_arena.live.run import Run
from posh_arena.live.session import DebugSession
from posh_arena.match.model import Intervention, Match, Swap
from posh_arena.recording import Recording
from posh_arena.recording.verify import match_of
from posh_arena.registry import DEFAULT_WORLD, world_code
from posh_arena.timefmt import format_moment, format_time

SPEEDS = (0.25, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 512.0)
_RTS_SPEED, _OTHER_SPEED = 8.0, 2.0  # only an RTS match opens with minutes in which little happens
_LEAD_SECONDS = 0.12  # of real time: enough to hide the worker's delay, and too little to notice
_GRID_SECONDS = 0.5


class Playback:
    """Call `update` at every frame. `seconds` is the playhead in `run`, and `hit` is why it paused."""

    def __init__(self) -> None:
        self.session = DebugSession(self._note_hit, self._show_end)
        self.run: Run | None = None
        self.seconds = 0.0
        self.playing = False
        self.speed = self._usual_speed = _RTS_SPEED
        self.hit: Hit | None = None
        self.breakpoints: list[Breakpoint] = []
        self.plotted: list[tuple[int, str]] = []  # senses, by player
        self._plans: dict[int, tuple[str, str]] = {}
        self._lineage: defaultdict[int, set[str]] = defaultdict(set)  # all that was offered, by player
        self.code: tuple[Sequence[str], str | None] = (), None  # that a recording may be played on with
        self._latest_code: dict[int, tuple[Sequence[str], str | None]] = {}
        self._queued: list[Intervention] = []  # for the run that is starting
        self._following = False  # the playhead is behind the worker only by its lead
        self._judged = -inf  # breakpoints have been tried up to here
        self._coming: Hit | None = None

    @property
    def is_live(self) -> bool:
        """Whether the playhead is where the match is, so that a change needs no rewinding."""
        run = self.run
        if run is None or run is not self.session.live or run.over or self.session.starting:
            return False
        return self._following or run.step_at(self.seconds) >= len(run.times) - 1

    @property
    def tick_seconds(self) -> float:
        """The time of the tick under the playhead."""
        number = self.run.step_at(self.seconds) if self.run else -1
        return self.run.times[number] if self.run and number >= 0 else 0.0

    def play(self, source: Request | Match) -> None:
        self._latest_code.clear()
        self._start(source, 0.0, "", None, playing=True)

    def open(self, recording: Recording, libraries: Sequence[str] = (), world: str | None = None) -> None:
        """Only the code that is named here is ever run for it."""
        self.code = libraries, world if recording.header.world_is_file else None
        for player, one in enumerate(recording.header.players):
            self._lineage[player].add(one.text)
        for swap in (one.intervention for one in recording.interventions):
            if isinstance(swap, Swap):
                self._lineage[swap.player].add(swap.text)
        self.show(self.session.keep(recording, None, ", recorded"))
        self.seek(0.0)

    def show(self, run: Run) -> None:
        usual = _RTS_SPEED if run.recording.header.world == DEFAULT_WORLD else _OTHER_SPEED
        self.speed, self._usual_speed = usual if self.speed == self._usual_speed else self.speed, usual
        self.run = run
        self.seek(self.seconds)

    def offer(self, player: int, text: str, file: str) -> None:
        """The plan that a player should run: from the next tick if the match is live, or else once it is."""
        self._plans[player] = text, file
        self._lineage[player].add(text)
        self._swap()

    def withdraw(self, player: int) -> None:
        self._plans.pop(player, None)

    def change_sides(self) -> None:
        """For a match in which the players are the other way round. Runs that were not are dropped."""
        self._plans = {1 - player: plan for player, plan in self._plans.items()}
        self._lineage[0], self._lineage[1] = self._lineage[1], self._lineage[0]
        self.breakpoints[:] = [Breakpoint(one.kind, one.subject, 1 - one.player) for one in self.breakpoints]
        self.plotted[:] = [(1 - player, sense) for player, sense in self.plotted]
        self.session.runs.clear()
        self.session.chosen.clear()
        self.run = None

    def resume(self) -> None:
        """Play the tick under the playhead again, and on from there, as a new run with the offered plans."""
        seconds = self.tick_seconds
        if match := self._match_until(seconds):
            self._start(match, seconds, f", from {format_time(seconds)}", self.run, playing=True)

    def intervene(self, intervention: Intervention) -> None:
        """In the past, it resumes from there."""
        if self.is_live:
            self.session.intervene(intervention)
            return
        if not self.session.starting:
            self.resume()
        self._queued.append(intervention)

    def reload(self, player: int, libraries: Sequence[str], world: str | None) -> bool:
        """If this code is not what the run has, play it again with it to the same moment."""
        run, live = self.run, self.is_live
        self._latest_code[player] = libraries, world
        if run is None or run.match is None or player not in run.players or self.session.starting:
            return False
        try:
            codes, home = read_libraries(libraries), world_code(world) if world else None
        except SetupError as error:
            self.session.complain(str(error))
            return False
        old = run.match.contenders[player].libraries
        home = run.match.world_code and (home or run.match.world_code)
        if [one.digest for one in (*codes, home) if one] == [
            one.digest for one in (*old, run.match.world_code) if one
        ]:
            return False
        seconds = run.recording.seconds if live else self.tick_seconds
        match = self._match_until(inf if live else seconds)
        assert match
        contenders = tuple(
            replace(one, libraries=codes) if at == player or (old and one.libraries == old) else one
            for at, one in enumerate(match.contenders)
        )
        how = f", reloaded at {format_time(seconds)}"
        self._start(
            replace(match, contenders=contenders, world_code=home), seconds, how, run, playing=self.playing
        )
        return True

    def pause(self) -> None:
        if self.playing and self.is_live and self.run:
            self.seconds = self._judged = self.run.recording.seconds
        self.playing = False

    def go(self) -> None:
        if self.run and self._at_end(self.run):
            self.seek(0.0)
        self.playing, self.hit = self.run is not None, None

    def seek(self, seconds: float) -> None:
        """It pauses."""
        self.seconds = self._judged = min(max(seconds, 0.0), self.run.recording.seconds if self.run else 0.0)
        self.playing = self._following = False
        self.hit = self._coming = None

    def step(self, by: int) -> None:
        if (run := self.run) is None:
            return
        times, number = run.times, run.step_at(self.seconds) + by
        if number < len(times):
            self.seek(times[max(number, 0)] if times else 0.0)
        elif self.is_live:
            self.playing, self.hit, self._following = False, None, True
            if not self.session.busy:
                self._swap()
                self.session.send(Advance(run.recording.seconds + 1e-4))
        else:
            self.seek(inf)

    def update(self, elapsed: float) -> bool:
        """Move on by some real seconds, and tell whether anything changed."""
        changed, run = self.session.listen(), self.run
        if run is None:
            return changed
        asked = {(one.player, test.sense) for one in self.breakpoints for test in one.clauses}
        senses = ((player, run.agent(player), name) for player, name in (*asked, *self.plotted))
        self.session.probe(frozenset(senses))
        if self.playing:
            self._move(run, elapsed)
            return True
        if self._following and changed:  # what was asked for before the pause has come
            self.seconds = run.recording.seconds
            self.seconds = self._judged = self.seconds if run.over else self.tick_seconds
            if self._coming:
                self._stop_at(self._coming)
        return changed

    def close(self) -> None:
        self.session.close()

    def _move(self, run: Run, elapsed: float) -> None:
        edge = run.recording.seconds
        self.seconds = min(self.seconds + elapsed * self.speed, edge)
        hit = self._coming if self._coming and self._coming.seconds <= self.seconds else None
        hit = run.hit_within(self.breakpoints, self._judged, self.seconds) or hit
        # The tick at the very edge has not been played yet.
        self._judged = max(self._judged, min(self.seconds, self.tick_seconds if run.times else -inf))
        lead = _LEAD_SECONDS * self.speed
        if hit:
            self._stop_at(hit)
        elif self._at_end(run):
            self.playing = self._following = False
        elif run is self.session.live and not run.over and edge - self.seconds < lead:
            self._following = True
            if not (self.session.busy or self._coming):
                self._swap()
                # Each stop costs a frame, unless it falls where there would be one anyway.
                until = (
                    round((edge + lead) / _GRID_SECONDS) * _GRID_SECONDS
                    if lead > _GRID_SECONDS
                    else edge + lead
                )
                agents = tuple(map(run.agent, run.players))
                self.session.send(Advance(until, tuple(self.breakpoints), agents))

    def _at_end(self, run: Run) -> bool:
        return self.seconds >= run.recording.seconds and (run.over or run is not self.session.live)

    def _stop_at(self, hit: Hit) -> None:
        self.seek(hit.seconds)
        self.hit = hit
        self.session.say(f"{format_moment(hit.seconds)} paused, as {hit.breakpoint}")

    def _note_hit(self, hit: Hit) -> None:
        self._coming = hit if self._following else None

    def _show_end(self, run: Run) -> None:
        self.show(run)
        self.seek(inf)

    def _swap(self) -> None:
        for player, (text, file) in self._plans.items() if self.is_live else ():
            # An offer for the last opponent must not replace the next one.
            if (
                self.run
                and player in self.run.players
                and self.run.last_text(player) in self._lineage[player]
            ):
                self.session.run_plan(player, text, file)

    def _start(
        self, source: Request | Match, until: float, how: str, earlier: Run | None, *, playing: bool
    ) -> None:
        self.playing, self._queued = False, []
        self.session.start(source, until, how, earlier, partial(self._arrive, playing))

    def _arrive(self, playing: bool, run: Run) -> None:
        self._show_end(run)
        self.playing = self._following = playing and not run.over
        self._judged = self.seconds - 1e-6
        # A library may have been saved while this was starting, or since the run that it resumes.
        queued = self._queued
        if any(self.reload(player, *code) for player, code in list(self._latest_code.items())):
            self._queued = queued
            return
        self._swap()
        while queued:
            self.session.intervene(queued.pop(0))

    def _match_until(self, seconds: float) -> Match | None:
        """The match of the run in view, with what was done to it before a time."""
        if (run := self.run) is None:
            return None
        match = run.match
        if match is None:
            try:
                match, changes = match_of(run.recording, *self.code)
            except SetupError as error:
                self.session.complain(f"The match cannot be played on: {error}.")
                return None
            self.session.say(*(f"Warning: {one}, so it may go otherwise." for one in changes))
        done = [one for one in run.recording.interventions if one.intervention.seconds < seconds]
        kept = (one.intervention for one in done if one.worked or not isinstance(one.intervention, Swap))
        return replace(match, interventions=tuple(kept))
