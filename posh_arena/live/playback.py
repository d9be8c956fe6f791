"""`Playback`, the debugger's playhead. The worker is kept just ahead of it, so that an edit acts at once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from math import inf
from typing import TypeVar

from msgspec.structs import replace

from posh.timefmt import format_moment, format_time
from posh.world import SetupError
from posh_arena.libraries import PathLike, read_libraries
from posh_arena.live.breakpoints import Breakpoint
from posh_arena.live.followed_file import FollowedFile
from posh_arena.live.protocol import Advance, BreakpointHit
from posh_arena.live.run import PlanTexts, Run
from posh_arena.live.session import DebugSession
from posh_arena.match.config import MatchConfig
from posh_arena.match.model import Intervention, Match, Swap
from posh_arena.match.opponents import does_not_repeat
from posh_arena.recording import Recording
from posh_arena.recording.verify import match_of
from posh_arena.registry import world_code

SPEEDS = (0.25, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 512.0)
_SPEED_BEFORE_A_RUN = 8.0
_LEAD_SECONDS = 0.12  # of real time: enough to hide the worker's delay, and too little to notice
_GRID_SECONDS = 0.5
_T = TypeVar("_T")


class Playback:
    """A playhead that moves over the runs of a debug session. Call `update` at every frame.

    `seconds` is its moment in `run`, and `hit` is the breakpoint at which it paused, if any. `player` is the
    one that the user's own plan plays in that run.
    """

    def __init__(self) -> None:
        self.session = DebugSession(self._on_hit, self._show_end)
        self.run: Run | None = None
        self.seconds = 0.0
        self.player = 0
        self.playing = False
        self.speed = self._default_speed = _SPEED_BEFORE_A_RUN
        self.hit: BreakpointHit | None = None
        self.breakpoints: list[Breakpoint] = []
        self.plotted: list[tuple[int, str]] = []  # senses, by player
        self._plans: dict[int, Swap] = {}
        self._offered_texts: defaultdict[int, set[PlanTexts]] = defaultdict(set)  # by player
        self._allowed_code: tuple[Sequence[str], str | None] = (), None
        self._latest_code: dict[int, tuple[Sequence[str], str | None]] = {}
        self._queued: list[Intervention] = []  # for the run that is starting
        self._following = False  # the playhead is behind the worker only by its lead
        self._stepping_to: int | None = None  # a step that the worker has been asked to play
        self._checked_until = -inf  # the game time up to which breakpoints have been tested
        self._next_hit: BreakpointHit | None = None
        self._file: FollowedFile | None = None
        self._with_file = False  # the playhead keeps to the end of that file

    @property
    def is_growing(self) -> bool:
        """Whether the run in view is a program's own loop, which may yet go on."""
        return bool(self._file and self.run is self._file.run and not self._file.run.over)

    @property
    def is_following(self) -> bool:
        """Whether the playhead is keeping up with such a program."""
        return self.is_growing and self._with_file

    @property
    def is_live(self) -> bool:
        """Whether the playhead is where the match is, so that a change needs no rewinding."""
        run = self.run
        if run is None or run is not self.session.live or run.over or self.session.starting:
            return False
        return self._following or run.step_at(self.seconds) >= len(run.times) - 1

    @property
    def tick_seconds(self) -> float:
        """The moment of the tick under the playhead."""
        number = self.run.step_at(self.seconds) if self.run else -1
        return self.run.times[number] if self.run and number >= 0 else 0.0

    def play(self, source: MatchConfig | Match, player: int = 0, until: float = 0) -> None:
        """Start a new match, in which the user's own plan is `player`'s, and play it on from `until`."""
        self._latest_code.clear()
        if self.run is None and player != self.player:
            self._change_sides()
        self.playing, self._queued = False, []
        self.session.start(source, until, "", None, player, partial(self._on_run_started, True))

    def open(self, recording: Recording, libraries: Sequence[str] = (), world: str | None = None) -> None:
        """Show a recording. Only the code that is named here is run if it is resumed."""
        self.allow_code(libraries, world if recording.header.world_is_file else None)
        for player, one in enumerate(recording.header.players):
            self._offered_texts[player].add(PlanTexts.of(one))
        for swap in (one.intervention for one in recording.interventions):
            if isinstance(swap, Swap):
                self._offered_texts[swap.player].add(PlanTexts.of(swap))
        self.show(self.session.add_run(recording, None, ", recorded"))
        self.seek(0.0)

    def follow(self, path: PathLike, recording: Recording) -> None:
        """Show the recording of a program's own loop, and keep up with its file."""
        self._file = FollowedFile(self.session, path, recording)
        self.show(self._file.run)
        self.seek(0.0)
        if self.is_growing:
            self.resume()

    def allow_code(self, libraries: Sequence[str], world_file: str | None) -> None:
        """Name the user's code that resuming a recording may run."""
        self._allowed_code = libraries, world_file

    def toggle_breakpoint(self, breakpoint: Breakpoint) -> None:
        """Add a breakpoint, or remove it if it is there."""
        _toggle(self.breakpoints, breakpoint)

    def toggle_plotted(self, player: int, sense: str) -> None:
        """Start or stop reading one of a player's senses at every tick."""
        _toggle(self.plotted, (player, sense))

    def show(self, run: Run) -> None:
        """Show another run, paused at the same time."""
        default = min(SPEEDS, key=lambda speed: abs(speed - run.recording.view.speed))
        if self.speed == self._default_speed:  # the user has not chosen another
            self.speed = default
        if run.player != self.player:
            self._change_sides()
        self.run, self._default_speed = run, default
        self.seek(self.seconds)

    def offer(self, player: int, text: str, file: str, used: Mapping[str, str] | None = None) -> None:
        """Set the plan that a player should run: from the next tick if the match is live, or once it is."""
        self._plans[player] = swap = Swap(text=text, file=file, used=dict(used or {}))
        self._offered_texts[player].add(PlanTexts.of(swap))
        self._swap_plans()

    def withdraw(self, player: int) -> None:
        """Take back the plan that was offered for a player."""
        self._plans.pop(player, None)

    def resume(self) -> None:
        """Start a new run with the offered plans, from the tick under the playhead.

        A program's own loop cannot be played again, so there it goes to the present, and keeps up.
        """
        if self._file and self.run is self._file.run:
            self.seek(inf)
            self.playing = self._with_file = True
            return
        seconds = self._tick_time
        if match := self._match_until(seconds):
            self._replay(match, seconds, f", from {format_time(seconds)}", playing=True)

    def intervene(self, intervention: Intervention) -> None:
        """Apply an intervention at the playhead. If that is in the past, the match resumes from there."""
        if self.is_live:
            self.session.intervene(intervention)
            return
        if not self.session.starting:
            self.resume()
        if self.session.starting:
            self._queued.append(intervention)

    def reload(self, player: int, libraries: Sequence[str], world: str | None) -> bool:
        """If the code differs from the run's, replay to the same moment with it, and return True."""
        run, live = self.run, self.is_live
        self._latest_code[player] = libraries, world
        if run is None or run.match is None or player not in run.players or self.session.starting:
            return False
        try:
            codes, world_bundle = read_libraries(libraries), world_code(world) if world else None
        except SetupError as error:
            self.session.report_error(str(error))
            return False
        old = run.match.contenders[player].libraries
        world_bundle = run.match.world_code and (world_bundle or run.match.world_code)
        new_digests = [one.digest for one in (*codes, world_bundle) if one]
        if new_digests == [one.digest for one in (*old, run.match.world_code) if one]:
            return False
        seconds = run.recording.seconds if live else self._tick_time
        match = self._match_until(inf if live else seconds)
        if match is None:
            return False
        contenders = tuple(
            replace(one, libraries=codes) if at == player or (old and one.libraries == old) else one
            for at, one in enumerate(match.contenders)
        )
        match = replace(match, contenders=contenders, world_code=world_bundle)
        self._replay(match, seconds, f", reloaded at {format_time(seconds)}", playing=self.playing)
        return True

    def pause(self) -> None:
        if self.playing and self.is_live and self.run:
            self.seconds = self._checked_until = self.run.end
        self.playing = self._with_file = False

    def go(self) -> None:
        """Play on from the playhead, or from the start if it is at the end."""
        if self.run and self._at_end(self.run):
            self.seek(0.0)
        self.playing, self.hit, self._stepping_to = self.run is not None, None, None

    def seek(self, seconds: float) -> None:
        """Move the playhead to a game time, and pause."""
        start, end = (self.run.start, self.run.end) if self.run else (0.0, 0.0)
        self.seconds = self._checked_until = min(max(seconds, start), end)
        self.playing = self._following = self._with_file = False
        self.hit = self._next_hit = self._stepping_to = None

    def step(self, by: int) -> None:
        """Move by some steps and pause. Stepping past the end of a live run plays one more."""
        if (run := self.run) is None:
            return
        times, number = run.times, run.step_at(self.seconds) + by
        if number < len(times):
            self.seek(times[max(number, 0)] if times else 0.0)
        elif self.is_live:
            self.playing, self.hit, self._following = False, None, True
            if not self.session.busy:
                self._stepping_to = len(times)
                self._swap_plans()
                self.session.send(Advance(run.recording.seconds + 1e-4))
        else:
            self.seek(inf)

    def update(self, elapsed: float) -> bool:
        """Move on by some real seconds, and return whether anything changed."""
        changed, run = self.session.poll() | self._read_file(), self.run
        if run is None:
            return changed
        asked = {(one.player, sense) for one in self.breakpoints for sense in one.senses}
        senses = ((player, run.agent(player), name) for player, name in (*asked, *self.plotted))
        if run is self.session.live:
            self.session.probe(frozenset(senses))
        if self.playing:
            self._move(run, elapsed)
            return True
        if self._following and changed:  # what was asked for before the pause has come
            self.seconds = run.end
            self.seconds = self._checked_until = self.seconds if run.over else self.tick_seconds
            if self._stepping_to is not None and self._stepping_to < len(run.times) - 1:
                self.seek(run.times[self._stepping_to])  # all the steps of one game time are played together
            elif self._next_hit:
                self._stop_at(self._next_hit)
        return changed

    def close(self) -> None:
        """End the worker."""
        self.session.close()

    def _read_file(self) -> bool:
        if self._file is None:
            return False
        before, changed = self._file.run, self._file.poll()
        if self.run is before and (run := self._file.run) is not before:
            self.run = run
            if self._with_file or run.title != before.title:
                self.resume()
            else:
                self.seconds = max(self.seconds, run.start)
        return changed

    def _move(self, run: Run, elapsed: float) -> None:
        edge = run.end
        moved = max(self.seconds, run.start) + elapsed * self.speed
        self._with_file |= self.is_growing and moved >= edge
        self.seconds = edge if self._with_file else min(moved, edge)
        hit = self._next_hit if self._next_hit and self._next_hit.seconds <= self.seconds else None
        hit = run.hit_within(self.breakpoints, self._checked_until, self.seconds) or hit
        # The tick at the very edge has not been played yet.
        if run.times:
            self._checked_until = max(self._checked_until, min(self.seconds, self.tick_seconds))
        lead = _LEAD_SECONDS * self.speed
        if hit:
            self._stop_at(hit)
        elif self._at_end(run):
            self.playing = self._following = False
        elif run is self.session.live and not run.over and edge - self.seconds < lead:
            self._following = True
            if not (self.session.busy or self._next_hit):
                self._swap_plans()
                until = edge + lead
                if lead > _GRID_SECONDS:  # each stop costs a frame, unless there would be one there anyway
                    until = round(until / _GRID_SECONDS) * _GRID_SECONDS
                agents = tuple(map(run.agent, run.players))
                self.session.send(Advance(until, tuple(self.breakpoints), agents))

    def _at_end(self, run: Run) -> bool:
        return self.seconds >= run.end and (run.over or not (run is self.session.live or self.is_growing))

    def _stop_at(self, hit: BreakpointHit) -> None:
        self.seek(hit.seconds)
        self.hit = hit
        self.session.log_lines(f"{format_moment(hit.seconds)} paused because {hit.breakpoint}")

    def _on_hit(self, hit: BreakpointHit) -> None:
        self._next_hit = hit if self._following else None

    def _show_end(self, run: Run) -> None:
        self.show(run)
        self.seek(inf)

    def _swap_plans(self) -> None:
        if not (self.run and self.is_live):
            return
        for player, swap in self._plans.items():
            # An offer for the last opponent must not replace the next one.
            if player in self.run.players and self.run.last_plan(player) in self._offered_texts[player]:
                self.session.run_plan(replace(swap, player=player))

    def _change_sides(self) -> None:
        """Exchange the two players' plans, code, breakpoints and plots."""
        self.player = 1 - self.player
        self._plans = {1 - player: plan for player, plan in self._plans.items()}
        self._latest_code = {1 - player: code for player, code in self._latest_code.items()}
        self._offered_texts[0], self._offered_texts[1] = self._offered_texts[1], self._offered_texts[0]
        self.breakpoints[:] = [Breakpoint(one.kind, one.subject, 1 - one.player) for one in self.breakpoints]
        self.plotted[:] = [(1 - player, sense) for player, sense in self.plotted]

    @property
    def _tick_time(self) -> float:
        """The game time of the tick under the playhead: the moment of the first tick at that time."""
        steps = self.run.steps_at_once(self.seconds) if self.run else None
        return self.run.times[steps[0]] if self.run and steps else 0.0

    def _replay(self, match: Match, until: float, suffix: str, *, playing: bool) -> None:
        self.playing, self._queued = False, []
        self.session.start(
            match, until, suffix, self.run, self.player, partial(self._on_run_started, playing)
        )

    def _on_run_started(self, playing: bool, run: Run) -> None:
        self._show_end(run)
        self.playing = self._following = playing and not run.over
        self._checked_until = self.seconds - 1e-6
        # A library may have been saved while this was starting, or since the run that it resumes.
        queued = self._queued
        if any(self.reload(player, *code) for player, code in list(self._latest_code.items())):
            self._queued = queued
            return
        self._swap_plans()
        while queued:
            self.session.intervene(queued.pop(0))

    def _match_until(self, seconds: float) -> Match | None:
        """Return the shown run's match with its interventions before a time, or report why there is none."""
        if (run := self.run) is None:
            return None
        if not (header := run.recording.header).deterministic:
            self.session.report_error(
                "The match cannot be resumed from an earlier moment or reloaded, because "
                f"{does_not_repeat(header.world, header.setup)}. Start a new one."
            )
            return None
        match = run.match
        if match is None:
            try:
                match, changes = match_of(run.recording, *self._allowed_code)
            except SetupError as error:
                self.session.report_error(f"The match cannot be resumed: {error}.")
                return None
            self.session.log_lines(*(f"Warning: {one}, so the match may go differently." for one in changes))
        done = [one for one in run.recording.interventions if one.intervention.seconds < seconds]
        kept = (one.intervention for one in done if one.worked or not isinstance(one.intervention, Swap))
        return replace(match, interventions=tuple(kept))


def _toggle(items: list[_T], item: _T) -> None:
    if item in items:
        items.remove(item)
    else:
        items.append(item)
