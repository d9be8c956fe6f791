"""`TickState`, what happened in one tick."""

from functools import lru_cache
from typing import NamedTuple

from posh.plan.model import ActionPattern
from posh_arena.explain import sentences
from posh_arena.explain.guards import Branch
from posh_arena.explain.outline import PatternStep
from posh_arena.explain.results import Progress, Result, TraceStep
from posh_arena.explain.why import Why
from posh_arena.live.run import Run

HELD, FAILED, RUNNING, HALTED = "✓", "✕", "●", "■"
SIGNS: dict[Result, str] = {"succeeded": HELD, "failed": FAILED, "running": RUNNING, "halted": HALTED}
# Theme roles, each of which also has a `_tint`. None is a player's colour.
INKS: dict[Result, str] = {"succeeded": "good", "failed": "error", "running": "running", "halted": "warning"}
_STATES = {
    "blocked": f"{FAILED} blocked",
    "outranked": "· outranked",
    "spent": "∅ no tries left",
    "goal": f"{HELD} goal met",
    "done": f"{HELD} done",
    "fault": "! cut off",
}
_ARROW = "  →  "

StepKey = tuple[str, int]  # the pattern that a step is written in, and its index there


class RowState(NamedTuple):
    """The short label of a drive or an element. `result` is None unless it is to be lit up."""

    words: str
    result: Result | None = None


class TickState:
    """One tick of one agent, indexed by names, since those still apply after the plan is edited."""

    def __init__(self, why: Why, agent: int, number: int) -> None:
        self.trace = trace = why.tick(number)
        self._outline = why.history(agent).paths[number].outline
        self.plan = self._outline.plan
        self.verdicts = {one.element: one for one in trace.verdicts}
        self.progress = {one.drive: one for one in trace.progress}
        self._reads: dict[tuple[str | StepKey, str, str], TraceStep] = {}
        self._steps: dict[StepKey, Result] = {}
        at: PatternStep | None = None
        for step in trace.steps:
            if step.kind == "entered":
                at = self._steps_of(step.name)[step.value] if isinstance(step.value, int) else None
            key = at and (at.written_in, at.index)
            if step.clause:
                self._reads[key or step.element or step.goal or "", step.within or "", step.clause.text] = (
                    step
                )
            if key and step.kind != "halted":
                self._steps[key] = "succeeded"
        self.last_pattern = at.pattern if at else None  # the one in which the tick ended
        if at and trace.result:
            self._steps[at.written_in, at.index] = trace.result

    def read(self, owner: str | StepKey, branch: Branch) -> TraceStep | None:
        """Return the reading of a branch of a trigger, a goal or a step, if it was read."""
        clause = branch.clause
        return self._reads.get((owner, clause.text if len(clause.branches) > 1 else "", branch.value.text))

    def is_active(self, element: str) -> bool:
        """Return whether an element fired in this tick, or led to what its drive is in the middle of."""
        verdict = self.verdicts.get(element)
        acts = bool(verdict and (verdict.cause.status == "fired" or verdict.result))
        return acts or self.progress_of(element) is not None

    def progress_of(self, element: str) -> Progress | None:
        """Return what a drive is in the middle of, or what an element led to that is still under way."""
        through = (one for one in self.trace.progress if element in one.through)
        return self.progress.get(element) or next(through, None)

    def step_result(self, drive: str, step: StepKey) -> Result | None:
        """Return how a pattern's step stands for a drive. Those before its current one have succeeded."""
        if (progress := self.progress.get(drive)) and progress.pattern and progress.step:
            *passed, current = (
                (one.written_in, one.index) for one in self._steps_of(progress.pattern)[: progress.step]
            )
            if step == current:
                return None if progress.state == "next" else progress.state
            if step in passed:
                return "succeeded"
        return self._steps.get(step) if drive == self.trace.drive else None

    def state(self, element: str) -> RowState:
        """Return whether an element fired and what came of it, or else why it did not."""
        verdict, trace = self.verdicts.get(element), self.trace
        if verdict is None:
            return RowState("+ not yet run")
        cause, result = verdict.cause, verdict.result
        if result == "running" and (progress := self.progress_of(element)):
            return RowState(
                f"{RUNNING} running {sentences.duration_text(trace.seconds - progress.since)}", result
            )
        if result in ("failed", "halted") and result:
            return RowState(f"{SIGNS[result]} {result}", result)
        if cause.status == "fired" or result:
            earlier = "▶ under way" if self.progress_of(element) else f"{HELD} finished"
            return RowState("▶ fired" if cause.status == "fired" else earlier, "succeeded")
        if cause.via:
            return RowState("· not reached")
        if element in trace.held_back:
            return RowState(f"held by {trace.drive}")
        if cause.status == "waiting" and verdict.step:
            return RowState(f"◔ in {sentences.period_text(verdict.step.value, trace)}")
        return RowState(_STATES.get(cause.status, "· not reached"))

    def trail(self, after: str = "") -> str:
        """Return the path that the tick took, as text: all of it, or the part `after` an element."""
        parts: list[str] = []
        within = ""  # a pattern is entered again for each of its steps
        for step in self.trace.steps:
            if step.kind in ("fired", "chosen") and step.name == after:
                parts.clear()
            elif step.kind in ("fired", "chosen"):
                parts.append(step.name.rpartition("/")[2])
            elif step.kind == "entered":
                if (parts or not after) and step.name not in (within, *parts[-1:]):
                    parts.append(step.name)
                within = step.name
            elif step.kind == "acted" or (step.kind == "sensed" and not (step.element or step.goal)):
                parts.append(f"{step.name} {HELD if step.held else FAILED}")
            elif step.kind in ("started", "running"):
                parts.append(f"{step.name} {RUNNING}" + (f" waiting: {step.value}" if step.value else ""))
            elif step.kind in ("achieved", "failed"):
                parts.append(f"goal met {HELD}" if step.kind == "achieved" else f"nothing ready {FAILED}")
        reason = f" {self.trace.reason}" if self.trace.reason else ""
        return _ARROW.join(parts) + reason

    def summary(self) -> str:
        """Return the tick's whole path, with any action that it halted and any drives that it held back."""
        trace = self.trace
        parts = [f"{one.name} {HALTED} halted" for one in trace.steps if one.kind == "halted"]
        parts.append(self.trail() or "no drive was ready")
        if trace.held_back:
            parts.append(f"{trace.drive} holds back {sentences.names_text(trace.held_back)}")
        return "  ·  ".join(parts)

    def _steps_of(self, name: str) -> list[PatternStep]:
        pattern = self._outline.definitions.get(name)
        return self._outline.steps_of(pattern) if isinstance(pattern, ActionPattern) else []


_cached_state = lru_cache(maxsize=256)(TickState)


def tick_state_at(run: Run, player: int, seconds: float) -> TickState | None:
    """Return the last tick of a player's shown agent at a moment, or None if it was not in the match."""
    number = run.tick_at(seconds, player)
    if number < 0 or run.is_gone(seconds, player):
        return None
    return _cached_state(run.why(player), run.agent(player), number)
