"""`TickState`, what happened in one tick."""

from functools import lru_cache

from posh.plan.model import ActionPattern
from posh_arena.explain.results import TraceStep
from posh_arena.explain.sentences import period_text
from posh_arena.explain.tick_trace import trace_tick
from posh_arena.live.breakpoints import outline_of
from posh_arena.live.run import Run
from posh_arena.recording import Recording

HELD, FAILED = "✓", "✕"
_STATES = {
    "fired": "▶ fired",
    "blocked": f"{FAILED} blocked",
    "outranked": "· outranked",
    "spent": "∅ no tries left",
    "goal": f"{HELD} goal met",
    "fault": "! cut off",
}


class TickState:
    """One tick of one agent, indexed by names, since those still apply after the plan is edited."""

    def __init__(self, recording: Recording, player: int, agent: int, number: int) -> None:
        decision = recording.decision(number, player, agent)
        self.plan = decision.plan
        self.trace = trace = trace_tick(decision, outline_of(decision.plan))
        self.verdicts = {one.element: one for one in trace.verdicts}
        # By the element, or the owner of the goal, and the clause's text.
        self.clauses = {(one.element or one.goal, one.clause.text): one for one in trace.steps if one.clause}
        places = {
            step: (one.name.text, place)
            for one in decision.plan.definitions
            if isinstance(one, ActionPattern)
            for place, step in enumerate(one.steps)
        }
        self.steps: dict[tuple[str, int], TraceStep] = {}  # by pattern and place
        for event, step in zip(decision.events, trace.steps, strict=True):
            if event.node in places:
                self.steps[places[event.node]] = step
            elif step.kind == "entered" and isinstance(step.value, int):
                self.steps[step.name, step.value] = step

    def fired(self, element: str) -> bool:
        verdict = self.verdicts.get(element)
        return bool(verdict and verdict.cause.status == "fired")

    def state(self, element: str) -> str:
        """Return the short label that says whether an element fired, or why it did not."""
        verdict = self.verdicts.get(element)
        if verdict is None:
            return "+ not yet run"
        if verdict.cause.via:
            return "· not reached"
        if verdict.cause.status == "waiting" and verdict.step:
            return f"◔ in {period_text(verdict.step.value, self.trace)}"
        return _STATES.get(verdict.cause.status, "· not reached")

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
            elif step.kind in ("achieved", "failed"):
                parts.append(f"goal met {HELD}" if step.kind == "achieved" else f"nothing ready {FAILED}")
        reason = f" {self.trace.reason}" if self.trace.reason else ""
        return "  →  ".join(parts) + reason


_cached_state = lru_cache(maxsize=256)(TickState)


def tick_state_at(run: Run, player: int, seconds: float) -> TickState | None:
    """Return the last tick of a player's shown agent at a time, or None if it was not in the match."""
    number = run.tick_at(seconds, player)
    if number < 0 or run.is_gone(seconds, player):
        return None
    return _cached_state(run.recording, player, run.agent(player), number)
