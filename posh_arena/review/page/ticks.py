"""A player's plans and ticks, as the plain data with which the page lights up the plan."""

from collections import defaultdict
from collections.abc import Hashable
from math import inf
from typing import Any

from posh.plan.model import ActionPattern
from posh.plan.notation import spell
from posh_arena.explain.guards import Branch, Clause
from posh_arena.explain.outline import Member, Outline
from posh_arena.explain.paths import TickPath
from posh_arena.explain.results import Progress
from posh_arena.explain.values import value_text
from posh_arena.explain.why import Why
from posh_arena.recording import Recording

_MAX_TICKS = 60_000
_SHOWN = "waiting", "spent", "done", "goal"  # the causes that the clauses and the order do not show
_MAX_READING = 24  # characters
_RARE = 50  # in steps: a path that was not taken for so long is never left out


class TickData:
    """Makes the data of one player's ticks. Those that took one path through the plan share a *state*."""

    def __init__(self, recording: Recording, player: int) -> None:
        self._recording, self._player, self._why = recording, player, Why(recording, player)
        self.least_step = recording.count_ticks(player) // _MAX_TICKS + 1

    def __call__(self, step: int) -> dict[str, Any]:
        """Return every `step`th tick of each agent, with its last and those that took a rare path.

        An agent has, for each tick, the milliseconds since the one before, the number of its state, and
        the readings of the state's `clauses`.
        """
        plans: dict[Outline, int] = {}
        states: dict[Hashable, tuple[int, list[list[int]]]] = {}
        described, agents = [], []
        for agent in (agent for player, agent in self._recording.agents if player == self._player):
            history, times = self._why.history(agent), self._recording.tick_times(self._player, agent)
            taken: defaultdict[TickPath, float] = defaultdict(lambda: -inf)
            ticks, before = [], 0
            for number, path in enumerate(history.paths):
                if number % step and number - taken[path] < _RARE * step and number < len(times) - 1:
                    continue
                taken[path] = number
                busy = tuple(map(_busy, history.progress_at(number).values()))
                if (path, busy) not in states:
                    clauses = _clauses_read(path)
                    states[path, busy] = len(states), [places for *_, places in clauses]
                    plan = plans.setdefault(path.outline, len(plans))
                    described.append(_state(path) | {"plan": plan, "busy": busy})
                    described[-1]["clauses"] = [one[:3] for one in clauses]
                state, reads = states[path, busy]
                values, now = history.values[number], round(times[number] * 1000)
                readings = [", ".join(_reading(values[place]) for place in places) for places in reads]
                ticks.append((now - before, state, readings))
                before = now
            agents.append({"id": agent, "ticks": ticks})
        return {
            "plans": [[_drive(drive, one) for drive in one.collection.members.values()] for one in plans],
            "states": described,
            "agents": agents,
            "units": self._recording.has_units(self._player),
        }


def _drive(drive: Member, outline: Outline) -> list[dict[str, Any]]:
    """Return the rows of a drive and its elements. A competence comes only under its first caller."""
    rows, seen, waiting = [], {outline.collection}, [(drive, 0)]
    while waiting:
        member, depth = waiting.pop()
        called = outline.definitions.get(member.node.target.text)
        steps = [one.text for one in outline.steps_of(called)] if isinstance(called, ActionPattern) else []
        rows.append(
            {
                "name": member.name,
                "label": member.node.label.text,
                "depth": depth,
                "clauses": [one.text for one in member.trigger.clauses],
                "target": ", ".join(steps) or spell(member.node.target),
            }
        )
        below = dict.fromkeys(outline.callees.get(member.owner, ()))
        owners = [one for one in below if one not in seen and member in outline.callers[one]]
        seen.update(owners)
        waiting += reversed([(one, depth + 1) for owner in owners for one in owner.members.values()])
    return rows


def _state(path: TickPath) -> dict[str, Any]:
    causes = path.causes.items()
    return {
        "fired": [one.name for one in path.fired],
        "subject": path.subject,
        "result": "raised" if path.raised else path.result,
        "causes": [(name, one.status) for name, one in causes if not one.via and one.status in _SHOWN],
    }


def _busy(progress: Progress) -> tuple[tuple[str, ...], str, str]:
    return (progress.drive, *progress.through), progress.action, progress.state


def _clauses_read(path: TickPath) -> list[tuple[str, int, bool | None, list[int]]]:
    """Return each clause that was read: its element, its place there, whether it held, and its readings."""
    found: dict[Clause, tuple[str, int, bool | None, list[int]]] = {}
    for place, (branch, passed, other, member, _) in path.reads.items():
        if member:
            clause = branch.clause
            places = [*(found[clause][3] if clause in found else ()), place, *filter(None, [other])]
            found[clause] = member.name, member.trigger.clauses.index(clause), _holds(branch, passed), places
    return list(found.values())


def _holds(last: Branch, passed: bool | None) -> bool | None:
    following = last.if_passed if passed else last.if_failed
    undecided = passed is None or (isinstance(following, Branch) and following.clause is last.clause)
    return None if undecided else following is not False


def _reading(value: Any) -> str:
    text = value_text(value, digits=5)
    return text if len(text) <= _MAX_READING else f"{text[: _MAX_READING - 1]}…"
